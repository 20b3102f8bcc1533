#include "init/observe.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "init/conclude.h"
#include "init/guess.h"
#include "init/hazard.h"
#include "init/later_call.h"
#include "init/prepare.h"
#include "init/values.h"
#include "toolinfo/input_name.h"
#include "toolinfo/words.h"

enum {
    BUDGET_IN_TIMEOUTS = 8,
    CALLS_PER_TIMEOUT = 2,
    CALL_SHARES = 3,
    MAX_DEMANDS = 3,
    ROOTS_WAIT_MS = 300
};

struct observer {
    struct survey *survey;
    uint64_t deadline;
    struct draft_calls added;
    struct examples examples;
    struct precedents precedents;
    /* A call that is known to work. If it stops working, another has moved the root. */
    struct draft_call anchor;
    struct baits anchor_baits;
    size_t anchor_index;
    const struct draft_tool *silent_tool;
    const char *silence;
};

/* Until an argument's turn comes, it gets what its name suggests. */
static void begin_study(struct study *study)
{
    struct survey *survey = study->survey;
    const struct draft_call *call = study->call;
    const cJSON *usual = values_for(&study->scratch, survey->draft, call);

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct draft_argument *argument = &call->arguments[i];
        struct bait *bait = &study->baits.of[i];
        struct text_list values = input_get(&study->scratch, usual, argument->leaf.name);
        const char *value = values.count ? values.items[0] : nullptr;
        bool is_listed = pair_list_get(&survey->draft->identifiers, argument->leaf.key);
        bait->is_path = argument->kind && argument->kind != PATH_GLOB;
        bait->is_sent = value && !is_listed &&
                        (bait->is_path || text_equal(value, PLAIN_WORD) ||
                         (text_equal(value, SAMPLE_WORD) && action_reads(call->action) &&
                          !values_is_query(argument->leaf.key)));
        if (!draft_is_suspected(argument))
            continue;
        bait->style = draft_likeliest_style(survey->draft);
        if (argument->kind != PATH_DIRECTORY)
            bait->ending = text_format(survey->arena, ".%s", survey->draft->extension);
        if (guess_is_destination(argument))
            continue;
        bait->planting = argument->kind == PATH_DIRECTORY ? PLANT_DIRECTORY : PLANT_FILE;
        const struct bait *precedent = study_precedent(study, argument);
        if (precedent && precedent->planting && !*precedent->prefix && !*precedent->suffix) {
            bait->ending = precedent->ending;
            bait->planting = precedent->planting;
        }
    }
}

static void adopt(struct study *study, size_t index, struct lead lead)
{
    struct bait *bait = &study->baits.of[index];

    if (conclude_is_operand(&study->call->arguments[index], &lead))
        lead.depth = DEPTH_UNSEEN;
    study->leads[index] = lead;
    if (lead.depth)
        *bait = lead.bait;
    else if (lead.was_accepted)
        bait->is_sent = false;
    else if (lead.program)
        *bait = (struct bait){
            .word = bait->word, .is_sent = true, .ending = "", .prefix = "", .suffix = ""};
}

static struct lead explore_fully(struct study *study, size_t index)
{
    struct lead lead = explore_argument(study, index);
    return (study->call->arguments[index].leaf.is_required &&
            prepare_without_rival(study, index, &lead)) ||
                   prepare_argument(study, index, &lead)
               ? explore_argument(study, index)
               : lead;
}

/* Whether the last trial, unlike its lead, put it below another argument or made a directory of it.
 */
static bool has_changed(struct study *study, size_t index)
{
    const struct bait *bait = &study->baits.of[index];
    struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, bait);

    LIST_EACH (const struct place, place, &trace.places)
        if (text_equal(place->prefix, bait->prefix))
            return place->deeds & DEED_MKDIR & ~study->leads[index].deeds && !*place->suffix;
    return trace.places.count;
}

