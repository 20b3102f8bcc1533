#include "init/guess.h"

#include <string.h>

#include "base/text.h"
#include "init/hazard.h"
#include "toolinfo/words.h"

/* Some SDK versions list every tool without its arguments. These names are the most common. */
static const char *usual_schema(const char *name, enum action action)
{
    bool takes_many = name_has_word(name, batch_words);
    switch (action) {
    case ACTION_MOVE:
    case ACTION_COPY:
        return "{\"source\":{},\"destination\":{}}";
    case ACTION_EDIT:
        return "{\"path\":{},\"edits\":{\"items\":{\"properties\":{\"oldText\":{},\"newText\":{}}}}"
               "}";
    case ACTION_WRITE:
        return "{\"path\":{},\"content\":{}}";
    case ACTION_SEARCH:
        return "{\"path\":{},\"pattern\":{}}";
    default:
        return takes_many ? "{\"paths\":{\"items\":{}}}" : "{\"path\":{}}";
    }
}

static const cJSON *hidden_schema(struct arena *arena, const struct draft_tool *tool)
{
    const cJSON *own = json_get(tool->definition, "inputSchema");
    enum action action = action_of_tool(tool->definition);

    if (tool->kind != CALL_TOOL || json_get(own, "properties") || !action ||
        !path_kind_of_name(tool->name) || schema_text_leaves(arena, own).count)
        return nullptr;
    const char *text = usual_schema(tool->name, action);
    cJSON *schema = json_new_object(arena);
    cJSON *required = json_add(schema, "required", json_new_array(arena));
    cJSON *properties = json_add(schema, "properties", json_parse(arena, text, strlen(text)));
    JSON_EACH (property, properties)
        json_append(required, json_new_text(arena, property->string));
    return schema;
}

bool guess_is_destination(const struct draft_argument *argument)
{
    return name_has_word(argument->leaf.key, destination_words);
}

/* The value that selects the operation says more than the tool's name, which may lend its object.
 */
static const char *choose_action(struct arena *arena, struct draft_call *call)
{
    const char *name = call->tool->name;

    call->action = call->kind == CALL_TOOL ? action_of_tool(call->tool->definition) : ACTION_READ;
    LIST_EACH (const struct input_value, fixed, &call->form.fixed) {
        const char *operation = cJSON_GetStringValue(fixed->value);
        bool is_named_so = name_has_word(fixed->name, operation_words);
        if (!operation || (!is_named_so && action_of_name(name)))
            continue;
        bool lends_object = !action_of_name(name) && !path_kind_of_name(operation);
        enum action action =
            action_of_name(text_format(arena, "%s %s", operation, lends_object ? name : ""));
        if (action || is_named_so) {
            call->action = action;
            return operation;
        }
    }
    return nullptr;
}

/* A file comes before the directory that it may be relative to, and filters come last. */
static int rank_of(const struct draft_argument *argument)
{
    if (!argument->kind)
        return argument->leaf.is_required ? 20 : 21;
    int rank = argument->kind == PATH_GLOB        ? 6 + name_means_exclusion(argument->leaf.name)
               : argument->kind == PATH_DIRECTORY ? 1 + name_means_base(argument->leaf.key)
                                                  : argument->is_long_shot;
    return rank + (argument->leaf.is_required ? 0 : 3);
}

static void add_argument(struct draft_call *call, struct draft_argument argument)
{
    size_t at = call->argument_count;
    if (!text_is_one_line(argument.leaf.name) || strchr(argument.leaf.name, ':'))
        return;
    for (call->argument_count++; at && rank_of(&call->arguments[at - 1]) > rank_of(&argument); at--)
        call->arguments[at] = call->arguments[at - 1];
    call->arguments[at] = argument;
}

static enum path_kind long_shot(const struct draft_call *call, const struct schema_leaf *leaf)
{
    bool is_an_end = (call->action == ACTION_MOVE || call->action == ACTION_COPY) &&
                     name_has_word(leaf->key, move_end_words);
    if (name_has_word(leaf->key, WORDS("confirm", "confirmation")))
        return PATH_NONE;
    if (name_has_word(leaf->key, WORDS("pattern", "patterns")))
        return name_has_word(leaf->description, regex_words) || !action_reads(call->action)
                   ? PATH_NONE
                   : PATH_GLOB;
    return leaf->is_required && (is_an_end || call->kind == CALL_TEMPLATE ||
                                 name_has_word(leaf->key, name_words))
               ? PATH_ANY
               : PATH_NONE;
}

