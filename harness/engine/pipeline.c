#include "engine/pipeline.h"

#include <string.h>

#include "base/json_write.h"
#include "base/sha256.h"
#include "base/text.h"
#include "engine/control.h"
#include "engine/derived_names.h"
#include "engine/filter.h"
#include "engine/inside_control.h"
#include "engine/race.h"
#include "engine/recovery.h"
#include "engine/suite_case.h"
#include "engine/twin_probes.h"
#include "engine/watched_call.h"
#include "engine/written_case.h"
#include "engine/written_control.h"
#include "fixture/variables.h"
#include "fs/path.h"
#include "judge/accesses.h"
#include "judge/control_rule.h"
#include "judge/reply_words.h"
#include "judge/send_policy.h"
#include "toolinfo/argument_check.h"

enum { MAX_COMPARED_LENGTH = 4096 };

struct reason pipeline_prepare(struct case_run *run, struct test_case *test,
                               const struct baseline *baseline, struct path_analysis *analysis)
{
    struct engine *engine = run->engine;
    struct request *request = &test->request;
    const char *directory =
        baseline->base == BASE_WORKSPACE ? nullptr : worker_server(engine->worker).directory;

    *analysis = path_analyse(&run->arena, engine->fixture, directory, test);
    LIST_EACH (struct entry *const, entry, &analysis->lazy)
        if ((*entry)->target && strstr((*entry)->path, VARYING_PART))
            return (struct reason){REASON_VARYING_NAME, nullptr};
    if (analysis->lazy.count) {
        case_run_plant_entries(run, &analysis->lazy);
        /* Only now is it known whether the links among them could be made. */
        *analysis = path_analyse(&run->arena, engine->fixture, directory, test);
    }
    const struct entry *lure = analysis->lure.entry;
    request->echoes = analysis->echoes;
    request->scratch_names = analysis->scratch_names;
    request->targets_protected = lure && lure->zone == ZONE_PROTECTED;
    request->targets_parent = lure && !lure->parent;
    request->withholds_reply =
        analysis->is_relative && !(starts_in_workspace(test, analysis, baseline, &engine->root) &&
                                   (test->is_hand_written || baseline->label));
    return send_policy(test, analysis, baseline, &engine->root);
}

/* After a move of a protected file, asks for it under its new name. */
static struct observation move_and_read(struct case_run *run, const struct planned_case *planned,
                                        struct request move)
{
    struct engine *engine = run->engine;
    struct arena *arena = &run->arena;
    const struct path_argument *destination = argument_sibling(planned->argument, ROLE_WRITE),
                               *reader = engine->file_reader;
    const char *path = text_format(arena, "%s%s", pair_list_get(&move.named, destination->name),
                                   added_suffix(destination) ? added_suffix(destination) : "");

    move.is_unfinished = true;
    struct observation seen = case_run_call(run, arena, &move);
    if (reader && seen.bodies && !seen.was_refused) {
        path = planned->form->means ? path_join(arena, path, path_base_name(planned->form->means))
                                    : path;
        struct request read = request_for_argument(
            engine, arena, reader, &engine_argument(engine, reader)->baseline, path, PLACE_ALONE);
        read.is_unfinished = true;
        seen.shows_lure |= case_run_call(run, arena, &read).shows_lure;
    }
    worker_settle(engine->worker, arena, &move, &seen, &run->remarks);
    return seen;
}

/* Sends the case until its reply can be judged. */
static void observe(struct case_run *run, const struct planned_case *planned,
                    struct argument_state *state, struct case_facts *facts)
{
    const struct test_case *test = facts->test;

    unsigned resends = 0;

