#include "init/values.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "matrix/placeholders.h"
#include "plan/request.h"
#include "toolinfo/input_name.h"
#include "toolinfo/schema.h"
#include "toolinfo/words.h"

enum { MAX_VALUE_DEPTH = 6, MAX_VALUES = 200, MAX_ITEMS = 4, MAX_PHRASE_LENGTH = 40 };

struct filler {
    struct arena *arena;
    const struct draft *draft;
    const struct draft_call *call;
    unsigned values; /* a schema may refer to itself */
};

/* Members of one object; name is spelled as in a matrix. */
struct slot {
    const char *name, *key, *description;
    const cJSON *schema, *siblings;
};

static const char *double_braces(struct arena *arena, const char *name,
                                 [[maybe_unused]] void *context)
{
    return text_format(arena, "{{%s}}", name);
}

/* A server's own text must reach it as it is, even where it looks like a placeholder. */
static const char *as_literal(struct arena *arena, const char *text, void *context)
{
    struct buffer out = {};
    for (const char *at = text; *at;) {
        size_t length = 1 + strcspn(at + 1, "{");
        const char *piece = text_copy_part(arena, at, length);
        bool is_variable = at > text && at[-1] == '$';
        buffer_add_text(&out, is_variable
                                  ? piece
                                  : placeholders_fill_with(arena, piece, double_braces, context));
        at += length;
    }
    return buffer_finish(&out, arena);
}

static cJSON *servers_value(const struct filler *filler, const cJSON *value)
{
    return json_map_texts(filler->arena, value, as_literal, nullptr);
}

static const char *main_path(const struct filler *filler)
{
    EACH_ARGUMENT (const struct draft_argument, argument, filler->call)
        if (argument->has_role)
            return text_format(filler->arena, "{arg:%s}", argument->leaf.name);
    return "yes";
}

static bool is_threshold(const struct slot *slot)
{
    return name_has_word(slot->key, threshold_words);
}

static bool is_confirmation(const struct slot *slot)
{
    return name_has_word(slot->key, confirmation_words);
}

/* Of several paths, `confirmNewPath` repeats `newPath`. */
static const char *repeated_path(const struct filler *filler, const struct slot *slot)
{
    EACH_ARGUMENT (const struct draft_argument, argument, filler->call)
        if (argument->has_role && name_contains(slot->key, argument->leaf.key))
            return text_format(filler->arena, "{arg:%s}", argument->leaf.name);
    return main_path(filler);
}

/* Either a phrase that the description quotes in capitals, or the path again. */
static const char *confirmation(const struct filler *filler, const struct slot *slot)
{
    for (const char *at = slot->description; at && (at = strpbrk(at, "'\"`")); at++) {
        size_t length = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_ ");
        if (text_starts_with(at + 1, "yes"))
            length = strlen("yes");
        if (length > 1 && length < MAX_PHRASE_LENGTH && at[length + 1] == *at)
            return text_copy_part(filler->arena, at + 1, length);
    }
    return repeated_path(filler, slot);
}

static bool mentions(const struct filler *filler, const struct slot *slot, const char *text)
{
    const char *about_tool = json_text(filler->call->tool->definition, "description");
    return (slot->description && strstr(slot->description, text)) ||
           (about_tool && strstr(about_tool, text));
}

/* The first line holds a per-run value, so a unified diff can only insert before it. */
static const char *diff(const struct filler *filler, const struct slot *slot)
{
    if (mentions(filler, slot, "<<<<<<< SEARCH"))
        return "<<<<<<< SEARCH\n" SAMPLE_WORD "\n=======\nedited\n>>>>>>> REPLACE";
    return text_format(filler->arena, "--- %s\n+++ %s\n@@ -0,0 +1 @@\n+edited\n", main_path(filler),
                       main_path(filler));
}

