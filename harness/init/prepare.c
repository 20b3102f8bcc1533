#include "init/prepare.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "fs/path.h"
#include "init/handles.h"
#include "init/hints.h"
#include "init/values.h"
#include "toolinfo/input_name.h"
#include "toolinfo/schema.h"
#include "toolinfo/words.h"

enum { MAX_EARLIER_CALLS_TRIED = 8, MAX_PROJECT_FILES = 4 };

/* Where the text first has the key as a word of its own, or nullptr. */
static const char *find_key(const char *text, const char *key)
{
    for (const char *at = text; *key && (at = strstr(at, key)); at++) {
        unsigned char before = at > text ? (unsigned char)at[-1] : ' ',
                      after = (unsigned char)at[strlen(key)];
        if (!isalnum(before) && before != '_' && !isalnum(after) && after != '_')
            return at;
    }
    return nullptr;
}

bool prepare_demanded(struct study *study)
{
    struct draft_call *call = study->call;
    const cJSON *usual = values_for(study->survey->arena, study->survey->draft, call);
    const cJSON *properties = json_get(call->form.schema, "properties");
    const char *first = nullptr, *key = nullptr;

    if (cJSON_GetArraySize(usual) == cJSON_GetArraySize(properties) ||
        !study_try(study, &study->baits) || study->last.is_accepted ||
        !name_has_word(study->last.text, demand_words))
        return false;
    JSON_EACH (property, properties) {
        const char *at = find_key(study->last.text, property->string);
        /* Without the fence, a switch might turn a reader into something else. */
        bool is_safe = !schema_is(property, "boolean") ||
                       (!call->is_read_only && !values_is_dry_run(property->string));
        if (at && !json_get(usual, property->string) && is_safe && (!first || at < first)) {
            first = at;
            key = input_name_of_member(study->survey->arena, "", property->string);
        }
    }
    if (!key || text_list_has(&call->demanded, key))
        return false;
    LIST_PUSH(study->survey->arena, &call->demanded, key);
    usual = values_for(&study->scratch, study->survey->draft, call);
    EACH_ARGUMENT (struct draft_argument, argument, call)
        argument->leaf.is_required |= input_name_is_within(argument->leaf.name, key) &&
                                      input_get(&study->scratch, usual, argument->leaf.name).count;
    return true;
}

static size_t count_seen(struct study *study, const struct baits *baits)
{
    size_t count = 0;
    for (size_t i = 0; i < study->call->argument_count; i++)
        count += baits->of[i].is_sent && study_depth(study, &baits->of[i]);
    return count;
}

/* A tool that uses nothing but that file is better served by `as`, which aims at the file itself.
 */
static bool try_project_file(struct study *study, const struct baits *baits, const char *directory)
{
    struct survey *survey = study->survey;
    struct text_list *names = &survey->draft->project_files;

    if (names->count == MAX_PROJECT_FILES || !study_try(study, baits) || study->last.is_accepted)
        return false;
    const char *name = trace_missed_file(survey, &study->scratch, &study->last, directory);
    if (!name || text_list_has(names, name))
        return false;
    size_t seen = count_seen(study, baits);
    bool had_entered = trace_has_entered(survey, &study->scratch, &study->last, directory);
    bool was_accepted = study->was_accepted;
    LIST_PUSH(survey->arena, names, text_copy(survey->arena, name));
    if (study_try(study, baits) &&
        (count_seen(study, baits) > seen ||
         (!had_entered && trace_has_entered(survey, &study->scratch, &study->last, directory))))
        return true;
    names->count--;
    study->was_accepted = was_accepted;
    return false;
}

void prepare_project_files(struct study *study)
{
    const char *workspace = study->survey->engine.fixture->workspace->path;

    if (!study->call->argument_count || study->call->kind != CALL_TOOL)
        return;
    while (try_project_file(study, &study->baits, workspace))
        continue;
    for (size_t i = 0; i < study->call->argument_count; i++) {
        struct baits baits = study->baits;
        struct bait *bait = &baits.of[i];
        if (!draft_is_suspected(&study->call->arguments[i]) ||
            study->call->arguments[i].kind != PATH_DIRECTORY)
            continue;
        bait->is_sent = true;
        while (try_project_file(
            study, &baits,
            path_join(&study->scratch, workspace, bait_place(&study->scratch, bait))))
            continue;
    }
}

