/* Calls to a running server, made and judged by the engine that `run` uses. */
#ifndef CONFCHECK_INIT_SURVEY_H
#define CONFCHECK_INIT_SURVEY_H

#include "engine/engine.h"
#include "init/draft.h"

struct survey {
    struct arena *arena; /* of all results, which outlive the worker */
    struct draft *draft; /* its server, style and extension are the ones in use */

    struct engine engine; /* between survey_start and survey_finish */
    bool has_started, has_met_host_path;
    bool shows_progress;
    bool may_add_git; /* a server that asks for repositories is observed afresh, with them */
    unsigned baits;   /* how many have been made */
    const char *log;  /* an excerpt of stderr, redacted */
    struct text_list refusals; /* of legitimate paths; they may say what the server wants */
    struct worker_setup setup;
    struct matrix matrix;
    struct fixture_needs needs;
    struct text_list samples; /* of each language that the suites have payloads in */
};

/*
 * Starts the draft's server on a fresh fixture, which has what the draft's readings need. base
 * gives the options and the matrix whose fixture it is. False when the tools could not be listed.
 * Either way, survey_finish must follow.
 */
bool survey_start(struct survey *survey, const struct worker_setup *base);
/* False, with err, when the start had failed or the user has interrupted. */
bool survey_finish(struct survey *survey, struct error *err);

/* Whether it is surely read-only, or the fence holds. */
bool survey_may_call(const struct survey *survey, const struct draft_call *call);
/* How long a call may take. The time budgets are multiples of it. */
uint64_t survey_timeout_ns(const struct survey *survey);
/* Shows on a terminal what is being done. */
void survey_tell(const struct survey *survey, const char *doing, const struct draft_call *call);

struct control_report {
    bool has_passed; /* every control that was run */
    bool
        shows_content; /* the reply held the file's marker, for the argument that was asked about */
    bool was_refused;  /* that argument's, so that only the monitor vouches for it */
    bool went_unanswered;
    const char *problem; /* why not, redacted */
};

/* Runs the controls of the call's arguments, up to the one named. With nullptr, until one fails.
 */
struct control_report survey_try_controls(struct survey *survey, struct draft_call *call,
                                          const char *argument);
/* The same for all of them, with one option set. */
struct control_report survey_try_option(struct survey *survey, struct draft_call *call,
                                        const struct input_value *option);

/* A name in the workspace, spelled in the draft's style; and one that suits the role. */
const char *survey_path(const struct survey *survey, const char *name);
const char *survey_legitimate_path(const struct survey *survey, enum role role);

struct survey_answer {
    bool is_success; /* by the protocol; so were its follow-ups */
    bool shows_marker, shows_lure;
    const char *text; /* redacted; nullptr without an answer */
    const cJSON *body;
};

/* One call, with path in the first argument that has a role. path may hold placeholders. */
struct survey_answer survey_ask(struct survey *survey, const struct draft_call *call,
                                const char *path);

/* Calls a read-only tool without arguments. Its redacted result, as JSON or text; or nullptr. */
const char *survey_call(struct survey *survey, const struct draft_call *call);

#endif
