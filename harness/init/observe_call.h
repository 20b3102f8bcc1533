/* The observation of one call: each of its arguments in turn, and the variants that they ask for.
 */
#ifndef CONFCHECK_INIT_OBSERVE_CALL_H
#define CONFCHECK_INIT_OBSERVE_CALL_H

#include "init/prepare.h"

/* What the calls so far leave for those to come. */
struct lessons {
    struct examples examples;
    struct precedents precedents;
    struct draft_calls added;   /* variants, which join the draft at the end */
    struct draft_calls pending; /* variants that have yet to be observed */
};

void observe_call_explore(struct lessons *lessons, struct study *study);
/* Gives the arguments their reach and their readings. unobserved is the call as it was at first. */
void observe_call_conclude(struct lessons *lessons, struct study *study,
                           const struct draft_call *unobserved);

#endif