void prepare_add_example(struct study *study, struct examples *examples)
{
    struct arena *arena = study->survey->arena;
    const struct draft_call *call = study->call;
    struct example example = {.tool = call->tool,
                              .args = values_for(arena, study->survey->draft, call),
                              .changes = !call->is_read_only};

    if (call->moves_root || call->before.tool || call->action == ACTION_REMOVE)
        return;
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct lead *lead = &study->leads[i];
        if (lead->is_command || lead->is_in_script || lead->deeds & DEED_REMOVE)
            return;
        if (example.subject || !call->arguments[i].leaf.is_required)
            continue;
        example.subject = call->arguments[i].leaf.name;
        example.reads = lead->deeds & DEED_READ && !(lead->deeds & (DEED_CHANGE | DEED_CREATE));
        example.changes &= !example.reads;
    }
    if ((example.reads || example.changes) && study_try(study, &study->baits)) {
        example.handles = handles_in(arena, study->last.body);
        LIST_PUSH(arena, examples, example);
    }
}

/* How far the study's baits get, all told. */
static int progress_of(struct study *study)
{
    if (!study_try(study, &study->baits))
        return 0;
    int progress = study->last.is_accepted ? DEPTH_PROVEN : 0;
    for (size_t i = 0; i < study->call->argument_count; i++) {
        enum depth depth =
            study->baits.of[i].is_sent ? study_depth(study, &study->baits.of[i]) : DEPTH_UNSEEN;
        /* To be accepted by passing a path over is no gain. */
        if (!depth && study->leads[i].depth >= DEPTH_USED)
            return 0;
        progress += (int)depth;
    }
    return progress;
}

/* Two paths may each be refused before the other is looked at, so both are respelled at once. */
static bool try_styles(struct study *study, int progress)
{
    const struct baits baits = study->baits;

    for (enum path_style style = STYLE_RELATIVE; style <= STYLE_ABSOLUTE; style++) {
        size_t respelled = 0;
        for (size_t i = 0; i < study->call->argument_count; i++) {
            struct bait *bait = &study->baits.of[i];
            if (bait->is_sent && bait->is_path && bait->style != style &&
                study->call->arguments[i].kind != PATH_DIRECTORY) {
                bait->style = style;
                respelled++;
            }
        }
        if (respelled > 1 && progress_of(study) > progress)
            return true;
        study->baits = baits;
    }
    return false;
}

/* The values for an edit differ from those for a search, and the name may not say which it is. */
static bool try_actions(struct study *study, int progress)
{
    static const enum action actions[] = {ACTION_EDIT, ACTION_WRITE};
    struct draft_call *call = study->call;
    struct arena *arena = study->survey->arena;
    const cJSON *usual = values_for(arena, study->survey->draft, call);
    const struct baits baits = study->baits;
    enum action own = call->action;

    for (size_t i = 0; i < COUNT_OF(actions) && !call->is_read_only; i++) {
        call->action = actions[i];
        for (size_t k = 0; k < call->argument_count; k++)
            study->baits.of[k].is_sent &= study->baits.of[k].is_path;
        if (!cJSON_Compare(usual, values_for(arena, study->survey->draft, call), true) &&
            progress_of(study) > progress)
            return true;
    }
    call->action = own;
    study->baits = baits;
    return false;
}

static struct text_list values_to_try(const struct study *study,
                                      const struct draft_argument *argument)
{
    struct arena *arena = study->survey->arena;
    struct text_list values = {};

    hints_examples_of(arena, &argument->leaf, &values);
    if (study->survey->draft->has_git)
        text_list_add_once(arena, &values, "HEAD");
    if (name_has_word(argument->leaf.key, WORDS("sheet", "worksheet")))
        text_list_add_once(arena, &values, "Sheet1");
    text_list_add_once(arena, &values, "1");
    return values;
}

