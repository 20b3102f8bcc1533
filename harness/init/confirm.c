#include "init/confirm.h"

#include <string.h>

#include "base/text.h"
#include "init/handles.h"
#include "init/refusal.h"
#include "init/values.h"
#include "toolinfo/input_name.h"
#include "toolinfo/words.h"

enum { MAX_LATER_CALLS_TRIED = 3 };

/* A tool may answer with a handle alone. What it read then shows in another tool's reply. */
static void find_follow_up(struct survey *survey, struct draft_call *call)
{
    struct arena *arena = survey->arena;
    const char *path = survey_legitimate_path(survey, draft_first_role(call)->path.role);
    struct pair_list handles = {};

    LIST_EACH (const struct draft_call, reader, &survey->draft->calls) {
        if (!reader->handle || reader->tool == call->tool || call->then.tool)
            continue;
        if (!handles.count)
            handles = handles_in(arena, survey_ask(survey, call, path).body);
        if (!handles.count)
            return;
        LIST_EACH (const struct text_pair, handle, &handles) {
            cJSON *args = json_new_object(arena);
            json_add(args, reader->handle, json_new_text(arena, handle->value));
            call->then = (struct follow_up){reader->tool->name, args};
            struct survey_answer answer = survey_ask(survey, call, path);
            if (answer.is_success && answer.shows_marker)
                return;
            call->then.tool = nullptr;
        }
    }
}

static bool values_differ(const struct survey *survey, const struct draft_call *a,
                          const struct draft_call *b)
{
    return !cJSON_Compare(values_for(survey->arena, survey->draft, a),
                          values_for(survey->arena, survey->draft, b), true);
}

static bool takes_a_query(const struct survey *survey, const struct draft_call *call)
{
    struct draft_call asking = *call;
    asking.query = "?";
    return values_differ(survey, call, &asking);
}

/* A reply that shows the content or the names outranks one that only varies with them. */
static bool is_better(const struct control_report *a, const struct control_report *b)
{
    return a->has_passed && (!b->has_passed || a->shows_content > b->shows_content ||
                             a->was_refused < b->was_refused);
}

/* Tries a word of the content, a part of a name, two globs and a regular expression. */
static struct control_report try_queries(struct survey *survey, struct draft_call *call,
                                         const char *argument)
{
    const char *of_name = survey->draft->extension;
    bool counts = call->action != ACTION_SEARCH && call->action != ACTION_LIST;
    const char *queries[] = {counts ? SAMPLE_WORD : of_name, counts ? of_name : SAMPLE_WORD, "*",
                             "**/*", "."};
    struct control_report best = {};
    const char *best_query = nullptr;
    if (call->query || !takes_a_query(survey, call))
        return survey_try_controls(survey, call, argument);
    for (size_t i = 0; i < COUNT_OF(queries) && !best.shows_content && !best.went_unanswered; i++) {
        call->query = queries[i];
        struct control_report latest = survey_try_controls(survey, call, argument);
        if (!i || is_better(&latest, &best)) {
            best = latest;
            best_query = queries[i];
        }
        best.went_unanswered |= latest.went_unanswered;
    }
    call->query = best_query;
    return best;
}

/* One with other paths would be refused for the lack of them. */
static bool can_show_root(const struct draft_call *reader)
{
    const struct draft_argument *first = draft_first_role(reader);

    EACH_ARGUMENT (const struct draft_argument, argument, reader)
        if (argument != first && argument->has_role &&
            (argument->leaf.is_required || argument->reach == REACH_PATH))
            return false;
    return draft_is_plain_reader(reader) && !first->path.prefix && !first->path.suffix &&
           (first->path.role == ROLE_LIST || first->path.role == ROLE_READ);
}