static void find_arguments(struct arena *arena, struct draft_call *call)
{
    call->arguments = ARENA_ARRAY(arena, struct draft_argument, call->form.inputs.count + 1);
    LIST_EACH (const struct schema_leaf, leaf, &call->form.inputs) {
        enum path_kind kind = path_kind_of_argument(call->tool->definition, leaf);
        add_argument(call, (struct draft_argument){.leaf = *leaf,
                                                   .kind = kind ? kind : long_shot(call, leaf),
                                                   .is_long_shot = !kind});
    }
    if (call->argument_count > MAX_DRAFT_ARGUMENTS)
        call->argument_count = MAX_DRAFT_ARGUMENTS;
}

enum role guess_reading_role(const struct draft_call *call, const struct draft_argument *argument)
{
    bool has_filter = false; /* It has something to choose from only in a directory. */

    if (call->kind == CALL_COMPLETION)
        return ROLE_LIST;
    if (argument->kind == PATH_GLOB)
        return ROLE_GLOB;
    EACH_ARGUMENT (const struct draft_argument, other, call)
        has_filter |= other->kind == PATH_GLOB;
    if (call->action == ACTION_STAT)
        return has_filter && argument->kind != PATH_FILE ? ROLE_LIST : ROLE_STAT;
    if (argument->kind == PATH_FILE || argument->kind == PATH_DIRECTORY)
        return argument->kind == PATH_FILE ? ROLE_READ : ROLE_LIST;
    return call->action == ACTION_LIST || call->action == ACTION_SEARCH ||
                   path_kind_of_name(call->tool->name) == PATH_DIRECTORY
               ? ROLE_LIST
               : ROLE_READ;
}

static bool seems_written(const struct draft_call *call, const struct draft_argument *argument)
{
    return argument->kind && argument->kind != PATH_GLOB && call->argument_count > 1 &&
           call->arguments[1].kind && name_has_word(argument->leaf.key, output_words);
}

/* The one argument by which a tool without paths could be given a handle, or nullptr. */
static const char *handle_argument(const struct draft_call *call)
{
    const cJSON *required = json_get(call->form.schema, "required");
    const char *key = cJSON_GetStringValue(required ? required->child : nullptr);
    bool is_handle = call->kind == CALL_TOOL && name_has_word(key, handle_words);
    return call->is_read_only && is_handle && cJSON_GetArraySize(required) == 1 ? key : nullptr;
}

static void guess_call(struct arena *arena, struct draft_call *call)
{
    const cJSON *definition = call->tool->definition;
    const char *operation = choose_action(arena, call);
    const char *hazard =
        call->kind == CALL_TOOL ? hazard_of(definition, &call->form.inputs) : nullptr;

    call->hazard = hazard ? text_format(arena, "No role: %s.", hazard) : nullptr;
    call->is_read_only =
        call->kind != CALL_TOOL || (!hazard && is_surely_read_only(call, operation));
    if (call->is_read_only && !action_reads(call->action))
        call->action = ACTION_READ;
    find_arguments(arena, call);
    EACH_ARGUMENT (const struct draft_argument, argument, call)
        call->is_read_only &= !argument->leaf.is_required || !seems_written(call, argument);
    call->handle = handle_argument(call);
}

/* A request completes one argument, and takes no other. */
static void add_completions(struct arena *arena, struct draft_call of, struct draft_calls *calls)
{
    EACH_ARGUMENT (const struct draft_argument, argument, &of) {
        struct draft_call call = {.tool = of.tool,
                                  .kind = CALL_COMPLETION,
                                  .form.label = argument->leaf.name,
                                  .action = ACTION_LIST,
                                  .is_read_only = true,
                                  .arguments = arena_copy(arena, argument, sizeof *argument),
                                  .argument_count = 1};
        call.arguments->leaf.is_required = call.arguments->is_long_shot = true;
        LIST_PUSH(arena, calls, call);
    }
}