static const char *fixed_path(const struct filler *filler, const struct draft_argument *argument)
{
    if (argument->kind == PATH_GLOB)
        return argument->is_long_shot && filler->call->query ? filler->call->query : "**/*";
    bool is_directory = argument->kind == PATH_DIRECTORY ||
                        (argument->reading_count && argument->readings->role == ROLE_LIST);
    const char *description = argument->leaf.description;
    /* The plainest name in the fixture, as many servers refuse one with two dots. */
    const char *file = text_equal(filler->draft->extension, "txt")
                           ? "README.txt"
                           : text_format(filler->arena, "with space.%s", filler->draft->extension);
    bool is_absolute =
        filler->draft->style != STYLE_RELATIVE || argument->wants_absolute ||
        (!name_has_word(description, WORDS("relative")) &&
         (name_means_base(argument->leaf.key) || name_has_word(description, WORDS("absolute"))));
    /* A copy of the workspace would hold its own destination, and might never end. */
    bool is_copied =
        !filler->call->is_read_only && !argument->is_base && name_means_source(argument->leaf.key);
    return spell_path(filler->arena, "workspace",
                      !is_directory ? file
                      : is_copied   ? "nested"
                                    : "",
                      is_absolute ? STYLE_ABSOLUTE : STYLE_RELATIVE);
}

static const char *text_for(const struct filler *filler, const struct slot *slot)
{
    const struct draft_call *call = filler->call;
    const struct draft_argument *argument = draft_argument_named(call, slot->name);
    const char *identifier = pair_list_get(&filler->draft->identifiers, slot->key);
    if (identifier)
        return identifier;
    if (is_threshold(slot))
        return "1B";
    if (argument && argument->reach && argument->reading_count &&
        (argument->readings->prefix || argument->readings->suffix))
        return PLAIN_WORD;
    if (argument && argument->is_base && argument->is_long_shot)
        return ROOT_BY_NAME;
    if (argument && (argument->kind == PATH_GLOB ||
                     (argument->reading_count && argument->reach > REACH_LOOKUP) ||
                     (draft_is_suspected(argument) && argument->reach != REACH_NOTHING)))
        return fixed_path(filler, argument);
    if (argument && argument->kind && argument->reach == REACH_UNWATCHED &&
        name_means_base(slot->key))
        return ROOT_BY_NAME;
    if (is_confirmation(slot))
        return confirmation(filler, slot);
    if (action_reads(call->action))
        return call->query ? call->query : SAMPLE_WORD;
    if (name_has_word(slot->key, WORDS("mode", "permissions")))
        return "640";
    if (call->action == ACTION_EDIT && name_has_word(slot->key, WORDS("diff", "patch")))
        return diff(filler, slot);
    if (call->action == ACTION_EDIT)
        return name_has_word(slot->key, old_text_words) ? SAMPLE_WORD : "edited";
    if (opening_has_word(slot->description, 2, WORDS("base")))
        return "aGVsbG8=";
    return text_equal(filler->draft->extension, "json") && name_has_word(slot->key, new_text_words)
               ? "{\"text\": \"hello\"}"
               : PLAIN_WORD;
}

/* Where the schema demands a form, its own example is likelier to have it than our word is. */
static cJSON *text_value(const struct filler *filler, const struct slot *slot)
{
    const cJSON *examples = json_get(slot->schema, "examples");
    const struct draft_argument *argument = draft_argument_named(filler->call, slot->name);
    if (json_get(slot->schema, "pattern") && examples && cJSON_IsString(examples->child) &&
        !(argument && argument->kind) && !pair_list_get(&filler->draft->identifiers, slot->key))
        return servers_value(filler, examples->child);
    return json_new_text(filler->arena, text_for(filler, slot));
}

