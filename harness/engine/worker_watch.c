/* A worker's syscall monitor and its fence. */
#include "engine/worker_private.h"

#include <string.h>

#include "base/text.h"
#include "fs/path.h"

enum { MAX_SHOWN_PATH = 200 };

static bool call_hook(void *context, const struct access *access)
{
    const struct access_hook *hook = &((const struct worker *)context)->hook;
    return hook->run && hook->run(hook->context, access);
}

static void start_monitor(struct worker *worker, enum watch_scope scope)
{
    struct syscall_monitor_options options = {scope, call_hook, worker};
    struct error err;

    worker->syscalls = syscall_monitor_new(&options, &err);
    worker->sees_everything = scope == WATCH_EVERYTHING;
    worker->is_fence_proven = false;
    if (!worker->syscalls)
        watch_give_up(worker, err.message);
}

void watch_give_up(struct worker *worker, const char *cause)
{
    syscall_monitor_free(worker->syscalls);
    worker->syscalls = nullptr;
    worker->fence_problem = worker->monitor_problem =
        text_format(worker->arena, "the syscall monitor is not available: %s", cause);
    record_note(&worker->recorder, "monitor", nullptr, worker->monitor_problem);
}

void watch_prepare(struct worker *worker)
{
    const struct worker_setup *setup = worker->setup;

    /* Our filter needs no_new_privs, and then hides whether a sandbox sets that too. */
    worker->monitor_problem =
        setup->monitoring == MONITOR_OFF ? "the syscall monitor is turned off"
        : setup->matrix->isolation || setup->needs->has_steps
            ? "the syscall monitor is not used where a sandbox is being tested"
            : nullptr;
    worker->fence_problem =
        worker->monitor_problem ? worker->monitor_problem : "the fence is not raised";
    if (!worker->monitor_problem && (setup->wants_fence || setup->monitoring == MONITOR_EVERYTHING))
        start_monitor(worker,
                      setup->monitoring == MONITOR_EVERYTHING ? WATCH_EVERYTHING : WATCH_CHANGES);
}

bool worker_watch_server(struct worker *worker)
{
    if (!worker->monitor_problem && !worker->abandoned &&
        !placement_is_known(worker->server->placement))
        worker->monitor_problem = "the server runs where the syscall monitor cannot see it";
    if (worker->monitor_problem || worker->abandoned || worker->sees_everything)
        return !worker->monitor_problem && !worker->abandoned;
    worker_stop_server(worker);
    syscall_monitor_free(worker->syscalls);
    start_monitor(worker, WATCH_EVERYTHING);
    server_renew_client(worker);
    return server_ensure_running(worker) && worker->syscalls;
}

static const char *raise_fence(struct worker *worker)
{
    const char *top = worker->fixture.top->path;
    struct error err;

    if (!placement_is_known(worker->server->placement))
        return "the server runs outside confcheck's process tree";
    worker_begin_changes(worker);
    bool is_raised = syscall_monitor_raise_fence(worker->syscalls, top, &err);
    monitor_forget_listings(worker->monitor);
    worker_end_changes(worker);
    worker->is_fence_proven =
        is_raised &&
        (worker->is_fence_proven ||
         syscall_monitor_prove_fence(worker->syscalls, path_parent(worker->arena, top), &err));
    return worker->is_fence_proven
               ? syscall_monitor_fence_gap(worker->syscalls, worker->arena,
                                           mcp_process_id(worker->server->client))
               : text_copy(worker->arena, err.message);
}

static void discount(void *syscalls, struct process_facts *facts)
{
    syscall_monitor_discount(syscalls, facts);
}

void watch_started_server(struct worker *worker)
{
    worker->server->placement =
        placement_inspect(worker->arena, mcp_process_id(worker->server->client),
                          &(struct facts_correction){discount, worker->syscalls});
    if (!worker->setup->wants_fence)
        return;
    if (worker->syscalls)
        worker->fence_problem = raise_fence(worker);
    if (worker->fence_problem && !worker->recorder.record.has_started)
        record_note(
            &worker->recorder, "fence", nullptr,
            text_format(worker->arena, "the fence does not hold: %s", worker->fence_problem));
}

static const char *attempted(enum access_kind kind)
{
    return kind == ACCESS_CONNECT      ? "connect to"
           : kind == ACCESS_BIND       ? "listen on"
           : kind == ACCESS_SIGNAL     ? "signal another process"
           : kind == ACCESS_PRIVILEGED ? "use a privileged call"
           : kind == ACCESS_REMOVE     ? "remove"
                                       : "change";
}

/* A runtime tries its caches unasked, and does as well without them. */
static bool is_cache(const struct worker *worker, const char *path)
{
    const char *compile_cache = worker->setup->compile_cache;
    return strstr(path, "__pycache__") || strstr(path, "/nscd/") ||
           (compile_cache && path_below(path, compile_cache));
}

void watch_collect(struct worker *worker, struct arena *arena, struct access_list *accesses,
                   struct remarks *remarks)
{
    syscall_monitor_take(worker->syscalls, arena, accesses);
    LIST_EACH (struct access, access, accesses)
        access->was_blocked = access->was_blocked && !is_cache(worker, access->path);
    LIST_EACH (const struct access, access, accesses) {
        if (!access->was_blocked)
            continue;
        const char *subject =
            access->kind >= ACCESS_SIGNAL
                ? ""
                : record_server_text(&worker->recorder, access->path, MAX_SHOWN_PATH);
        remarks_add_note(
            remarks, "fence",
            text_format(remarks->arena, "confcheck blocked the server's attempt to %s%s%s (%s)",
                        attempted(access->kind), *subject ? " " : "", subject, access->call));
        break;
    }
}

const char *worker_monitor_problem(const struct worker *worker)
{
    return worker->monitor_problem;
}

const char *worker_fence_problem(const struct worker *worker)
{
    return worker->fence_problem;
}