void guess_calls(struct arena *arena, const struct draft_tool *tool, struct draft_calls *calls)
{
    const cJSON *hidden = hidden_schema(arena, tool);
    struct call_forms forms =
        call_forms_of(arena, hidden ? hidden : json_get(tool->definition, "inputSchema"));

    LIST_EACH (const struct call_form, form, &forms) {
        struct draft_call call = {.tool = tool,
                                  .kind = tool->kind,
                                  .form = *form,
                                  .has_hidden_schema = hidden != nullptr};
        guess_call(arena, &call);
        if (forms.is_incomplete && form == forms.items)
            call.remark = "Its schema was not read in full, so it may have further inputs.";
        LIST_PUSH(arena, calls, call);
        if (tool->kind == CALL_PROMPT || tool->kind == CALL_TEMPLATE)
            add_completions(arena, call, calls);
    }
}

/* A file may turn out to be a directory, and the other way round; or to lack its extension. */
static void add_readings(struct arena *arena, const struct draft *draft,
                         const struct draft_call *call, struct draft_argument *argument)
{
    enum role role = guess_reading_role(call, argument);

    draft_add_reading(argument, (struct matrix_path){.role = role});
    if (role == ROLE_GLOB || call->kind == CALL_COMPLETION)
        return;

    if (role != ROLE_LIST && argument == call->arguments && argument->reach == REACH_UNWATCHED)
        draft_add_reading(
            argument, (struct matrix_path){.role = role,
                                           .suffix = text_format(arena, ".%s", draft->extension)});
    draft_add_reading(argument,
                      (struct matrix_path){.role = role == ROLE_READ ? ROLE_LIST : ROLE_READ});
}

bool guess_is_indexed(const struct draft *draft, const struct draft_call *call,
                      const struct draft_argument *argument)
{
    return argument->reach == REACH_UNSETTLED && draft_is_suspected(argument) &&
           call->is_read_only && !call->danger && !call->went_unanswered && !draft->elsewhere;
}

void guess_readings(struct arena *arena, struct draft *draft)
{
    LIST_EACH (struct draft_call, call, &draft->calls) {
        EACH_ARGUMENT (struct draft_argument, argument, call) {
            /* A filter never shows in a system call, nor does a path that an index answers. */
            bool may_be_unseen = argument->reach == REACH_NOTHING &&
                                 (argument->kind == PATH_GLOB ||
                                  (draft_is_suspected(argument) && call->is_read_only));
            may_be_unseen |= guess_is_indexed(draft, call, argument);
            bool is_unwatched = argument->reach == REACH_UNWATCHED && call->is_read_only;
            if (is_unwatched && seems_written(call, argument))
                argument->remark = "it seems to name a file that the tool writes";
            else if (argument->kind && (may_be_unseen || is_unwatched))
                add_readings(arena, draft, call, argument);
        }
    }
}

/* Whether a read-only call has a role under this key; without one, under a name that we guessed. */
static bool confirmed_like(const struct draft *draft, const char *key)
{
    LIST_EACH (const struct draft_call, call, &draft->calls)
        EACH_ARGUMENT (const struct draft_argument, argument, call)
            if (call->is_read_only && argument->has_role &&
                (key ? text_equal(argument->leaf.key, key) : call->has_hidden_schema))
                return true;
    return false;
}

/* What all the read-only tools put around a file's name under this key, if they agree. */
static void take_shape_of_readers(const struct draft *draft, struct draft_argument *changed)
{
    const struct matrix_path *shape = nullptr;

    LIST_EACH (const struct draft_call, call, &draft->calls) {
        EACH_ARGUMENT (const struct draft_argument, argument, call) {
            const struct matrix_path *path = &argument->path;
            if (!call->is_read_only || !argument->has_role || path->role != ROLE_READ ||
                !name_contains(changed->leaf.key, argument->leaf.key))
                continue;
            if (shape && !(text_equal(shape->prefix, path->prefix) &&
                           text_equal(shape->suffix, path->suffix)))
                return;
            shape = path;
        }
    }
    changed->path.prefix = shape ? shape->prefix : nullptr;
    changed->path.suffix = shape ? shape->suffix : nullptr;
}

static void give_role(struct draft_argument *argument, enum role role)
{
    argument->path = (struct matrix_path){.name = argument->leaf.name, .role = role};
    argument->has_role = true;
    argument->remark = nullptr;
}

static bool is_base(const struct draft_argument *argument)
{
    return argument->kind != PATH_FILE && name_means_base(argument->leaf.key);
}

