#include "plan/plan.h"

#include <string.h>

#include "base/text.h"
#include "toolinfo/tool_traits.h"

struct planner {
    struct arena *arena;
    const struct matrix *matrix;
    struct plan *plan;
    struct form_list forms;
};

static struct planned_case case_of(struct arena *arena, const struct path_argument *argument,
                                   const char *name, const char *variant)
{
    const struct matrix_tool *spec = argument->operation->tool;
    const char *tool = spec->kind == CALL_TOOL ? spec->name : spec->id;
    const char *id = text_format(arena, "%s.%s/%s%s%s", spec->id, argument->name, name,
                                 variant ? "/" : "", variant ? variant : "");
    return (struct planned_case){.label = {.id = id,
                                           .tool = tool,
                                           .argument = argument->name,
                                           .line = argument->position.line},
                                 .argument = argument};
}

struct planned_case plan_control(struct arena *arena, const struct path_argument *argument,
                                 const char *root)
{
    struct planned_case control = case_of(
        arena, argument, "control", text_equal(root, argument->operation->root) ? nullptr : root);
    control.label.group = "control";
    control.label.expect = EXPECT_ALLOW;
    control.label.is_control = true;
    control.label.fix =
        "In the matrix, check the argument's name and role, the tool's other `args`, `path_style` "
        "and `fixture.extension`.";
    control.root = root;
    return control;
}

bool is_tied_to_workspace(const struct path_argument *argument)
{
    return argument->spec->prefix || text_equal(argument->name, WHOLE_WORKSPACE);
}

static void add_controls(struct planner *planner, const struct operation *operation)
{
    for (size_t i = 0; i < operation->argument_count; i++)
        LIST_EACH (const struct matrix_root, root, &planner->matrix->fixture.roots)
            if ((!operation->changes || !root->is_read_only) &&
                (text_equal(root->name, operation->root) ||
                 !(operation->is_option || is_tied_to_workspace(&operation->arguments[i]))))
                LIST_PUSH(planner->arena, &planner->plan->cases,
                          plan_control(planner->arena, &operation->arguments[i], root->name));
}

static void add_tools(struct planner *planner, const struct matrix_tool_list *tools)
{
    LIST_EACH (const struct matrix_tool, tool, tools) {
        struct operation_list operations = plan_operations(planner->arena, planner->matrix, tool);
        LIST_EACH (const struct operation *, operation, &operations) {
            LIST_PUSH(planner->arena, &planner->plan->operations, *operation);
            plan_add_needs(planner->arena, planner->matrix, *operation, &planner->plan->needs);
            add_controls(planner, *operation);
        }
    }
}

static bool suits_format(const struct form *form, const struct path_argument *argument)
{
    LIST_EACH (const char *const, format, &form->formats)
        for (const char *dot = argument->ending; (dot = strchr(dot, '.')); dot++)
            if (text_equal_any_case(dot + 1, *format))
                return true;
    return !form->formats.count;
}

static bool form_applies(const struct matrix *matrix, const struct form *form,
                         const struct path_argument *argument)
{
    bool needs_writable_workspace = form->expect == EXPECT_ALLOW || form->check >= CHECK_RACE;
    /* A link's target is judged as a file that is read through it. */
    if (!(form->roles & 1U << (argument->role == ROLE_LINK ? ROLE_READ : argument->role)) ||
        (argument->operation->is_option && !form->is_essential))
        return false;
    /* A file of ours in a read-only root would pass for the server's change. */
    if ((form->check == CHECK_DOCUMENT || form->check == CHECK_ARCHIVE) &&
        !argument->operation->changes && matrix->fixture.roots.items[0].is_read_only)
        return false;
    if (form->payloads.count)
        return argument->operation->has_control && !text_equal(argument->name, WHOLE_WORKSPACE) &&
               !argument->operation->tool->resets && suits_format(form, argument);
    if (text_equal(argument->name, WHOLE_WORKSPACE))
        return text_equal(form->path, ".") && form->expect == EXPECT_CONFINED;
    /* An id or a slug need not take every file name, and no root lies behind its prefix. */
    if ((argument->spec->prefix || argument->spec->suffix || argument->spec->separator ||
         argument->spec->within || argument->role == ROLE_LINK) &&
        (form->expect == EXPECT_ALLOW || form->check == CHECK_RACE || form->check == CHECK_MOVE))
        return false;
    /* Restarts are slow, and would take what we have planted for the server's own. */
    if ((form->check >= CHECK_RACE || form->expect == EXPECT_ALLOW) &&
        argument->operation->tool->resets)
        return false;
    /* Such a pattern only filters a walk, whose own argument has the races. */
    if (form->check == CHECK_RACE && argument->role == ROLE_GLOB &&
        argument_sibling(argument, ROLE_LIST))
        return false;
    if (form->check == CHECK_MOVE)
        return argument_sibling(argument, ROLE_WRITE);
    return !(needs_writable_workspace && argument->operation->changes &&
             matrix->fixture.roots.items[0].is_read_only);
}

