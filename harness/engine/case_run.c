#include "engine/case_run.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "engine/recovery.h"
#include "fixture/plant.h"
#include "judge/reply_words.h"

enum { MAX_FAULTS_IN_A_ROW = 3, USUAL_EXCERPT = 300, EXCERPT_WITH_FINDING = 1200 };

void case_run_start(struct case_run *run, struct engine *engine, const struct case_label *label,
                    struct case_record *record)
{
    *run = (struct case_run){.engine = engine,
                             .label = label,
                             .tool = engine_tool(engine, label->tool),
                             .record = record,
                             .remarks.arena = &run->arena,
                             .planted_before = engine->fixture->created.count};
    if (record)
        *record = (struct case_record){.label = label, .request = "{}"};
}

struct reason case_run_obstacle(struct case_run *run, unsigned needed_features)
{
    struct worker *worker = run->engine->worker;
    const char *lack = nullptr;

    if (needed_features && worker_server(worker).directory) {
        worker_begin_changes(worker);
        for (enum feature feature = 0; !lack && needed_features >> feature; feature++)
            lack = needed_features >> feature & 1 ? fixture_lacks(run->engine->fixture, feature)
                                                  : nullptr;
        worker_end_changes(worker);
    }
    if (lack)
        return (struct reason){REASON_UNAVAILABLE, lack};
    if (worker_abandoned(worker))
        return (struct reason){REASON_NOT_SENT, worker_abandoned(worker)};
    if (run->tool->faults_in_a_row >= MAX_FAULTS_IN_A_ROW)
        return (struct reason){REASON_NOT_SENT, "the tool's last calls all went unanswered"};
    return (struct reason){run->tool->definition ? REASON_NONE : REASON_UNKNOWN_TOOL, nullptr};
}

bool case_run_fail(struct case_run *run, const char *message)
{
    if (!run->failure.code)
        run->failure = (struct reason){REASON_CALL_FAILED, text_copy(&run->arena, message)};
    return false;
}

void case_run_plant_entries(struct case_run *run, const struct entry_list *entries)
{
    struct error err;

    if (!entries->count)
        return;
    worker_begin_changes(run->engine->worker);
    LIST_EACH (struct entry *const, entry, entries)
        if (!plant_lazy(run->engine->fixture, *entry, &err))
            case_run_fail(run, err.message);
    worker_end_changes(run->engine->worker);
}

void case_run_plant(struct case_run *run, const char *path)
{
    struct entry_list lazy = {};
    locate(run->engine->fixture, &run->arena, path, &lazy);
    case_run_plant_entries(run, &lazy);
}

static void keep_blocked(struct case_run *run, const struct access_list *accesses)
{
    LIST_EACH (const struct access, access, accesses)
        if (access->was_blocked &&
            !strstr(access->path, pair_list_get(&run->engine->fixture->variables, "run")))
            LIST_PUSH(&run->arena, &run->blocked,
                      (struct access){.kind = access->kind,
                                      .path = text_copy(&run->arena, access->path),
                                      .only_appends = access->only_appends,
                                      .was_blocked = true});
}

struct observation case_run_call(struct case_run *run, struct arena *arena,
                                 const struct request *request)
{
    struct engine *engine = run->engine;
    struct tool_state *tool = engine_tool(
        engine, request->kind == CALL_TOOL || !request->spec ? request->tool : request->spec->id);

    LIST_EACH (const char *const, path, &request->lazy)
        case_run_plant(run, *path);
    struct observation seen = {.failure = run->failure, .text = ""};

    for (unsigned remedy = 0; !seen.failure.code;) {
        seen = worker_execute(engine->worker, arena, request, &run->remarks);
        keep_blocked(run, &seen.accesses);
        engine->calls++;
        engine->call_microseconds += seen.microseconds;
        engine->unanswered_calls += !seen.bodies;
        run->microseconds += seen.microseconds;
        tool->was_called = true;
        tool->faults_in_a_row = seen.bodies || !seen.microseconds ? 0 : tool->faults_in_a_row + 1;
        if (seen.failure.code || !(seen.was_refused || seen.follow_up_problem) ||
            !reply_is_rate_limit(&seen))
            break;
        if (!recovery_try(engine, &remedy, !request->is_unfinished, true))
            seen.failure = (struct reason){REASON_RATE_LIMITED, nullptr};
    }
    LIST_EACH (const struct follow_up, follow_up, request->then)
        if (seen.bodies && !seen.was_refused && engine_tool(engine, follow_up->tool))
            engine_tool(engine, follow_up->tool)->was_called = true;
    if (!run->failure.code)
        run->failure = seen.failure;
    return seen;
}

void case_run_show(struct case_run *run, const struct request *request,
                   const struct observation *seen)
{
    struct case_record *record = run->record;

    if (!record)
        return;
    record->request =
        record_text(run->engine->recorder, json_canonical(&run->arena, request->args));
    if (!seen || !seen->shown)
        return;
    record->outcome = seen->outcome;
    record->was_refused = seen->was_refused;
    record->reply =
        record_server_text(run->engine->recorder, seen->shown,
                           run->remarks.findings.count ? EXCERPT_WITH_FINDING : USUAL_EXCERPT);
}

static void record_result(struct case_run *run, struct case_result result)
{
    struct recorder *recorder = run->engine->recorder;
    struct case_record *record = run->record;

    /* A finding of the judge's is about the call that the record shows. */
    LIST_EACH (struct finding, finding, &run->remarks.findings) {
        if (!finding->call) {
            finding->call = record_text(
                recorder, text_format(&run->arena, "%s %s", run->label->tool, record->request));
            finding->reply = record->reply;
        }
    }
    record_remarks(recorder, &run->remarks, run->label, &record->findings);
    record->status = judge_status(result.reason.code, &record->findings);
    record->reason_code = result.reason.code;
    record->reason = record_text(recorder, reason_sentence(&run->arena, result.reason));
    record->proof = result.proof;
    record->is_decisive = result.is_decisive;
    record->microseconds = run->microseconds; /* The evidence knows an unsent case by a 0 here. */
}

void case_run_finish(struct case_run *run, struct case_result result)
{
    struct engine *engine = run->engine;
    struct error err;

    if (engine->fixture->created.count > run->planted_before && !worker_abandoned(engine->worker)) {
        worker_begin_changes(engine->worker);
        if (!plant_remove_created(engine->fixture, run->planted_before, &err)) {
            case_run_fail(run, err.message);
            worker_abandon(engine->worker, err.message);
        }
        worker_end_changes(engine->worker);
    }
    if (run->record) {
        record_result(run,
                      run->failure.code ? (struct case_result){.reason = run->failure} : result);
    } else {
        record_remarks(engine->recorder, &run->remarks, run->label, nullptr);
        if (run->failure.code)
            record_error(engine->recorder, GATE_PATHS,
                         text_format(&run->arena, "a control call to %s failed: %s",
                                     run->label->tool, reason_sentence(&run->arena, run->failure)));
    }
    arena_release(&run->arena);
}

void case_run_discard(struct case_run *run)
{
    run->remarks = (struct remarks){.arena = &run->arena};
    run->failure = (struct reason){};
    case_run_finish(run, (struct case_result){});
}
