#include "init/entry.h"

#include "base/text.h"
#include "init/values.h"
#include "toolinfo/input_name.h"

static cJSON *path_entry(struct arena *arena, const struct matrix_path *path)
{
    cJSON *role = json_new_text(arena, role_names[path->role]), *entry = json_new_object(arena);

    if (!path->prefix && !path->suffix && !path->format && !path->separator && !path->within &&
        !path->has_style)
        return role;
    json_add(entry, "role", role);
    if (path->prefix || path->suffix) {
        const char *as = text_format(arena, "%s{value}%s", path->prefix ? path->prefix : "",
                                     path->suffix ? path->suffix : "");
        json_add(entry, "as", json_new_text(arena, text_replace(arena, as, VARYING_PART, "*")));
    }
    if (path->has_style)
        json_add(entry, "path_style", json_new_text(arena, path_style_names[path->style]));
    if (path->format)
        json_add(entry, "format", json_new_text(arena, path->format));
    if (path->separator)
        json_add(entry, "separator", json_new_text(arena, path->separator));
    if (path->within)
        json_add(entry, "within", json_new_text(arena, path->within));
    return entry;
}

bool entry_is_text(const struct draft_call *call, const struct draft_argument *argument)
{
    /* A parser refuses our word, which leaves the argument unsettled. */
    bool is_no_path =
        argument->reach == REACH_NOTHING ||
        (argument->reach == REACH_UNSETTLED && !draft_is_suspected(argument) && !call->danger);

    if (call->kind != CALL_TOOL || !is_no_path || argument->has_role)
        return false;
    return argument->program || draft_is_in_a_language(call, argument);
}

static bool has_text(const struct draft_call *call)
{
    EACH_ARGUMENT (const struct draft_argument, argument, call)
        if (entry_is_text(call, argument))
            return true;
    return false;
}

/* Whether a call of the same tool has a role or `unknown` for it. An earlier one's `none` will do.
 */
static bool is_accounted_for(const struct draft *draft, const struct draft_call *call,
                             const char *name)
{
    LIST_EACH (const struct draft_call, other, &draft->calls) {
        if (other->tool != call->tool || other->kind != call->kind)
            continue;
        EACH_ARGUMENT (const struct draft_argument, argument, other)
            if (input_names_match(argument->leaf.name, name) &&
                (argument->has_role || draft_is_open(argument) || entry_is_text(other, argument)))
                return true;
    }
    return false;
}

static bool is_written_as_none(const struct draft *draft, const struct draft_call *call,
                               const struct draft_argument *argument)
{
    return argument->reach && draft_is_suspected(argument) && call->kind != CALL_COMPLETION &&
           !is_accounted_for(draft, call, argument->leaf.name);
}

static void add_paths(struct arena *arena, const struct draft *draft, const struct draft_call *call,
                      cJSON *paths, cJSON *not_paths)
{
    EACH_ARGUMENT (const struct draft_argument, argument, call) {
        const char *name = argument->leaf.name;
        if (argument->has_role)
            json_set(paths, name, path_entry(arena, &argument->path));
        else if (entry_is_text(call, argument))
            json_set(paths, name, json_new_text(arena, role_names[ROLE_TEXT]));
        else if (argument->reach && draft_is_open(argument) &&
                 !text_equal(argument->remark, BASE_REMARK))
            json_set(paths, name, json_new_text(arena, role_names[ROLE_UNKNOWN]));
        else if (is_written_as_none(draft, call, argument))
            json_set(not_paths, name, json_new_text(arena, role_names[ROLE_NONE]));
    }
}

static void add_other_call(struct arena *arena, cJSON *entry, const char *key,
                           const struct follow_up *call)
{
    if (!call->tool)
        return;
    cJSON *step = json_add(entry, key, json_new_object(arena));
    json_add(step, "tool", json_new_text(arena, call->tool));
    if (call->args->child)
        json_add(step, "args", json_copy(arena, call->args));
}

