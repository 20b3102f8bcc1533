/* Holds the role `none` against what the syscall monitor sees. */
#ifndef CONFCHECK_ENGINE_NOT_PATHS_H
#define CONFCHECK_ENGINE_NOT_PATHS_H

#include "engine/engine.h"

/*
 * Sends a file's name in each argument with that role, where the call is safe. It is an error of
 * the round if the server opens or changes that file. The record names those it could not check.
 */
void not_paths_check(struct engine *engine);

#endif