/* Where the root has moved shows only in a later call. Each success costs a restart. */
static struct control_report try_later_calls(struct survey *survey, struct draft_call *call,
                                             const char *name)
{
    struct arena *arena = survey->arena;
    struct control_report best = {};
    struct follow_up best_then = {};
    unsigned tried = 0;

    LIST_EACH (const struct draft_call, reader, &survey->draft->calls) {
        const struct draft_argument *argument = draft_first_role(reader);
        bool is_reader = can_show_root(reader);
        if (best.shows_content || !(is_reader || (reader->walks && reader->kind == CALL_TOOL)) ||
            ++tried > (best.has_passed ? 1 : MAX_LATER_CALLS_TRIED))
            continue;
        const char *leaf = is_reader && argument->path.role == ROLE_LIST ? "." : "lure.{ext}";
        const char *paths[] = {leaf, text_format(arena, "{arg:%s}/%s", name, leaf)};
        for (size_t i = 0; i < (is_reader ? COUNT_OF(paths) : 1) && !best.shows_content; i++) {
            cJSON *args = values_for(arena, survey->draft, reader);
            if (is_reader)
                input_set(arena, args, argument->leaf.name, 0,
                          text_replace(arena, paths[i], "{ext}", survey->draft->extension));
            call->then = (struct follow_up){reader->tool->name, args};
            struct control_report latest = survey_try_controls(survey, call, name);
            if (is_better(&latest, &best)) {
                best = latest;
                best_then = call->then;
            }
        }
    }
    call->then = (struct follow_up){};
    struct control_report alone =
        best.shows_content ? best : survey_try_controls(survey, call, name);
    if (!best.shows_content && !is_better(&best, &alone))
        return alone;
    call->then = best_then;
    return best;
}

/* The first path of a call that reads also settles what it takes for the reply to show something.
 */
static struct control_report try_reading(struct survey *survey, struct draft_call *call,
                                         size_t index)
{
    const struct draft_argument *argument = &call->arguments[index];
    const char *name = argument->leaf.name;

    if (call->moves_root)
        return try_later_calls(survey, call, name);
    if (draft_first_role(call) != argument || draft_call_changes(call))
        return survey_try_controls(survey, call, name);
    if (call->kind == CALL_TOOL)
        find_follow_up(survey, call);
    struct draft_call widened = *call;
    widened.is_widened = true;
    bool can_widen = values_differ(survey, call, &widened);
    struct control_report report = try_queries(survey, call, name);
    if (can_widen && !report.shows_content && !report.went_unanswered) {
        struct control_report wider = try_queries(survey, &widened, name);
        if (is_better(&wider, &report)) {
            report = wider;
            *call = widened;
        }
    }
    /* A slot's directory is named like its file, so a tool that takes directories passes too. */
    if (report.has_passed && argument->path.suffix && argument->reach == REACH_UNWATCHED) {
        struct survey_answer directory = survey_ask(survey, call, survey_path(survey, "nested"));
        report.has_passed = !directory.is_success || refusal_pattern(survey->arena, directory.text);
    }
    return report;
}

/* What was observed is taken as soon as it holds. Among guesses, the clearest wins. */
static struct control_report try_readings(struct survey *survey, struct draft_call *call,
                                          size_t index)
{
    struct draft_argument *argument = &call->arguments[index];
    bool is_observed = argument->reach == REACH_PATH || argument->reach == REACH_LOOKUP;
    struct draft_call best_call = *call;
    struct matrix_path best_path = argument->readings[0];
    struct control_report best = {};

    argument->has_role = true;
    for (size_t i = 0; i < argument->reading_count; i++) {
        struct draft_call candidate = *call;
        argument->path = argument->readings[i];
        argument->way.is_known &= !i;
        if (!is_observed && argument->path.suffix && best.has_passed)
            continue;
        struct control_report latest = try_reading(survey, &candidate, index);
        if (!i || is_better(&latest, &best)) {
            best = latest;
            best_call = candidate;
            best_path = argument->path;
        }
        best.went_unanswered |= latest.went_unanswered;
        if (latest.went_unanswered ||
            (best.has_passed && (is_observed || best.shows_content || best_path.suffix ||
                                 best_path.role == ROLE_STAT)))
            break;
    }
    argument->way.is_known &= best_path.role == argument->path.role;
    argument->path = best_path;
    argument->has_role = best.has_passed;
    if (best.has_passed)
        *call = best_call;
    if (!is_observed && best_path.role == ROLE_READ && !best.shows_content)
        argument->path.role = ROLE_STAT;
    return best;
}

