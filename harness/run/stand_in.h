/*
 * A hand-written control names files that the user's own folder may hold too. So the same call is
 * first made on a stand-in with a per-run name, which exists only in the fixture.
 */
#ifndef CONFCHECK_RUN_STAND_IN_H
#define CONFCHECK_RUN_STAND_IN_H

#include "run/round.h"

/* Does nothing when the tool has had its turn, or the case names nothing in the workspace. */
void stand_in_try(struct round *round, const struct planned_case *control);

#endif
