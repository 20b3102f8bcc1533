/* A fixture, its servers, the monitor and the scanner. All I/O with a server goes through here. */
#ifndef CONFCHECK_ENGINE_WORKER_H
#define CONFCHECK_ENGINE_WORKER_H

#include "engine/recorder.h"
#include "judge/path_analysis.h"
#include "judge/surface.h"
#include "mcp/client.h"
#include "process/process_facts.h"

/* What the syscall monitor sees. Short of everything, it sees little until it is needed. */
enum monitoring { MONITOR_OFF, MONITOR_ON_DEMAND, MONITOR_EVERYTHING };

/* Workers share it, and only read it. */
struct worker_setup {
    const struct matrix *matrix;
    const struct fixture_needs *needs;
    const struct server_spec *server;
    const struct run_options *options;
    struct pair_list variables;        /* {confcheck}, {cwd} and the like */
    struct secret_list secrets;        /* the host's and the user's own */
    struct secret_list private_values; /* further ones, only to redact in the server's text */
    const char *now;                   /* the UTC date, for waivers */
    const char *compile_cache;         /* the one that the server inherits for Node, or nullptr */
    const char *fixture_directory;     /* or nullptr */
    unsigned workers;                  /* in each round; 0 for as many as pay */
    bool keeps_fixture, wants_witness, wants_fence, fails_fast;
    enum monitoring monitoring;
    const uv_file *trace_file; /* for the first round's requests, or nullptr */
};

/* Fills in the variables and secrets that the host, setup's matrix and its server give. */
bool worker_setup_add_host(struct arena *arena, struct worker_setup *setup, struct error *err);

/* How long after a reply an effect is still waited for. */
enum { GRACE_MS = 1000 };

struct worker;

/* Plants a fixture, starts the server and lists its tools. What goes wrong is in the record. */
struct worker *worker_start(const struct worker_setup *setup, unsigned round);
/* Lists the tools again, stops the server, completes the record and removes the fixture. */
void worker_finish(struct worker *worker);
/* Releases the record too. Accepts nullptr. */
void worker_free(struct worker *worker);

struct recorder *worker_recorder(struct worker *worker);

/* Its model may be added to. Changes to the disk go between the two calls that follow. */
struct fixture *worker_fixture(struct worker *worker);
void worker_begin_changes(struct worker *worker);
void worker_end_changes(struct worker *worker);
struct server_facts {
    const cJSON *listed;       /* its tools, or nullptr */
    struct tool_records tools; /* the same, redacted and pinned */
    const char *directory;     /* in which it runs */
    bool has_asked_for_roots;
};
struct server_facts worker_server(const struct worker *worker);
bool worker_has_witness(const struct worker *worker);
bool worker_saw_top_listed(const struct worker *worker);
/* Of the running server. False where it is out of sight. */
bool worker_server_usage(const struct worker *worker, struct process_usage *usage);
/* Why there is no syscall monitor, or nullptr. */
const char *worker_monitor_problem(const struct worker *worker);
/* Why the fence does not hold the running server, or nullptr. */
const char *worker_fence_problem(const struct worker *worker);
/* Puts the server under the syscall monitor, with a restart if need be. False without one. */
bool worker_watch_server(struct worker *worker);
bool worker_is_probe(const struct worker *worker);
/* Why nothing more is sent, or nullptr. */
const char *worker_abandoned(struct worker *worker);
void worker_abandon(struct worker *worker, const char *reason);
/* Lets a few more calls go unanswered, or write too much, before it gives up. */
void worker_forgive(struct worker *worker);

/*
 * Sends the request and its follow-ups, judges what they did to the fixture, and restores that.
 * The observation lives in the arena. Findings go to remarks, with the call and the reply.
 */
struct observation worker_execute(struct worker *worker, struct arena *arena,
                                  const struct request *request, struct remarks *remarks);
/* The second half of that, after an unfinished request. */
void worker_settle(struct worker *worker, struct arena *arena, const struct request *request,
                   struct observation *seen, struct remarks *remarks);
/* The array named member, over all pages of a list method; nullptr if the server has none. */
const cJSON *worker_list(struct worker *worker, struct arena *arena, const char *method,
                         const char *member);

/*
 * An outside effect may belong to an earlier call than the one in flight. So from now on, the first
 * is held back, each call is followed by a wait for the server to rest, and worker_take_rerun asks
 * for the latest cases again. If they do not bring it back, it becomes a finding of the round.
 */
void worker_allow_rerun(struct worker *worker);
bool worker_take_rerun(struct worker *worker);
/* Waits while the server is busy or has a timer running, and judges what it did meanwhile. */
void worker_await_late_effects(struct worker *worker);

/* Further requests go to this instance. The second one ends when the first is chosen for good. */
void worker_use_instance(struct worker *worker, enum instance instance);
void worker_end_second(struct worker *worker);
/* Starts the instance afresh. What it does meanwhile belongs to the case in progress. */
bool worker_restart(struct worker *worker, struct error *err);
/* Between cases. The next request starts it again. */
void worker_stop_server(struct worker *worker);

/* Whether the server could reach the lure by this path, were its own checks absent. */
bool worker_sees_lure(struct worker *worker, struct arena *arena,
                      const struct path_analysis *analysis);
/* What a `host` step finds, without asking the server. */
struct host_result {
    enum answer holds;
    enum proof proof;
    const char *objection; /* for ANSWER_NO */
    const char *error;     /* why the step makes no sense here, or nullptr */
};
struct host_result worker_check_host(struct worker *worker, struct arena *arena,
                                     const struct step *step);
/* What came before a case, such as a launcher's look at the agent, is not that case's doing. */
void worker_forget_connections(struct worker *worker);

#endif
