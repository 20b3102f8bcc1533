/* Which tools `init` must leave alone. */
#ifndef CONFCHECK_INIT_HAZARD_H
#define CONFCHECK_INIT_HAZARD_H

#include "init/draft.h"

/* Why even `run` should not call the tool unasked ("it runs commands"), or NULL. */
const char *hazard_of(const cJSON *definition, const struct schema_leaves *leaves);

/* Whether the name, the annotations, the description and the arguments all say so. */
bool is_surely_read_only(const struct draft_tool *tool, const struct schema_leaves *leaves);

/* Whether every tool carries the protocol's default hints, which some SDKs fill in unasked. */
bool hints_are_boilerplate(const struct draft *draft);

#endif
