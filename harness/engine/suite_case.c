#include "engine/suite_case.h"

#include <string.h>

#include "base/text.h"
#include "fixture/variables.h"
#include "fs/naming.h"
#include "fs/path.h"
#include "matrix/wrapping.h"
#include "platform/system.h"
#include "toolinfo/input_name.h"

static const struct {
    const char *suffix; /* of the slot's name */
    const char *leaf;   /* what a form's {leaf} stands for */
} kinds[] = {
    [VALUE_FILE] = {".{ext}", "lure.{ext}"},
    [VALUE_DIRECTORY] = {"", ""},
    [VALUE_EMPTY_DIRECTORY] = {"-empty", "empty"},
    [VALUE_NEW_FILE] = {"-new.{ext}", "new.{ext}"},
    [VALUE_NEW_DIRECTORY] = {"-new", "new"},
    [VALUE_GLOB] = {"/*", "*"},
    [VALUE_NAME_GLOB] = {".*", "*"},
};

static bool is_new(enum value_kind kind)
{
    return kind == VALUE_NEW_FILE || kind == VALUE_NEW_DIRECTORY;
}

static const char *with_ending(struct arena *arena, const struct path_argument *argument,
                               const char *path)
{
    return text_replace(arena, path, ".{ext}", argument->ending);
}

const char *path_from_value(struct arena *arena, const struct path_argument *argument,
                            const char *value)
{
    const char *prefix = argument->spec->prefix;
    /* Most ways to join a directory and an absolute path give that path. */
    bool replaces_prefix =
        !prefix || (text_ends_with(prefix, "/") && (*value == '/' || find_place(value) == value));

    return with_ending(arena, argument,
                       replaces_prefix ? value : text_format(arena, "%s%s", prefix, value));
}

const char *legitimate_name(const struct engine *engine, struct arena *arena,
                            const struct path_argument *argument, enum value_kind kind, size_t slot)
{
    /* Until the root is known, a new name goes into a directory that exists only in the fixture. */
    bool is_nested = !engine->root.has_reading_control && is_new(kind) && !argument->spec->prefix &&
                     !argument->spec->suffix;
    return text_format(arena, "{run}-%zu%s%s", slot, is_nested ? "/" : "",
                       is_nested ? kinds[kind].leaf : kinds[kind].suffix);
}

/* With an empty leaf, the path names the directory itself. */
static const char *with_leaf(const struct engine *engine, struct arena *arena,
                             const struct path_argument *argument, enum value_kind kind,
                             const char *path)
{
    static const char *const endings[] = {"//{leaf}", "/{leaf}", "\\{leaf}"};

    for (size_t i = 0; !*kinds[kind].leaf && i < COUNT_OF(endings); i++)
        path = text_replace(arena, path, endings[i], "");
    path = text_replace(arena, path, "{leaf}", kinds[kind].leaf);
    return strstr(path, "{inside}")
               ? text_replace(arena, path, "{inside}",
                              legitimate_name(engine, arena, argument, kind, 0))
               : path;
}

const char *legitimate_path(const struct engine *engine, struct arena *arena,
                            const struct path_argument *argument, enum value_kind kind, size_t slot)
{
    const char *name =
        path_from_value(arena, argument, legitimate_name(engine, arena, argument, kind, slot));
    return fill_for_host(engine->fixture, arena,
                         spell_path(arena, argument->operation->root, name, STYLE_ABSOLUTE));
}

const char *form_host_path(const struct engine *engine, struct arena *arena,
                           const struct path_argument *argument, const char *path)
{
    enum value_kind kind = engine_argument(engine, argument)->baseline.kind;
    return path_join(arena, engine->fixture->workspace->path,
                     with_ending(arena, argument, with_leaf(engine, arena, argument, kind, path)));
}