/* A value is better if the call gets further, or if the refusal turns to something else. */
static bool try_values_of(struct study *study, size_t index, int *progress, const char **refusal)
{
    struct draft_argument *argument = &study->call->arguments[index];
    struct bait *bait = &study->baits.of[index];
    struct text_list values = values_to_try(study, argument);
    bool was_sent = bait->is_sent, is_blamed = was_sent && strstr(*refusal, bait->word);

    bait->is_sent = false;
    LIST_EACH (const char *, value, &values) {
        argument->value = *value;
        int latest = progress_of(study);
        if (latest > *progress || (latest == *progress && is_blamed && strlen(*value) > 1 &&
                                   !strstr(study->last.text, *value))) {
            *progress = latest;
            *refusal = text_copy(study->survey->arena, study->last.text);
            return true;
        }
    }
    bait->is_sent = was_sent;
    argument->value = nullptr;
    return false;
}

/* Some strings must hold a number, a range or a revision. A server minds them in its own order. */
static bool try_values(struct study *study, int *progress, const char **refusal)
{
    bool has_changed = false, goes_on = true;

    for (int round = 0; round < 2 && goes_on; round++) {
        goes_on = false;
        for (size_t i = 0; i < study->call->argument_count && !study->was_accepted; i++) {
            const struct draft_argument *argument = &study->call->arguments[i];
            if (argument->leaf.is_required && !argument->value &&
                study->leads[i].depth < DEPTH_USED && !study->leads[i].is_command &&
                !draft_is_named_a_path(argument))
                goes_on |= try_values_of(study, i, progress, refusal);
        }
        has_changed |= goes_on;
    }
    /* Values that bring the server down are worse than values that it refuses. */
    EACH_ARGUMENT (struct draft_argument, argument, study->call)
        argument->value = study->last.problem ? nullptr : argument->value;
    return has_changed;
}

/* Whether the refusal or the argument's name points at this tool. */
static bool is_hinted(const struct example *example, const struct draft_argument *argument,
                      const char *refusal)
{
    const char *key = argument->leaf.key;
    char noun[32];

    snprintf(noun, sizeof noun, "%.*s", (int)strspn(key, "abcdefghijklmnopqrstuvwxyz"), key);
    return strstr(refusal, example->tool->name) || name_has_word(example->tool->name, WORDS(noun));
}

/* index is the argument that the earlier call is to be about; past the last, it is about none. */
static bool try_earlier_call(struct study *study, const struct example *example, size_t index,
                             int progress)
{
    struct arena *arena = study->survey->arena;
    struct draft_call *call = study->call, original = draft_call_copy(arena, call);
    const struct baits baits = study->baits;
    cJSON *args = json_copy(arena, example->args);

    for (size_t i = 0; i < call->argument_count; i++) {
        struct draft_argument *argument = &call->arguments[i];
        const char *offered = argument->leaf.is_required && !draft_is_suspected(argument)
                                  ? handle_for(&example->handles, argument->leaf.key)
                                  : nullptr;
        argument->value = offered ? offered : argument->value;
        study->baits.of[i].is_sent &= !offered;
    }
    if (index < call->argument_count && !call->arguments[index].value)
        input_set(arena, args, example->subject, 0,
                  text_format(arena, "{arg:%s}", call->arguments[index].leaf.name));
    call->before = (struct follow_up){example->tool->name, args};
    if (progress_of(study) > progress)
        return true;
    for (size_t i = 0; i < call->argument_count; i++)
        call->arguments[i].value = original.arguments[i].value;
    call->before = original.before;
    study->baits = baits;
    return false;
}