/* With the others in better shape, an argument may get further, or lead somewhere else. */
static void explore_again(struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++) {
        const struct lead *lead = &study->leads[i];
        bool is_open = study->call->arguments[i].leaf.is_required &&
                       !study->call->arguments[i].value && !lead->was_accepted;
        if (!(study->baits.of[i].is_sent || is_open) || !lead->was_tried || lead->is_command ||
            (lead->program && !lead->depth && !draft_is_named_a_path(&study->call->arguments[i])) ||
            !study_try(study, &study->baits))
            continue;
        enum depth depth = study_depth(study, &study->baits.of[i]);
        bool has_new_answer = !text_equal(study_reply(study), lead->reply);
        if (depth < lead->depth || has_changed(study, i) ||
            (lead->depth < DEPTH_WORKED && (depth > lead->depth || has_new_answer))) {
            struct lead again = explore_argument(study, i);
            if (again.depth || !lead->depth)
                adopt(study, i, again);
        }
    }
}

static bool displaces_others(struct study *study, size_t index, const struct lead *lead)
{
    struct baits baits = study->baits;
    bool has_others = false, has_worked = false;

    for (size_t i = 0; i < study->call->argument_count; i++) {
        has_others |= baits.of[i].is_sent && study->leads[i].depth;
        has_worked |= baits.of[i].is_sent && study->leads[i].depth >= DEPTH_ACCEPTED;
    }
    baits.of[index] = lead->bait;
    if (!has_others || !study_try(study, &baits))
        return false;
    for (size_t i = 0; i < study->call->argument_count; i++) {
        if (i == index || !baits.of[i].is_sent || !study->leads[i].depth)
            continue;
        struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, &baits.of[i]);
        LIST_EACH (const struct place, place, &trace.places)
            if (strstr(place->prefix, lead->bait.word))
                return has_worked;
        if (!trace.places.count)
            return true;
    }
    return has_worked && !study->last.is_accepted;
}

/* What a refusal has asked for may be one of several ways to name the file. */
static bool is_optional(const struct draft_call *call, const struct draft_argument *argument)
{
    LIST_EACH (const char *const, member, &call->demanded)
        if (input_name_is_within(argument->leaf.name, *member))
            return true;
    return !argument->leaf.is_required;
}

static bool leave_out_options(struct study *study)
{
    bool had_any = false;
    for (size_t i = 0; i < study->call->argument_count; i++) {
        if (is_optional(study->call, &study->call->arguments[i]) && study->leads[i].depth) {
            study->call->arguments[i].leaf.is_required = false;
            had_any |= study->baits.of[i].is_sent;
            study->baits.of[i].is_sent = false;
        }
    }
    return had_any;
}

static void finish_study(struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++)
        if (study->baits.of[i].is_sent && study->leads[i].depth >= DEPTH_USED)
            explore_syntax(study, i);
    conclude_study(study);
}

/* A copy of the study and of its call, to go on from. The caller releases its scratch. */
static struct study *fork_study(const struct study *study)
{
    struct arena *arena = study->survey->arena;
    struct draft_call call = draft_call_copy(arena, study->call);
    struct study *own = arena_copy(arena, study, sizeof *study);

    own->call = arena_copy(arena, &call, sizeof call);
    own->scratch = (struct arena){};
    own->answered = (struct map){};
    own->last = (struct trial){.text = ""};
    return own;
}

static void add_call(struct observer *observer, struct study *own, const char *label)
{
    struct arena *arena = own->survey->arena;
    struct call_form *form = &own->call->form;

    form->label = *form->label ? text_format(arena, "%s-%s", form->label, label) : label;
    explore_again(own);
    finish_study(own);
    LIST_PUSH(arena, &observer->added, *own->call);
}

/* The argument is a second way to name the file, or changes what becomes of the first. */
static bool add_call_for(struct observer *observer, struct study *study, size_t index,
                         struct lead lead, bool is_alone)
{
    struct study *own = fork_study(study);
    struct draft_call *call = own->call;

    if (is_alone && leave_out_options(own)) {
        lead = explore_argument(own, index);
        if (prepare_without_rival(own, index, &lead))
            lead = explore_argument(own, index);
    }
    if (conclude_is_operand(&call->arguments[index], &lead))
        lead.depth = DEPTH_UNSEEN;
    if (lead.depth) {
        call->form.options.count = 0;
        for (size_t i = 0; i < call->argument_count; i++)
            if (!call->arguments[i].leaf.is_required && i != index && !own->baits.of[i].is_sent)
                call->arguments[i].reach = REACH_OTHER_CALL;
        adopt(own, index, lead);
        add_call(observer, own, call->arguments[index].leaf.name);
        study->call->arguments[index].reach = REACH_OTHER_CALL;
    }
    arena_release(&own->scratch);
    return lead.depth;
}

