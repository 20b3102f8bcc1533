/* A pattern that only filters a walk is never a path, so its other spellings can be left out. */
#ifndef CONFCHECK_ENGINE_FILTER_H
#define CONFCHECK_ENGINE_FILTER_H

#include "engine/engine.h"

bool filter_may_skip(const struct planned_case *planned);
/* Finds it out with one watched call for each argument. False where the monitor cannot tell. */
bool filter_skips(struct engine *engine, const struct planned_case *planned);

#endif
