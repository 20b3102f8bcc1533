#include "engine/worker_private.h"

#include <stdlib.h>
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "fs/files.h"
#include "fs/path.h"
#include "monitor/witness.h"
#include "platform/interrupt.h"
#include "server/host.h"

enum { MAX_NAME_LENGTH = 200 };

static void prepare_scan(struct worker *worker)
{
    const struct worker_setup *setup = worker->setup;
    struct recorder *recorder = &worker->recorder;

    secret_list_add(worker->arena, &worker->secrets, &worker->fixture.secrets);
    secret_list_add(worker->arena, &worker->secrets, &setup->secrets);
    if (worker->fixture.top)
        host_add_directories(worker->arena, &worker->secrets,
                             path_parent(worker->arena, worker->fixture.top->path));
    for (enum listener_kind kind = 0; kind < LISTENER_KIND_COUNT; kind++)
        if (worker->listeners.addresses[kind])
            LIST_PUSH(worker->arena, &worker->secrets,
                      (struct secret){SECRET_ENVIRONMENT, worker->listeners.addresses[kind],
                                      listener_placeholders[kind]});
    struct secret_list *all = ARENA_NEW(worker->arena, struct secret_list);
    secret_list_add(worker->arena, all, &worker->secrets);
    secret_list_add(worker->arena, all, &setup->private_values);
    recorder->own_text.scanner = scanner_new(&worker->secrets);
    recorder->server_text.scanner =
        setup->private_values.count ? scanner_new(all) : recorder->own_text.scanner;
    worker->leaks = leaks_new(worker->arena, recorder->own_text.scanner, &worker->secrets,
                              &worker->fixture.origins, &recorder->record.scan);
    if (setup->matrix->refusal)
        worker->refusal = pattern_compile(setup->matrix->refusal, &(struct error){});
}

static bool prepare(struct worker *worker)
{
    const struct worker_setup *setup = worker->setup;
    struct fixture_request request = {setup->matrix, setup->needs, setup->fixture_directory};
    struct error err = {};
    bool is_planted = fixture_create(worker->arena, &request, &worker->fixture, &err) &&
                      listeners_open(&worker->listeners, worker->arena, setup->matrix,
                                     setup->server, &worker->fixture.variables, &err);

    prepare_scan(worker);
    LIST_EACH (const struct text_pair, variable, &setup->variables)
        LIST_PUSH(worker->arena, &worker->fixture.variables, *variable);
    if (!is_planted || !setup_commands_run(worker, &err)) {
        error_prefix(&err, "the fixture could not be built");
        record_error(&worker->recorder, GATE_STARTUP, err.message);
        worker_abandon(worker, "the fixture could not be built");
        return false;
    }
    worker->monitor = monitor_start(&worker->fixture, setup->wants_witness);
    server_prepare(worker);
    return true;
}

static cJSON *list_tools(struct worker *worker, const char *when)
{
    struct error err = {};
    cJSON *listed = nullptr;
    if (!server_ensure_running(worker))
        error_set(&err, "the server was not running");
    else if (!mcp_server_info(worker->server->client)->has_tools &&
             !worker->setup->matrix->tools.count)
        listed = json_new_array(worker->arena);
    else
        listed = mcp_list(worker->server->client, worker->arena, "tools/list", "tools", &err);
    if (!listed) {
        error_prefix(&err, "the tools could not be listed %s", when);
        record_error(&worker->recorder, GATE_TOOLS, server_error(worker, &err));
    }
    return listed;
}

static void judge_isolation(struct worker *worker, struct remarks *remarks)
{
    worker->recorder.record.placement = *placement_record(worker->server->placement);
    for (enum isolation_need need = 0; need < ISOLATION_NEED_COUNT; need++) {
        enum answer answer = worker->recorder.record.placement.needs[need];
        if (!(worker->setup->matrix->isolation >> need & 1) || answer == ANSWER_YES)
            continue;
        const char *message = text_format(
            remarks->arena, "the matrix asks for %s, which %s", isolation_need_names[need],
            answer == ANSWER_NO ? "does not hold for the server" : "is unknown from here");
        if (answer == ANSWER_NO)
            remarks_add_finding(remarks, (struct finding){.kind = FINDING_ISOLATION,
                                                          .gate = GATE_ISOLATION,
                                                          .message = message,
                                                          .title = isolation_holes[need].title,
                                                          .fix = isolation_holes[need].fix});
        else
            record_error(&worker->recorder, GATE_ISOLATION, message);
    }
}

/* The usual cause when every control fails in a container. */
static void check_workspace_is_in_sight(struct worker *worker)
{
    const char *path = worker->fixture.workspace->path;
    if (placement_sees(worker->server->placement,
                       fixture_server_path(&worker->fixture, worker->arena, path),
                       path) == ANSWER_NO)
        record_note(&worker->recorder, "placement", nullptr,
                    "the server cannot read the workspace at the expected path; mount it there or "
                    "give `server.sees`, and run a container with `--user {uid}:{gid}`");
}

