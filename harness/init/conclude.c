#include "init/conclude.h"

#include <string.h>

#include "base/text.h"
#include "init/guess.h"
#include "init/stamps.h"
#include "init/values.h"
#include "toolinfo/words.h"

/* nullptr for "". Other arguments' words give way to the value that those are sent from now on. */
static const char *settled(struct study *study, const char *part)
{
    for (size_t i = 0; i < study->call->argument_count; i++) {
        if (!strstr(part, study->baits.of[i].word))
            continue;
        part = text_replace(study->survey->arena, part, study->baits.of[i].word, PLAIN_WORD);
        study->call->arguments[i].value =
            text_format(study->survey->arena, PLAIN_WORD "%s", study->baits.of[i].ending);
    }
    return *part ? part : nullptr;
}

static bool has_colon(const char *part)
{
    return part && strchr(part, ':');
}

static void add_role(struct arena *arena, struct draft_argument *argument, struct matrix_path shape,
                     enum role role)
{
    shape.role = role;
    if (role_traits[role].creates) {
        shape.prefix = stamps_hide(arena, shape.prefix);
        shape.suffix = stamps_hide(arena, shape.suffix);
    }
    if ((!shape.suffix || !(role_traits[role].lists || role == ROLE_MKDIR)) &&
        !has_colon(shape.prefix) && !has_colon(shape.suffix))
        draft_add_reading(argument, shape);
}

/* The most that it was seen to do comes first. A control may bear out only a lesser role. */
static void add_roles(struct arena *arena, const struct draft_call *call,
                      struct draft_argument *argument, struct matrix_path shape,
                      const struct lead *lead)
{
    unsigned deeds = lead->deeds;

    if (deeds & DEED_LINK && !(deeds & DEED_REMOVE))
        add_role(arena, argument, shape, ROLE_LINK);
    /* An edit may take the file away too, to put another in its place. */
    if (deeds & DEED_REMOVE &&
        (call->action == ACTION_REMOVE || !(deeds & (DEED_CHANGE | DEED_CREATE))))
        add_role(arena, argument, shape, ROLE_REMOVE);
    if (deeds & DEED_MKDIR)
        add_role(arena, argument, shape, ROLE_MKDIR);
    if (deeds & DEED_CHANGE && !(deeds & DEED_CREATE))
        add_role(arena, argument, shape, ROLE_EDIT);
    if (deeds & DEED_LIST && !(deeds & DEED_MKDIR))
        add_role(arena, argument, shape, ROLE_LIST);
    if (deeds & (DEED_CREATE | DEED_CHANGE | DEED_FILL))
        add_role(arena, argument, shape, ROLE_WRITE);
    if (deeds & DEED_READ)
        add_role(arena, argument, shape, ROLE_READ);
    if (deeds & DEED_FILL)
        add_role(arena, argument, shape, ROLE_LIST);
}

/* A tool that was refused before it did its work may still be what its name says. */
static void add_named_role(struct arena *arena, const struct draft_call *call,
                           struct draft_argument *argument, struct matrix_path shape)
{
    static const enum role roles[] = {[ACTION_MOVE] = ROLE_REMOVE,   [ACTION_COPY] = ROLE_READ,
                                      [ACTION_REMOVE] = ROLE_REMOVE, [ACTION_EDIT] = ROLE_EDIT,
                                      [ACTION_MKDIR] = ROLE_MKDIR,   [ACTION_WRITE] = ROLE_WRITE};

    if (call->action && call->action < ACTION_ALTER && !call->is_read_only)
        add_role(arena, argument, shape,
                 guess_is_destination(argument) ? ROLE_WRITE : roles[call->action]);
}

/* A tool that changes things, opened its only file and then gave up would have gone on to write. */
static bool was_about_to_edit(const struct study *study, size_t index)
{
    const struct draft_call *call = study->call;
    const cJSON *hints = json_get(call->tool->definition, "annotations");

    for (size_t i = 0; i < call->argument_count; i++)
        if (i != index && study->leads[i].depth)
            return false;
    return study->leads[index].deeds & DEED_READ && !study->was_accepted && !call->is_read_only &&
           (call->action ? !action_reads(call->action)
                         : cJSON_IsFalse(json_get(hints, "readOnlyHint")));
}

/* The argument whose directory this one's path starts in, or the count. */
static size_t base_of(const struct study *study, size_t index)
{
    size_t i = 0;
    while (i < study->call->argument_count &&
           !(study->baits.of[i].is_sent &&
             strstr(study->leads[index].bait.prefix, study->baits.of[i].word)))
        i++;
    return i;
}

/* The run joins a directory and a name by itself, if nothing else comes between. */
static bool is_plainly_joined(const struct study *study, size_t index, size_t base)
{
    const char *prefix = study->leads[index].bait.prefix, *word = study->baits.of[base].word;
    return text_starts_with(prefix, word) && text_equal(prefix + strlen(word), "/");
}

