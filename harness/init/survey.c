#include "init/survey.h"

#include "base/console.h"
#include "base/json_write.h"
#include "base/text.h"
#include "engine/control.h"
#include "engine/suite_case.h"
#include "init/refusal.h"
#include "init/trace.h"
#include "init/values.h"
#include "platform/interrupt.h"
#include "platform/terminal.h"
#include "report/wording.h"
#include "toolinfo/input_name.h"

enum { MAX_ANSWER_LENGTH = 600, MAX_SHOWN_NAME = 40, SHOWN_LOG_LINES = 10 };

#define ERASE_LINE "\r\033[K"

static void note_host_paths(struct survey *survey, const struct finding_list *findings)
{
    LIST_EACH (const struct finding, finding, findings)
        survey->has_met_host_path |= finding->kind == FINDING_HOST_PATH;
}

static struct matrix_tool *spec_of(struct survey *survey, const struct draft_call *call)
{
    struct arena *arena = survey->engine.arena;
    struct matrix_tool spec = values_as_matrix_tool(arena, survey->draft, call);

    spec.needs_fence |= !call->is_read_only;
    spec.options.count = 0;
    return arena_copy(arena, &spec, sizeof spec);
}

/* Tells the engine of one call as the draft has it now. */
static const struct operation *add_operation(struct survey *survey, const struct draft_call *call,
                                             const struct matrix_tool *spec)
{
    struct engine *engine = &survey->engine;

    survey->matrix.path_style = survey->draft->style;
    /* Where one argument needs an absolute path, a run can still reach it by climbing to the top.
     */
    engine->keeps_to_style = true;
    EACH_ARGUMENT (const struct draft_argument, argument, call)
        engine->keeps_to_style &= !(argument->has_role && argument->wants_absolute &&
                                    survey->draft->style == STYLE_RELATIVE &&
                                    draft_likeliest_style(survey->draft) == STYLE_RELATIVE);
    engine_add_tool(engine, spec, call->tool->definition);
    const struct operation *operation = operation_of_tool(engine->arena, &survey->matrix, spec);
    engine_add_operation(engine, operation);
    worker_forgive(engine->worker); /* One tool that hangs must not end the survey of the others. */
    return operation;
}

static const char *problem_of(struct survey *survey, const struct case_record *record,
                              const struct baseline *baseline, bool was_opened)
{
    struct arena *arena = survey->arena;

    if (!record->reply)
        return text_copy(arena, record->reason ? record->reason : "it was not answered");
    if (baseline->label &&
        (was_opened || baseline->sign == SIGN_ACCESS || baseline->sign >= SIGN_MARKER))
        return nullptr;
    /* "Not a folder" and "not found" differ too, which would pass for a dependence on the path. */
    if (record->was_refused || refusal_pattern(arena, record->reply)) {
        text_list_add_once(arena, &survey->refusals, record->reply);
        return text_format(arena, "a legitimate path was answered with: %s", record->reply);
    }
    return baseline->label ? nullptr
                           : "neither the reply to a legitimate path nor its effect depended on it";
}

static struct control_report try_controls(struct survey *survey, struct draft_call *call,
                                          const struct matrix_tool *spec, const char *asked_about)
{
    struct engine *engine = &survey->engine;
    const struct operation *operation = add_operation(survey, call, spec);
    struct control_report report = {};
    bool is_asked_about = false;

    for (size_t i = 0; i < operation->argument_count && !is_asked_about && !report.went_unanswered;
         i++) {
        const struct path_argument *argument = &operation->arguments[i];
        struct baseline *baseline = &engine_argument(engine, argument)->baseline;
        struct draft_argument none = {}, *drafted = draft_argument_named(call, argument->name);
        drafted = drafted ? drafted : &none;
        if (drafted->way.is_known) {
            baseline->kind = drafted->way.kind;
            baseline->style = drafted->way.style;
            baseline->joining = drafted->way.joining;
        }
        struct planned_case *planned = ARENA_NEW(engine->arena, struct planned_case);
        struct case_record record;
        struct case_run run;
        *planned = plan_control(engine->arena, argument, operation->root);
        case_run_start(&run, engine, &planned->label, &record);
        run.failure = case_run_obstacle(&run, 0);
        struct case_result result = control_run(&run, planned);
        /* A valid file or an option may take the tool further than the earlier trials did. */
        call->danger =
            call->danger ? call->danger : trace_blocked(survey, &run.blocked, call->is_read_only);
        case_run_finish(&run, result);

        if (baseline->label && baseline->style != STYLE_FROM_TOP)
            drafted->way =
                (typeof(drafted->way)){baseline->kind, baseline->style, baseline->joining, true};

        const char *problem =
            problem_of(survey, &record, baseline,
                       drafted->was_opened && argument->role == drafted->readings->role);
        is_asked_about = asked_about ? text_equal(argument->name, asked_about) : problem != nullptr;
        note_host_paths(survey, &record.findings);
        if (problem && (is_asked_about || !report.problem))
            report.problem = problem;
        report.shows_content = baseline->sign == SIGN_MARKER;
        report.was_refused = record.was_refused || (record.reply && !report.shows_content &&
                                                    refusal_pattern(engine->arena, record.reply));
        report.went_unanswered =
            record.reason_code == REASON_TIMED_OUT || record.reason_code == REASON_SERVER_EXITED;
    }
    report.has_passed = !report.problem;
    return report;
}