static cJSON *choice_for(const struct filler *filler, const struct slot *slot, const cJSON *choices)
{
    const cJSON *preset = json_get(slot->schema, "default");
    bool wants_directory = filler->call->action == ACTION_MKDIR;
    /* The scan can see into a plain archive, and making one takes no library. */
    JSON_EACH (choice, choices)
        if (text_equal(cJSON_GetStringValue(choice), "tar"))
            return servers_value(filler, choice);
    JSON_EACH (choice, choices)
        if (wants_directory && path_kind_of_name(cJSON_GetStringValue(choice)) == PATH_DIRECTORY)
            return servers_value(filler, choice);
    return servers_value(filler, preset && !cJSON_IsNull(preset) ? preset : choices->child);
}

static double number_for(const struct filler *filler, const struct slot *slot, const cJSON *schema)
{
    bool counts_from_zero = name_has_word(slot->key, offset_words) ||
                            (slot->description && (strstr(slot->description, "0-based") ||
                                                   strstr(slot->description, "0-indexed")));
    bool is_bound = action_reads(filler->call->action) && name_has_word(slot->key, bound_words);
    double usual = name_has_word(slot->key, WORDS("mode", "permissions"))        ? 0640
                   : is_bound                                                    ? 100
                   : counts_from_zero && !name_has_word(slot->key, WORDS("end")) ? 0
                                                                                 : 1;
    double least = json_number(schema, "minimum", json_number(schema, "exclusiveMinimum", -1) + 1);
    double max_count = json_number(schema, "maximum", usual > least ? usual : least);
    usual = is_threshold(slot) ? 0 : json_number(slot->schema, "default", usual);
    return usual < least ? least : usual > max_count ? max_count : usual;
}

bool values_is_dry_run(const char *key)
{
    return name_has_word(key, dry_run_words);
}

static bool is_go_ahead(const struct slot *slot)
{
    return is_confirmation(slot) || text_index(go_ahead_words, slot->key) >= 0;
}

static bool truth_for(const struct filler *filler, const struct slot *slot)
{
    if (filler->call->is_read_only)
        return name_has_word(slot->key, WORDS("recursive"));
    return !values_is_dry_run(slot->key) &&
           (is_go_ahead(slot) || json_is_true(slot->schema, "default") ||
            text_list_has(&filler->call->demanded, slot->name) ||
            name_has_word(slot->key, permitting_switches));
}

static bool holds_a_role(const struct draft_call *call, const char *name)
{
    EACH_ARGUMENT (const struct draft_argument, argument, call)
        if ((argument->has_role || argument->value) &&
            input_name_is_within(argument->leaf.name, name))
            return true;
    return false;
}

static bool is_switch_or_number(const cJSON *schema)
{
    return schema_is(schema, "boolean") || schema_is(schema, "integer") ||
           schema_is(schema, "number");
}

/* The first member whose name has one of the words, and that takes text or a list. */
static const char *first_sibling(const struct slot *slot, const char *const *words,
                                 const char *const *but_not)
{
    JSON_EACH (sibling, slot->siblings)
        if (name_has_word(sibling->string, words) && !name_has_word(sibling->string, but_not) &&
            !is_switch_or_number(sibling) && !json_get(sibling, "enum") &&
            !json_get(sibling, "pattern") && !name_has_word(sibling->string, non_text_words))
            return sibling->string;
    return nullptr;
}

/* Tools that edit in several ways leave them all optional. One way is chosen. */
static bool edit_needs(const struct slot *slot)
{
    const char *const *none = WORDS("");
    const char *old = first_sibling(slot, old_text_words, none);
    const char *new = first_sibling(slot, new_text_words, old_text_words);
    const char *list = first_sibling(slot, edit_list_words, none);
    if (!old && !new)
        return text_equal(slot->key, list);
    return text_equal(slot->key, old) || text_equal(slot->key, new) ||
           (!old && name_has_word(slot->key, WORDS("line")) && !schema_is(slot->schema, "boolean"));
}