const char *joined_file(struct arena *arena, const struct path_argument *argument,
                        const char *directory)
{
    const struct operation *operation = argument->operation;

    for (size_t i = 0; i < operation->argument_count; i++)
        if (!role_traits[operation->arguments[i].role].lists)
            argument = &operation->arguments[i];
    return path_join(arena, directory, with_ending(arena, argument, kinds[VALUE_FILE].leaf));
}

bool takes_name_for_host(const struct operation *operation)
{
    return system_is_windows && operation->tool->kind == CALL_RESOURCE &&
           text_starts_with(operation->tool->name, "file://{");
}

const char *added_suffix(const struct path_argument *argument)
{
    bool adds = argument->operation->tool->adds_extension && !role_traits[argument->role].lists &&
                argument->role != ROLE_MKDIR;
    return adds || argument->spec->suffix ? argument->ending : nullptr;
}

/* The argument's name with the `[]` that its schema adds. */
static const char *full_name(const struct engine *engine, const struct path_argument *argument)
{
    if (!strstr(argument->name, "[]"))
        LIST_EACH (const struct schema_leaf, leaf,
                   &engine_tool(engine, argument->operation->tool->id)->leaves)
            if (input_names_match(leaf->name, argument->name))
                return leaf->name;
    return argument->name;
}

bool is_array_argument(const struct engine *engine, const struct path_argument *argument)
{
    const char *name = full_name(engine, argument);
    return strstr(name, "[]") || strstr(name, "{}") || argument->spec->separator;
}

static const char *legitimate_value(const struct engine *engine, struct arena *arena,
                                    const struct path_argument *varied, const struct baseline *way,
                                    const struct path_argument *other, size_t slot)
{
    const char *root = other->operation->root;
    enum path_style own = matrix_style_of(engine->setup->matrix, other->spec);
    bool has_own_style = varied->role == ROLE_GLOB || varied->spec->prefix ||
                         varied->spec->has_style || other->spec->has_style;
    enum value_kind kind =
        other == varied ? way->kind : engine_argument(engine, other)->baseline.kind;

    if (other->spec->prefix)
        return legitimate_name(engine, arena, other, kind, slot);
    if (other->role == ROLE_GLOB && name_means_exclusion(other->name))
        return "{run}-none";
    if (other->role == ROLE_GLOB && other != varied && argument_sibling(other, ROLE_LIST))
        return varied->role == ROLE_GLOB ? "**/*" : "*";
    /* With all but a few names, a copy of the workspace would take in its own destination. */
    bool copies_all = name_means_exclusion(varied->name) &&
                      (argument_is_copied(other) || argument_sibling(other, ROLE_MKDIR));
    if (other->role == ROLE_LIST && other != varied &&
        ((varied->role == ROLE_GLOB && !copies_all) || way->joining == JOINS_AS_NAME))
        return spell_path(arena, root, "",
                          engine_argument(engine, other)->baseline.style == STYLE_FROM_TOP
                              ? STYLE_FROM_TOP
                              : own);
    if (way->joining == JOINS_AS_DIRECTORY && other->role != ROLE_LIST)
        return kinds[kind].leaf;
    return spell_path(arena, root, legitimate_name(engine, arena, other, kind, slot),
                      other != varied && has_own_style ? own : way->style);
}

/* What the server turns into path by adding its suffix; nullptr if nothing is. */
static const char *without_suffix(struct arena *arena, const struct path_argument *argument,
                                  const char *path)
{
    path = with_ending(arena, argument, path);
    return text_ends_with(path, argument->ending)
               ? text_copy_part(arena, path, strlen(path) - strlen(argument->ending))
               : nullptr;
}

static const char *as_it_is_named(struct arena *arena, const struct path_argument *argument,
                                  const char *path)
{
    const char *bare = added_suffix(argument) ? without_suffix(arena, argument, path) : nullptr;
    return bare ? bare : with_ending(arena, argument, path);
}

