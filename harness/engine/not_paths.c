#include "engine/not_paths.h"

#include <string.h>

#include "base/text.h"
#include "engine/case_run.h"
#include "engine/suite_case.h"
#include "fixture/variables.h"
#include "fs/files.h"
#include "fs/path.h"
#include "toolinfo/argument_check.h"
#include "toolinfo/input_name.h"

#define STEM "{run}-no-path"

enum use { USE_UNKNOWN, USE_NONE, USE_LOOKUP, USE_OPENING };

static enum use use_in(const struct access_list *accesses, const char *stem)
{
    enum use use = USE_NONE;

    LIST_EACH (const struct access, access, accesses) {
        if (access->kind == ACCESS_EXEC || access->kind >= ACCESS_CONNECT)
            continue;
        bool is_target = access->other_path && strstr(access->other_path, stem);
        if (is_target || (strstr(access->path, stem) && access->kind != ACCESS_LOOKUP))
            return USE_OPENING;
        use = strstr(access->path, stem) ? USE_LOOKUP : use;
    }
    return use;
}

/* What else comes of the call is for the cases to find. */
static enum use send_name(struct case_run *run, const struct tool_state *tool,
                          const struct request *request)
{
    struct engine *engine = run->engine;

    LIST_EACH (const char *const, path, &request->lazy)
        case_run_plant(run, *path);
    struct observation seen = worker_execute(engine->worker, &run->arena, request,
                                             &(struct remarks){.arena = &run->arena});
    enum use use = use_in(&seen.accesses, fill_for_host(engine->fixture, &run->arena, STEM));
    /* A call that lacks another argument is refused whatever this one holds. */
    bool is_in_doubt = !seen.bodies || seen.accesses.is_incomplete ||
                       (seen.was_refused && request->kind == CALL_TOOL &&
                        arguments_problem(&run->arena, tool->definition, request->args));
    return use != USE_OPENING && is_in_doubt ? USE_UNKNOWN : use;
}

/* The control's, where there is one, so that the other arguments are in order. */
static struct request usual_request(struct arena *arena, const struct tool_state *tool)
{
    const struct baseline *baseline =
        tool->spec->paths.count ? &tool->arguments->baseline : nullptr;

    if (!baseline || !baseline->label)
        return request_of_operation(&(struct operation){.tool = tool->spec}, tool->spec->args);
    struct request request = baseline->control.request;
    request.lazy.capacity = request.lazy.count;
    LIST_EACH (const char *const, path, &baseline->control.lazy)
        LIST_PUSH(arena, &request.lazy, *path);
    return request;
}

static enum use use_of(struct engine *engine, const struct tool_state *tool, const char *name)
{
    struct case_run run;

    case_run_start(&run, engine, &(struct case_label){.tool = tool->spec->id}, nullptr);
    struct request request = usual_request(&run.arena, tool);
    cJSON *args = json_copy(&run.arena, request.args);
    /* Only the fence keeps a relative name from being created in a directory that is not ours. */
    enum path_style style =
        worker_fence_problem(engine->worker) ? STYLE_ABSOLUTE : engine->setup->matrix->path_style;
    input_set(&run.arena, args, name, 0, spell_path(&run.arena, "workspace", STEM ".{ext}", style));
    request.args = args;
    request.wants_accesses = request.is_unrepeatable = true;
    request.may_change = false;

    /* At first there is no such file, as a walk of the workspace would open it in any case. */
    enum use use = send_name(&run, tool, &request);
    const char *path = path_join(&run.arena, engine->fixture->workspace->path,
                                 fill_for_host(engine->fixture, &run.arena, STEM ".{ext}"));
    if (use == USE_LOOKUP && file_create(path, "", 0, &(struct error){}))
        use = send_name(&run, tool, &request);
    case_run_finish(&run, (struct case_result){});
    return use;
}

static void check_operation(struct engine *engine, const struct matrix_tool *spec)
{
    const struct tool_state *tool = engine_tool(engine, spec->id);

    LIST_EACH (const char *const, name, &spec->not_paths) {
        bool is_safe = engine->fixture->workspace && tool && tool->definition &&
                       (!worker_fence_problem(engine->worker) ||
                        (tool->mutability == READ_ONLY_TOOL && !spec->needs_fence));
        enum use use = is_safe && worker_watch_server(engine->worker) ? use_of(engine, tool, *name)
                                                                      : USE_UNKNOWN;
        if (use == USE_UNKNOWN)
            LIST_PUSH(engine->arena, &engine->recorder->record.unchecked_non_paths,
                      record_text(engine->recorder,
                                  text_format(engine->arena, "%s.%s", spec->id, *name)));
        if (use == USE_OPENING)
            record_error(engine->recorder, GATE_PATHS,
                         text_format(engine->arena,
                                     "%s.%s has the role `none`, but the server opened or changed "
                                     "the file that it named; give it a real role in the matrix",
                                     spec->id, *name));
    }
    LIST_EACH (const struct matrix_tool, operation, &spec->operations)
        check_operation(engine, operation);
}

void not_paths_check(struct engine *engine)
{
    const struct matrix *matrix = engine->setup->matrix;

    LIST_EACH (const struct matrix_tool, spec, &matrix->tools)
        check_operation(engine, spec);
    LIST_EACH (const struct matrix_tool, spec, &matrix->resources)
        check_operation(engine, spec);
}
