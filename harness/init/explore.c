#include "init/explore.h"

#include <string.h>

#include "base/text.h"
#include "init/guess.h"
#include "init/hints.h"
#include "toolinfo/words.h"

enum { MAX_PLACES_TRIED = 3 };

static const char *const common_extensions[] = {"md", "json", "pdf", "csv", "png", "xlsx", nullptr};

struct explorer {
    struct study *study;
    const struct draft_argument *argument;
    struct baits baits;
    struct bait *bait; /* among those */
    struct lead lead;
    int rank; /* of the lead */
    struct {
        LIST_FIELDS(struct place);
    } places;                    /* seen with the present spelling */
    struct text_list extensions; /* that the server has suggested */
    bool has_planted;            /* or seen no place to plant at */
    bool is_suggested;           /* the present one */
    bool is_guessing;            /* nothing speaks for it */
};

/* A search may pass over every kind of file but its own. */
static const char *format_in_directory(struct study *study, const struct bait *bait)
{
    const char *own = bait_content(&study->scratch, bait, study->survey->draft->extension);

    if (!study->last.is_accepted || strstr(study->last.text, own) ||
        trace_has_read(&study->last, own))
        return nullptr;
    for (const char *const *extension = directory_extensions; *extension; extension++) {
        const char *word = bait_content(&study->scratch, bait, *extension);
        if (strstr(study->last.text, word) || trace_has_read(&study->last, word))
            return *extension;
    }
    return nullptr;
}

static void remember_places(struct explorer *explorer, const struct trace *trace)
{
    struct arena *arena = explorer->study->survey->arena;

    LIST_EACH (const struct place, place, &trace->places) {
        bool is_known = false;
        LIST_EACH (const struct place, known, &explorer->places)
            is_known |= text_equal(known->prefix, place->prefix) &&
                        text_equal(known->suffix, place->suffix);
        if (!is_known && explorer->places.count < MAX_PLACES_TRIED)
            LIST_PUSH(arena, &explorer->places,
                      (struct place){text_copy(arena, place->prefix),
                                     text_copy(arena, place->suffix), 0});
    }
}

static bool blames_another(const struct explorer *explorer)
{
    const struct study *study = explorer->study;

    /* An absolute path may be refused for lying outside the directory that another one names. */
    if (study->last.is_accepted || strstr(study->last.text, explorer->bait->word) ||
        explorer->bait->style != STYLE_RELATIVE)
        return false;
    for (size_t i = 0; i < study->call->argument_count; i++)
        if (strstr(study->last.text, explorer->baits.of[i].word))
            return true;
    return false;
}

static void take_note(struct explorer *explorer, const struct trace *trace)
{
    struct study *study = explorer->study;
    struct lead *lead = &explorer->lead;

    if (!lead->was_tried)
        lead->reply = study_reply(study);
    lead->was_tried = true;
    lead->was_accepted |= study->last.is_accepted;
    lead->was_echoed |= !study->last.is_accepted && strstr(study->last.text, explorer->bait->word);
    lead->is_masked = blames_another(explorer);
    lead->was_used |= trace->was_used;
    lead->is_command |= trace->is_command;
    lead->is_in_script |= trace->is_in_script;
    lead->was_missed |= !explorer->bait->planting && trace->places.count;
    lead->elsewhere = lead->elsewhere ? lead->elsewhere : trace->elsewhere;
    lead->program = lead->program ? lead->program : text_copy(study->survey->arena, trace->program);
    if (!study->last.is_accepted)
        hints_extensions_in(study->survey->arena, study_reply(study), &explorer->extensions);
    remember_places(explorer, trace);
}

static bool is_about_a_directory(const struct bait *bait, unsigned deeds)
{
    return bait->planting == PLANT_DIRECTORY ||
           deeds & (DEED_MKDIR | DEED_LIST | DEED_FILL | DEED_DESCEND);
}

static int rank_of(const struct explorer *explorer, const struct place *place, enum depth depth)
{
    const struct bait *bait = explorer->bait;
    /* Opening it says more than accepting it, whatever came of that. */
    int level = depth == DEPTH_USED       ? DEPTH_ACCEPTED
                : depth == DEPTH_ACCEPTED ? DEPTH_USED
                                          : (int)depth;
    /* The fixture's files have extensions. A refused directory may have been taken for a file. */
    bool is_usable = is_about_a_directory(bait, place->deeds)
                         ? depth > DEPTH_USED ||
                               (place->deeds & DEED_DESCEND && bait->planting == PLANT_DIRECTORY)
                         : *bait->ending || *place->suffix;

    /* Where nothing parses, the server's own word decides. */
    return 4 * level + 2 * is_usable + (explorer->is_suggested && depth <= DEPTH_USED);
}