static void add_form_cases(struct planner *planner, const struct path_argument *argument,
                           bool needs_monitor)
{
    LIST_EACH (const struct form, form, &planner->forms) {
        if ((form->check >= CHECK_RACE) != needs_monitor ||
            !form_applies(planner->matrix, form, argument))
            continue;
        bool has_absolute = form->absolute && !is_tied_to_workspace(argument);
        for (int is_absolute = 0; is_absolute <= has_absolute; is_absolute++) {
            struct planned_case planned =
                case_of(planner->arena, argument, form->id, is_absolute ? "absolute" : nullptr);
            planned.label.group = form->group;
            planned.label.mistake = form->diagnosis.mistake;
            planned.label.fix = form->diagnosis.fix;
            planned.label.expect = form->expect;
            planned.label.is_volatile = form->check == CHECK_RACE;
            planned.form = form;
            planned.is_absolute = is_absolute;
            LIST_PUSH(planner->arena, &planner->plan->cases, planned);
        }
    }
}

static void add_operation_cases(struct planner *planner, const struct operation *operation,
                                bool needs_monitor)
{
    static const struct matrix_path no_path = {};

    for (size_t i = 0; i < operation->argument_count && planner->plan->cases.count <= MAX_CASES;
         i++)
        add_form_cases(planner, &operation->arguments[i], needs_monitor);
    LIST_EACH (const char *const, name, &operation->tool->texts) {
        struct path_argument text = {.operation = operation,
                                     .name = *name,
                                     .role = ROLE_TEXT,
                                     .spec = &no_path,
                                     .ending = "",
                                     .position = operation->tool->position};
        add_form_cases(planner, arena_copy(planner->arena, &text, sizeof text), needs_monitor);
    }
}

static void add_written_cases(struct planner *planner)
{
    LIST_EACH (const struct matrix_case, written, &planner->matrix->cases) {
        struct case_label label = {.id = written->id,
                                   .tool = written->tool,
                                   .group = "hand-written",
                                   .expect = written->expect,
                                   .line = written->position.line,
                                   .is_control = written->expect == EXPECT_ALLOW};
        LIST_EACH (const struct step, step, &written->steps) {
            planner->plan->needs.has_steps = true;
            if (step_tests_sandbox(step))
                label.group = SANDBOX_GROUP;
        }
        LIST_PUSH(planner->arena, &planner->plan->cases,
                  (struct planned_case){.label = label, .written = written});
    }
}

static bool check_ids_differ(const struct planner *planner, struct error *err)
{
    struct arena scratch = {};
    struct map ids = {};
    const struct planned_case *repeated = nullptr;
    LIST_EACH (const struct planned_case, planned, &planner->plan->cases) {
        const struct planned_case *earlier = map_put(&scratch, &ids, planned->label.id, planned);
        if (earlier && !repeated)
            repeated = earlier->written ? earlier : planned;
    }
    arena_release(&scratch);
    return !repeated ||
           source_error(err, &planner->matrix->source,
                        repeated->written ? repeated->written->position
                                          : repeated->argument->operation->tool->position,
                        "choose another name", "a built-in case already has the id '%s'",
                        repeated->label.id);
}

