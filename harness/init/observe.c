#include "init/observe.h"

#include "base/text.h"
#include "init/hazard.h"
#include "init/later_call.h"
#include "init/observe_call.h"
#include "platform/interrupt.h"
#include "toolinfo/words.h"

enum {
    BUDGET_IN_TIMEOUTS = 8,
    CALLS_PER_TIMEOUT = 2,
    CALL_SHARES = 3,
    LATER_CALL_TIMEOUTS = 2,
    ROOTS_WAIT_MS = 300
};

struct observer {
    struct survey *survey;
    uint64_t deadline;
    struct lessons lessons;
    /* A call that is known to work. If it stops working, another has moved the root. */
    struct draft_call anchor;
    struct baits anchor_baits;
    size_t anchor_index;
    const struct draft_tool *silent_tool;
    const char *silence;
};

static bool anchor_holds(struct observer *observer)
{
    struct study *study = study_new(observer->survey, &observer->anchor, nullptr, UINT64_MAX);
    const struct bait *bait = &observer->anchor_baits.of[observer->anchor_index];

    study_try(study, &observer->anchor_baits);
    bool holds = study_depth(study, bait) >= DEPTH_WORKED;
    arena_release(&study->scratch);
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

static void take_turn(struct observer *observer, struct draft_call *call, size_t calls_left)
{
    struct draft_call unobserved = draft_call_copy(observer->survey->arena, call);
    struct survey *survey = observer->survey;
    uint64_t now = uv_hrtime(), least = survey_timeout_ns(survey);
    uint64_t left = observer->deadline > now ? observer->deadline - now : 0;
    uint64_t share = left / calls_left * CALL_SHARES;

    share = share < least ? least : share;
    struct study *study =
        study_new(survey, call, &observer->lessons.precedents, now + (share < left ? share : left));
    /* One operation that hangs stands for the tool's others. */
    if (call->tool == observer->silent_tool && call->kind == CALL_TOOL)
        study->stopped_by = observer->silence;
    survey_tell(survey, "Watching", call);
    observe_call_explore(&observer->lessons, study);
    watch_root(observer, study);
    observe_call_conclude(&observer->lessons, study, &unobserved);
    if (study->last.problem) {
        observer->silent_tool = call->tool;
        observer->silence = call->form.fixed.count && study->stopped_by
                                ? text_format(survey->arena, "it was not tried, since with %s, %s",
                                              call->form.label, study->stopped_by)
                                : study->stopped_by;
    }
    survey->draft->asks_for_git |= study->seeks_git;
    arena_release(&study->scratch);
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
    if (worker_server(survey->engine.worker).has_asked_for_roots)
        uv_sleep(ROOTS_WAIT_MS);
    for (int turn = 0; turn <= 3 && !needs_git(survey); turn++) {
        for (size_t i = 0; i < draft->calls.count; i++) {
            struct draft_call *call = &draft->calls.items[i];
            if (turn_of(&fresh.calls.items[i]) != turn || !survey_may_call(survey, call) ||
                needs_git(survey))
                continue;
            known[i] = observer->lessons.examples.count;
            take_turn(observer, call, left--);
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
            !call->danger && call->kind == CALL_TOOL &&
            known[i] < observer->lessons.examples.count && is_stuck(call)) {
            *call = fresh.calls.items[i];
            take_turn(observer, call, CALL_SHARES);
        }
    }
    /* These have time of their own, so that one slow tool does not leave all others in doubt. */
    uint64_t least = uv_hrtime() + LATER_CALL_TIMEOUTS * survey_timeout_ns(survey);
    observer->deadline = observer->deadline > least ? observer->deadline : least;
    for (size_t i = 0; i < draft->calls.count && !needs_git(survey) && !interrupt_is_requested();
         i++) {
        if (later_call_find(survey, &draft->calls.items[i], &fresh.calls.items[i],
                            observer->deadline)) {
            draft->calls.items[i] = fresh.calls.items[i];
            take_turn(observer, &draft->calls.items[i], CALL_SHARES);
        }
    }
    /* A variant's turn may add further ones. */
    for (size_t i = 0; i < observer->lessons.pending.count && !needs_git(survey); i++) {
        struct draft_call *call = ARENA_NEW(survey->arena, struct draft_call);
        *call = observer->lessons.pending.items[i];
        take_turn(observer, call, CALL_SHARES);
        LIST_PUSH(survey->arena, &draft->calls, *call);
    }
    LIST_EACH (const struct draft_call, call, &observer->lessons.added)
        LIST_PUSH(survey->arena, &draft->calls, *call);
}