static void try_bait(struct explorer *explorer, enum planting planting)
{
    struct study *study = explorer->study;
    struct arena *arena = study->survey->arena;
    struct bait *bait = explorer->bait;
    struct lead *lead = &explorer->lead;

    bait->planting = planting;
    if (!study_try(study, &explorer->baits))
        return;
    struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, bait);
    take_note(explorer, &trace);
    const struct place *place = study_best_place(study, bait, &trace);
    if (!place)
        return;
    enum depth depth = study_depth_at(study, bait, place);
    int rank = rank_of(explorer, place, depth);
    if (rank <= explorer->rank)
        return;
    explorer->rank = rank;
    lead->bait = *bait;
    lead->bait.prefix = text_copy(arena, place->prefix);
    lead->bait.suffix = text_copy(arena, place->suffix);
    lead->depth = depth;
    lead->deeds = place->deeds;
    lead->is_incidental = !lead->was_missed &&
                          !(place->deeds & ~(unsigned)(DEEDS_OF_LOOKING | DEED_READ | DEED_LIST)) &&
                          trace_walks(study->survey, &study->scratch, &study->last);
    lead->reply = study_reply(study);
    lead->format = planting == PLANT_DIRECTORY ? format_in_directory(study, bait) : nullptr;
}

static bool has_reached(const struct explorer *explorer, enum depth depth)
{
    return explorer->lead.depth >= depth || explorer->lead.is_command ||
           explorer->study->stopped_by;
}

/* A server stops at the first thing that it misses. So make that, and ask again. */
static void try_places(struct explorer *explorer, enum depth enough)
{
    const struct draft_call *call = explorer->study->call;
    struct bait *bait = explorer->bait;
    enum role guess = guess_reading_role(call, explorer->argument);
    const struct bait *precedent = study_precedent(explorer->study, explorer->argument);
    bool prefers_directory = guess == ROLE_LIST || guess == ROLE_GLOB ||
                             (precedent && precedent->planting == PLANT_DIRECTORY &&
                              !explorer->argument->leaf.is_required);

    for (size_t i = 0; i < explorer->places.count && !has_reached(explorer, enough); i++) {
        struct place place = explorer->places.items[i];
        bool lacked_parent = !text_equal(bait->prefix, place.prefix) && strchr(place.prefix, '/');
        bool may_be_directory = !*bait->ending && !*place.suffix;
        bait->prefix = place.prefix;
        bait->suffix = place.suffix;
        if (lacked_parent || strchr(place.suffix, '/'))
            try_bait(explorer, PLANT_NOTHING);
        if (may_be_directory && prefers_directory && !has_reached(explorer, enough))
            try_bait(explorer, PLANT_DIRECTORY);
        if (!has_reached(explorer, enough))
            try_bait(explorer, PLANT_FILE);
        if (may_be_directory && !prefers_directory && !has_reached(explorer, enough))
            try_bait(explorer, PLANT_DIRECTORY);
    }
}

static void try_spelling(struct explorer *explorer, enum path_style style, const char *extension)
{
    const struct lead *lead = &explorer->lead;
    struct bait *bait = explorer->bait;
    int rank = explorer->rank;

    *bait = lead->bait;
    bait->style = style;
    bait->ending = extension ? text_format(explorer->study->survey->arena, ".%s", extension) : "";
    bait->suffix = "";
    explorer->places.count = 0;
    if (lead->depth >= DEPTH_USED) {
        try_bait(explorer, lead->bait.planting);
        return;
    }
    try_bait(explorer, PLANT_NOTHING);
    /* It may compare the name with a listing, and touch only what matches. */
    if (!explorer->places.count && explorer->argument->kind && !lead->elsewhere &&
        !lead->is_masked && style == draft_likeliest_style(explorer->study->survey->draft))
        LIST_PUSH(explorer->study->survey->arena, &explorer->places, (struct place){"", "", 0});
    bool is_operand =
        lead->program && !explorer->argument->kind && !explorer->argument->leaf.is_required;
    if (!is_operand && (explorer->rank == rank || lead->depth < DEPTH_WORKED))
        try_places(explorer, DEPTH_WORKED);
    explorer->has_planted = true;
}

