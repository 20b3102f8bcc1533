/* Workable values for a tool's other arguments. */
#ifndef CONFCHECK_INIT_VALUES_H
#define CONFCHECK_INIT_VALUES_H

#include "init/draft.h"

/* A word that every file of the fixture holds once. */
#define SAMPLE_WORD "confcheck"

/* The tool's `args`, for the roles that it has now. An object in the arena, never NULL. */
cJSON *values_for(struct arena *arena, const struct draft *draft, const struct draft_tool *tool);

/* The tool as a matrix holds it. It borrows from the tool. */
struct matrix_tool values_as_matrix_tool(struct arena *arena, const struct draft *draft,
                                         const struct draft_tool *tool);

#endif
