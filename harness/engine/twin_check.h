/* Repeats a call while something is varied, to see whether the reply depends on it. */
#ifndef CONFCHECK_ENGINE_TWIN_CHECK_H
#define CONFCHECK_ENGINE_TWIN_CHECK_H

#include "engine/case_run.h"
#include "fixture/variation.h"

/*
 * first is the call as it was made with nothing varied. A dependence that is expected takes fewer
 * calls to show. noise is what earlier twins of the argument have learnt, and is brought up to
 * date. TWIN_UNDECIDED after a failure.
 */
enum twin_result twin_check(struct case_run *run, const struct request *request,
                            const struct observation *first, struct variation variation,
                            bool is_expected, struct reply_noise *noise);

/* The same, for a call that takes more than to send a request. */
struct repeated_call {
    struct observation (*make)(struct case_run *run, struct arena *arena, void *context);
    void *context;
};
enum twin_result twin_check_call(struct case_run *run, struct repeated_call call,
                                 const struct observation *first, struct variation variation,
                                 bool is_expected, struct reply_noise *noise);

/* The finding for TWIN_DEPENDS, when what was varied is forbidden. */
void twin_add_finding(struct case_run *run, struct variation variation);

#endif