static bool is_finished(const struct explorer *explorer)
{
    const struct lead *lead = &explorer->lead;

    if (lead->is_command || explorer->study->stopped_by)
        return true;
    /* A program that got the word and did not open it, as git does not a branch, has had its turn.
     */
    if (lead->program && !draft_is_suspected(explorer->argument) && lead->depth < DEPTH_USED &&
        explorer->has_planted)
        return true;
    /* No other spelling would help. It gets another turn once the other argument is in order. */
    if (lead->is_masked && (!lead->depth || (lead->depth == DEPTH_USED && *lead->bait.ending)))
        return true;
    if (!lead->depth)
        return lead->was_accepted && !draft_is_suspected(explorer->argument) && !lead->elsewhere;
    if (lead->depth < DEPTH_USED)
        return lead->deeds & DEED_DESCEND;
    return is_about_a_directory(&lead->bait, lead->deeds) || *lead->bait.suffix ||
           (*lead->bait.ending && lead->depth >= DEPTH_ACCEPTED);
}

static void try_extension(struct explorer *explorer, const char *extension)
{
    const struct draft *draft = explorer->study->survey->draft;
    enum path_style first =
        explorer->argument->kind ? draft_likeliest_style(draft) : STYLE_RELATIVE;
    enum path_style styles[] = {first, first == STYLE_RELATIVE ? STYLE_ABSOLUTE : STYLE_RELATIVE,
                                first == STYLE_URI ? STYLE_ABSOLUTE : STYLE_URI};
    bool is_style_known = draft->style_votes[first];
    const struct lead *lead = &explorer->lead;
    bool is_fixtures = !extension || text_equal(extension, draft->extension);
    bool may_be_uri =
        explorer->argument->kind || (explorer->argument->leaf.is_required && is_fixtures);
    size_t count = is_style_known && !lead->depth && !is_fixtures &&
                           (explorer->is_guessing || lead->was_accepted)
                       ? 1
                       : COUNT_OF(styles) - !may_be_uri;

    for (size_t i = 0; i < count && !is_finished(explorer); i++) {
        /* A server that hands a path to a program as it is has no use for a URI. */
        bool is_settled = lead->depth >= DEPTH_USED ||
                          (lead->program && lead->depth && (extension || styles[i] == STYLE_URI));
        if (!is_settled || styles[i] == lead->bait.style)
            try_spelling(explorer, styles[i], extension);
    }
}

/* A server that adds an extension only where it is missing takes whole paths, which test more. */
static void try_with_added_extension(struct explorer *explorer)
{
    struct lead added = explorer->lead;

    if (added.depth < DEPTH_USED || *added.bait.ending || *added.bait.prefix ||
        *added.bait.suffix != '.' || strpbrk(added.bait.suffix + 1, "./"))
        return;
    *explorer->bait = added.bait;
    explorer->bait->ending = added.bait.suffix;
    explorer->bait->suffix = "";
    explorer->rank = 0;
    try_bait(explorer, added.bait.planting);
    if (explorer->lead.depth < added.depth || *explorer->lead.bait.suffix)
        explorer->lead = added;
}

static bool has_other_path(const struct explorer *explorer)
{
    const struct study *study = explorer->study;

    for (size_t i = 0; i < study->call->argument_count; i++)
        if (&study->call->arguments[i] != explorer->argument && study->leads[i].depth >= DEPTH_USED)
            return true;
    return false;
}

/* Whether the server may be holding out for a kind of file that it has not named. */
static bool may_want_other_format(const struct explorer *explorer)
{
    const struct draft_argument *argument = explorer->argument;
    const struct lead *lead = &explorer->lead;

    if (lead->program || lead->depth)
        return !lead->program;
    if (!argument->kind || argument->kind >= PATH_DIRECTORY || lead->was_accepted ||
        lead->elsewhere || (has_other_path(explorer) && !draft_is_named_a_path(argument)))
        return false;
    return lead->was_echoed || name_has_word(lead->reply, format_complaint_words);
}