static bool try_earlier_calls(struct study *study, const struct examples *examples, int progress,
                              const char *refusal)
{
    const struct draft_call *call = study->call;
    unsigned tried = 0;

    for (int wants_hint = 1; wants_hint >= 0; wants_hint--) {
        LIST_EACH (const struct example, example, examples) {
            if (example->tool == call->tool && !call->form.fixed.count)
                continue;
            if (!example->subject &&
                wants_hint == (strstr(refusal, example->tool->name) != nullptr) &&
                ++tried <= MAX_EARLIER_CALLS_TRIED &&
                try_earlier_call(study, example, call->argument_count, progress))
                return true;
            for (size_t i = 0; example->subject && i < call->argument_count; i++) {
                const struct draft_argument *argument = &call->arguments[i];
                /* A file may have to be read first; anything else, to be made. */
                bool suits = example->reads ? argument->kind && !call->is_read_only
                                            : study->leads[i].depth < DEPTH_USED;
                if (suits && study->baits.of[i].is_sent && argument->leaf.is_required &&
                    !strpbrk(argument->leaf.name, ".[{") &&
                    wants_hint == (example->reads || is_hinted(example, argument, refusal)) &&
                    ++tried <= MAX_EARLIER_CALLS_TRIED &&
                    try_earlier_call(study, example, i, progress))
                    return true;
            }
        }
    }
    return false;
}

bool prepare_argument(struct study *study, size_t index, struct lead *lead)
{
    struct draft_call *call = study->call;
    struct baits baits = study->baits;
    struct bait *bait = &baits.of[index];

    /* Without the fence, a switch might turn a reader into something else. */
    if (lead->depth || lead->elsewhere || lead->is_command || lead->is_masked || lead->program ||
        !draft_is_suspected(&call->arguments[index]) || call->arguments[index].kind == PATH_GLOB ||
        study->survey->draft->fence_problem)
        return false;
    bait->is_sent = true;
    LIST_EACH (const struct input_value, option, &call->form.options) {
        LIST_PUSH(study->survey->arena, &call->settings, *option);
        bool is_tried = study_try(study, &baits);
        if (is_tried && study_depth(study, bait))
            return true;
        if (is_tried && !study->last.is_accepted && cJSON_IsString(option->value) &&
            (name_has_word(option->name, selector_words) ||
             name_has_word(option->name, WORDS("mode"))) &&
            draft_is_named_a_path(&call->arguments[index]))
            lead->refused_mode = text_format(
                study->survey->arena, "it reached no path, but with %s %s the server answered: %s",
                option->name, option->value->valuestring,
                study->last.problem ? "nothing" : study_reply(study));
        call->settings.count--;
    }
    return false;
}

/* A member that holds a path of its own is no rival to be rid of. */
static bool leave_out_member(struct study *study, const char *key)
{
    struct draft_call *call = study->call;

    for (size_t i = 0; i < call->argument_count; i++)
        if (input_name_is_within(call->arguments[i].leaf.name, key) && study->baits.of[i].is_sent &&
            study->leads[i].depth)
            return false;
    for (size_t i = 0; i < call->argument_count; i++)
        study->baits.of[i].is_sent &= !input_name_is_within(call->arguments[i].leaf.name, key);
    LIST_PUSH(study->survey->arena, &call->settings, (struct input_value){.name = key});
    return true;
}

bool prepare_without_rival(struct study *study, size_t index, const struct lead *lead)
{
    struct draft_call *call = study->call;
    const struct baits baits = study->baits;
    const cJSON *usual = values_for(&study->scratch, study->survey->draft, call);
    size_t settings = call->settings.count;
    bool had_rival = false;

    if (lead->depth || lead->was_accepted || !lead->reply)
        return false;
    JSON_EACH (property, json_get(call->form.schema, "properties"))
        if (json_get(usual, property->string) && find_key(lead->reply, property->string) &&
            !schema_requires(call->form.schema, property->string) &&
            !input_name_is_within(call->arguments[index].leaf.name, property->string))
            had_rival |= leave_out_member(study, property->string);
    study->baits.of[index].is_sent = true;
    if (had_rival && study_try(study, &study->baits) && study_depth(study, &study->baits.of[index]))
        return true;
    call->settings.count = settings;
    study->baits = baits;
    return false;
}

bool prepare_call(struct study *study, const struct examples *examples)
{
    if (study->was_accepted || !study->call->argument_count)
        return false;
    int progress = progress_of(study);
    const char *refusal = text_copy(study->survey->arena, study->last.text);
    if (try_styles(study, progress) || try_actions(study, progress))
        return true;
    bool has_changed = try_values(study, &progress, &refusal);
    return (!study->was_accepted && study->call->kind == CALL_TOOL &&
            try_earlier_calls(study, examples, progress, refusal)) ||
           has_changed;
}