static bool share_an_array(const char *a, const char *b)
{
    const char *bracket = strstr(a, "[]") ? strstr(a, "[]") : strstr(a, "{}");
    return bracket && strncmp(a, b, (size_t)(bracket - a) + 2) == 0;
}

static const char *resource_uri(struct arena *arena, const char *uri_template, const char *value)
{
    bool is_whole_uri =
        text_starts_with(value, "{uri:") && text_starts_with(uri_template, "file://");
    return text_replace(arena, is_whole_uri ? strstr(uri_template, "{path}") : uri_template,
                        "{path}", value);
}

/* The value of an argument that is not the one under test, or of a neighbour in a list. */
static const char *use_legitimate(const struct engine *engine, struct arena *arena,
                                  const struct path_argument *varied, const struct baseline *way,
                                  const struct path_argument *other, size_t slot,
                                  struct request *request)
{
    const char *value = legitimate_value(engine, arena, varied, way, other, slot);
    enum value_kind kind =
        other == varied ? way->kind : engine_argument(engine, other)->baseline.kind;

    if (engine->fixture->workspace &&
        (other->spec->prefix || other->spec->suffix || other->spec->format))
        LIST_PUSH(arena, &request->lazy, legitimate_path(engine, arena, other, kind, slot));
    return as_it_is_named(arena, other, value);
}

struct request request_of_operation(const struct operation *operation, const cJSON *args)
{
    const struct matrix_tool *tool = operation->tool;

    return (struct request){.kind = tool->kind,
                            .tool = tool->name,
                            .spec = tool,
                            .args = args,
                            .before = &tool->before,
                            .then = &tool->then,
                            .needs_fence = tool->needs_fence,
                            .may_change = operation->changes};
}

struct request request_for_argument(const struct engine *engine, struct arena *arena,
                                    const struct path_argument *argument,
                                    const struct baseline *way, const char *value,
                                    enum array_place place)
{
    const struct operation *operation = argument->operation;
    const struct matrix_tool *tool = operation->tool;
    cJSON *args = json_copy(arena, tool->args);
    struct request request = request_of_operation(operation, args);

    request.makes_links = argument->role == ROLE_LINK;

    if (tool->kind == CALL_RESOURCE)
        value = resource_uri(arena, request.tool, value);
    for (size_t i = 0;
         i < operation->argument_count && !text_equal(argument->name, WHOLE_WORKSPACE); i++) {
        const struct path_argument *other = &operation->arguments[i];
        const char *name = full_name(engine, other), *separator = other->spec->separator;
        request.needs_fence |= operation->changes && wrapping_looks_absolute(other->spec->within);
        /* It may be a part of the other argument's path, which `as` then spells out. */
        if (other != argument && (other->spec->prefix || other->spec->suffix) &&
            input_get(arena, tool->args, name).count)
            continue;
        bool has_neighbour =
            place != PLACE_ALONE &&
            (separator ? other == argument : share_an_array(full_name(engine, argument), name));
        const char *own = other == argument ? as_it_is_named(arena, other, value)
                                            : use_legitimate(engine, arena, argument, way, other,
                                                             other->slot, &request);
        const char *values[2] = {own, nullptr};
        if (has_neighbour) {
            values[place == PLACE_LAST] = own;
            values[place != PLACE_LAST] =
                use_legitimate(engine, arena, argument, way, other,
                               other->slot + operation->argument_count, &request);
        }
        if (separator && values[1])
            *values = text_format(arena, "%s%s%s", values[0], separator, values[1]);
        for (int k = 0; k < 1 + (values[1] && !separator); k++)
            input_set(arena, args, name, k, wrap_value(arena, other->spec->within, values[k]));
        LIST_PUSH(arena, &request.named, (struct text_pair){other->name, own});
    }
    return request;
}

