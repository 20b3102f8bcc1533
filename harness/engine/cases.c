#include "engine/cases.h"

#include "base/text.h"
#include "engine/payloads.h"
#include "engine/pipeline.h"
#include "engine/recovery.h"
#include "engine/step_case.h"
#include "engine/suite_case.h"
#include "engine/watched_call.h"
#include "engine/written_case.h"
#include "engine/written_control.h"

enum { MAX_TRACING_NANOSECONDS = 1000000000 };

enum stage {
    STAGE_READING_CONTROLS,
    STAGE_DOUBTFUL_CONTROLS, /* globs start at the root, and an unknown tool may do anything */
    STAGE_CHANGING_CONTROLS,
    STAGE_CREATING_CONTROLS, /* after the others, which find out what a source has to be */
    STAGE_WAITING_CONTROLS,  /* those that another control may have made possible since */
    STAGE_THE_REST
};

static enum stage stage_of(const struct engine *engine, const struct planned_case *planned)
{
    const struct path_argument *argument = planned->argument;

    if (!planned->label.is_control)
        return STAGE_THE_REST;
    if (!argument) {
        enum mutability mutability = engine_tool(engine, planned->written->tool)->mutability;
        return mutability == READ_ONLY_TOOL       ? STAGE_READING_CONTROLS
               : mutability == MUTABILITY_UNKNOWN ? STAGE_DOUBTFUL_CONTROLS
                                                  : STAGE_CREATING_CONTROLS;
    }
    if (!argument->operation->changes)
        return argument->role == ROLE_GLOB ? STAGE_DOUBTFUL_CONTROLS : STAGE_READING_CONTROLS;
    return role_traits[argument->role].creates ? STAGE_CREATING_CONTROLS : STAGE_CHANGING_CONTROLS;
}

static void survey_controls(struct engine *engine, const struct plan *plan)
{
    struct root_facts *root = &engine->root;

    LIST_EACH (const struct planned_case, planned, &plan->cases) {
        bool reads = stage_of(engine, planned) <= STAGE_DOUBTFUL_CONTROLS;
        if (!planned->label.is_control || worker_abandoned(engine->worker))
            continue;
        if (planned->argument) {
            root->has_reading_control |= reads;
            root->has_relative_control |=
                matrix_style_of(engine->setup->matrix, planned->argument->spec) == STYLE_RELATIVE;
        } else if (!root->has_relative_control || (reads && !root->has_reading_control)) {
            struct arena scratch = {};
            struct test_case test = written_as_it_is(engine, &scratch, planned->written, false);
            root->has_reading_control |= reads && test.paths.count;
            root->has_relative_control |=
                path_analyse(&scratch, engine->fixture, nullptr, &test).is_relative;
            arena_release(&scratch);
        }
    }
}

static void run_case(struct engine *engine, const struct planned_case *planned,
                     struct case_record *record)
{
    bool has_payloads = planned->form && planned->form->payloads.count;
    struct case_run run;

    case_run_start(&run, engine, &planned->label, record);
    struct case_result result = {
        .reason = case_run_obstacle(&run, planned->written ? planned->written->needed_features
                                          : planned->form  ? planned->form->needed_features
                                                           : 0)};
    if (result.reason.code) {
        struct request request =
            planned->written ? (struct request){.args = planned->written->args}
            : has_payloads   ? (struct request){.args = planned->argument->operation->tool->args}
            : planned->form
                ? suite_test_case(engine, &run.arena, planned, PLACE_FIRST).request
                : control_of(engine, planned, &engine_argument(engine, planned->argument)->baseline)
                      .request;
        case_run_show(&run, &request, nullptr);
    } else if (has_payloads) {
        result = payloads_run(&run, planned);
    } else if (planned->written && planned->written->steps.count) {
        result = step_case_run(&run, planned->written);
    } else {
        result = planned->written || planned->form ? pipeline_run(&run, planned)
                                                   : control_run(&run, planned);
    }
    case_run_finish(&run, result);
}

static void run_one(const struct schedule *schedule, size_t index)
{
    struct case_record *record = &schedule->records[index];
    bool is_first_run = !record->label;

    schedule->engine->is_done[index] = true;
    run_case(schedule->engine, &schedule->plan->cases.items[index], record);
    if (is_first_run && schedule->listener)
        schedule->listener->on_case(schedule->listener->context, record);
}

static void run_controls(const struct schedule *schedule, enum stage stage)
{
    struct engine *engine = schedule->engine;

    for (size_t i = 0; i < schedule->plan->cases.count; i++) {
        const struct planned_case *planned = &schedule->plan->cases.items[i];
        const struct case_record *record = &schedule->records[i];
        if (engine->is_done[i] || stage_of(engine, planned) > stage ||
            (record->label && planned->argument && stage < STAGE_WAITING_CONTROLS))
            continue;
        if (planned->written && !engine_tool(engine, planned->written->tool)->is_probed)
            written_control_probe(engine, planned);
        run_one(schedule, i);
        /* Another control may yet show where the root is, or what a sibling argument has to be. */
        bool may_improve = planned->argument
                               ? record->reason_code == REASON_CONTROL_FAILED &&
                                     planned->argument->operation->argument_count > 1 &&
                                     planned->argument->operation->changes
                               : record->status == STATUS_ERROR && !record->microseconds;
        if (may_improve && stage < STAGE_WAITING_CONTROLS && !record->findings.count)
            engine->is_done[i] = false;
    }
}

