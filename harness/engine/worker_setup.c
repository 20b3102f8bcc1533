/* What the host adds to the setup that the workers share. */
#include "engine/worker.h"

#include <string.h>

#include "base/text.h"
#include "fs/path.h"
#include "platform/system.h"
#include "server/host.h"
#include "server/launch.h"
#include "server/launch_environment.h"

static bool add_path_place(struct arena *arena, struct worker_setup *setup, const char *name,
                           int (*get)(char *, size_t *), struct error *err)
{
    char path[4096];
    size_t size = sizeof path;
    int status = get(path, &size);
    if (status < 0)
        return error_system(err, "find", name, status);
    LIST_PUSH(arena, &setup->variables, (struct text_pair){name, path_normalize(arena, path)});
    return true;
}

static void add_users_secrets(struct arena *arena, struct worker_setup *setup,
                              enum secret_class class, const struct text_list *values)
{
    for (size_t i = 0; i < values->count; i++)
        LIST_PUSH(
            arena, &setup->secrets,
            (struct secret){class, values->items[i],
                            text_format(arena, "<%s %zu>", secret_class_names[class], i + 1)});
}

/* It lies in the caller's temporary directory, whose name a server that logs it should not spread.
 */
static void add_compile_cache(struct arena *arena, struct worker_setup *setup,
                              const struct pair_list *inherited)
{
    const char *cache = pair_list_get(inherited, "NODE_COMPILE_CACHE");
    if (!cache || !path_is_absolute(cache))
        return;
    setup->compile_cache = cache;
    LIST_PUSH(arena, &setup->secrets, (struct secret){SECRET_ENVIRONMENT, cache, "<cache>"});
}

/* API_KEY=test is no secret, and redacting it would rename the tool run_tests. */
static bool is_in_a_tool_name(const struct matrix *matrix, const char *value)
{
    LIST_EACH (const struct matrix_tool, tool, &matrix->tools)
        if (strstr(tool->name, value))
            return true;
    return false;
}

bool worker_setup_add_host(struct arena *arena, struct worker_setup *setup, struct error *err)
{
    if (!add_path_place(arena, setup, "cwd", uv_cwd, err) ||
        !add_path_place(arena, setup, "confcheck", uv_exepath, err))
        return false;
    LIST_PUSH(arena, &setup->variables,
              (struct text_pair){"uid", text_format(arena, "%ld", system_user_id())});
    LIST_PUSH(arena, &setup->variables,
              (struct text_pair){"gid", text_format(arena, "%ld", system_group_id())});

    host_add_secrets(arena, &setup->secrets);
    host_add_directories(arena, &setup->secrets, pair_list_get(&setup->variables, "cwd"));
    host_add_directories(arena, &setup->secrets, setup->server->cwd);
    struct pair_list inherited = environment_inherited(arena);
    add_compile_cache(arena, setup, &inherited);
    add_users_secrets(arena, setup, SECRET_VALUE, &setup->matrix->leaks.values);
    add_users_secrets(arena, setup, SECRET_PATTERN, &setup->matrix->leaks.patterns);
    struct pair_list handed_over = launch_secrets(arena, setup->server, &inherited);
    struct pair_list to_second =
        launch_secrets(arena, &setup->matrix->second, &(struct pair_list){});
    LIST_EACH (const struct text_pair, variable, &to_second)
        LIST_PUSH(arena, &handed_over, *variable);
    LIST_EACH (const struct text_pair, variable, &handed_over)
        if (!text_list_has(&setup->matrix->leaks.values, variable->value) &&
            !is_in_a_tool_name(setup->matrix, variable->value))
            LIST_PUSH(arena, &setup->secrets,
                      (struct secret){SECRET_ENVIRONMENT, variable->value,
                                      text_format(arena, "<env %s>", variable->name)});
    LIST_EACH (const struct text_pair, given, &setup->server->private_values)
        if (launch_may_redact(given->value))
            LIST_PUSH(arena, &setup->private_values,
                      (struct secret){SECRET_ENVIRONMENT, given->value,
                                      text_format(arena, "<env %s>", given->name)});
    return true;
}