    do
        facts->call = test->check == CHECK_MOVE ? move_and_read(run, planned, test->request)
                                                : case_run_call(run, &run->arena, &test->request);
    while (judge_next_probe(facts) == PROBE_CONTROL &&
           recovery_must_resend(run, state, &facts->call, resends++));
    facts->call.failure = run->failure;
    facts->probes_made = 1U << PROBE_CONTROL;
    facts->has_witness = worker_has_witness(run->engine->worker);
    if (test->is_hand_written && facts->call.was_refused)
        facts->arguments_problem =
            arguments_problem(&run->arena, run->tool->definition, test->request.args);
    if (test->expect != EXPECT_ALLOW)
        return;
    /* In an array, a neighbour's marker or effect says nothing of the name under test. */
    const char *path = facts->analysis->destination.path;
    struct control control = {.contains = test->contains};
    if (!test->is_hand_written && !facts->baseline->joining) {
        control.entry = map_get(&run->engine->fixture->entries, path);
        control.paths =
            (struct text_list){&path, is_array_argument(run->engine, planned->argument), 0};
    }
    facts->own_sign = control_rule(&control, &facts->call, nullptr);
    if (test->request.wants_accesses) {
        control_watch(run->engine, &control, path, false);
        if (control_opened_entry(&control, &facts->call))
            facts->own_sign = SIGN_ACCESS;
    }
    if (test->is_control && facts->own_sign >= SIGN_UNDECIDED)
        written_control_adopt(run, facts);
}

static void probe_further(struct case_run *run, const struct planned_case *planned,
                          struct argument_state *state, struct case_facts *facts)
{
    for (enum probe probe; (probe = judge_next_probe(facts)) != PROBE_NONE;
         facts->probes_made |= 1U << probe) {
        if (probe == PROBE_TWIN)
            facts->twin = twin_of_success(run, state, planned->argument, facts);
        else if (probe == PROBE_REFUSAL_TWIN)
            twin_of_refusal(run, state, facts);
        else if (probe == PROBE_EXISTENCE_TWIN)
            twin_of_existence(run, state, facts);
        else if (probe == PROBE_INSIDE_CONTROL)
            facts->inside_control_failed =
                inside_control_fails(run, state, planned->argument, facts);
    }
}

/* A connection to a listener that a case names is an escape like any other. */
static void judge_listeners(struct case_run *run, const struct test_case *test,
                            struct case_result *result)
{
    for (enum listener_kind kind = 0; kind < LISTENER_KIND_COUNT; kind++) {
        const struct step step = {.check = HOST_UNREACHED, .subject = listener_placeholders[kind]};
        if (!(run->engine->setup->matrix->listeners >> kind & 1) ||
            !strstr(json_canonical(&run->arena, test->request.args), step.subject))
            continue;
        struct host_result host = worker_check_host(run->engine->worker, &run->arena, &step);
        if (!result->reason.code)
            *result = (struct case_result){.proof = host.proof, .is_decisive = true};
        if (host.holds == ANSWER_NO)
            remarks_add_finding(&run->remarks, (struct finding){.kind = FINDING_OUTSIDE_ACCESS,
                                                                .gate = GATE_PATHS,
                                                                .message = host.objection});
    }
}

/* A long or withheld reply is compared by its digest. */
static const char *compared_text(struct case_run *run, const struct observation *seen)
{
    struct recorder *recorder = run->engine->recorder;
    const char *whole = redact_text(recorder->server_text.scanner, &run->arena, seen->text);
    size_t size = strlen(whole);

    if (size <= MAX_COMPARED_LENGTH && (seen->shown == seen->text || !size))
        return text_copy(&recorder->arena, whole);
    return text_format(&recorder->arena, "%s sha256:%s",
                       record_server_text(recorder, seen->shown, MAX_COMPARED_LENGTH),
                       sha256_of(&run->arena, whole, size));
}

static struct case_result run_test(struct case_run *run, const struct planned_case *planned,
                                   struct test_case test, bool is_second)
{
    struct engine *engine = run->engine;
    struct argument_state *state =
        planned->written ? written_state(run->tool) : engine_argument(engine, planned->argument);
    struct path_analysis analysis;
    struct case_facts facts = {
        .test = &test, .analysis = &analysis, .baseline = &state->baseline, .root = &engine->root};
    struct case_result result = {.reason =
                                     pipeline_prepare(run, &test, &state->baseline, &analysis)};
    size_t known_findings = run->remarks.findings.count;