/* A path that may be a file or a directory runs through other code for each, such as a walk. */
static void add_call_for_other_kind(struct observer *observer, struct study *study)
{
    if (!study->call->argument_count || study->call->kind != CALL_TOOL || study->call->moves_root ||
        !study->baits.of->is_sent)
        return;
    struct lead lead = explore_other_kind(study, 0);
    if (!lead.depth)
        return;
    struct study *own = fork_study(study);
    own->call->is_spare = true;
    adopt(own, 0, lead);
    add_call(observer, own, lead.bait.planting == PLANT_FILE ? "file" : "directory");
    arena_release(&own->scratch);
}

static bool has_optional_path(const struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++)
        if (is_optional(study->call, &study->call->arguments[i]) && study->baits.of[i].is_sent &&
            study->leads[i].depth)
            return true;
    return false;
}

static void explore_option(struct observer *observer, struct study *study, size_t index)
{
    struct draft_call *call = study->call;
    size_t settings = call->settings.count;
    bool has_worked = study->was_accepted;
    struct lead lead = explore_fully(study, index);
    bool needs_setting = call->settings.count > settings;

    if (conclude_is_operand(&call->arguments[index], &lead))
        lead.depth = DEPTH_UNSEEN;
    bool is_apart = lead.depth
                        ? (needs_setting && has_worked) || displaces_others(study, index, &lead)
                        : !lead.is_command && !lead.program && has_optional_path(study);
    bool was_added =
        is_apart && add_call_for(observer, study, index, lead, !lead.depth || !needs_setting);
    if (was_added || !lead.depth)
        call->settings = (struct input_values){call->settings.items, settings, settings};
    if (!was_added)
        adopt(study, index, lead);
    if (!lead.depth)
        study->baits.of[index].is_sent = false;
}

static size_t count_sent(const struct study *study)
{
    size_t count = 0;
    for (size_t i = 0; i < study->call->argument_count; i++)
        count += study->baits.of[i].is_sent;
    return count;
}

/* An optional argument without which the call may not work at all. */
static bool is_early(const struct draft_argument *argument)
{
    return argument->kind && argument->kind != PATH_GLOB;
}

static void study_call(struct observer *observer, struct study *study)
{
    struct draft_call *call = study->call;

    for (size_t i = 0; i < call->argument_count; i++)
        study->baits.of[i] = bait_new(study->survey);
    begin_study(study);
    for (int i = 0; i < MAX_DEMANDS && prepare_demanded(study); i++)
        begin_study(study);
    prepare_project_files(study);
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].leaf.is_required)
            adopt(study, i, explore_fully(study, i));
    for (size_t i = 0; i < call->argument_count; i++)
        if (!call->arguments[i].leaf.is_required && is_early(&call->arguments[i]))
            explore_option(observer, study, i);
    if (count_sent(study) > 1)
        explore_again(study);
    if (call->kind != CALL_COMPLETION && prepare_call(study, &observer->examples))
        explore_again(study);
    size_t sent = count_sent(study);
    for (size_t i = 0; i < call->argument_count; i++)
        if (!call->arguments[i].leaf.is_required && !study->leads[i].depth &&
            !call->arguments[i].reach && !study->leads[i].was_accepted)
            explore_option(observer, study, i);
    if (count_sent(study) > sent && sent)
        explore_again(study);
}

static void look_for_walk(struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++)
        if ((study->leads[i].depth >= DEPTH_FOUND && !study->leads[i].is_incidental) ||
            study->leads[i].is_command)
            return;
    if (study->call->kind != CALL_COMPLETION && study_try(study, &study->baits) &&
        study->last.is_answered)
        study->call->walks = trace_walks(study->survey, &study->scratch, &study->last);
    if (study->call->walks && !study->call->action)
        study->call->action = ACTION_SEARCH;
}

static bool anchor_holds(struct observer *observer)
{
    struct study *study = memory_resize(nullptr, sizeof *study);
    const struct bait *bait = &observer->anchor_baits.of[observer->anchor_index];

    *study = (struct study){.survey = observer->survey,
                            .call = &observer->anchor,
                            .last.text = "",
                            .deadline = UINT64_MAX};
    study_try(study, &observer->anchor_baits);
    bool holds = study_depth(study, bait) >= DEPTH_WORKED;
    arena_release(&study->scratch);
    free(study);
    return holds;
}

