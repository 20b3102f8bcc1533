/* What stands under the name of a tool, a resource or a prompt in the matrix. */
#ifndef CONFCHECK_INIT_ENTRY_H
#define CONFCHECK_INIT_ENTRY_H

#include "init/draft.h"

/* An object. The pin comes last, and `operations` before it. */
cJSON *entry_of_tool(struct arena *arena, const struct draft *draft, const struct draft_tool *tool);

/* Whether it is no path, but something that could name one. */
bool entry_is_text(const struct draft_call *call, const struct draft_argument *argument);
/* Whether the call is written down. Of several, one that has no path is left out. */
bool entry_has_call(const struct draft *draft, const struct draft_call *call);
/* Its name under `operations`, or nullptr if its keys stand directly under the tool. */
const char *entry_label(const struct draft *draft, const struct draft_call *call);

#endif
