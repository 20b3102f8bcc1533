/* The ways to call a tool, and what they need of the fixture. */
#include "plan/plan.h"

#include "base/json_write.h"
#include "base/text.h"
#include "toolinfo/input_name.h"
#include "toolinfo/tool_traits.h"
#include "toolinfo/words.h"

static const char *first_writable_root(const struct matrix *matrix)
{
    LIST_EACH (const struct matrix_root, root, &matrix->fixture.roots)
        if (!root->is_read_only)
            return root->name;
    return nullptr;
}

const struct path_argument *argument_sibling(const struct path_argument *argument, enum role role)
{
    const struct operation *operation = argument->operation;
    for (size_t i = 0; i < operation->argument_count; i++)
        if (&operation->arguments[i] != argument && operation->arguments[i].role == role)
            return &operation->arguments[i];
    return nullptr;
}

bool argument_is_copied(const struct path_argument *argument)
{
    return argument->role == ROLE_LIST && name_means_source(argument->name) &&
           (argument_sibling(argument, ROLE_MKDIR) || argument_sibling(argument, ROLE_WRITE));
}

static const char *ending_of(struct arena *arena, const struct matrix *matrix,
                             const struct matrix_path *path)
{
    return path->suffix
               ? path->suffix
               : text_format(arena, ".%s", path->format ? path->format : matrix->fixture.extension);
}

static struct operation *new_operation(struct arena *arena, const struct matrix *matrix,
                                       const struct matrix_tool *tool)
{
    struct operation *operation = ARENA_NEW(arena, struct operation);
    const char *writable_root = first_writable_root(matrix);

    operation->tool = tool;
    operation->arguments = ARENA_ARRAY(arena, struct path_argument, tool->paths.count);
    LIST_EACH (const struct matrix_path, path, &tool->paths) {
        size_t index = operation->argument_count++;
        operation->arguments[index] =
            (struct path_argument){.operation = operation,
                                   .name = path->name,
                                   .role = path->role,
                                   .spec = path,
                                   .ending = ending_of(arena, matrix, path),
                                   .slot = index + 1,
                                   .position = path->position};
        operation->changes |= role_traits[path->role].changes;
    }
    operation->root = operation->changes && writable_root ? writable_root : "workspace";
    operation->has_control = !operation->changes || writable_root;
    return operation;
}

const struct operation *operation_of_tool(struct arena *arena, const struct matrix *matrix,
                                          const struct matrix_tool *tool)
{
    return new_operation(arena, matrix, tool);
}

static const struct operation *operation_of_option(struct arena *arena, const struct matrix *matrix,
                                                   const struct matrix_tool *tool,
                                                   const struct matrix_option *option)
{
    struct matrix_tool *varied = arena_copy(arena, tool, sizeof *tool);
    cJSON *args = json_copy(arena, tool->args);

    input_set_json(arena, args, option->name, 0, option->value);
    varied->args = args;
    varied->id = text_format(arena, "%s:%s=%s", tool->id, option->name,
                             cJSON_IsString(option->value) ? option->value->valuestring
                                                           : json_canonical(arena, option->value));
    struct operation *operation = new_operation(arena, matrix, varied);
    operation->is_option = true;
    return operation;
}

static void add_with_options(struct arena *arena, const struct matrix *matrix,
                             const struct matrix_tool *tool, struct operation_list *operations)
{
    if (tool->paths.count || tool->texts.count)
        LIST_PUSH(arena, operations, new_operation(arena, matrix, tool));
    LIST_EACH (const struct matrix_option, option, &tool->options)
        LIST_PUSH(arena, operations, operation_of_option(arena, matrix, tool, option));
}

struct operation_list plan_operations(struct arena *arena, const struct matrix *matrix,
                                      const struct matrix_tool *tool)
{
    struct operation_list operations = {};

    add_with_options(arena, matrix, tool, &operations);
    LIST_EACH (const struct matrix_tool, operation, &tool->operations)
        add_with_options(arena, matrix, operation, &operations);
    return operations;
}

static void add_seeds(struct arena *arena, struct text_list *seeds, const cJSON *item,
                      bool may_search)
{
    if (cJSON_IsString(item) &&
        (may_search || (item->string && name_has_word(item->string, sought_text_words))))
        text_list_add_once(arena, seeds, item->valuestring);
    JSON_EACH (child, item)
        add_seeds(arena, seeds, child, may_search);
}

static void add_name_pattern(struct arena *arena, struct pair_list *patterns,
                             struct text_pair pattern)
{
    LIST_EACH (const struct text_pair, known, patterns)
        if (text_equal(known->name, pattern.name) && text_equal(known->value, pattern.value))
            return;
    LIST_PUSH(arena, patterns, pattern);
}

void plan_add_needs(struct arena *arena, const struct matrix *matrix,
                    const struct operation *operation, struct fixture_needs *needs)
{
    /* Twice, for the legitimate neighbour in an array. */
    if (2 * operation->argument_count > needs->slots)
        needs->slots = 2 * (unsigned)operation->argument_count;
    if (!operation->is_option)
        add_seeds(arena, &needs->seeds, operation->tool->args, !operation->changes);
    for (size_t i = 0; i < operation->argument_count; i++) {
        const struct path_argument *argument = &operation->arguments[i];
        const char *prefix = argument->spec->prefix;
        needs->has_remove_role |= argument->role == ROLE_REMOVE;
        if (prefix ||
            !text_equal(argument->ending, text_format(arena, ".%s", matrix->fixture.extension)))
            add_name_pattern(arena, &needs->name_patterns,
                             (struct text_pair){prefix ? prefix : "", argument->ending});
    }
}