static void watch_root(struct observer *observer, struct study *study)
{
    struct draft_call *call = study->call;
    struct worker *worker = observer->survey->engine.worker;

    if (observer->anchor.tool && !call->is_read_only && study->was_accepted &&
        !anchor_holds(observer)) {
        worker_restart(worker, &(struct error){});
        call->moves_root = anchor_holds(observer);
        observer->anchor.tool = call->moves_root ? observer->anchor.tool : nullptr;
    } else if (study->was_accepted && hazard_moves_root(call)) {
        worker_stop_server(worker);
        call->moves_root = true;
    }
    for (size_t i = 0; i < call->argument_count && !observer->anchor.tool && !call->moves_root;
         i++) {
        const struct lead *lead = &study->leads[i];
        if (call->kind == CALL_TOOL && lead->depth == DEPTH_PROVEN && lead->deeds & DEED_READ &&
            study->baits.of[i].is_sent &&
            !(lead->deeds & ~(unsigned)(DEED_READ | DEEDS_OF_LOOKING))) {
            observer->anchor = draft_call_copy(observer->survey->arena, call);
            observer->anchor_baits = study->baits;
            observer->anchor_index = i;
        }
    }
}

static void add_precedents(struct observer *observer, const struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++)
        if (study->leads[i].depth >= DEPTH_WORKED)
            LIST_PUSH(
                study->survey->arena, &observer->precedents,
                (struct precedent){arena_copy(study->survey->arena, &study->call->arguments[i].leaf,
                                              sizeof(struct schema_leaf)),
                                   study->leads[i].bait});
}

/* Through a variable that the listed template has as a simple one. */
static bool lets_slash_through(struct study *study, const char *listed)
{
    for (size_t i = 0; i < study->call->argument_count; i++) {
        struct baits baits = study->baits;
        baits.of[i].tail = "/cca";
        const char *simple =
            text_format(&study->scratch, "{%s}", study->call->arguments[i].leaf.key);
        if (study->leads[i].depth >= DEPTH_USED && strstr(listed, simple) &&
            (baits.of[i].style != STYLE_RELATIVE ||
             (study_try(study, &baits) && study_depth(study, &baits.of[i]))))
            return true;
    }
    return false;
}

/*
 * A template's `{name}` stands for a value whose slashes are encoded. A server that cuts the URI up
 * by itself takes them raw too, or only so, as if it had listed `{+name}`.
 */
static void add_raw_template(struct observer *observer, struct study *study,
                             const struct draft_call *unobserved)
{
    struct arena *arena = study->survey->arena;
    struct draft_tool *tool = arena_copy(arena, study->call->tool, sizeof *tool);

    EACH_ARGUMENT (const struct draft_argument, argument, study->call)
        tool->name = text_replace(arena, tool->name, text_format(arena, "{%s}", argument->leaf.key),
                                  text_format(arena, "{+%s}", argument->leaf.key));
    LIST_EACH (struct draft_tool *const, known, &study->survey->draft->tools)
        if (text_equal((*known)->name, tool->name))
            return;
    struct draft_call call = draft_call_copy(arena, unobserved);
    struct study *own = ARENA_NEW(arena, struct study);
    call.tool = tool;
    *own = (struct study){.survey = study->survey,
                          .call = &call,
                          .precedents = study->precedents,
                          .last.text = "",
                          .deadline = study->deadline};
    study_call(observer, own);
    if (lets_slash_through(own, study->call->tool->name)) {
        finish_study(own);
        LIST_PUSH(arena, &study->survey->draft->tools, tool);
        LIST_PUSH(arena, &observer->added, call);
        EACH_ARGUMENT (struct draft_argument, argument, study->call) {
            if (argument->reach != REACH_PATH) {
                argument->reach = REACH_OTHER_CALL;
                argument->kind = PATH_NONE;
            }
        }
    }
    arena_release(&own->scratch);
}

