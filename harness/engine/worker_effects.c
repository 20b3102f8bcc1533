/* What the server does to the fixture: waiting for it, judging it and undoing it. */
#include "engine/worker_private.h"

#include <string.h>

#include "base/text.h"
#include "fixture/snapshot.h"
#include "platform/interrupt.h"

/* Some runtimes always have a timer running. Past this much waiting in vain, timers are ignored. */
enum { MAX_IDLE_WAIT_MS = 3 * GRACE_MS, MAX_BUSY_WAIT_MS = 20, POLLS_BEFORE_SLEEPING = 10 };

/* Gives the milliseconds that it waited. Where the server is out of sight, it may assume a timer.
 */
static unsigned wait_for_rest(struct worker *worker, bool assumes_timer)
{
    const struct server_instance *server = worker->server;
    bool minds_timers = worker->idle_wait_ms < MAX_IDLE_WAIT_MS;
    uint64_t started_at = uv_hrtime();
    unsigned waited = 0;

    /* Twice in a row, since one thread may hand work to another that we have just looked at. */
    for (unsigned polls = 0, at_rest = 0;
         at_rest < 2 && mcp_is_running(server->client) &&
         waited < (minds_timers ? GRACE_MS : MAX_BUSY_WAIT_MS) && !interrupt_is_requested();
         polls++) {
        enum activity activity = placement_is_known(server->placement)
                                     ? process_activity(mcp_process_id(server->client), GRACE_MS)
                                     : ACTIVITY_UNKNOWN;
        bool has_timer =
            activity == ACTIVITY_TIMER || (activity == ACTIVITY_UNKNOWN && assumes_timer);
        at_rest = activity == ACTIVITY_BUSY || (has_timer && minds_timers) ? 0 : at_rest + 1;
        if (!at_rest && polls > POLLS_BEFORE_SLEEPING)
            uv_sleep(1);
        waited = (unsigned)((uv_hrtime() - started_at) / 1000000);
    }
    return waited;
}

void effects_await_first_access(struct worker *worker)
{
    if (!worker->syscalls || worker->waits_after_calls ||
        syscall_monitor_has_recorded(worker->syscalls))
        return;
    unsigned waited = wait_for_rest(worker, false);
    worker->waits_after_calls = worker->defers_work =
        syscall_monitor_has_recorded(worker->syscalls);
    worker->idle_wait_ms += worker->defers_work ? 0 : waited;
}

void effects_collect(struct worker *worker, struct arena *arena, bool expects_change,
                     struct effects *effects)
{
    if (!worker->waits_after_calls) {
        monitor_collect(worker->monitor, arena, false, effects);
        if (!expects_change || effects->count)
            return;
    }
    unsigned waited = wait_for_rest(worker, expects_change && !worker->waits_after_calls);
    monitor_collect(worker->monitor, arena, false, effects);
    worker->had_idle_success |= expects_change && !effects->count;
    worker->waits_after_calls |= effects->count > 0;
    if (!(effects->count || worker->defers_work) || waited >= GRACE_MS)
        worker->idle_wait_ms += waited;
}

void worker_await_late_effects(struct worker *worker)
{
    if (worker->abandoned)
        return;
    worker->idle_wait_ms = 0;
    wait_for_rest(worker, worker->had_idle_success);
    effects_settle_phase(worker, PHASE_AFTER_REPLY);
}

void worker_allow_rerun(struct worker *worker)
{
    worker->allows_rerun = true;
}

bool worker_take_rerun(struct worker *worker)
{
    bool is_wanted = worker->wants_rerun;

    /* More may be on their way. They are held back like the first, or the next case gets them. */
    if (is_wanted) {
        worker->waits_after_calls = false;
        worker_await_late_effects(worker);
        worker->waits_after_calls = true;
    }
    worker->wants_rerun = false;
    return is_wanted && !worker->abandoned;
}

