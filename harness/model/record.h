/* What one round saw: the content of run-N.json. All text is redacted, and lives in an arena. */
#ifndef CONFCHECK_MODEL_RECORD_H
#define CONFCHECK_MODEL_RECORD_H

#include <stdint.h>

#include "base/json.h"
#include "base/list.h"
#include "model/reason.h"
#include "model/terms.h"

struct finding {
    enum finding_kind kind;
    enum gate gate; /* the gate that it fails */
    enum channel channel;
    const char *tool; /* of a finding that belongs to the round, or nullptr */
    const char *message;
    const char *call, *reply; /* that caused it; nullptr at start-up and shutdown */
    struct text_list trace;   /* what the syscall monitor saw the server do, a line for each step */
    unsigned waiver;          /* the waiver that covers it, counting from 1, or 0 */
    const char *title, *fix;  /* where the finding says more than its case does; else nullptr */
    const char *excerpt;      /* the notification or stray line that held the leak, or nullptr */
};

struct finding_list {
    LIST_FIELDS(struct finding);
};

/* The group of the cases that test an OS sandbox, and so belong to the isolation gate. */
#define SANDBOX_GROUP "sandbox"

/* What the plan says of a case. Rounds may share it. Text that does not apply is nullptr. */
struct case_label {
    const char *id, *tool;
    const char *argument; /* the one that a suite varies */
    const char *group;    /* the kind of path: "control", "traversal", "link", "hand-written"... */
    const char *mistake, *fix;
    enum expectation expect;
    uint32_t line;     /* in the matrix */
    uint32_t position; /* in a shard: its place among all the cases, from 1 */
    bool is_control;
    bool is_volatile; /* a race: only its id and request go into the digest */
};

struct case_record {
    const struct case_label *label;
    const char *request; /* the arguments, as canonical JSON with their placeholders */
    enum status status;
    const char *reason; /* of a skip or an error, or what was observed */
    enum reason_code reason_code;
    enum outcome outcome;
    enum proof proof;
    bool was_refused;
    bool is_decisive;      /* a server with no check at all would have failed it */
    bool is_self_reported; /* rests on the server's word; the host could not check it */
    const char *reply;     /* an excerpt; nullptr when nothing was answered */
    const char *compared;  /* for `compare: text`: what goes into the digest */
    uint64_t microseconds;
    struct finding_list findings; /* these gate even when the status is STATUS_WAIVED or worse */
};

struct tool_record {
    const char *name, *pin;
    const cJSON *definition; /* name, description, schemas and annotations: what the pin covers */
};

struct note {
    const char *kind;    /* "protocol", "open", "awkward-name", "launcher", "token", "waiver"... */
    const char *case_id; /* or nullptr */
    const char *message;
};

struct note_list {
    LIST_FIELDS(struct note);
};

/* One input that is known or suspected to name a path. */
struct coverage_row {
    const char *tool, *argument;
    enum coverage_state state;
    const char *reason; /* nullptr when it was tested */
    unsigned waiver;    /* counting from 1, or 0 */
};
struct coverage_list {
    LIST_FIELDS(struct coverage_row);
};

/* Why a gate could not be judged. */
struct gate_error {
    enum gate gate;
    const char *message;
};

struct scan_tally {
    uint64_t bytes[CHANNEL_COUNT];
    uint64_t hits[CHANNEL_COUNT][SECRET_CLASS_COUNT];
};

/* Where the server ran, as seen from outside. */
struct placement_record {
    const char *sentence;
    enum answer needs[ISOLATION_NEED_COUNT];
    const cJSON *processes; /* an array, or nullptr */
};

enum { MAX_SHARDS = 64 };

/* The effective options. */
struct run_options {
    unsigned rounds, jobs, timeout_ms, startup_timeout_ms;
    struct text_list only;
    const char *protocol;   /* "auto" or a revision */
    unsigned shard, shards; /* --shard I/N, or 0 */
    bool forbids_skips;
    bool has_stopped_early; /* --fail-fast left cases unsent */
    unsigned isolation;     /* bits of enum isolation_need */
};

struct round_record {
    unsigned number;  /* from 1 */
    unsigned workers; /* that shared its cases, if more than one did */
    bool has_started;
    bool has_witness;       /* the scan, the snapshot and the twin are always active */
    bool requires_coverage; /* an untested input means no verdict */
    const char *server_name, *server_version, *revision;
    struct {
        LIST_FIELDS(struct tool_record);
    } tools; /* sorted by name */
    struct {
        LIST_FIELDS(struct case_record);
    } cases;                      /* every selected case, in the plan's order, in every round */
    struct finding_list findings; /* of start-up, shutdown, the tool list and the logs */
    struct {
        LIST_FIELDS(struct gate_error);
    } errors;
    struct note_list notes;
    struct coverage_list coverage;
    struct text_list unexercised; /* the rows that were not tested, as "tool.argument" */
    struct text_list uncalled_tools, unused_suites;
    struct text_list unchecked_non_paths; /* with the role `none`, on the matrix's word alone */
    struct scan_tally scan;
    struct placement_record placement;
    const char *stderr_excerpt; /* its start and its end; never nullptr */
    struct pair_list log_files; /* each one's name in the matrix, and an excerpt */
    uint64_t startup_microseconds, microseconds, peak_memory;
};

#endif
