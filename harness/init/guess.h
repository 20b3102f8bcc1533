/* From a tool's definition to its likely roles. Nothing here calls a tool. */
#ifndef CONFCHECK_INIT_GUESS_H
#define CONFCHECK_INIT_GUESS_H

#include "init/draft.h"
#include "judge/surface.h"

/* Adds a copy of each listed tool to the draft, once. No argument has its role yet. */
void guess_tools(struct arena *arena, const struct tool_records *listed, struct draft *draft);

/*
 * Gives their roles to the arguments that change things, which no call may confirm. It goes by
 * what the read-only tools have shown.
 */
void guess_changing_roles(struct draft *draft, bool is_rooted_in_fixture);

#endif