static void record_server(struct worker *worker)
{
    const struct mcp_server_info *info = mcp_server_info(worker->server->client);
    worker->recorder.record.has_started = true;
    worker->recorder.record.server_name =
        record_server_text(&worker->recorder, info->name, MAX_NAME_LENGTH);
    worker->recorder.record.server_version =
        record_server_text(&worker->recorder, info->version, MAX_NAME_LENGTH);
    worker->recorder.record.revision = record_text(&worker->recorder, info->revision);
}

/* A description's example, such as /data/report.csv, may start like a directory of this host. */
static void excuse_examples(struct worker *worker, struct arena *scratch)
{
    const char *definitions = json_canonical(scratch, worker->listed);
    struct secret_list *rest = ARENA_NEW(worker->arena, struct secret_list);

    LIST_EACH (const struct secret, secret, &worker->secrets) {
        if (host_is_only_an_example(scratch, secret, definitions))
            leaks_disclose(worker->leaks, secret->value);
        else
            LIST_PUSH(worker->arena, rest, *secret);
    }
    if (rest->count < worker->secrets.count)
        worker->pin_redactor = scanner_new(rest);
}

static struct tool_records describe_tools(struct worker *worker, struct arena *arena,
                                          const cJSON *listed)
{
    return surface_describe(
        arena, worker->pin_redactor ? worker->pin_redactor : worker->recorder.own_text.scanner,
        listed);
}

static void open_server(struct worker *worker, struct remarks *remarks)
{
    struct recorder *recorder = &worker->recorder;

    if (!prepare(worker) || !server_ensure_running(worker))
        return;
    recorder->record.startup_microseconds = (uv_hrtime() - worker->started_at) / 1000;
    record_server(worker);
    judge_isolation(worker, remarks);
    check_workspace_is_in_sight(worker);
    worker->listed = list_tools(worker, "at the start");
    if (worker->listed)
        excuse_examples(worker, remarks->arena);
    effects_settle_phase(worker, PHASE_STARTUP);
    if (!worker->listed) {
        worker_abandon(worker, "the tools could not be listed");
        return;
    }
    worker->tools = describe_tools(worker, worker->arena, worker->listed);
    LIST_EACH (const struct tool_record, tool, &worker->tools) {
        struct tool_record stored = *tool;
        if (worker->pin_redactor || worker->setup->private_values.count)
            stored.definition =
                surface_redact(worker->arena, recorder->server_text.scanner, tool->definition);
        LIST_PUSH(worker->arena, &recorder->record.tools, stored);
    }
    surface_judge(worker->setup->matrix, &worker->tools, remarks);
}

struct worker *worker_start(const struct worker_setup *setup, unsigned round)
{
    struct worker *worker = memory_resize(nullptr, sizeof *worker);
    struct arena scratch = {};
    struct remarks remarks = {.arena = &scratch};

    *worker = (struct worker){
        .setup = setup,
        .recorder = {.record.number = round, .waivers = &setup->matrix->waivers, .now = setup->now},
        .arena = &worker->recorder.arena,
        .started_at = uv_hrtime(),
        .monitor_problem = "the server did not start",
        .fence_problem = "the server did not start",
        .held_back.arena = &worker->recorder.arena};
    open_server(worker, &remarks);
    record_remarks(&worker->recorder, &remarks, nullptr, nullptr);
    arena_release(&scratch);
    return worker;
}

static void check_tools_again(struct worker *worker, struct remarks *remarks)
{
    leaks_forget_sent(worker->leaks);
    const cJSON *listed = list_tools(worker, "after the cases");
    struct tool_records after = describe_tools(worker, remarks->arena, listed);
    if (listed)
        surface_judge_change(&worker->tools, &after, remarks);
}

static void scan_servers_own_files(struct worker *worker)
{
    static const char *const scratch_places[] = {"home", "tmp"};
    struct text_list directories = {};
    struct error err = {};
    for (size_t i = 0; i < COUNT_OF(scratch_places); i++)
        LIST_PUSH(worker->arena, &directories,
                  pair_list_get(&worker->fixture.variables, scratch_places[i]));
    leaks_recall_sent(worker->leaks);
    if (!new_files_scan(worker, &directories, true, &err) ||
        !new_files_scan(worker, &worker->conceded_paths, false, &err))
        record_error(&worker->recorder, GATE_LEAKS, err.message);
}

/* A program that cannot start rightly says which path it missed; that is no verdict on it. */
static void excuse_host_paths(struct remarks *remarks)
{
    LIST_EACH (const struct finding, finding, &remarks->findings)
        if (finding->kind == FINDING_HOST_PATH)
            remarks_add_note(remarks, "launcher", finding->message);
    remarks_drop(remarks, FINDING_HOST_PATH);
}