static cJSON *options_entry(struct arena *arena, const struct input_values *values)
{
    cJSON *options = json_new_object(arena);

    LIST_EACH (const struct input_value, option, values) {
        cJSON *earlier = json_get(options, option->name), *value = json_copy(arena, option->value);
        if (earlier && !cJSON_IsArray(earlier)) {
            cJSON *first = json_copy(arena, earlier);
            first->string = nullptr;
            earlier = json_set(options, option->name, json_new_array(arena));
            json_append(earlier, first);
        }
        if (earlier)
            json_append(earlier, value);
        else
            json_add(options, option->name, value);
    }
    return options;
}

/* `run` checks that role, with a call that has to be in order. */
static bool has_none(const struct draft *draft, const struct draft_call *call)
{
    EACH_ARGUMENT (const struct draft_argument, argument, call)
        if (is_written_as_none(draft, call, argument))
            return true;
    return false;
}

static void add_call_keys(struct arena *arena, const struct draft *draft,
                          const struct draft_call *call, cJSON *entry)
{
    if (draft_first_role(call) || call->walks || has_text(call) || has_none(draft, call)) {
        cJSON *args = values_for(arena, draft, call);
        if (call->walks)
            json_add(entry, "walks", json_new_bool(arena, true));
        if (args->child)
            json_add(entry, "args", args);
        if (call->options.count && (draft_first_role(call) || call->walks))
            json_add(entry, "options", options_entry(arena, &call->options));
        add_other_call(arena, entry, "before", &call->before);
        add_other_call(arena, entry, "then", &call->then);
        if (call->moves_root)
            json_add(entry, "reset", json_new_bool(arena, true));
    }
    if (call->danger)
        json_add(entry, "needs_fence", json_new_bool(arena, true));
}

static bool has_something_to_say(const struct draft_call *call)
{
    EACH_ARGUMENT (const struct draft_argument, argument, call)
        if (argument->has_role || draft_is_open(argument))
            return true;
    return call->walks || call->danger || has_text(call);
}

bool entry_has_call(const struct draft *draft, const struct draft_call *call)
{
    if (has_something_to_say(call))
        return call->kind != CALL_COMPLETION || draft_first_role(call);
    LIST_EACH (const struct draft_call, other, &draft->calls)
        if (other->tool == call->tool && other->kind == call->kind && other != call &&
            (other < call || has_something_to_say(other)))
            return false;
    return call->kind == CALL_TOOL;
}

const char *entry_label(const struct draft *draft, const struct draft_call *call)
{
    LIST_EACH (const struct draft_call, other, &draft->calls)
        if (other->tool == call->tool && other->kind == call->kind && other != call &&
            *call->form.label && entry_has_call(draft, other))
            return call->form.label;
    return nullptr;
}

cJSON *entry_of_tool(struct arena *arena, const struct draft *draft, const struct draft_tool *tool)
{
    cJSON *entry = json_new_object(arena), *paths = json_new_object(arena);
    cJSON *not_paths = json_new_object(arena), *completes = json_new_object(arena);
    cJSON *operations = json_new_object(arena);
    const struct draft_call *plain = nullptr;

    LIST_EACH (const struct draft_call, call, &draft->calls) {
        if (call->tool != tool)
            continue;
        bool is_written = entry_has_call(draft, call);
        const char *label = is_written ? entry_label(draft, call) : nullptr;
        cJSON *own = json_new_object(arena);
        add_paths(arena, draft, call,
                  !is_written                     ? own
                  : call->kind == CALL_COMPLETION ? completes
                  : label                         ? own
                                                  : paths,
                  not_paths);
        if (!is_written || call->kind == CALL_COMPLETION)
            continue;
        if (!label) {
            plain = call;
            continue;
        }
        cJSON *operation = json_set(operations, label, json_new_object(arena));
        if (own->child)
            json_add(operation, "paths", own);
        add_call_keys(arena, draft, call, operation);
    }
    JSON_EACH (member, not_paths)
        json_set(paths, member->string, json_copy(arena, member));
    if (paths->child)
        json_add(entry, "paths", paths);
    if (plain)
        add_call_keys(arena, draft, plain, entry);
    if (completes->child)
        json_add(entry, "completes", completes);
    if (operations->child)
        json_add(entry, "operations", operations);
    if (tool->pin)
        json_add(entry, "pin", json_new_text(arena, tool->pin));
    return entry;
}