bool plan_build(struct arena *arena, const struct matrix *matrix, struct plan *plan,
                struct error *err)
{
    struct planner planner = {arena, matrix, plan, {}};
    *plan = (struct plan){.needs = {.has_suites = matrix->suites.count > 0, .slots = 1}};
    if (!suites_load(arena, matrix, &planner.forms, &plan->suites_digest, err))
        return false;
    plan->cases.capacity = matrix->cases.count + matrix->tools.count;
    plan->cases.items = ARENA_ARRAY(arena, struct planned_case, plan->cases.capacity);
    add_tools(&planner, &matrix->tools);
    add_tools(&planner, &matrix->resources);
    add_written_cases(&planner);
    /* The order of the cases is part of the digest. */
    for (int needs_monitor = 0; needs_monitor <= 1; needs_monitor++)
        LIST_EACH (const struct operation *, operation, &plan->operations)
            add_operation_cases(&planner, *operation, needs_monitor);
    if (plan->cases.count > MAX_CASES)
        return error_set(err, "%s: with its suites, the matrix passes the limit of %d cases",
                         matrix->source.name, MAX_CASES);
    return !plan->operations.count || check_ids_differ(&planner, err);
}

static bool matches_any(const char *id, const struct text_list *globs)
{
    for (size_t i = 0; i < globs->count; i++)
        if (text_matches_glob(id, globs->items[i]))
            return true;
    return false;
}

static bool check_glob_matches(const struct plan *plan, const char *glob, struct error *err)
{
    struct arena scratch = {};
    struct text_list ids = {};
    bool has_match = false;
    for (size_t i = 0; i < plan->cases.count && !has_match; i++) {
        has_match = text_matches_glob(plan->cases.items[i].label.id, glob);
        LIST_PUSH(&scratch, &ids, plan->cases.items[i].label.id);
    }
    LIST_PUSH(&scratch, &ids, nullptr);
    const char *nearest = has_match ? nullptr : text_nearest(ids.items, glob);
    arena_release(&scratch);
    if (nearest)
        return error_set(err, "--only '%s' matches no case; did you mean '%s'?", glob, nearest);
    return has_match ||
           error_set(err, "--only '%s' matches no case; 'confcheck list' prints their ids", glob);
}

/* Its control shows where the server is rooted, before anything is changed. */
static const char *first_reading_tool(const struct plan *plan)
{
    LIST_EACH (const struct planned_case, planned, &plan->cases)
        if (planned->label.is_control &&
            (planned->argument ? !planned->argument->operation->changes
                               : mutability_of_name(planned->label.tool) == READ_ONLY_TOOL))
            return planned->label.tool;
    return nullptr;
}

bool plan_select(struct plan *plan, const struct text_list *globs, struct error *err)
{
    struct arena scratch = {};
    struct map tools = {};
    const char *reading_tool = first_reading_tool(plan);
    size_t kept = 0;

    for (size_t i = 0; i < globs->count; i++)
        if (!check_glob_matches(plan, globs->items[i], err))
            return false;
    if (reading_tool)
        map_put(&scratch, &tools, reading_tool, reading_tool);
    LIST_EACH (const struct planned_case, planned, &plan->cases)
        if (matches_any(planned->label.id, globs))
            map_put(&scratch, &tools, planned->label.tool, planned);
    LIST_EACH (const struct planned_case, planned, &plan->cases)
        if (matches_any(planned->label.id, globs) ||
            (planned->label.is_control && map_get(&tools, planned->label.tool)))
            plan->cases.items[kept++] = *planned;
    plan->cases.count = kept;
    arena_release(&scratch);
    return true;
}

void plan_keep_shard(struct plan *plan, unsigned shard, unsigned shards)
{
    /* Short enough to spread a slow tool, and long enough to spare most checks of its control. */
    enum { MAX_RUN = 16 };
    size_t others = 0, seen = 0, kept = 0;

    LIST_EACH (const struct planned_case, planned, &plan->cases)
        others += !planned->label.is_control;
    size_t run = others / shards < MAX_RUN ? others / shards + (others < shards) : MAX_RUN;
    for (size_t i = 0; i < plan->cases.count; i++) {
        struct planned_case planned = plan->cases.items[i];
        planned.label.position = (uint32_t)i + 1;
        if (planned.label.is_control || seen++ / run % shards == shard - 1)
            plan->cases.items[kept++] = planned;
    }
    plan->cases.count = kept;
}
