/* Why a case did not simply pass. Each code has one status and one sentence. */
#ifndef CONFCHECK_MODEL_REASON_H
#define CONFCHECK_MODEL_REASON_H

#include "base/arena.h"
#include "model/terms.h"

enum reason_code {
    REASON_NONE,
    REASON_HELD, /* a pass that says what was tried */
    REASON_OBSERVED,
    REASON_AWKWARD_NAME,
    REASON_UNAVAILABLE,
    REASON_UNSEEN,
    REASON_NOT_REPEATED,
    REASON_STOPPED,
    REASON_NAMES_OTHER_HOST,
    REASON_LACKS_EXTENSION,
    REASON_ENDLESS_COPY,
    REASON_ONLY_FILTERS,
    REASON_VARYING_NAME,
    REASON_LEAVES_FIXTURE,
    REASON_COULD_REACH_USER_FILES,
    REASON_NO_CONTROL,
    REASON_NOT_SENT_WITHOUT_CONTROL,
    REASON_ROOT_UNKNOWN,
    REASON_RELATIVE_BASE_UNKNOWN,
    REASON_NO_RELATIVE_CONTROL,
    REASON_CONTROL_FAILED,
    REASON_IDLE_CONTROL,
    REASON_NOT_CLEARED,
    REASON_NEEDS_APPROVAL,
    REASON_RATE_LIMITED,
    REASON_NEEDS_FENCE,
    REASON_UNKNOWN_TOOL,
    REASON_NOT_SENT,
    REASON_TIMED_OUT,
    REASON_SERVER_EXITED,
    REASON_CALL_FAILED
};

extern const char *const reason_code_names[];

struct reason {
    enum reason_code code;
    const char *detail; /* follows the code's sentence; or nullptr */
};

enum status reason_status(enum reason_code code);
/* nullptr for REASON_NONE. */
const char *reason_sentence(struct arena *arena, struct reason reason);
/* Whether it only follows from a control that failed. */
bool reason_is_missing_control(enum reason_code code);

#endif