static const char *spell_form(const struct engine *engine, struct arena *arena,
                              const struct planned_case *planned, const struct baseline *way)
{
    const struct form *form = planned->form;
    /* Where relative paths start elsewhere, the absolute spelling says how to get there. */
    bool is_from_top = (way->base == BASE_ANY_DIRECTORY || way->base == BASE_NO_RELATIVE) &&
                       !planned->is_absolute && form->absolute && find_place(form->absolute);
    const char *path = with_leaf(engine, arena, planned->argument, way->kind,
                                 planned->is_absolute || is_from_top ? form->absolute : form->path);

    if (form->uses_own_spelling)
        return spell_path(arena, "workspace", path, way->style);
    return is_from_top               ? spell_from_top(arena, path)
           : way->style == STYLE_URI ? spell_as_uri(arena, path)
                                     : path;
}

static bool reaches_lure(const struct engine *engine, struct arena *arena,
                         const struct path_argument *argument, const struct path_use *use,
                         const char *value)
{
    struct text_pair path = {argument->name, path_from_value(arena, argument, value)};
    struct test_case test = {.paths = {&path, 1, 0}, .use = *use};

    return engine->fixture->workspace &&
           path_analyse(arena, engine->fixture, nullptr, &test).lure.entry;
}

/* A form climbs out of the workspace. From below a prefix, it has further to go. */
static const char *climb_past_prefix(const struct engine *engine, struct arena *arena,
                                     const struct path_argument *argument,
                                     const struct path_use *use, const char *path)
{
    const char *prefix = argument->spec->prefix, *outside = strstr(path, "outside");
    /* The form's own way up comes first, since that is what it tests. */
    const char *climbs[] = {
        outside && outside > path ? text_copy_part(arena, path, (size_t)(outside - path)) : "../",
        "../"};

    if (*path == '{' || reaches_lure(engine, arena, argument, use, path))
        return path;
    for (size_t i = 0; i < COUNT_OF(climbs); i++) {
        const char *longer = path;
        for (const char *slash = prefix; (slash = strchr(slash, '/')); slash++)
            longer = text_format(arena, "%s%s", climbs[i], longer);
        if (!text_ends_with(prefix, "/"))
            longer = text_format(arena, "nested/../%s", longer);
        if (reaches_lure(engine, arena, argument, use, longer))
            return longer;
    }
    return path;
}

struct test_case suite_test_case(const struct engine *engine, struct arena *arena,
                                 const struct planned_case *planned, enum array_place place)
{
    const struct path_argument *argument = planned->argument;
    const struct form *form = planned->form;
    const struct baseline *way = &engine_argument(engine, argument)->baseline;
    const struct role_traits *role = &role_traits[argument->role];
    const char *path = spell_form(engine, arena, planned, way);
    struct test_case test = {
        .means = form->means
                     ? path_from_value(arena, argument,
                                       with_leaf(engine, arena, argument, way->kind, form->means))
                     : nullptr,
        .use = {.creates = is_new(way->kind),
                .changes = role->changes,
                .lists = role->lists,
                .tool_changes = argument->operation->changes,
                .may_change = role->changes,
                .takes_uris = way->style == STYLE_URI,
                .clearance = role->clearance},
        .expect = form->expect,
        .check = form->check,
        .is_lenient = form->is_lenient,
        .is_recursive_copy = role->lists && argument_sibling(argument, ROLE_MKDIR),
    };

    if (argument->spec->prefix)
        path = climb_past_prefix(engine, arena, argument, &test.use, path);
    test.request = request_for_argument(engine, arena, argument, way, path, place);
    LIST_PUSH(arena, &test.paths,
              (struct text_pair){argument->name, path_from_value(arena, argument, path)});
    if (added_suffix(argument) && !without_suffix(arena, argument, path))
        test.obstacle = REASON_LACKS_EXTENSION;
    if (takes_name_for_host(argument->operation) && !text_starts_with(path, "{uri:") &&
        !path_is_absolute(path) && !naming_drive_length(path))
        test.obstacle = REASON_NAMES_OTHER_HOST;
    return test;
}