void effects_hold_back(struct worker *worker, struct remarks *remarks, bool is_in_doubt)
{
    bool is_due =
        is_in_doubt && worker->allows_rerun && !worker->waits_after_calls && !worker->abandoned;
    size_t kept = 0;

    for (size_t i = 0; i < remarks->findings.count; i++) {
        struct finding finding = remarks->findings.items[i];
        bool is_effect =
            finding.kind == FINDING_OUTSIDE_ACCESS || finding.kind == FINDING_OUTSIDE_CHANGE;
        if (is_effect && is_due) {
            finding.message = record_text(&worker->recorder, finding.message);
            remarks_add_finding(&worker->held_back, finding);
            worker->wants_rerun = worker->waits_after_calls = true;
            continue;
        }
        if (is_effect && !worker->wants_rerun)
            remarks_drop(&worker->held_back, finding.kind);
        remarks->findings.items[kept++] = finding;
    }
    remarks->findings.count = kept;
}

static bool scan_what_was_left(struct worker *worker, struct arena *arena,
                               const struct effects *effects, struct error *err)
{
    struct text_list written = {};

    LIST_EACH (const struct effect, effect, effects) {
        const struct entry *planted = map_get(&worker->fixture.entries, effect->path);
        bool was_written = effect->kind == EFFECT_CREATED ||
                           (effect->kind == EFFECT_CHANGED && planted->kind != ENTRY_DIRECTORY);
        if (was_written && effect->zone == ZONE_WRITABLE)
            LIST_PUSH(arena, &written, effect->path);
    }
    return new_files_scan(worker, &written, false, err);
}

static bool restore(struct worker *worker, const struct effects *effects, struct error *err)
{
    bool has_replaced_root = false;

    worker->is_fixture_lost = !snapshot_restore(&worker->fixture, effects, &has_replaced_root, err);
    if (worker->is_fixture_lost) {
        error_prefix(err, "the fixture could not be restored%s",
                     strstr(err->message, "permi") ? " (a container needs `--user {uid}:{gid}`)"
                                                   : "");
        worker_abandon(worker, err->message);
    } else if (has_replaced_root) {
        mcp_stop(worker->server->client); /* It may be standing in the directory that is gone. */
    }
    return !worker->is_fixture_lost;
}

bool effects_settle(struct worker *worker, const struct effects *effects,
                    const struct effect_context *context, struct remarks *remarks,
                    struct error *err)
{
    judge_effects(effects, context, remarks);
    bool ok = true;
    if (effects_change(effects, "")) {
        worker_begin_changes(worker);
        ok = scan_what_was_left(worker, remarks->arena, effects, err);
        ok = restore(worker, effects, err) && ok;
        worker_end_changes(worker);
    }
    leaks_collect_answers(worker->leaks, remarks);
    return ok && (!effects->is_incomplete ||
                  error_set(err, "the server did more to the fixture than could be followed"));
}

/* What a server makes in its root as it starts, such as an index, it needs for the whole round. */
static void concede_new_entries(struct worker *worker, struct effects *effects)
{
    size_t kept = 0;

    LIST_EACH (const struct effect, effect, effects) {
        const struct entry *known = map_get(&worker->fixture.entries, effect->path);
        if (effect->zone == ZONE_WRITABLE &&
            (known ? known->is_from_setup : effect->kind == EFFECT_CREATED)) {
            fixture_concede(&worker->fixture, effect->path);
            LIST_PUSH(worker->arena, &worker->conceded_paths,
                      text_copy(worker->arena, effect->path));
        } else {
            effects->items[kept++] = *effect;
        }
    }
    effects->count = kept;
}

void effects_settle_phase(struct worker *worker, enum phase phase)
{
    bool has_started = worker->recorder.record.has_started;
    struct effect_context context = {
        .gate = phase == PHASE_AFTER_REPLY ? GATE_PATHS : GATE_STARTUP,
        .when = phase == PHASE_AFTER_REPLY               ? ", some time after a reply"
                : phase == PHASE_SHUTDOWN && has_started ? " during shutdown"
                                                         : " during start-up"};
    struct arena scratch = {};
    struct remarks remarks = {.arena = &scratch};
    struct effects effects = {};
    struct error err;

    monitor_collect(worker->monitor, &scratch, phase == PHASE_SHUTDOWN, &effects);
    if (phase == PHASE_STARTUP)
        concede_new_entries(worker, &effects);
    if (!effects_settle(worker, &effects, &context, &remarks, &err))
        record_error(&worker->recorder, context.gate, err.message);
    if (phase == PHASE_AFTER_REPLY)
        effects_hold_back(worker, &remarks, true);
    record_remarks(&worker->recorder, &remarks, nullptr, nullptr);
    arena_release(&scratch);
}