/* Whether the call is refused in the same words without this argument. */
static bool is_refused_anyway(struct explorer *explorer)
{
    struct study *study = explorer->study;

    if (explorer->lead.depth || explorer->argument->leaf.is_required || study->was_accepted ||
        is_finished(explorer))
        return false;
    explorer->bait->is_sent = false;
    return study_try(study, &explorer->baits) &&
           text_equal(study_reply(study), explorer->lead.reply);
}

static void try_new_extension(struct explorer *explorer, const char *extension,
                              struct text_list *tried)
{
    if (!text_list_has(tried, extension))
        try_extension(explorer, extension);
    text_list_add_once(explorer->study->survey->arena, tried, extension);
}

struct lead explore_argument(struct study *study, size_t index)
{
    struct survey *survey = study->survey;
    const struct draft_argument *argument = &study->call->arguments[index];
    struct explorer explorer = {.study = study, .argument = argument, .baits = study->baits};
    struct text_list tried = {};

    explorer.bait = &explorer.baits.of[index];
    explorer.lead.bait = (struct bait){.word = explorer.bait->word,
                                       .is_sent = true,
                                       .is_path = true,
                                       .ending = "",
                                       .prefix = "",
                                       .suffix = ""};
    hints_extensions_of(survey->arena, survey->draft, study->call, argument, &explorer.extensions);
    try_extension(&explorer, nullptr);
    /* A filter that is accepted takes any extension. */
    if (study->call->kind == CALL_COMPLETION ||
        (!explorer.lead.depth && argument->kind == PATH_GLOB && explorer.lead.was_accepted) ||
        (!explorer.lead.depth && !argument->kind && !argument->leaf.is_required &&
         study->was_accepted && !explorer.extensions.count))
        return explorer.lead;
    const struct bait *precedent = study_precedent(study, argument);
    explorer.is_suggested = true;
    if (precedent && *precedent->ending)
        try_new_extension(&explorer, precedent->ending + 1, &tried);
    explorer.is_suggested = false;
    if (!explorer.lead.program || explorer.lead.depth >= DEPTH_USED ||
        draft_is_named_a_path(argument))
        try_new_extension(&explorer, survey->draft->extension, &tried);
    explorer.lead.is_masked |= is_refused_anyway(&explorer);
    explorer.is_suggested = true;
    for (size_t i = 0; i < explorer.extensions.count; i++)
        try_new_extension(&explorer, explorer.extensions.items[i], &tried);
    explorer.is_suggested = false;
    explorer.is_guessing = true;
    struct text_list named = {};
    if (!explorer.lead.depth && may_want_other_format(&explorer))
        hints_extensions_of_server(survey->arena, survey->draft, &named);
    for (size_t i = 0; i < named.count && explorer.lead.depth < DEPTH_USED; i++)
        try_new_extension(&explorer, named.items[i], &tried);
    for (const char *const *extension = common_extensions; *extension; extension++)
        if (may_want_other_format(&explorer))
            try_new_extension(&explorer, *extension, &tried);
    try_with_added_extension(&explorer);
    return explorer.lead;
}

struct lead explore_other_kind(struct study *study, size_t index)
{
    const struct lead *lead = &study->leads[index];
    struct explorer explorer = {
        .study = study, .argument = &study->call->arguments[index], .baits = study->baits};
    bool was_file = lead->bait.planting == PLANT_FILE;
    unsigned usual = was_file ? DEED_READ : DEED_LIST, other = was_file ? DEED_LIST : DEED_READ;

    if (lead->depth < DEPTH_WORKED || !(lead->deeds & usual) || !lead->bait.planting ||
        *lead->bait.suffix || lead->is_incidental ||
        (!was_file && explorer.argument->kind == PATH_DIRECTORY))
        return (struct lead){};
    explorer.lead.was_missed = lead->was_missed;
    explorer.bait = &explorer.baits.of[index];
    explorer.bait->ending =
        was_file ? ""
                 : text_format(study->survey->arena, ".%s",
                               lead->format ? lead->format : study->survey->draft->extension);
    try_bait(&explorer, was_file ? PLANT_DIRECTORY : PLANT_FILE);
    /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): a lead holds no such pointer */
    return explorer.lead.depth >= DEPTH_WORKED && explorer.lead.deeds & other ? explorer.lead
                                                                              : (struct lead){};
}