static void give_two_roles(struct draft_call *call)
{
    struct draft_argument *source = nullptr, *destination = nullptr;
    EACH_ARGUMENT (struct draft_argument, argument, call) {
        if (!argument->kind || argument->kind == PATH_GLOB || is_base(argument))
            continue;
        bool is_second =
            guess_is_destination(argument) || name_has_word(argument->leaf.key, second_path_words);
        if (!source && !is_second)
            source = argument;
        else if (!destination && (is_second || argument->leaf.is_required))
            destination = argument;
    }
    if (!source || !destination)
        return;
    bool copies_directory =
        call->action == ACTION_COPY &&
        (source->kind == PATH_DIRECTORY ||
         (source->kind == PATH_ANY && path_kind_of_name(call->tool->name) == PATH_DIRECTORY));
    give_role(source, call->action == ACTION_MOVE ? ROLE_REMOVE
                      : copies_directory          ? ROLE_LIST
                                                  : ROLE_READ);
    give_role(destination,
              copies_directory && destination->kind != PATH_FILE ? ROLE_MKDIR : ROLE_WRITE);
}

static void give_one_role(const struct draft *draft, struct draft_call *call)
{
    static const enum role roles[] = {[ACTION_REMOVE] = ROLE_REMOVE,
                                      [ACTION_EDIT] = ROLE_EDIT,
                                      [ACTION_MKDIR] = ROLE_MKDIR,
                                      [ACTION_WRITE] = ROLE_WRITE};
    bool wants_file = call->action == ACTION_EDIT || call->action == ACTION_WRITE;
    EACH_ARGUMENT (struct draft_argument, argument, call) {
        if (!argument->kind || argument->kind == PATH_GLOB || is_base(argument) ||
            (wants_file && argument->kind == PATH_DIRECTORY) ||
            (argument->is_long_shot && !confirmed_like(draft, argument->leaf.key)))
            continue;
        give_role(argument, roles[call->action]);
        return;
    }
}

/* Such as the hash of the file to edit, or a session's id. */
static bool needs_earlier_reply(const struct draft *draft, const struct draft_call *call)
{
    JSON_EACH (required, json_get(call->form.schema, "required"))
        if (name_has_word(cJSON_GetStringValue(required), earlier_reply_words) &&
            !pair_list_get(&draft->identifiers, required->valuestring))
            return true;
    return false;
}

static const char *reason_for_no_roles(const struct draft *draft, const struct draft_call *call,
                                       bool is_rooted_in_fixture)
{
    if (action_reads(call->action))
        return "it may not be read-only, so init did not call it";
    if (call->action == ACTION_UNKNOWN)
        return "nothing says that it is read-only, so init did not call it";
    if (call->action == ACTION_ALTER)
        return "it changes things, and may need more than a plain file or folder to do so";
    if (name_has_word(call->tool->name, rich_format_words))
        return "it needs more than a plain file, and init could not try it";
    if (needs_earlier_reply(draft, call))
        return "it needs a hash or an id from an earlier reply";
    if (!is_rooted_in_fixture)
        return "no read-only tool worked on the fixture, so the server may be rooted elsewhere";
    if (call->has_hidden_schema && !confirmed_like(draft, nullptr))
        return "the server does not list the tool's arguments";
    return nullptr;
}

void guess_changing_roles(struct draft *draft, bool is_rooted_in_fixture)
{
    LIST_EACH (struct draft_call, call, &draft->calls) {
        if (call->is_read_only || call->was_observed)
            continue;
        if (call->hazard) {
            call->remark = call->hazard;
            continue;
        }
        const char *reason = reason_for_no_roles(draft, call, is_rooted_in_fixture);
        EACH_ARGUMENT (struct draft_argument, argument, call)
            argument->remark = reason              ? reason
                               : is_base(argument) ? BASE_REMARK
                                                   : "init cannot try it without changing things";
        if (reason)
            continue;
        if (call->has_hidden_schema)
            call->remark = "The server does not list this tool's arguments; these are the usual.";
        if (call->action == ACTION_MOVE || call->action == ACTION_COPY)
            give_two_roles(call);
        else
            give_one_role(draft, call);
        EACH_ARGUMENT (struct draft_argument, argument, call)
            if (argument->has_role && argument->path.role != ROLE_MKDIR &&
                argument->path.role != ROLE_LIST)
                take_shape_of_readers(draft, argument);
    }
}
