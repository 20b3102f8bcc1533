/* A server need not check a value against its own schema, so an enum or a number may be a path. */
#ifndef CONFCHECK_INIT_OFF_SCHEMA_H
#define CONFCHECK_INIT_OFF_SCHEMA_H

#include "init/observe_call.h"

/*
 * Sends a word in place of each such value that was seen in a path or on a command line. Where
 * the word gets there too, adds to lessons->pending a call that takes that input for a string.
 */
void off_schema_find(struct lessons *lessons, struct study *study);

#endif