static struct matrix_path shape_of(struct study *study, size_t index)
{
    struct arena *arena = study->survey->arena;
    const struct lead *lead = &study->leads[index];
    const struct bait *bait = &lead->bait;
    size_t base = base_of(study, index);
    bool is_joined = base < study->call->argument_count && is_plainly_joined(study, index, base);
    struct matrix_path shape = {.prefix = is_joined ? nullptr : settled(study, bait->prefix),
                                .style = bait->style,
                                .separator = lead->separator};

    if (*bait->suffix)
        shape.suffix = settled(study, text_format(arena, "%s%s", bait->ending, bait->suffix));
    else
        shape.format = *bait->ending ? bait->ending + 1 : lead->format;
    if (text_equal(shape.format, study->survey->draft->extension))
        shape.format = nullptr;
    study->call->arguments[index].wants_absolute = bait->style == STYLE_ABSOLUTE;
    if (!is_joined && !shape.prefix && lead->depth >= DEPTH_USED && study->call->kind == CALL_TOOL)
        study->survey->draft->style_votes[bait->style]++;
    return shape;
}

static void conclude_base(struct study *study, size_t index, size_t of)
{
    struct arena *arena = study->survey->arena;
    struct draft_argument *argument = &study->call->arguments[index];
    const struct bait *own = &study->baits.of[index];
    const char *place = bait_place(arena, &study->leads[of].bait), *at = strstr(place, own->word);

    argument->reach = REACH_PATH;
    if (is_plainly_joined(study, of, index)) {
        argument->is_base = true;
        argument->wants_absolute = own->style == STYLE_ABSOLUTE;
        study->survey->draft->style_votes[own->style]++;
        add_role(arena, argument, (struct matrix_path){}, ROLE_LIST);
        return;
    }
    struct matrix_path shape = {
        .prefix = settled(study, text_copy_part(arena, place, (size_t)(at - place))),
        .suffix = settled(study, at + strlen(own->word))};
    add_roles(arena, study->call, argument, shape, &study->leads[of]);
    shape.suffix = nullptr;
    add_role(arena, argument, shape, ROLE_LIST);
}

static void conclude_path(struct study *study, size_t index)
{
    struct arena *arena = study->survey->arena;
    const struct draft_call *call = study->call;
    struct draft_argument *argument = &call->arguments[index];
    const struct lead *lead = &study->leads[index];
    struct matrix_path shape = argument->kind == PATH_GLOB && *lead->bait.prefix
                                   ? (struct matrix_path){.separator = lead->separator}
                                   : shape_of(study, index);

    argument->reach = !lead->program && (lead->depth == DEPTH_ACCEPTED ||
                                         (lead->depth == DEPTH_MISSED && lead->was_accepted))
                          ? REACH_LOOKUP
                          : REACH_PATH;
    if (lead->is_incidental)
        argument->reach = REACH_LOOKUP;
    argument->was_opened = !lead->is_incidental && lead->deeds & (DEED_READ | DEED_LIST);
    if (call->moves_root || call->kind == CALL_COMPLETION) {
        argument->reach = REACH_PATH;
        add_role(arena, argument, (struct matrix_path){.prefix = shape.prefix}, ROLE_LIST);
        return;
    }
    if (lead->is_glob || argument->kind == PATH_GLOB)
        add_role(arena, argument, (struct matrix_path){.separator = shape.separator}, ROLE_GLOB);
    if (lead->depth < DEPTH_ACCEPTED && !(lead->deeds & ~(unsigned)(DEEDS_OF_LOOKING | DEED_READ)))
        add_named_role(arena, call, argument, shape);
    if (was_about_to_edit(study, index))
        add_role(arena, argument, shape, ROLE_EDIT);
    add_roles(arena, call, argument, shape, lead);
    if (argument->kind == PATH_GLOB)
        return;
    add_role(arena, argument, shape, ROLE_STAT);
    if (lead->depth < DEPTH_ACCEPTED && lead->reply)
        argument->remark =
            text_format(study->survey->arena, "the server %s the path, and then answered: %s",
                        lead->depth == DEPTH_USED ? "opened" : "looked up", lead->reply);
}