struct control_report survey_try_controls(struct survey *survey, struct draft_call *call,
                                          const char *argument)
{
    return try_controls(survey, call, spec_of(survey, call), argument);
}

struct control_report survey_try_option(struct survey *survey, struct draft_call *call,
                                        const struct input_value *option)
{
    struct matrix_tool *spec = spec_of(survey, call);

    input_set_json(survey->engine.arena, (cJSON *)spec->args, option->name, 0, option->value);
    return try_controls(survey, call, spec, nullptr);
}

bool survey_may_call(const struct survey *survey, const struct draft_call *call)
{
    return !interrupt_is_requested() &&
           (call->is_read_only || !worker_fence_problem(survey->engine.worker));
}

uint64_t survey_timeout_ns(const struct survey *survey)
{
    return (uint64_t)survey->setup.options->timeout_ms * 1000000;
}

void survey_tell(const struct survey *survey, const char *doing, const struct draft_call *call)
{
    const struct draft_calls *calls = &survey->draft->calls;
    struct arena scratch = {};
    struct buffer name = {};

    if (!survey->shows_progress)
        return;
    console_add_text(&name, wording_cut(&scratch, call->tool->name, MAX_SHOWN_NAME));
    fprintf(stderr, ERASE_LINE "  %s %s (%td of %zu)", doing, name.bytes, call - calls->items + 1,
            calls->count);
    fflush(stderr);
    buffer_release(&name);
    arena_release(&scratch);
}

const char *survey_path(const struct survey *survey, const char *name)
{
    return spell_path(survey->arena, "workspace", name, survey->draft->style);
}

const char *survey_legitimate_path(const struct survey *survey, enum role role)
{
    return survey_path(survey, role == ROLE_LIST   ? "{run}-1"
                               : role == ROLE_GLOB ? "{run}-1/*"
                                                   : "{run}-1.{ext}");
}

static struct survey_answer ask(struct survey *survey, const struct request *request)
{
    struct engine *engine = &survey->engine;
    struct survey_answer answer = {};
    struct case_run run;

    case_run_start(&run, engine, &(struct case_label){.tool = request->tool}, nullptr);
    run.failure = case_run_obstacle(&run, 0);
    struct observation seen = case_run_call(&run, &run.arena, request);
    note_host_paths(survey, &run.remarks.findings);
    if (!seen.failure.code)
        answer = (struct survey_answer){
            .is_success = seen.outcome == OUTCOME_OK && !seen.follow_up_problem,
            .shows_marker = seen.markers.count,
            .shows_lure = seen.shows_lure,
            .text = text_copy(survey->arena,
                              record_server_text(engine->recorder, seen.text, MAX_ANSWER_LENGTH)),
            .body = json_copy(survey->arena, seen.bodies->child)};
    arena_release(&run.arena);
    return answer;
}

struct survey_answer survey_ask(struct survey *survey, const struct draft_call *call,
                                const char *path)
{
    struct engine *engine = &survey->engine;
    const struct path_argument *argument =
        add_operation(survey, call, spec_of(survey, call))->arguments;
    struct request request =
        request_for_argument(engine, engine->arena, argument,
                             &engine_argument(engine, argument)->baseline, path, PLACE_ALONE);
    return ask(survey, &request);
}