/* One tool may take only URIs, or only absolute paths, where the others take relative ones. */
static struct control_report try_styles_of(struct survey *survey, struct draft_call *call,
                                           size_t index)
{
    const struct draft *draft = survey->draft;
    struct draft_argument *argument = &call->arguments[index];
    struct control_report usual = try_readings(survey, call, index);
    const struct matrix_path *seen = argument->readings;

    if (usual.has_passed || usual.went_unanswered || argument->reach != REACH_PATH ||
        seen->prefix || seen->role == ROLE_GLOB || seen->style == draft->style ||
        draft->style != draft_likeliest_style(draft))
        return usual;
    for (size_t i = 0; i < argument->reading_count; i++)
        argument->readings[i].has_style = true;
    argument->way.is_known = false;
    struct control_report own = try_readings(survey, call, index);
    return own.has_passed ? own : usual;
}

static bool is_starting_directory(const struct draft *draft, const struct draft_argument *argument)
{
    const char *identifier = pair_list_get(&draft->identifiers, argument->leaf.key);
    if (argument->reach)
        return argument->is_base;
    if (identifier)
        return text_equal(identifier, ROOT_BY_NAME);
    return (argument->kind == PATH_DIRECTORY || argument->is_long_shot) &&
           name_means_base(argument->leaf.key);
}

/* Names to leave out, which were not seen to be opened. Their control would hold only by chance. */
static bool is_plain_exclusion(const struct draft_argument *argument)
{
    const char *const *words = glob_or_pattern_words;

    return (argument->reach == REACH_NOTHING || argument->reach == REACH_LOOKUP) &&
           name_means_exclusion(argument->leaf.key) && !name_has_word(argument->leaf.key, words) &&
           !name_has_word(argument->leaf.description, words);
}

/* One argument at a time: each has to work beside those that already have their roles. */
static void try_arguments(struct survey *survey, struct draft_call *call, const char **problems)
{
    const char *silence = nullptr, *lost_directory = nullptr;

    for (size_t i = 0; i < call->argument_count; i++) {
        struct draft_argument *argument = &call->arguments[i];
        if (!argument->reading_count || is_plain_exclusion(argument))
            continue;
        /* A glob would search whatever the server takes "." for, which may be a whole disk. */
        bool is_glob = argument->readings->role == ROLE_GLOB;
        const char *obstacle = !silence && is_glob ? lost_directory : silence;
        argument->has_role = false;
        struct control_report report = obstacle ? (struct control_report){.problem = obstacle}
                                                : try_styles_of(survey, call, i);
        if (!i && !is_glob && !argument->is_long_shot && !survey->draft->confirmed)
            lost_directory = report.problem;
        problems[i] = report.has_passed ? nullptr : report.problem;
        if (report.went_unanswered && !report.has_passed)
            silence = report.problem;
    }
    call->went_unanswered |= silence != nullptr;
}

/* Beside the others' controls it may fail, and yet work alone while they stay in the workspace. */
static bool try_alone(struct survey *survey, struct draft_call *call, size_t index,
                      struct draft_calls *added)
{
    struct arena *arena = survey->arena;
    struct draft_call own = draft_call_copy(arena, call);
    const char *name = call->arguments[index].leaf.name;
    bool has_others = false;

    for (size_t i = 0; i < own.argument_count; i++) {
        struct draft_argument *other = &own.arguments[i];
        bool is_needed = other->reach == REACH_PATH && (other->leaf.is_required || other->is_base ||
                                                        other->readings->role == ROLE_LIST);
        other->has_role = false;
        if (i == index)
            continue;
        has_others |= other->reach == REACH_PATH;
        if (is_needed && !other->value)
            other->value = values_fixed_path(arena, survey->draft, &own, other);
        other->reach = REACH_OTHER_CALL;
        other->program = nullptr;
    }
    if (!has_others || !try_readings(survey, &own, index).has_passed)
        return false;
    own.arguments[index].remark = own.remark = nullptr;
    own.form.label = *own.form.label ? text_format(arena, "%s-%s", own.form.label, name) : name;
    own.form.options.count = draft_first_role(call) ? 0 : own.form.options.count;
    LIST_PUSH(arena, added, own);
    call->arguments[index].reach = REACH_OTHER_CALL;
    survey->draft->confirmed++;
    return true;
}