static const char *why_unsettled(struct study *study, size_t index)
{
    struct arena *arena = study->survey->arena;
    const struct draft_argument *argument = &study->call->arguments[index];
    const struct lead *lead = &study->leads[index];

    if (lead->is_command)
        return "it names a program that is run";
    if (lead->elsewhere && !lead->program) {
        study->survey->draft->elsewhere = lead->elsewhere;
        return text_format(arena, "it leads into %s, so the server may be rooted elsewhere",
                           lead->elsewhere);
    }
    if (lead->was_used && !lead->program && !lead->elsewhere)
        return "it reached a path, but changed in a way that `as` cannot describe";
    if (lead->was_cut_short && lead->was_accepted && draft_is_suspected(argument) && !lead->program)
        return study->stopped_by;
    if (lead->was_accepted && lead->refused_mode)
        return lead->refused_mode;
    if (lead->was_accepted || argument->value || study->call->kind == CALL_COMPLETION)
        return nullptr;
    bool is_handle = name_has_word(argument->leaf.key, handle_words);
    if (!lead->reply)
        return argument->kind || (argument->leaf.is_required && !index && !is_handle)
                   ? study->stopped_by
                   : nullptr;
    /* Where the call gets on without the word, or names it as unknown, the word was looked at. */
    bool was_looked_at = study->was_accepted || lead->was_echoed || study->call->walks ||
                         is_handle || (study->call->danger && !argument->kind);
    for (size_t i = 0; i < study->call->argument_count; i++) {
        if (study->leads[i].depth >= DEPTH_USED && !draft_is_named_a_path(argument))
            return nullptr;
        const struct draft_argument *other = &study->call->arguments[i];
        /* With an id of its own, a tool works on what another has made. */
        was_looked_at |=
            i != index && (draft_is_open(other) || (argument->kind != PATH_ANY &&
                                                    name_has_word(other->leaf.key, handle_words)));
    }
    /* Its description speaks of no path, and the call fails over an earlier argument anyway. */
    bool is_described_otherwise = index && !argument->kind && argument->leaf.description;
    if (!draft_is_suspected(argument) &&
        (was_looked_at || is_described_otherwise || !argument->leaf.is_required))
        return nullptr;
    return text_format(arena, "it reached no path, and the server answered: %s", lead->reply);
}

bool conclude_is_operand(const struct draft_argument *argument, const struct lead *lead)
{
    /* The only spelling that was looked up was refused, and another did its work without a file. */
    if (lead->program && lead->depth < DEPTH_USED && lead->was_accepted &&
        lead->bait.style != STYLE_RELATIVE)
        return true;
    return lead->program && !draft_is_named_a_path(argument) &&
           (text_starts_with(lead->bait.prefix, ".") || strstr(lead->bait.prefix, "/.") ||
            !(lead->deeds & ~(unsigned)DEEDS_OF_LOOKING) ||
            (lead->depth < DEPTH_WORKED && !(lead->deeds & DEED_LIST)));
}

/* The control of a directory to put things into shows that it is one, and the others' rest on that.
 */
static void put_container_first(struct study *study)
{
    struct draft_argument *arguments = study->call->arguments;

    for (size_t i = 1; i < study->call->argument_count; i++) {
        struct draft_argument container = arguments[i];
        if (!(study->leads[i].deeds & DEED_FILL) || !container.reading_count ||
            container.readings->role != ROLE_WRITE || container.readings->suffix)
            continue;
        memmove(arguments + 1, arguments, i * sizeof *arguments);
        *arguments = container;
        return;
    }
}

void conclude_study(struct study *study)
{
    struct draft_call *call = study->call;
    const struct draft *draft = study->survey->draft;

    call->was_observed = true;
    call->was_accepted = study->was_accepted;
    call->went_unanswered = study->last.problem != nullptr;
    for (size_t i = 0; i < call->argument_count; i++) {
        struct lead *lead = &study->leads[i];
        if ((lead->is_command || lead->is_in_script) && !call->danger)
            call->danger = "runs commands";
        /* A server that is rooted elsewhere still looks an absolute path up, to refuse it. */
        bool is_astray = lead->elsewhere && lead->depth < DEPTH_USED &&
                         !draft->style_votes[draft_likeliest_style(draft)];
        if (lead->is_command || is_astray)
            lead->depth = DEPTH_UNSEEN;
    }
    for (size_t i = 0; i < call->argument_count; i++) {
        size_t base = study->leads[i].depth ? base_of(study, i) : call->argument_count;
        if (base < call->argument_count && !call->arguments[base].reach &&
            !call->arguments[i].reach)
            conclude_base(study, base, i);
    }
    for (size_t i = 0; i < call->argument_count; i++) {
        struct draft_argument *argument = &call->arguments[i];
        if (argument->reach)
            continue;
        argument->program = study->leads[i].is_command ? nullptr : study->leads[i].program;
        if (study->leads[i].depth && (study->baits.of[i].is_sent || !argument->value)) {
            conclude_path(study, i);
            continue;
        }
        argument->remark = why_unsettled(study, i);
        argument->is_for_other_mode =
            argument->remark && argument->remark == study->leads[i].refused_mode;
        argument->reach = argument->remark ? REACH_UNSETTLED : REACH_NOTHING;
    }
    put_container_first(study);
}