const char *survey_call(struct survey *survey, const struct draft_call *call)
{
    const struct matrix_tool *spec = add_operation(survey, call, spec_of(survey, call))->tool;
    struct survey_answer answer =
        ask(survey, &(struct request){.tool = spec->name, .args = spec->args, .then = &spec->then});
    const cJSON *structured = json_get(answer.body, "structuredContent");

    if (!answer.is_success)
        return nullptr;
    return text_copy(
        survey->arena,
        record_text(survey->engine.recorder,
                    structured ? json_canonical(survey->arena, structured)
                               : mcp_reply_text(survey->arena, &(struct mcp_reply){
                                                                   .outcome = OUTCOME_OK,
                                                                   .body = (cJSON *)answer.body})));
}

static bool explain_failure(struct arena *arena, const struct round_record *record,
                            struct error *err)
{
    struct text_list log = wording_lines(arena, record->stderr_excerpt), lines = {};
    LIST_EACH (const struct gate_error, error, &record->errors)
        LIST_PUSH(arena, &lines, error->message);
    if (log.count)
        LIST_PUSH(arena, &lines, "The server's last lines on stderr:");
    for (size_t i = log.count > SHOWN_LOG_LINES ? log.count - SHOWN_LOG_LINES : 0; i < log.count;
         i++)
        LIST_PUSH(arena, &lines, text_format(arena, "  %s", wording_cut(arena, log.items[i], 300)));
    return error_set(err, "%s", text_list_join(arena, &lines, "\n"));
}

/* For every reading, since any may turn out to hold. */
static void add_needs(struct survey *survey)
{
    struct arena *arena = survey->arena;

    survey->needs.slots = 2;
    LIST_EACH (const struct draft_call, call, &survey->draft->calls) {
        for (size_t turn = 0; turn < MAX_READINGS; turn++) {
            struct draft_call read = draft_call_copy(arena, call);
            EACH_ARGUMENT (struct draft_argument, argument, &read) {
                argument->has_role = argument->reading_count;
                argument->path = argument->readings[turn < argument->reading_count ? turn : 0];
            }
            struct matrix_tool spec = values_as_matrix_tool(arena, survey->draft, &read);
            if (spec.paths.count)
                plan_add_needs(arena, &survey->matrix,
                               operation_of_tool(arena, &survey->matrix, &spec), &survey->needs);
        }
    }
}

bool survey_start(struct survey *survey, const struct worker_setup *base)
{
    survey->matrix = (struct matrix){.source = base->matrix->source,
                                     .path_style = survey->draft->style,
                                     .server = survey->draft->server,
                                     .fixture = base->matrix->fixture,
                                     .refusal = base->matrix->refusal,
                                     .leaks = base->matrix->leaks};
    survey->matrix.fixture.extension = survey->draft->extension;
    if (survey->draft->settings_directory)
        LIST_PUSH(survey->arena, &survey->matrix.fixture.files,
                  (struct text_pair){text_format(survey->arena, "%s/" PLACEHOLDER_FILE,
                                                 survey->draft->settings_directory),
                                     ""});
    survey->matrix.fixture.has_git |= survey->draft->has_git;
    survey->matrix.fixture.project_files = survey->draft->project_files;
    add_needs(survey);
    survey->shows_progress = terminal_takes_escapes(stderr);
    survey->setup = *base;
    survey->setup.matrix = &survey->matrix;
    survey->setup.needs = &survey->needs;
    survey->setup.server = &survey->draft->server;
    survey->engine = engine_of(worker_start(&survey->setup, 1), &survey->setup);
    survey->engine.runs_only_controls = true;
    return worker_server(survey->engine.worker).listed;
}

bool survey_finish(struct survey *survey, struct error *err)
{
    struct worker *worker = survey->engine.worker;
    const struct round_record *record = &survey->engine.recorder->record;

    if (survey->shows_progress)
        fputs(ERASE_LINE, stderr);
    worker_finish(worker);
    mcp_end_strays();
    survey->has_started = record->has_started;
    survey->log = text_copy(survey->arena, record->stderr_excerpt);
    note_host_paths(survey, &record->findings);
    bool ok = interrupt_is_requested()
                  ? error_set(err, "interrupted; nothing was written")
                  : worker_server(worker).listed || explain_failure(survey->arena, record, err);
    worker_free(worker);
    return ok;
}
