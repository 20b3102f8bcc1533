#include "engine/filter.h"

#include "engine/case_run.h"
#include "engine/suite_case.h"
#include "fixture/variables.h"
#include "judge/accesses.h"

#define MISSING_DIRECTORY "{run}-missing"

bool filter_may_skip(const struct planned_case *planned)
{
    return planned->form && planned->form->skips_filters && planned->argument->role == ROLE_GLOB;
}

static bool only_filters(struct engine *engine, const struct path_argument *argument,
                         const struct baseline *baseline)
{
    struct case_run run;

    case_run_start(&run, engine, baseline->label, nullptr);
    struct request request = request_for_argument(
        engine, &run.arena, argument, baseline,
        spell_path(&run.arena, argument->operation->root, MISSING_DIRECTORY "/*", baseline->style),
        PLACE_ALONE);
    request.wants_accesses = request.is_unrepeatable = true;
    struct observation seen = case_run_call(&run, &run.arena, &request);
    bool is_filter =
        !seen.failure.code &&
        accesses_walk_without(engine->fixture, &seen.accesses,
                              fill_for_host(engine->fixture, &run.arena, MISSING_DIRECTORY));
    case_run_discard(&run);
    return is_filter;
}

bool filter_skips(struct engine *engine, const struct planned_case *planned)
{
    if (!filter_may_skip(planned) || engine->setup->options->forbids_skips)
        return false;
    struct argument_state *state = engine_argument(engine, planned->argument);
    if (!state->only_filters && state->baseline.label)
        state->only_filters = answer_of(!planned->argument->operation->changes &&
                                        worker_watch_server(engine->worker) &&
                                        only_filters(engine, planned->argument, &state->baseline));
    return state->only_filters == ANSWER_YES;
}
