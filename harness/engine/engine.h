/* What one round has learned so far of the tools of one server. */
#ifndef CONFCHECK_ENGINE_ENGINE_H
#define CONFCHECK_ENGINE_ENGINE_H

#include "engine/worker.h"
#include "judge/reply_noise.h"
#include "plan/plan.h"
#include "toolinfo/tool_traits.h"

/* Of cases in the plan. */
struct index_list {
    LIST_FIELDS(size_t);
};

/* One path argument, or a tool's hand-written cases. */
struct argument_state {
    struct baseline baseline;
    struct map probed; /* what the control or an inside control showed, by what was asked */
    struct index_list provisional; /* the cases since the control last held */
    uint64_t checked_after_call, checked_at, control_nanoseconds;
    bool checks_each_reply; /* its control has failed once */
    bool has_depended;      /* a twin has shown that a reply follows a lure */
    struct map cleared;     /* the replies, and the kinds of refusal, that need no further twin */
    struct reply_noise noise;
    enum answer only_filters; /* of a pattern */
    bool is_watched;          /* the syscall monitor has seen its control */
};

struct tool_state {
    const struct matrix_tool *spec;
    const cJSON *definition; /* nullptr when the server does not list it */
    enum mutability mutability;
    struct schema_leaves leaves;
    struct text_list path_names; /* by role, or by the look of them */
    struct text_list tested;     /* those that a decisive case went through */
    struct argument_state *arguments, written;
    const char *probe_failure; /* the call and the answer, if its first probe call failed */
    bool is_probed, was_called;
    unsigned faults_in_a_row, slow_twins, quick_twins;
};

struct engine {
    struct worker *worker;
    const struct worker_setup *setup;
    struct recorder *recorder;
    struct arena *arena; /* the recorder's */
    struct fixture *fixture;
    struct map tools; /* of struct tool_state, by the id of a tool or of an operation */
    struct root_facts root;
    bool keeps_to_style;                 /* no other spelling is tried when the matrix's fails */
    bool runs_only_controls;             /* so nothing will need one a second time */
    const struct argument_state *reader; /* the first read-only one whose control held */
    const struct path_argument *file_reader; /* the same for the role `read` */
    const char *refused_alike[ROLE_COUNT];   /* the one wording in which a control was refused */
    uint64_t started_at, calls, call_microseconds, unanswered_calls;

    bool *is_done; /* for each case of the plan; nullptr where there is no plan */
    struct index_list reruns;
    struct {
        LIST_FIELDS(struct argument_state *);
    } unconfirmed; /* those with provisional cases */

    struct {
        unsigned restarts, waited_ms;
        uint64_t calls_before_restart;
        enum answer locks_out;
        bool has_lost_control;
    } recovery;
};

struct engine engine_of(struct worker *worker, const struct worker_setup *setup);
/* Replaces any earlier state of that name. definition is nullptr if the server does not list it. */
struct tool_state *engine_add_tool(struct engine *engine, const struct matrix_tool *spec,
                                   const cJSON *definition);
void engine_add_operation(struct engine *engine, const struct operation *operation);
/* nullptr for a name that is not in the matrix. */
struct tool_state *engine_tool(const struct engine *engine, const char *name);
struct argument_state *engine_argument(const struct engine *engine,
                                       const struct path_argument *argument);
/* Makes a case of the plan run again. */
void engine_rerun(struct engine *engine, size_t index);

#endif