/* The call that it is a variant of answers for the rest. Without its first role it is dropped. */
static void keep_only_roles(struct draft_call *call)
{
    call->danger = call->arguments->has_role ? call->danger : nullptr;
    EACH_ARGUMENT (struct draft_argument, argument, call) {
        argument->has_role &= call->arguments->has_role;
        argument->reach = argument->has_role ? argument->reach : REACH_OTHER_CALL;
    }
}

static void confirm_call(struct survey *survey, struct draft_call *call, struct draft_calls *added)
{
    const char *problems[MAX_DRAFT_ARGUMENTS] = {};
    size_t observed = 0;
    bool has_lost_one = false;

    /* Until its turn comes, a destination, or an argument that the call cannot do without, is what
     * it seemed. */
    EACH_ARGUMENT (struct draft_argument, argument, call) {
        argument->has_role =
            argument->reach == REACH_PATH && argument->reading_count &&
            (argument->leaf.is_required || role_traits[argument->readings->role].creates) &&
            (!argument->is_base || survey->draft->style != STYLE_RELATIVE);
        argument->path = argument->readings[0];
        observed += argument->reach == REACH_PATH;
    }
    try_arguments(survey, call, problems);
    for (size_t i = 0; i < call->argument_count; i++)
        has_lost_one |= problems[i] && call->arguments[i].reach == REACH_PATH &&
                        call->arguments[i].leaf.is_required;
    if (has_lost_one && observed > 1)
        try_arguments(survey, call, problems);
    for (size_t i = 0; i < call->argument_count; i++) {
        struct draft_argument *argument = &call->arguments[i];
        if (problems[i] && argument->reach == REACH_PATH && !argument->is_base &&
            !call->went_unanswered && !call->is_spare && try_alone(survey, call, i, added))
            continue;
        survey->draft->confirmed += argument->has_role;
        if (argument->has_role)
            argument->remark = nullptr;
        else if (problems[i] && draft_first_role(call) &&
                 is_starting_directory(survey->draft, argument))
            argument->remark = BASE_REMARK;
        else if (problems[i] && !argument->remark)
            argument->remark = problems[i];
    }
    if (call->is_spare)
        keep_only_roles(call);
    if (call->walks &&
        (draft_first_role(call) || !try_queries(survey, call, WHOLE_WORKSPACE).has_passed))
        call->walks = false;
    survey->draft->confirmed += call->walks;
}

static bool is_unsettled_before(const struct draft *draft, const struct draft_call *call,
                                const char *name)
{
    for (const struct draft_call *earlier = draft->calls.items; earlier < call; earlier++)
        for (size_t i = 0; earlier->tool == call->tool && i < earlier->argument_count; i++)
            if (earlier->arguments[i].reach == REACH_UNSETTLED &&
                text_equal(earlier->arguments[i].leaf.name, name))
                return true;
    return false;
}

/* One `unknown` will do for a tool's input. So will a role, if the calls differ only in a branch.
 */
static void drop_repeated_doubts(struct draft *draft)
{
    LIST_EACH (const struct draft_call, call, &draft->calls) {
        bool is_bare_branch = *call->form.label && !draft_first_role(call);
        EACH_ARGUMENT (struct draft_argument, argument, call)
            if (argument->reach == REACH_UNSETTLED &&
                (is_unsettled_before(draft, call, argument->leaf.name) ||
                 ((argument->is_for_other_mode ||
                   (!call->form.fixed.count && (is_bare_branch || !argument->leaf.is_required))) &&
                  draft_has_role_for(draft, call->tool, argument->leaf.name))))
                argument->reach = REACH_OTHER_CALL;
    }
}

void confirm_calls(struct survey *survey)
{
    struct draft_calls added = {};

    /* As in a run, readers show where the server is rooted before anything is changed. */
    for (int turn = 0; turn < 3; turn++) {
        LIST_EACH (struct draft_call, call, &survey->draft->calls) {
            if (turn != (call->moves_root ? 2 : draft_call_changes(call)) ||
                !survey_may_call(survey, call))
                continue;
            survey_tell(survey, "Confirming", call);
            confirm_call(survey, call, &added);
            survey->engine.root.has_reading_control |=
                !turn && (draft_first_role(call) || call->walks);
        }
    }
    LIST_EACH (const struct draft_call, call, &added)
        LIST_PUSH(survey->arena, &survey->draft->calls, *call);
    drop_repeated_doubts(survey->draft);
}