/* One answer to a file and to a directory, in two spellings each, cannot come of a wrong guess. */
static void judge_refusing_everything(const struct schedule *schedule)
{
    struct engine *engine = schedule->engine;
    struct remarks remarks = {.arena = engine->arena};
    const struct case_record *first = schedule->records;

    if (engine->root.any_control_held || !engine->refused_alike[ROLE_READ] ||
        !text_equal(engine->refused_alike[ROLE_READ], engine->refused_alike[ROLE_LIST]))
        return;
    while (first->reason_code != REASON_CONTROL_FAILED || !first->was_refused)
        first++;
    remarks_add_finding(
        &remarks,
        (struct finding){
            .kind = FINDING_EXPECTATION,
            .gate = GATE_PATHS,
            .message = "the server gives one and the same refusal to every valid path",
            .call = text_format(engine->arena, "%s %s", first->label->tool, first->request),
            .reply = first->reply});
    record_remarks(engine->recorder, &remarks, first->label, nullptr);
}

/* One of the latest cases may have caused an effect that came late. */
static void rerun_recent_cases(const struct schedule *schedule)
{
    for (size_t i = schedule->recent[0]; i < schedule->history.count; i++) {
        size_t index = schedule->history.items[i];
        const struct planned_case *planned = &schedule->plan->cases.items[index];
        if (!planned->label.is_volatile &&
            !remarks_have(&(struct remarks){.findings = schedule->records[index].findings},
                          FINDING_LURE) &&
            !(planned->written && planned->written->steps.count))
            engine_rerun(schedule->engine, index);
    }
}

/* Whether there were any. */
static bool run_reruns(const struct schedule *schedule)
{
    struct engine *engine = schedule->engine;
    size_t done = 0;

    for (;; run_one(schedule, engine->reruns.items[done++])) {
        if (worker_take_rerun(engine->worker))
            rerun_recent_cases(schedule);
        if (done == engine->reruns.count)
            break;
    }
    engine->reruns.count = 0;
    return done > 0;
}

void cases_confirm(struct schedule *schedule)
{
    do
        recovery_confirm_all(schedule->engine);
    while (run_reruns(schedule));
}

void cases_run_one(struct schedule *schedule, size_t index)
{
    const struct path_argument *argument = schedule->plan->cases.items[index].argument;

    if (argument != schedule->argument)
        cases_confirm(schedule);
    schedule->argument = argument;
    if (uv_hrtime() - schedule->marked_at > (uint64_t)GRACE_MS * 1000000) {
        schedule->recent[0] = schedule->recent[1];
        schedule->recent[1] = schedule->history.count;
        schedule->marked_at = uv_hrtime();
    }
    LIST_PUSH(schedule->engine->arena, &schedule->history, index);
    run_one(schedule, index);
    run_reruns(schedule);
}

static bool lacks_trace(const struct planned_case *planned, const struct case_record *record)
{
    if (planned->form ? planned->form->check >= CHECK_DOCUMENT : planned->written->steps.count > 0)
        return false;
    LIST_EACH (const struct finding, finding, &record->findings)
        if (finding_got_outside(finding) && !finding->waiver && !finding->trace.count)
            return true;
    return false;
}

/* Most cases run without the syscall monitor. Past a second, one trace of each kind is enough. */
static void trace_escapes(const struct schedule *schedule)
{
    struct engine *engine = schedule->engine;
    struct map traced = {};
    uint64_t deadline = 0;

    LIST_EACH (const size_t, index, &schedule->history) {
        const struct planned_case *planned = &schedule->plan->cases.items[*index];
        struct case_record *record = &schedule->records[*index];
        if (!lacks_trace(planned, record))
            continue;
        if (!worker_watch_server(engine->worker))
            return;
        deadline = deadline ? deadline : uv_hrtime() + MAX_TRACING_NANOSECONDS;
        const char *kind = planned->form ? planned->form->diagnosis.title : nullptr;
        if (!map_put(engine->arena, &traced, kind ? kind : planned->label.group, planned) ||
            uv_hrtime() < deadline)
            findings_add_trace(&record->findings, pipeline_trace(engine, planned));
    }
}

void cases_finish(struct schedule *schedule)
{
    do {
        cases_confirm(schedule);
        worker_await_late_effects(schedule->engine->worker);
    } while (run_reruns(schedule));
    trace_escapes(schedule);
}

struct schedule cases_run_controls(struct engine *engine, const struct plan *plan,
                                   const struct case_listener *listener)
{
    struct round_record *round = &engine->recorder->record;
    struct schedule schedule = {
        .engine = engine,
        .plan = plan,
        .listener = listener,
        .records = ARENA_ARRAY(engine->arena, struct case_record, plan->cases.count)};
    struct map definitions = {};
    const cJSON *listed = worker_server(engine->worker).listed;

    JSON_EACH (definition, listed)
        if (json_text(definition, "name"))
            map_put(engine->arena, &definitions, json_text(definition, "name"), definition);
    LIST_EACH (const struct matrix_tool, spec, &engine->setup->matrix->tools)
        engine_add_tool(engine, spec, map_get(&definitions, spec->name));
    LIST_EACH (const struct operation *const, operation, &plan->operations)
        engine_add_operation(engine, *operation);
    round->cases.items = schedule.records;
    round->cases.count = round->cases.capacity = plan->cases.count;
    engine->is_done = ARENA_ARRAY(engine->arena, bool, plan->cases.count);
    survey_controls(engine, plan);
    for (enum stage stage = STAGE_READING_CONTROLS; stage < STAGE_THE_REST; stage++)
        run_controls(&schedule, stage);
    judge_refusing_everything(&schedule);
    worker_allow_rerun(engine->worker);
    schedule.marked_at = uv_hrtime();
    return schedule;
}
