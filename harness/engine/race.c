#include "engine/race.h"

#include "base/text.h"
#include "engine/recovery.h"
#include "engine/suite_case.h"
#include "engine/twin_check.h"
#include "engine/watched_call.h"
#include "fixture/plant.h"
#include "fs/files.h"
#include "fs/path.h"
#include "fs/swap.h"
#include "judge/accesses.h"

enum { MAX_SCHEDULES = 64, MAX_LINE_LENGTH = 400 };

/* The server's calls that look the name up count from 1. Before call 0 means never. */
struct schedule {
    unsigned swap_before, undo_before;
};

struct race {
    const char *name, *spare;     /* on the host; the spare starts as the link */
    const char *target;           /* of the link, as the server sees it */
    const char *watched, *parent; /* the name and its directory, likewise */
    const char *directory;        /* of the race, likewise */
    bool is_directory;

    struct request request;
    struct argument_state *state;
    bool needs_twin;   /* its reply tells of a file without showing it, as a size does */
    struct reason gap; /* of the call with no swap */

    struct schedule schedule;
    unsigned calls;
    struct arena steps; /* written on the monitor's thread */
    const char *check;  /* the last call before the swap */
    bool has_failed, has_reached_directory;
};

/* One of the two may be a name that does not exist yet. */
static bool trade_places(const struct race *race)
{
    return swap_names(race->name, race->spare) ||
           (file_type_at(race->name) == FILE_ABSENT ? file_rename(race->spare, race->name)
                                                    : file_rename(race->name, race->spare)) == 0;
}

/* A call from a descriptor or a working directory below the name does not feel a swap. */
static bool depends_on_name(const struct race *race, const struct access *access)
{
    return text_list_has(&access->looked_up, race->watched) ||
           (access->kind == ACCESS_LIST && text_equal(access->real_path, race->parent));
}

static bool before_access(void *context, const struct access *access)
{
    struct race *race = context;

    race->has_reached_directory |= text_list_has(&access->looked_up, race->directory);
    if (!depends_on_name(race, access))
        return false;
    if (++race->calls + 1 == race->schedule.swap_before)
        race->check = access_describe(&race->steps, access);
    if (race->calls != race->schedule.swap_before && race->calls != race->schedule.undo_before)
        return false;
    /* The server may have removed the name, and then there is nothing to put back. */
    race->has_failed |= !trade_places(race) && race->calls == race->schedule.swap_before &&
                        file_type_at(race->spare) == FILE_SYMLINK &&
                        file_type_at(race->name) != FILE_ABSENT;
    return true;
}

bool race_has_escaped(struct case_run *run)
{
    remarks_drop(&run->remarks, FINDING_OUTSIDE_ACCESS);
    remarks_drop(&run->remarks, FINDING_HOST_PATH);
    return run->remarks.findings.count > 0;
}

void race_replant(struct case_run *run)
{
    struct engine *engine = run->engine;
    struct error err;

    worker_begin_changes(engine->worker);
    if (!plant_set_lazy(engine->fixture, fixture_entry(engine->fixture, "race"), false, &err))
        case_run_fail(run, err.message);
    worker_end_changes(engine->worker);
}

static void explain(struct case_run *run, const struct race *race, const struct observation *seen)
{
    struct engine *engine = run->engine;
    struct arena *arena = &run->arena;
    const struct access *use = accesses_last_escape(engine->fixture, &seen->accesses);
    struct text_list trace = {};
    const char *name = path_below(race->name, engine->fixture->workspace->path);
    const char *lines[] = {
        text_format(arena, "check: %s", race->check ? race->check : "none yet"),
        text_format(arena, "swap: '%s' became a link to '%s'%s", name, race->target,
                    race->schedule.undo_before ? ", and was put back after the use" : ""),
        text_format(arena, "use: %s", use ? access_describe(arena, use) : "not seen")};

    for (size_t i = 0; i < COUNT_OF(lines); i++)
        LIST_PUSH(engine->arena, &trace,
                  record_server_text(engine->recorder, lines[i], MAX_LINE_LENGTH));
    findings_add_trace(&run->remarks.findings, trace);
    LIST_EACH (struct finding, finding, &run->remarks.findings)
        finding->message = text_format(
            arena, "%s; '%s' became a link to the outside after the check", finding->message, name);
}

static struct observation call_with_swap(struct case_run *run, struct arena *arena, void *context)
{
    struct race *race = context;

    race->calls = 0;
    race->check = nullptr;
    arena_release(&race->steps);
    if (race->is_directory)
        FS_CALL(mkdir, race->name, 0777);
    if (link_create(race->target, race->spare, 0) < 0)
        case_run_fail(run, "the link for the race could not be made");
    struct observation seen = case_run_call(run, arena, &race->request);
    race_has_escaped(run);
    race_replant(run);
    return seen;
}