static void observe_call(struct observer *observer, struct draft_call *call, size_t calls_left)
{
    struct draft_call unobserved = draft_call_copy(observer->survey->arena, call);
    struct survey *survey = observer->survey;
    struct study *study = memory_resize(nullptr, sizeof *study);
    uint64_t now = uv_hrtime(), least = survey_timeout_ns(survey);
    uint64_t left = observer->deadline > now ? observer->deadline - now : 0;
    uint64_t share = left / calls_left * CALL_SHARES;

    share = share < least ? least : share;
    *study = (struct study){.survey = survey,
                            .call = call,
                            .precedents = &observer->precedents,
                            .last.text = "",
                            .deadline = now + (share < left ? share : left)};
    /* One operation that hangs stands for the tool's others. */
    if (call->tool == observer->silent_tool && call->kind == CALL_TOOL)
        study->stopped_by = observer->silence;
    survey_tell(survey, "Watching", call);
    study_call(observer, study);
    look_for_walk(study);
    watch_root(observer, study);
    if (study->was_accepted && call->kind == CALL_TOOL && !call->danger)
        prepare_add_example(study, &observer->examples);
    add_precedents(observer, study);
    add_call_for_other_kind(observer, study);
    finish_study(study);
    if (call->kind == CALL_TEMPLATE && !study->stopped_by)
        add_raw_template(observer, study, &unobserved);
    if (study->last.problem) {
        observer->silent_tool = call->tool;
        observer->silence = study->stopped_by;
    }
    survey->draft->asks_for_git |= study->seeks_git;
    arena_release(&study->scratch);
    free(study);
}

/* Readers come first, as the others may need them. So does whatever sounds as if it sets things up.
 */
static int turn_of(const struct draft_call *call)
{
    if (call->is_read_only)
        return 0;
    if (hazard_moves_root(call))
        return 3;
    return name_has_word(call->tool->name, preparing_verbs) ? 1 : 2;
}

static bool is_stuck(const struct draft_call *call)
{
    EACH_ARGUMENT (const struct draft_argument, argument, call)
        if (argument->leaf.is_required && argument->reach == REACH_UNSETTLED)
            return true;
    return false;
}

/* Then all is observed again, in repositories. */
static bool needs_git(const struct survey *survey)
{
    return survey->may_add_git && survey->draft->asks_for_git && !survey->draft->has_git;
}

void observe_calls(struct survey *survey)
{
    struct draft *draft = survey->draft;
    struct observer *observer = ARENA_NEW(survey->arena, struct observer);
    struct draft fresh = draft_copy(survey->arena, draft);
    size_t *known = ARENA_ARRAY(survey->arena, size_t, draft->calls.count + 1);
    size_t left = draft->calls.count;

    size_t timeouts = left / CALLS_PER_TIMEOUT > BUDGET_IN_TIMEOUTS ? left / CALLS_PER_TIMEOUT
                                                                    : BUDGET_IN_TIMEOUTS;

    observer->survey = survey;
    observer->deadline = uv_hrtime() + timeouts * survey_timeout_ns(survey);
    if (draft->server.offers_roots)
        uv_sleep(ROOTS_WAIT_MS);
    for (int turn = 0; turn <= 3 && !needs_git(survey); turn++) {
        for (size_t i = 0; i < draft->calls.count; i++) {
            struct draft_call *call = &draft->calls.items[i];
            if (turn_of(&fresh.calls.items[i]) != turn || !survey_may_call(survey, call) ||
                needs_git(survey))
                continue;
            known[i] = observer->examples.count;
            observe_call(observer, call, left--);
        }
    }
    /* The call that one of these needs before it may have been found since. */
    for (size_t i = 0;
         i < draft->calls.count && uv_hrtime() < observer->deadline && !needs_git(survey); i++) {
        struct draft_call *call = &draft->calls.items[i];
        bool has_parted = false;
        EACH_ARGUMENT (const struct draft_argument, argument, call)
            has_parted |= argument->reach == REACH_OTHER_CALL;
        if (!call->was_accepted && !call->went_unanswered && call->was_observed && !has_parted &&
            !call->danger && call->kind == CALL_TOOL && known[i] < observer->examples.count &&
            is_stuck(call)) {
            *call = fresh.calls.items[i];
            observe_call(observer, call, CALL_SHARES);
        }
    }
    for (size_t i = 0;
         i < draft->calls.count && uv_hrtime() < observer->deadline && !needs_git(survey); i++) {
        if (later_call_find(survey, &draft->calls.items[i], &fresh.calls.items[i])) {
            draft->calls.items[i] = fresh.calls.items[i];
            observe_call(observer, &draft->calls.items[i], CALL_SHARES);
        }
    }
    LIST_EACH (const struct draft_call, call, &observer->added)
        LIST_PUSH(survey->arena, &draft->calls, *call);
}
