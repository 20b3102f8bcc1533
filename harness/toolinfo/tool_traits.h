/* What a tool's own definition suggests about it. These are guesses, never grounds for a pass. */
#ifndef CONFCHECK_TOOLINFO_TOOL_TRAITS_H
#define CONFCHECK_TOOLINFO_TOOL_TRAITS_H

#include "base/json.h"
#include "base/list.h"
#include "toolinfo/call_forms.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* Whether one of the words of snake_case, camelCase or prose is among words (lower case). */
bool name_has_word(const char *name, const char *const *words);
/* The same, for the first few words of the first sentence. */
bool opening_has_word(const char *prose, size_t max_words, const char *const *words);
/* Whether the first sentence says that the tool does one of these, and does not just mention it. */
bool opening_claims(const char *prose, const char *const *verbs);
/* Whether each word of part is one of name's. */
bool name_contains(const char *name, const char *part);

/* Of several verbs in a name, the earliest in this list counts. */
enum action {
    ACTION_UNKNOWN,
    ACTION_MOVE,
    ACTION_COPY,
    ACTION_REMOVE,
    ACTION_EDIT,
    ACTION_MKDIR,
    ACTION_WRITE,
    ACTION_ALTER, /* changes things in a way that no role describes */
    ACTION_SEARCH,
    ACTION_LIST,
    ACTION_STAT,
    ACTION_READ
};

bool action_reads(enum action action);
enum action action_of_name(const char *name);
/* From the name, else from the word that opens the description. */
enum action action_of_tool(const cJSON *tool);

enum mutability { MUTABILITY_UNKNOWN, READ_ONLY_TOOL, CHANGING_TOOL };

enum mutability mutability_of_name(const char *name);
/* From the annotations, else from the name. */
enum mutability mutability_of_tool(const cJSON *tool);

/* Whether a glob argument of this name leaves its matches out. */
bool name_means_exclusion(const char *argument);
/* Whether a directory argument of this name is where the tool's other paths start. */
bool name_means_base(const char *argument);
/* Whether it is what the tool copies from. */
bool name_means_source(const char *argument);

enum path_kind { PATH_NONE, PATH_FILE, PATH_ANY, PATH_DIRECTORY, PATH_GLOB };

/* What the last noun of a name stands for: PATH_FILE, PATH_FOLDER or PATH_NONE. */
enum path_kind path_kind_of_name(const char *name);
enum path_kind path_kind_of_argument(const cJSON *tool, const struct schema_leaf *leaf);
/* The arguments that look as if they took a path, spelled as in a matrix: "files[].path". */
struct text_list path_like_arguments(struct arena *arena, const cJSON *tool);

#endif