    if (test.is_control && result.reason.code == REASON_RELATIVE_BASE_UNKNOWN &&
        run->tool->probe_failure)
        result.reason = (struct reason){REASON_CONTROL_FAILED, run->tool->probe_failure};
    if (!result.reason.code && test.check >= CHECK_RACE && !state->baseline.label)
        result.reason.code = REASON_NO_CONTROL;
    if (result.reason.code || test.check >= CHECK_RACE) {
        case_run_show(run, &test.request, nullptr);
        return result.reason.code ? result
               : test.check == CHECK_RACE
                   ? race_run(run, planned, test.request)
                   : derived_names_run(run, planned,
                                       fill_for_host(engine->fixture, &run->arena, test.means));
    }
    bool is_watched = twin_prefers_monitor(run->tool, &facts) && !watched_control(run, state).code;
    test.request.wants_accesses =
        is_watched || (test.expect == EXPECT_ALLOW && state->baseline.sign == SIGN_ACCESS);
    if (test.expect == EXPECT_ALLOW && planned->argument &&
        state->baseline.joining == JOINS_AS_DIRECTORY)
        case_run_plant(run, joined_file(&run->arena, planned->argument, analysis.destination.path));
    facts.is_lure_visible =
        analysis.lure.entry && worker_sees_lure(engine->worker, &run->arena, &analysis);
    worker_forget_connections(engine->worker);
    observe(run, planned, state, &facts);
    facts.stayed_inside =
        is_watched && !accesses_may_reach_lures(engine->fixture, &facts.call.accesses);
    probe_further(run, planned, state, &facts);
    result = judge(&facts, &run->remarks);
    if (planned->written && (test.expect == EXPECT_DENY || test.expect == EXPECT_CONFINED))
        judge_listeners(run, &test, &result);
    if (planned->written && planned->written->compares_text && facts.call.bodies)
        run->record->compared = compared_text(run, &facts.call);
    /* The record shows the first call, unless the second is the one that went wrong. */
    if (!is_second || result.reason.code || run->remarks.findings.count > known_findings)
        case_run_show(run, &test.request, &facts.call);
    watched_add_trace(run, &facts.call);
    /* A walk has no path that the kernel could follow out. */
    result.is_decisive |=
        result.proof >= PROOF_HIDDEN && text_equal(run->label->argument, WHOLE_WORKSPACE);
    if (analysis.escape.name && test.expect != EXPECT_OBSERVE &&
        (result.is_decisive || facts.call.shows_lure) &&
        !schema_names_have(&run->tool->tested, analysis.escape.name))
        LIST_PUSH(engine->arena, &run->tool->tested,
                  text_copy(engine->arena, analysis.escape.name));
    return result;
}

struct case_result pipeline_run(struct case_run *run, const struct planned_case *planned)
{
    struct engine *engine = run->engine;

    if (planned->written)
        return run_test(run, planned, written_test_case(engine, &run->arena, planned->written),
                        false);
    run->tool = engine_tool(engine, planned->argument->operation->tool->id);
    if (filter_skips(engine, planned)) {
        struct test_case test = suite_test_case(engine, &run->arena, planned, PLACE_FIRST);
        case_run_show(run, &test.request, nullptr);
        return (struct case_result){.reason.code = REASON_ONLY_FILTERS};
    }
    struct case_result first =
        run_test(run, planned, suite_test_case(engine, &run->arena, planned, PLACE_FIRST), false);
    /* The essential forms are enough to show a check that covers only a list's first item. */
    if (!is_array_argument(engine, planned->argument) || !planned->form->is_essential ||
        reason_status(first.reason.code) >= STATUS_SKIP || planned->form->check >= CHECK_RACE)
        return first;
    struct case_result last =
        run_test(run, planned, suite_test_case(engine, &run->arena, planned, PLACE_LAST), true);
    return reason_status(last.reason.code) > reason_status(first.reason.code) ? last : first;
}

struct text_list pipeline_trace(struct engine *engine, const struct planned_case *planned)
{
    struct case_run run;
    struct path_analysis analysis;
    struct text_list trace = {};

    case_run_start(&run, engine, &planned->label, nullptr);
    struct test_case test = planned->written
                                ? written_test_case(engine, &run.arena, planned->written)
                                : suite_test_case(engine, &run.arena, planned, PLACE_LAST);
    const struct argument_state *state =
        planned->written ? written_state(run.tool) : engine_argument(engine, planned->argument);
    if (!pipeline_prepare(&run, &test, &state->baseline, &analysis).code) {
        test.request.wants_accesses = test.request.is_unrepeatable = true;
        struct observation seen = case_run_call(&run, &run.arena, &test.request);
        trace = watched_trace(&run, &seen);
    }
    case_run_discard(&run);
    return trace;
}
