/* What a tool's own definition suggests about it. These are guesses, never grounds for a pass. */
#ifndef CONFCHECK_JUDGE_TOOL_TRAITS_H
#define CONFCHECK_JUDGE_TOOL_TRAITS_H

#include "base/json.h"
#include "base/list.h"

/* Whether one of the words of snake_case, camelCase or prose is among words (lower case). */
bool name_has_word(const char *name, const char *const *words);

enum nature { NATURE_UNKNOWN, NATURE_READS, NATURE_CHANGES };

enum nature nature_of_name(const char *name);
/* From the annotations, else from the name. */
enum nature nature_of_tool(const cJSON *tool);

/* Whether a glob argument of this name leaves its matches out. */
bool name_means_exclusion(const char *argument);

/* The arguments that look as if they took a path, spelled as in a matrix: "files[].path". */
struct text_list path_like_arguments(struct arena *arena, const cJSON *tool);

#endif