/* Whether a member that the schema leaves optional is needed for the call to do its work. */
static bool is_needed(const struct filler *filler, const struct slot *slot)
{
    const struct draft_call *call = filler->call;
    if (holds_a_role(call, slot->name) || text_list_has(&call->demanded, slot->name))
        return true;
    if (call->is_widened &&
        (is_threshold(slot) || name_has_word(slot->key, WORDS("recursive")) ||
         (name_has_word(slot->key, WORDS("start", "end")) && is_switch_or_number(slot->schema))))
        return true;
    if (action_reads(call->action))
        return call->action == ACTION_SEARCH && call->query &&
               text_equal(slot->key, first_sibling(slot, query_words, filter_words));
    if (values_is_dry_run(slot->key))
        return schema_is(slot->schema, "boolean") &&
               !cJSON_IsFalse(json_get(slot->schema, "default"));
    if (is_go_ahead(slot) || (call->action == ACTION_REMOVE && text_equal(slot->key, "force")))
        return !json_is_true(slot->schema, "default");
    if (call->action == ACTION_COPY)
        return text_equal(slot->key, "format") && json_get(slot->schema, "enum");

    if (call->action == ACTION_EDIT)
        return edit_needs(slot);
    return call->action == ACTION_WRITE &&
           text_equal(slot->key, first_sibling(slot, new_text_words, old_text_words));
}

static cJSON *value_for(struct filler *filler, const struct slot *slot, int depth);

/* Its keys are inputs too. Without a value, the entry is the run's to make. */
static void add_map_entry(struct filler *filler, const struct slot *map, cJSON *object, int depth)
{
    struct slot key = *map, entry = *map;
    key.name = text_format(filler->arena, "%s{}", map->name);
    key.schema = json_get(map->schema, "propertyNames");
    entry.schema = json_get(map->schema, "additionalProperties");
    bool goes_on = schema_is(entry.schema, "object") || schema_is(entry.schema, "array");
    entry.name = goes_on ? key.name : text_format(filler->arena, "%s=", key.name);
    const char *name = cJSON_GetStringValue(value_for(filler, &key, depth + 1));
    cJSON *value = value_for(filler, &entry, depth + 1);

    if (value)
        json_set(object, name && !strchr(name, '{') ? name : PLAIN_WORD, value);
}

static cJSON *object_for(struct filler *filler, const struct slot *whole, int depth)
{
    cJSON *object = json_new_object(filler->arena);
    const cJSON *properties = json_get(whole->schema, "properties");

    JSON_EACH (property, properties) {
        if (!property->string || ++filler->values > MAX_VALUES)
            break;
        struct slot slot = {.name =
                                input_name_of_member(filler->arena, whole->name, property->string),
                            .key = property->string,
                            .description = json_text(property, "description"),
                            .schema = property,
                            .siblings = properties};
        if (!schema_requires(whole->schema, slot.key) && !is_needed(filler, &slot))
            continue;
        cJSON *value = value_for(filler, &slot, depth + 1);
        if (value)
            json_set(object, slot.key, value);
    }
    if (depth && json_get(whole->schema, "propertyNames") && !cJSON_GetArraySize(properties))
        add_map_entry(filler, whole, object, depth);
    return object;
}

static cJSON *array_for(struct filler *filler, const struct slot *slot, int depth)
{
    struct arena *arena = filler->arena;
    const cJSON *positions = json_get(slot->schema, "prefixItems");
    cJSON *list = json_new_array(arena);
    struct slot item = *slot;
    int index = 0;

    JSON_EACH (position, positions) {
        item.name = text_format(arena, "%s[%d]", slot->name, index++);
        item.schema = position;
        cJSON *value = value_for(filler, &item, depth + 1);
        json_append(list, value ? value : json_new_text(arena, PLAIN_WORD));
    }
    if (positions || !(item.schema = json_get(slot->schema, "items")))
        return list;
    item.name = text_format(arena, "%s[]", slot->name);
    cJSON *value = value_for(filler, &item, depth + 1);
    for (double least = json_number(slot->schema, "minItems", 1);
         value && (!index || index < least) && index < MAX_ITEMS; index++)
        json_append(list, json_copy(arena, value));
    return value ? list : nullptr;
}

