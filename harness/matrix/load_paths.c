/* `paths` and `walks`: what each argument of a call is. */
#include <string.h>

#include "base/text.h"
#include "fs/path.h"
#include "matrix/loader.h"
#include "matrix/wrapping.h"
#include "toolinfo/input_name.h"

enum { MAX_PATH_ARGUMENTS = 64, MAX_FORMAT_LENGTH = 16 };

WORD_READER(load_role, "role", role_names)

static bool load_as(struct loader *loader, const struct node *node, void *target)
{
    static const char hole[] = "{value}";
    struct matrix_path *path = target;
    const char *text;

    if (!load_name(loader, node, &text))
        return false;
    text = text_replace(loader->arena, text, "*", VARYING_PART);
    const char *at = strstr(text, hole), *rest = at ? at + strlen(hole) : nullptr;
    if (!at || strpbrk(text, "{}") != at || strpbrk(rest, "{}"))
        return LOADER_FAIL(loader, node, "write it like \"notes/{value}.md\"",
                           "'as' holds {value} once, and no other braces");
    if (strpbrk(text, "\\:") || *text == '/' || text_ends_with(text, "/") ||
        !text_equal(path_normalize(&loader->scratch, text), text) || text_starts_with(text, "../"))
        return LOADER_FAIL(loader, node, "write it like \"notes/{value}.md\"",
                           "'as' is a plain path below the workspace");
    if (*rest && path->role < ROLE_COUNT &&
        (role_traits[path->role].lists || path->role == ROLE_MKDIR))
        return LOADER_FAIL(loader, node, nullptr, "with the role '%s', nothing may follow {value}",
                           role_names[path->role]);
    path->prefix = at > text ? text_copy_part(loader->arena, text, (size_t)(at - text)) : nullptr;
    path->suffix = *rest ? rest : nullptr;
    return true;
}

static bool load_format(struct loader *loader, const struct node *node, void *target)
{
    const char **format = target;

    if (!load_name(loader, node, format))
        return false;
    *format += **format == '.';
    size_t length =
        strspn(*format, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+");
    return (length && length <= MAX_FORMAT_LENGTH && !(*format)[length]) ||
           LOADER_FAIL(loader, node, "write it like pdf or tar.gz", "'%s' is not an extension",
                       node->text);
}

static bool load_separator(struct loader *loader, const struct node *node, void *separator)
{
    return load_any_text(loader, node, separator) &&
           ((*node->text && !strpbrk(node->text, "{}")) ||
            LOADER_FAIL(loader, node, "write it like \",\"",
                        "a separator is some text without braces"));
}

static bool load_within(struct loader *loader, const struct node *node, void *within)
{
    return load_any_text(loader, node, within) &&
           (is_wrapping(&loader->scratch, node->text) ||
            LOADER_FAIL(loader, node, "write it like \"{value}:1\"",
                        "'within' holds {value} once, and no other placeholder"));
}

static bool load_style(struct loader *loader, const struct node *node, void *target)
{
    struct matrix_path *path = target;

    path->has_style = true;
    return load_word(loader, node, "path style", path_style_names, (int *)&path->style);
}

static const struct key path_keys[] = {
    {"role", load_role, offsetof(struct matrix_path, role), "read"},
    {"as", load_as, 0, nullptr},
    {"path_style", load_style, 0, nullptr},
    {"format", load_format, offsetof(struct matrix_path, format), nullptr},
    {"separator", load_separator, offsetof(struct matrix_path, separator), nullptr},
    {"within", load_within, offsetof(struct matrix_path, within), nullptr},
    {},
};

/* A map's key and the value at it are two inputs. */
static bool overlap(const char *a, const char *b)
{
    return (input_name_is_within(a, b) && !text_ends_with(b, "{}")) ||
           (input_name_is_within(b, a) && !text_ends_with(a, "{}"));
}

static bool has_varying_part(const struct matrix_path *path)
{
    return (path->prefix && strstr(path->prefix, VARYING_PART)) ||
           (path->suffix && strstr(path->suffix, VARYING_PART));
}

static bool load_path_argument(struct loader *loader, const struct node *key,
                               const struct node *value, void *target)
{
    struct matrix_tool *tool = target;
    struct matrix_path path = {.position = key->position};

    if (!load_name(loader, key, &path.name))
        return false;
    /* YAML reads `{path:read}` as a key with no value. */
    if (!input_name_is_valid(path.name) || (strchr(path.name, ':') && node_is_nothing(value)))
        return LOADER_FAIL(loader, key, "write path, options.base, \"paths[]\" or \"files[].path\"",
                           "'%s' is not an argument's name", path.name);
    LIST_EACH (const struct matrix_path, other, &tool->paths)
        if (overlap(path.name, other->name))
            return LOADER_FAIL(loader, key, "keep one", "'%s' and '%s' overlap", path.name,
                               other->name);
    if (tool->paths.count == MAX_PATH_ARGUMENTS)
        return LOADER_FAIL(loader, key, nullptr, "more than %d path arguments", MAX_PATH_ARGUMENTS);
    if (value->kind == NODE_MAP ? !load_keys(loader, value, path_keys, &path)
                                : !load_role(loader, value, &path.role))
        return false;
    if (has_varying_part(&path) && !(path.role < ROLE_COUNT && role_traits[path.role].creates))
        return LOADER_FAIL(loader, value, "write the name out",
                           "a * in 'as' is for a path that the server creates");
    if (path.role >= ROLE_COUNT)
        LIST_PUSH(loader->arena,
                  path.role == ROLE_NONE   ? &tool->not_paths
                  : path.role == ROLE_TEXT ? &tool->texts
                                           : &tool->unknown,
                  path.name);
    else
        LIST_PUSH(loader->arena, &tool->paths, path);
    return true;
}

bool load_paths(struct loader *loader, const struct node *node, void *tool)
{
    return load_pairs(loader, node, load_path_argument, tool);
}

bool load_walks(struct loader *loader, const struct node *node, void *target)
{
    struct matrix_tool *tool = target;
    /* Earlier drafts say `read` or `list`, which never differed. */
    bool walks = text_equal(node->text, "read") || text_equal(node->text, "list");

    if (!walks && !load_bool(loader, node, &walks))
        return false;
    if (!walks)
        return true;
    if (tool->paths.count)
        return LOADER_FAIL(loader, node, "put the call without a path under 'operations'",
                           "'walks' is for a call with no path argument");
    LIST_PUSH(loader->arena, &tool->paths,
              (struct matrix_path){
                  .name = WHOLE_WORKSPACE, .role = ROLE_LIST, .position = node->position});
    return true;
}

bool matrix_tool_has_role(const struct matrix_tool *tool, const char *name)
{
    const struct text_list *others[] = {&tool->not_paths, &tool->unknown, &tool->texts};

    LIST_EACH (const struct matrix_path, path, &tool->paths)
        if (input_names_match(path->name, name))
            return true;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        LIST_EACH (const char *const, other, others[i])
            if (input_names_match(*other, name))
                return true;
    LIST_EACH (const struct matrix_tool, operation, &tool->operations)
        if (matrix_tool_has_role(operation, name))
            return true;
    return false;
}

enum path_style matrix_style_of(const struct matrix *matrix, const struct matrix_path *path)
{
    return path->has_style ? path->style : matrix->path_style;
}