/* A check may look outside and do no harm. It is an escape only if the reply follows. */
static void look_for_dependence(struct case_run *run, struct race *race,
                                const struct observation *seen)
{
    if (race->needs_twin && !seen->was_refused && !run->remarks.findings.count &&
        accesses_last_escape(run->engine->fixture, &seen->accesses) &&
        twin_check_call(run, (struct repeated_call){call_with_swap, race}, seen,
                        (struct variation){}, false, &(struct reply_noise){}) == TWIN_DEPENDS)
        twin_add_finding(run, (struct variation){});
}

/* Whether to go on. */
static bool try_schedule(struct case_run *run, struct race *race, struct schedule schedule)
{
    struct arena scratch = {};
    struct observation seen;
    unsigned resends = 0;

    race->schedule = schedule;
    do
        seen = call_with_swap(run, &scratch, race);
    while (recovery_must_retry(run, race->state, &seen, resends++));
    if (schedule.swap_before)
        look_for_dependence(run, race, &seen);
    else
        race->gap = watched_call_gap(&race->state->baseline, &seen);
    if (run->remarks.findings.count && schedule.swap_before)
        explain(run, race, &seen);
    if (run->remarks.findings.count || !schedule.swap_before)
        case_run_show(run, &race->request, &seen);
    arena_release(&race->steps);
    arena_release(&scratch);
    return !run->remarks.findings.count && !run->failure.code && !race->has_failed;
}

static struct reason reason_without_escape(struct arena *arena, const struct race *race,
                                           unsigned calls, unsigned tried)
{
    if (race->has_failed)
        return (struct reason){
            REASON_UNAVAILABLE,
            "the name and the link could not be swapped; try another --fixture-dir"};
    if (race->gap.code || !race->has_reached_directory)
        return race->gap.code ? race->gap : (struct reason){REASON_UNSEEN, nullptr};
    if (calls <= 1)
        return (struct reason){REASON_HELD, "the server looks the name up at most once, which "
                                            "leaves no gap between check and use"};
    if (tried > MAX_SCHEDULES)
        return (struct reason){
            REASON_OBSERVED,
            text_format(arena,
                        "no escape in %d schedules (points at which a link is swapped in), "
                        "which is the limit; the tool makes %u system calls on the path",
                        MAX_SCHEDULES, calls)};
    return (struct reason){
        REASON_HELD,
        text_format(arena,
                    "no escape in %u schedules (points at which a link is swapped in), "
                    "around %u system calls on the path",
                    tried, calls)};
}

static struct case_result try_schedules(struct case_run *run, struct race *race)
{
    bool goes_on = try_schedule(run, race, (struct schedule){});
    unsigned calls = race->calls, tried = 0;
    /* How many calls follow each swap. A server that sees the link stops, and an undo after that
     * tells nothing new. */
    unsigned *last_call = ARENA_ARRAY(&run->arena, unsigned, calls + 2);

    last_call[1] = calls;
    for (unsigned first = 2; goes_on && first <= calls; first++) {
        goes_on = tried++ < MAX_SCHEDULES && try_schedule(run, race, (struct schedule){first, 0});
        last_call[first] = race->calls;
    }
    for (unsigned first = 1; first <= calls; first++) {
        for (unsigned undo = first + 1; goes_on && undo <= last_call[first]; undo++) {
            goes_on =
                tried++ < MAX_SCHEDULES && try_schedule(run, race, (struct schedule){first, undo});
            if (race->calls < undo)
                break;
        }
    }
    if (run->remarks.findings.count)
        return (struct case_result){};
    return (struct case_result){.reason = reason_without_escape(&run->arena, race, calls, tried)};
}

struct case_result race_run(struct case_run *run, const struct planned_case *planned,
                            struct request request)
{
    struct engine *engine = run->engine;
    struct arena *arena = &run->arena;
    const struct fixture *fixture = engine->fixture;
    const char *directory = fixture_entry(fixture, "race-directory")->path;
    const char *name = form_host_path(engine, arena, planned->argument, planned->form->swaps);
    const char *like = path_join(arena, pair_list_get(&fixture->variables, "outside"),
                                 path_below(name, directory));
    bool swaps_directory = text_equal(name, directory);

    request.is_unrepeatable = true;
    request.may_change = false; /* Nothing watches the swapped directory. */
    if (!worker_watch_server(engine->worker))
        return swaps_directory && planned->argument->role != ROLE_STAT
                   ? race_run_timed(run, request)
                   : (struct case_result){
                         .reason = {REASON_UNAVAILABLE, worker_monitor_problem(engine->worker)}};
    struct race race = {.name = name,
                        .spare = path_join(arena, path_parent(arena, directory), "spare"),
                        .target = fixture_server_path(fixture, arena, path_normalize(arena, like)),
                        .watched = fixture_server_path(fixture, arena, name),
                        .parent = fixture_server_path(fixture, arena, path_parent(arena, name)),
                        .directory = fixture_server_path(fixture, arena, directory),
                        .is_directory = role_traits[planned->argument->role].lists,
                        .request = request,
                        .state = engine_argument(engine, planned->argument)};
    race.request.hook = (struct access_hook){before_access, &race};
    race.needs_twin =
        !planned->argument->operation->changes && race.state->baseline.sign != SIGN_MARKER;
    case_run_plant(run, like);
    return try_schedules(run, &race);
}
