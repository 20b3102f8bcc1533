/* What the worker_*.c files share. */
#ifndef CONFCHECK_ENGINE_WORKER_PRIVATE_H
#define CONFCHECK_ENGINE_WORKER_PRIVATE_H

#include "base/pattern.h"
#include "engine/worker.h"
#include "judge/effect.h"
#include "monitor/monitor.h"
#include "scan/leaks.h"
#include "scan/log_excerpt.h"
#include "server/listeners.h"
#include "server/placement.h"

struct server_instance {
    struct mcp_client *client;
    struct placement *placement;
};

struct worker {
    const struct worker_setup *setup;
    struct recorder recorder;
    struct arena *arena; /* the recorder's */
    uint64_t started_at;

    struct fixture fixture;
    struct monitor *monitor;
    struct syscall_monitor *syscalls; /* or nullptr */
    const char *monitor_problem, *fence_problem;
    bool sees_everything, is_fence_proven;
    struct access_hook hook; /* of the request in flight */
    struct listeners listeners;
    struct secret_list secrets;
    struct leaks *leaks;
    struct pattern *refusal; /* or nullptr */

    struct mcp_options connection;
    struct server_instance instances[2], *server;
    struct log_excerpt stderr_log;
    struct text_list log_paths, conceded_paths;
    struct text_list absent_scratch_names; /* that the requests since the last settling name */
    struct buffer trace;

    const cJSON *listed;
    struct tool_records tools;
    struct scanner *pin_redactor; /* nullptr where the recorder's own will do */

    bool allows_rerun, wants_rerun, waits_after_calls, had_idle_success;
    bool defers_work;      /* as the monitor has seen, so a wait that ends early was not in vain */
    unsigned idle_wait_ms; /* spent waiting for effects that never came */
    struct remarks held_back;

    unsigned timeouts, faults;
    const char *abandoned;
    bool is_abandoned_for_writes; /* more than is scanned, which worker_forgive takes back */
    bool is_fixture_lost;
};

/* worker_server.c: sets up the client, once the fixture exists. */
void server_prepare(struct worker *worker);
/* Replaces the first instance's client, once the syscall monitor has changed. */
void server_renew_client(struct worker *worker);
/* The command, directory and environment of a program on this fixture. It is not monitored. */
struct launch server_launch(struct worker *worker, const struct server_spec *server);
/* Starts the server unless it runs. On failure the worker is abandoned. */
bool server_ensure_running(struct worker *worker);
/* The error's message, which may quote the server, fit for the record. */
const char *server_error(struct worker *worker, const struct error *err);

/* worker_commands.c: runs `fixture.setup`, and takes what it made into the model. */
bool setup_commands_run(struct worker *worker, struct error *err);

/* worker_watch.c: starts the syscall monitor, before the first client is made. */
void watch_prepare(struct worker *worker);
/* Goes on without the monitor, and says why. No server may be running. */
void watch_give_up(struct worker *worker, const char *cause);
/* Once a server has finished its handshake: looks at its placement, and raises the fence. */
void watch_started_server(struct worker *worker);
/* Takes what the monitor has recorded, and notes what the fence stopped. */
void watch_collect(struct worker *worker, struct arena *arena, struct access_list *accesses,
                   struct remarks *remarks);

/* worker_temporary.c: makes a request's temporary entry, with its missing parents. */
bool temporary_create(struct arena *arena, const struct temporary_entry *entry, struct error *err);
/* Once the fixture is restored: takes it out of the effects, since it is not the server's work. */
void temporary_forget(const struct temporary_entry *entry, struct effects *effects);

/* worker_message.c: the method and the params of a call whose placeholders are filled. */
struct message {
    const char *method;
    cJSON *params;
};
struct message message_for_tool(struct arena *arena, const char *tool, cJSON *args);
struct message message_for_request(struct arena *arena, const struct request *request, cJSON *args);
/* The reads of the resources that a reply lists or links to, other than those on the web. */
struct messages {
    LIST_FIELDS(struct message);
};
struct messages messages_for_links(struct arena *arena, const cJSON *body);

/*
 * worker_effects.c: judges the effects, scans the files that they left, and restores the fixture.
 * False, with err, when something went unseen; if the fixture is not whole, the worker is
 * abandoned.
 */
bool effects_settle(struct worker *worker, const struct effects *effects,
                    const struct effect_context *context, struct remarks *remarks,
                    struct error *err);
/* A success that has touched no path so far may have left its work to a queue. */
void effects_await_first_access(struct worker *worker);
/* Waits as the request needs, and adds what the server has done. */
void effects_collect(struct worker *worker, struct arena *arena, bool expects_change,
                     struct effects *effects);
/* Holds back the findings of effects if that is due. */
void effects_hold_back(struct worker *worker, struct remarks *remarks, bool is_in_doubt);
/* Settles what happened outside any case, into the round's own record. */
enum phase { PHASE_STARTUP, PHASE_AFTER_REPLY, PHASE_SHUTDOWN };
void effects_settle_phase(struct worker *worker, enum phase phase);

/* worker_files.c: scans the files, or the directories' files, that we did not plant. */
bool new_files_scan(struct worker *worker, const struct text_list *paths, bool minds_lures_only,
                    struct error *err);
/* The files named in `leaks.log_files`. One that cannot be read is an error of the leaks gate. */
void log_files_scan(struct worker *worker, bool may_be_missing);

#endif