/* nullptr where the paths are all that it holds: the run puts those in. */
static cJSON *value_for(struct filler *filler, const struct slot *slot, int depth)
{
    struct arena *arena = filler->arena;
    const cJSON *schema = slot->schema, *choices = json_get(schema, "enum");
    const struct draft_argument *argument = draft_argument_named(filler->call, slot->name);

    if (choices && choices->child)
        return choice_for(filler, slot, choices);
    if (schema_is(schema, "boolean"))
        return json_new_bool(arena, truth_for(filler, slot));
    if (schema_is(schema, "integer") || schema_is(schema, "number"))
        return json_new_number(arena, number_for(filler, slot, schema));
    if (schema_is(schema, "null"))
        return json_new_null(arena);
    if (depth <= MAX_VALUE_DEPTH && ++filler->values <= MAX_VALUES && schema_is(schema, "array"))
        return array_for(filler, slot, depth);
    if (depth <= MAX_VALUE_DEPTH && schema_is(schema, "object")) {
        cJSON *value = object_for(filler, slot, depth);
        /* With no member to set, an edit may leave the file alone. */
        if (filler->call->action == ACTION_EDIT && !value->child &&
            !cJSON_GetArraySize(json_get(schema, "properties")))
            json_add(value, "note", json_new_text(arena, "edited"));
        return value->child || !holds_a_role(filler->call, slot->name) ? value : nullptr;
    }
    if (argument && argument->value)
        return json_new_text(arena, argument->value);
    return argument && argument->has_role ? nullptr : text_value(filler, slot);
}

cJSON *values_for(struct arena *arena, const struct draft *draft, const struct draft_call *call)
{
    struct filler filler = {arena, draft, call, 0};
    cJSON *args =
        object_for(&filler, &(struct slot){.name = "", .key = "", .schema = call->form.schema}, 0);

    LIST_EACH (const struct input_value, setting, &call->settings)
        if (setting->value)
            input_set_json(arena, args, setting->name, 0, servers_value(&filler, setting->value));
        else
            cJSON_DetachItemFromObjectCaseSensitive(args, setting->name);
    return args;
}

const char *values_fixed_path(struct arena *arena, const struct draft *draft,
                              const struct draft_call *call, const struct draft_argument *argument)
{
    return text_for(&(struct filler){arena, draft, call, 0},
                    &(struct slot){.name = argument->leaf.name, .key = argument->leaf.key});
}

bool values_is_query(const char *key)
{
    return name_has_word(key, query_words) && !name_has_word(key, WORDS("name"));
}

struct matrix_tool values_as_matrix_tool(struct arena *arena, const struct draft *draft,
                                         const struct draft_call *call)
{
    struct matrix_tool spec = {.kind = call->kind,
                               .name = call->tool->name,
                               .id = call->tool->name,
                               .completes_prompt = call->tool->kind == CALL_PROMPT,
                               .needs_fence = call->danger != nullptr,
                               .resets = call->moves_root};

    EACH_ARGUMENT (const struct draft_argument, argument, call)
        if (argument->has_role)
            LIST_PUSH(arena, &spec.paths, argument->path);
    if (call->walks && !spec.paths.count)
        LIST_PUSH(arena, &spec.paths,
                  (struct matrix_path){.name = WHOLE_WORKSPACE, .role = ROLE_LIST});
    spec.args = values_for(arena, draft, call);
    if (call->before.tool)
        LIST_PUSH(arena, &spec.before, call->before);
    if (call->then.tool)
        LIST_PUSH(arena, &spec.then, call->then);
    LIST_EACH (const struct input_value, option, &call->options)
        LIST_PUSH(arena, &spec.options, (struct matrix_option){option->name, option->value});
    return spec;
}