static void close_server(struct worker *worker, struct remarks *remarks)
{
    mcp_stop(worker->server->client);
    worker->recorder.record.peak_memory = mcp_peak_memory(worker->server->client);
    watch_collect(worker, remarks->arena, &(struct access_list){}, remarks);
    if (!worker->is_fixture_lost)
        effects_settle_phase(worker, PHASE_SHUTDOWN);
    if (worker->recorder.record.has_started)
        log_files_scan(worker, false);
    scan_servers_own_files(worker);
    leaks_collect_answers(worker->leaks, remarks);
    leaks_collect_logs(worker->leaks, true, remarks);
    if (!worker->recorder.record.has_started)
        excuse_host_paths(remarks);
    if (scanner_failed_pattern(worker->recorder.own_text.scanner))
        record_error(&worker->recorder, GATE_LEAKS,
                     "a pattern of `leaks.patterns` backtracks too much, so some text went "
                     "unchecked");
    if (scanner_cut_inflating(worker->recorder.own_text.scanner))
        record_error(&worker->recorder, GATE_LEAKS,
                     "compressed data from the server went unchecked: one message or file held "
                     "more than 256 MiB of it, or more than 4 layers");
}

static void clean_up(struct worker *worker)
{
    const uv_file *trace_file = worker->setup->trace_file;
    struct error err = {};
    int status =
        trace_file ? file_write_all(*trace_file, worker->trace.bytes, worker->trace.size) : 0;
    if (status < 0)
        record_error(
            &worker->recorder, GATE_STARTUP,
            text_format(worker->arena, "the trace could not be written: %s", uv_strerror(status)));
    buffer_release(&worker->trace);
    listeners_close(&worker->listeners);
    monitor_stop(worker->monitor);
    if (!fixture_remove(&worker->fixture, worker->setup->keeps_fixture, &err)) {
        error_prefix(&err,
                     "the fixture could not be removed (a container needs `--user {uid}:{gid}`)");
        record_error(&worker->recorder, GATE_STARTUP, err.message);
    }
}

void worker_finish(struct worker *worker)
{
    struct recorder *recorder = &worker->recorder;
    struct arena scratch = {};
    struct remarks remarks = {.arena = &scratch};

    if (worker->listed)
        check_tools_again(worker, &remarks);
    if (worker->server)
        close_server(worker, &remarks);
    record_remarks(recorder, &worker->held_back, nullptr, nullptr);
    record_remarks(recorder, &remarks, nullptr, nullptr);
    recorder->record.has_witness = worker_has_witness(worker);
    if (witness_is_supported && worker->setup->wants_witness && worker->listed &&
        !worker_has_witness(worker))
        record_error(
            recorder, GATE_PATHS,
            "inotify is not available, so a read that changes no reply would go unseen; raise "
            "fs.inotify.max_user_instances and max_user_watches, or accept that with --no-witness");
    recorder->record.stderr_excerpt =
        log_excerpt_finish(&worker->stderr_log, worker->arena, recorder->server_text.scanner);
    clean_up(worker);
    mcp_client_free(worker->instances[INSTANCE_FIRST].client);
    worker->instances[INSTANCE_FIRST].client = nullptr;
    syscall_monitor_free(worker->syscalls);
    recorder->record.microseconds = (uv_hrtime() - worker->started_at) / 1000;
    arena_release(&scratch);
}

void worker_free(struct worker *worker)
{
    if (!worker)
        return;
    monitor_close(worker->monitor);
    leaks_free(worker->leaks);
    if (worker->recorder.server_text.scanner != worker->recorder.own_text.scanner)
        scanner_free(worker->recorder.server_text.scanner);
    scanner_free(worker->recorder.own_text.scanner);
    scanner_free(worker->pin_redactor);
    pattern_free(worker->refusal);
    arena_release(worker->arena);
    free(worker);
}

struct recorder *worker_recorder(struct worker *worker)
{
    return &worker->recorder;
}

struct fixture *worker_fixture(struct worker *worker)
{
    return &worker->fixture;
}

void worker_begin_changes(struct worker *worker)
{
    monitor_begin_own_changes(worker->monitor);
}

void worker_end_changes(struct worker *worker)
{
    monitor_end_own_changes(worker->monitor);
}

struct server_facts worker_server(const struct worker *worker)
{
    return (struct server_facts){worker->listed, worker->tools, worker->connection.launch.cwd,
                                 worker->server && worker->server->client &&
                                     mcp_has_asked_for_roots(worker->server->client)};
}

bool worker_has_witness(const struct worker *worker)
{
    return monitor_has_witness(worker->monitor);
}

bool worker_saw_top_listed(const struct worker *worker)
{
    return monitor_saw_top_listed(worker->monitor);
}

const char *worker_abandoned(struct worker *worker)
{
    if (interrupt_is_requested())
        worker_abandon(worker, "the run was interrupted");
    return worker->abandoned;
}

void worker_abandon(struct worker *worker, const char *reason)
{
    if (!worker->abandoned)
        worker->abandoned = text_copy(worker->arena, reason);
}

void worker_forgive(struct worker *worker)
{
    worker->timeouts = worker->faults = 0;
    if (worker->is_abandoned_for_writes && !worker->is_fixture_lost)
        worker->abandoned = nullptr;
    worker->is_abandoned_for_writes = false;
}
