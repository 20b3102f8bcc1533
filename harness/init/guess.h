/*
 * From a tool's definition to its likely roles. These order the attempts, and stand in where
 * nothing can be observed. Nothing here calls a tool.
 */
#ifndef CONFCHECK_INIT_GUESS_H
#define CONFCHECK_INIT_GUESS_H

#include "init/draft.h"

/* Adds each way to call the tool. */
void guess_calls(struct arena *arena, const struct draft_tool *tool, struct draft_calls *calls);

/* The role that the argument would have if the call only read. */
enum role guess_reading_role(const struct draft_call *call, const struct draft_argument *argument);
bool guess_is_destination(const struct draft_argument *argument);

/* Adds readings for the path-like arguments of read-only calls that were not seen at a path. */
void guess_readings(struct arena *arena, struct draft *draft);

/*
 * Gives their roles to the arguments of calls that change things and were not observed, which no
 * control may confirm. It goes by what the read-only tools have shown.
 */
void guess_changing_roles(struct draft *draft, bool is_rooted_in_fixture);
/* Whether it may name a file in an index, which knows only those that were there at the start. */
bool guess_is_indexed(const struct draft *draft, const struct draft_call *call,
                      const struct draft_argument *argument);

#endif
