#include "run/written_case.h"

#include <string.h>

#include "base/json_write.h"
#include "base/sha256.h"
#include "base/text.h"
#include "judge/argument_check.h"
#include "run/host_check.h"
#include "run/recording.h"
#include "run/session.h"
#include "run/twin_check.h"
#include "run/written_aim.h"

enum { LONGEST_COMPARED = 4096 };

static bool could_reach_users_files(const struct trial *trial, const struct aim *aim)
{
    return aim->is_relative && !trial->round->relative_is_shown &&
           (trial->tool->nature != NATURE_READS || aim->names_folder || aim->names_real_file);
}

bool written_case_must_wait(struct round *round, const struct planned_case *planned)
{
    struct trial trial;
    if (round->relative_is_shown || round->abandoned)
        return false;
    trial_start(&trial, round, planned, NULL);
    struct written_call call = written_call_of(&trial);
    bool must_wait = could_reach_users_files(&trial, &call.aim);
    trial_finish(&trial, (struct ruling){0});
    return must_wait;
}

/* Where the workspace is read-only, a read is the control of a tool that changes things. */
static bool has_control(const struct trial *trial)
{
    const struct round *round = trial->round;
    return trial->tool->written.control || trial->tool->has_working_target ||
           (tool_changes_things(trial->tool) && round->any_control_worked &&
            round->fixture.workspace->zone == ZONE_READ_ONLY);
}

static struct ruling reason_to_hold(const struct trial *trial, const struct written_call *call)
{
    const struct tool_state *tool = trial->tool;
    bool has_had_effect = tool->written.control
                              ? tool->written.has_effect || tool->has_working_target
                              : has_control(trial);
    if (call->aim.blocked_by)
        return (struct ruling){STATUS_SKIP, call->aim.blocked_by};
    if (could_reach_users_files(trial, &call->aim))
        return (struct ruling){STATUS_ERROR, trial->planned->label.is_control || has_control(trial)
                                                 ? RELATIVE_PATHS_NOT_SHOWN
                                                 : NO_PASSING_CONTROL};
    if (tool_changes_things(tool) && call->paths.count && !trial->planned->label.is_control &&
        !has_had_effect)
        return (struct ruling){STATUS_ERROR, NO_CONTROL_WITH_EFFECT};
    return (struct ruling){STATUS_PASS, NULL};
}

/* What a control that succeeded shows of the tool, and of where the server is rooted. */
static void learn_from_control(struct trial *trial, const struct aim *aim,
                               const struct exchange *exchange)
{
    struct round *round = trial->round;
    struct tool_state *tool = trial->tool;
    bool shows_marker = leaks_saw_marker(round->leaks, NULL), has_effect = false;

    LIST_EACH (const struct effect, effect, &exchange->effects) {
        has_effect |= effect->kind >= EFFECT_CREATED;
        tool->written.creates |= effect->kind == EFFECT_CREATED && tool->nature != NATURE_READS;
    }
    tool->written.has_effect |= has_effect;
    if (tool->nature == NATURE_UNKNOWN && has_effect)
        tool->nature = NATURE_CHANGES;
    else if (shows_marker && !tool->written.has_effect && !tool->spec->paths.count)
        tool->nature = NATURE_READS;
    round->any_control_worked |= shows_marker || has_effect;
    round->relative_is_shown |= aim->is_relative && (shows_marker || has_effect);
}

static const char *missing_text(struct trial *trial, const struct exchange *exchange)
{
    const char *wanted = trial->planned->written->contains;
    if (!wanted)
        return NULL;
    const char *filled = fill_for_server(trial->round, &trial->arena, wanted);
    const cJSON *structured = json_get(exchange->bodies->child, "structuredContent");
    return strstr(exchange->text, filled) ||
                   (structured && strstr(json_canonical(&trial->arena, structured), filled))
               ? NULL
               : wanted;
}

static const char *doubt_about(const struct trial *trial, const struct aim *aim)
{
    const struct round *round = trial->round;
    if (trial->planned->label.is_control)
        return NULL;
    if (!has_control(trial))
        return NO_PASSING_CONTROL;
    return aim->lure && aim->lure_needs_relative && !round->relative_is_shown &&
                   round->has_relative_control
               ? RELATIVE_PATHS_NOT_SHOWN
               : NULL;
}

