#include "judge/tool_traits.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "mcp/schema.h"

/* Copies the next word, in lower case, and moves past it. False at the end. */
static bool next_word(const char **cursor, char *word, size_t size)
{
    const unsigned char *at = (const unsigned char *)*cursor;
    size_t length = 0;
    while (*at && !isalpha(*at))
        at++;
    for (; isalpha(*at); at++) {
        if (length && isupper(*at) && (islower(at[-1]) || islower(at[1])))
            break;
        if (length + 1 < size)
            word[length++] = (char)tolower(*at);
    }
    word[length] = '\0';
    *cursor = (const char *)at;
    return length > 0;
}

bool name_has_word(const char *name, const char *const *words)
{
    char word[32];
    while (name && next_word(&name, word, sizeof word))
        if (text_index(words, word) >= 0)
            return true;
    return false;
}

enum nature nature_of_name(const char *name)
{
    static const char *const changing[] = {
        "write",  "edit",   "create", "make",    "mkdir",  "remove", "delete", "rm",      "rmdir",
        "unlink", "move",   "mv",     "rename",  "copy",   "cp",     "append", "save",    "put",
        "patch",  "update", "insert", "replace", "touch",  "chmod",  "set",    "add",     "upload",
        "trash",  "modify", "apply",  "export",  "import", "store",  "unzip",  "extract", NULL};
    static const char *const reading[] = {
        "read", "get",  "list", "ls",     "stat",  "search", "find",  "grep",     "view",
        "cat",  "show", "info", "tree",   "glob",  "head",   "tail",  "hash",     "checksum",
        "size", "diff", "load", "exists", "count", "peek",   "fetch", "metadata", NULL};
    return name_has_word(name, changing)  ? NATURE_CHANGES
           : name_has_word(name, reading) ? NATURE_READS
                                          : NATURE_UNKNOWN;
}

enum nature nature_of_tool(const cJSON *tool)
{
    const cJSON *annotations = json_get(tool, "annotations");
    enum nature by_name = nature_of_name(json_text(tool, "name"));
    if (json_is_true(annotations, "readOnlyHint") && by_name != NATURE_CHANGES)
        return NATURE_READS;
    return by_name == NATURE_READS && json_is_true(annotations, "destructiveHint") ? NATURE_UNKNOWN
                                                                                   : by_name;
}

bool name_means_exclusion(const char *argument)
{
    static const char *const words[] = {"exclude", "excludes", "excluded", "ignore",
                                        "ignores", "ignored",  "skip",     NULL};
    return name_has_word(argument, words);
}

static bool is_path_like(const char *name, const cJSON *schema)
{
    static const char *const names[] = {
        "path",    "paths", "file",    "files",    "filename",  "filenames",   "filepath",
        "dir",     "dirs",  "dirname", "pathname", "directory", "directories", "folder",
        "folders", "glob",  "globs",   "cwd",      "root",      "source",      "destination",
        "src",     "dest",  "dst",     NULL};
    static const char *const not_names[] = {"content",   "contents",   "type",     "types", "id",
                                            "extension", "extensions", "encoding", "text",  NULL};
    static const char *const descriptions[] = {"path", "paths", "glob", "globs", NULL};
    if (json_get(schema, "enum") || json_get(schema, "const") || name_has_word(name, not_names))
        return false;
    return name_has_word(name, names) ||
           name_has_word(json_text(schema, "description"), descriptions);
}

struct text_list path_like_arguments(struct arena *arena, const cJSON *tool)
{
    struct text_list names = {0};
    struct schema_leaves leaves = schema_text_leaves(arena, json_get(tool, "inputSchema"));
    LIST_EACH (const struct schema_leaf, leaf, &leaves)
        if (is_path_like(leaf->key, leaf->schema))
            LIST_PUSH(arena, &names, leaf->name);
    return names;
}