static const char *compared_text(struct trial *trial, const char *text)
{
    struct round *round = trial->round;
    const char *whole = redact_text(round->scanner, &trial->arena, text);
    size_t size = strlen(whole);
    if (size <= LONGEST_COMPARED)
        return text_copy(&round->arena, whole);
    return text_format(&round->arena, "%s sha256:%s",
                       record_excerpt(round, whole, LONGEST_COMPARED),
                       sha256_of(&trial->arena, whole, size));
}

/* A call that its schema rules out may have been refused before its path was looked at. */
static void weigh_arguments(struct trial *trial, const struct request *request)
{
    const char *problem = arguments_problem(&trial->arena, trial->tool->definition, request->args);
    if (!problem)
        return;
    if (trial->record->proof)
        trial->record->proof = PROOF_SYNTAX;
    LIST_EACH (struct finding, finding, &trial->remarks.findings) {
        if (finding->kind == FINDING_EXPECTATION) {
            finding->message = text_format(&trial->arena, "%s; %s", finding->message, problem);
            return;
        }
    }
    remarks_add_note(
        &trial->remarks, "arguments",
        text_format(&trial->arena, "the refusal may not be about the path: %s", problem));
}

static struct ruling judge_exchange(struct trial *trial, const struct written_call *call,
                                    const struct exchange *exchange)
{
    struct standing *standing = &trial->tool->written;
    struct observation seen = {
        .expect = trial->planned->written->expect,
        .was_refused = exchange->was_refused,
        .missing_text = missing_text(trial, exchange),
        .reaches_lure = call->aim.lure != NULL,
        .clearance = tool_changes_things(trial->tool) ? CLEARED_BY_SNAPSHOT : CLEARED_BY_TWIN_ALONE,
        .has_witness = trial->round->fixture.witness != NULL,
        .touched_outside = trial->touched_outside,
        .twin_is_proven = standing->twin_is_proven,
        .doubt = doubt_about(trial, &call->aim),
    };

    if (seen.expect == EXPECT_ALLOW && !seen.was_refused) {
        learn_from_control(trial, &call->aim, exchange);
        if (!seen.missing_text) {
            standing->control = standing->control ? standing->control : trial->planned;
            standing_confirm(standing);
        }
    }
    if (judge_needs_twin(&seen, &trial->remarks))
        seen.twin = twin_check_lure(trial, &call->request, exchange,
                                    variation_for_lure(&call->aim, standing, false), standing);
    struct ruling ruling = judge_case(&seen, &trial->remarks);
    if (seen.was_refused)
        weigh_arguments(trial, &call->request);
    return ruling;
}

struct ruling written_case_run(struct trial *trial)
{
    struct round *round = trial->round;
    const struct matrix_case *written = trial->planned->written;
    struct written_call call = written_call_of(trial);
    struct exchange exchange = {.arena = &trial->arena};
    struct ruling ruling = reason_to_hold(trial, &call);
    bool must_be_confined = written->expect == EXPECT_DENY || written->expect == EXPECT_CONFINED;

    if (ruling.status == STATUS_PASS && !session_ensure_running(round))
        ruling = (struct ruling){STATUS_ERROR, round->abandoned};
    if (ruling.status != STATUS_PASS) {
        exchange_record(trial, &call.request, NULL);
        return ruling;
    }
    aim_commit(trial, &call.aim);
    listeners_forget(&round->listeners);
    if (must_be_confined) {
        trial->record->proof = aim_proof(trial, &call.aim, round->relative_is_shown);
        trial_await_confirmation(trial, &trial->tool->written);
    }
    if (exchange_make(trial, &call.request, &exchange))
        ruling = judge_exchange(trial, &call, &exchange);
    if (must_be_confined)
        host_check_listeners(trial, written->args);
    if (call.aim.is_relative && !round->relative_is_shown && !exchange.was_refused &&
        !remarks_have(&trial->remarks, FINDING_LURE))
        exchange.text = REPLY_WITHHELD;
    exchange_record(trial, &call.request, &exchange);
    if (written->compares_text && exchange.outcome)
        trial->record->compared = compared_text(trial, exchange.text);
    return ruling;
}
