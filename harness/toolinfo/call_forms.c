#include "toolinfo/call_forms.h"

#include <ctype.h>
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "toolinfo/input_name.h"
#include "toolinfo/schema.h"
#include "toolinfo/tool_traits.h"
#include "toolinfo/words.h"

enum {
    USEFUL_NUMBER = 3,
    MAX_CHOSEN_BRANCHES = 16,
    MAX_CANDIDATES = 1024,
    OPERATION_NAME_SCORE = 100
};

/* A value in a flat schema that is neither an object nor an array. */
struct leaf {
    const char *name, *key, *description;
    cJSON *schema;
    int depth;
    bool is_required; /* in this form, with all that it lies in */
    bool is_demanded; /* by its own object, in the server's schema */
};

struct leaves {
    LIST_FIELDS(struct leaf);
};

/* Branches that wait to be tried together. */
struct candidates {
    LIST_FIELDS(struct schema_branches);
};

struct search {
    struct arena *arena;
    struct schema_reader reader;
    struct candidates candidates;
    struct call_forms forms;
    struct map unions, operations, inputs, demanded_inputs, labels; /* sets of what was met */
};

static bool add_if_new(struct search *search, struct map *set, const char *key)
{
    return !map_put(search->arena, set, key, key);
}

static const cJSON *literals_of(const struct leaf *leaf)
{
    return json_get(leaf->schema, "enum");
}

/* Leaves */

/* pydantic does not list a discriminator that has a default, yet fails without it. */
static bool is_defaulted_const(const cJSON *schema)
{
    const cJSON *literals = json_get(schema, "enum");
    return cJSON_GetArraySize(literals) == 1 &&
           cJSON_Compare(literals->child, json_get(schema, "default"), true);
}

/* With a default, or beside a list of several, `action` need not be required. */
static bool is_named_selector(const cJSON *property)
{
    return name_has_word(property->string, selector_words) && schema_is(property, "string") &&
           cJSON_GetArraySize(json_get(property, "enum")) > 1;
}

static bool leads_to_a_branch(const struct schema_branches *chosen, const char *name)
{
    LIST_EACH (const struct schema_branch, branch, chosen)
        if (input_name_is_within(branch->name, name))
            return true;
    return false;
}

/* A step down that keeps the key and, for want of another, the description. */
static struct leaf inner(struct arena *arena, struct leaf outer, const char *step, cJSON *schema)
{
    outer.name = text_format(arena, "%s%s", outer.name, step);
    outer.schema = schema;
    outer.depth++;
    return outer;
}

/* Also makes the schema require the way to each chosen branch: the form is there for it. */
static void find_leaves(struct arena *arena, const struct schema_branches *chosen, struct leaf at,
                        struct leaves *leaves)
{
    const cJSON *properties = json_get(at.schema, "properties");
    const cJSON *positions = json_get(at.schema, "prefixItems");
    cJSON *items = json_get(at.schema, "items"), *key = json_get(at.schema, "propertyNames");
    int position = 0;
    if (json_text(at.schema, "description"))
        at.description = json_text(at.schema, "description");
    if (!properties && !schema_is(at.schema, "array"))
        LIST_PUSH(arena, leaves, at);

    JSON_EACH (property, properties) {
        struct leaf member = {.name = input_name_of_member(arena, at.name, property->string),
                              .key = property->string,
                              .schema = property,
                              .depth = at.depth + 1};
        bool is_listed = schema_requires(at.schema, member.key);
        member.is_demanded =
            is_listed || is_defaulted_const(property) || (!at.depth && is_named_selector(property));
        bool is_needed = member.is_demanded || leads_to_a_branch(chosen, member.name);
        if (is_needed && !is_listed)
            json_append(json_get(at.schema, "required"), json_new_text(arena, member.key));
        member.is_required = at.is_required && is_needed;
        find_leaves(arena, chosen, member, leaves);
    }
    if (items)
        find_leaves(arena, chosen, inner(arena, at, "[]", items), leaves);
    JSON_EACH (item, positions)
        find_leaves(arena, chosen, inner(arena, at, text_format(arena, "[%d]", position++), item),
                    leaves);
    if (key) {
        cJSON *value = json_get(at.schema, "additionalProperties");
        bool goes_on = schema_is(value, "object") || schema_is(value, "array");
        at.is_required &= !properties || !properties->child;
        find_leaves(arena, chosen, inner(arena, at, "{}", key), leaves);
        find_leaves(arena, chosen, inner(arena, at, goes_on ? "{}" : "{}=", value), leaves);
    }
}

/* The operation */

/* 0 if it cannot select the operation. */
static int selector_score(const struct leaf *leaf)
{
    const cJSON *literals = literals_of(leaf);
    if (!literals || !leaf->is_required || !leaf->is_demanded ||
        !schema_is(leaf->schema, "string") || name_has_word(leaf->key, confirmation_words))
        return 0;
    bool is_named_so = name_has_word(leaf->key, selector_words);
    int count = 0, verb_count = 0;
    JSON_EACH (value, literals) {
        count++;
        verb_count += cJSON_IsString(value) && name_has_word(value->valuestring, selector_verbs);
    }
    if (!is_named_so && (leaf->depth > 1 || count < 2))
        return 0;
    /* A single value has been selected already, by its branch, and yields to a real choice. */
    return 1 + (is_named_so ? OPERATION_NAME_SCORE : 0) +
           (count > 1 ? 50 * verb_count / count : 0) + (count > 1) +
           name_has_word(leaf->key, vague_selector_words) + (leaf->depth == 1);
}

static const struct leaf *find_selector(const struct leaves *leaves)
{
    const struct leaf *best = nullptr;
    int best_score = 0;
    LIST_EACH (const struct leaf, leaf, leaves) {
        int score = selector_score(leaf);
        if (score > best_score) {
            best = leaf;
            best_score = score;
        }
    }
    return best && cJSON_GetArraySize(literals_of(best)) > 1 ? best : nullptr;
}

static const char *operation_id(struct arena *arena, const char *name, const cJSON *value)
{
    return text_format(arena, "%s %s", name, json_canonical(arena, value));
}

/* Options */

static void add_option(struct arena *arena, const struct leaf *leaf, const cJSON *value,
                       struct input_values *options)
{
    if (!cJSON_Compare(value, json_get(leaf->schema, "default"), true))
        LIST_PUSH(arena, options, (struct input_value){leaf->name, value});
}

static double useful_number(const cJSON *schema)
{
    double number = USEFUL_NUMBER - (json_number(schema, "default", 0) == USEFUL_NUMBER);
    double low = json_number(schema, "exclusiveMinimum", number - 1);
    low = json_number(schema, "minimum", low < number ? number : low + 1);
    number = number < low ? low : number;
    double high = json_number(schema, "exclusiveMaximum", number + 1);
    high = json_number(schema, "maximum", high > number ? number : high - 1);
    return number > high ? high : number;
}

static const cJSON *plainest(const cJSON *literals)
{
    JSON_EACH (value, literals)
        if (cJSON_IsString(value) && name_has_word(value->valuestring, plain_choices))
            return value;
    return literals->child;
}

static void add_options(struct arena *arena, const struct leaf *leaf, struct input_values *options)
{
    const cJSON *literals = literals_of(leaf);
    size_t limit = options->count + MAX_OPTION_VALUES;
    if (literals) {
        /* Says which value a plain call takes, so that the options are all the others. */
        if (leaf->is_required && !json_get(leaf->schema, "default"))
            json_add(leaf->schema, "default", json_copy(arena, plainest(literals)));
        JSON_EACH (value, literals)
            if (options->count < limit)
                add_option(arena, leaf, value, options);
    } else if (schema_is(leaf->schema, "boolean")) {
        add_option(arena, leaf, json_new_bool(arena, true), options);
        add_option(arena, leaf, json_new_bool(arena, false), options);
    } else if (!leaf->is_demanded &&
               (schema_is(leaf->schema, "integer") || schema_is(leaf->schema, "number"))) {
        add_option(arena, leaf, json_new_number(arena, useful_number(leaf->schema)), options);
    }
}

/* Forms */

static bool is_string_input(const struct leaf *leaf)
{
    return schema_is(leaf->schema, "string") && !literals_of(leaf);
}

static const char *spell_value(struct arena *arena, const struct leaf *leaf)
{
    const cJSON *value = literals_of(leaf)->child;
    return cJSON_IsString(value) && *value->valuestring
               ? value->valuestring
               : text_format(arena, "%s=%s", leaf->key, json_canonical(arena, value));
}

/* Names what the leaves have that no earlier form had, and remembers it. nullptr if nothing. */
static const char *note_what_is_new(struct search *search, const struct leaves *leaves)
{
    const char *operation = nullptr, *input = nullptr, *demanded = nullptr;
    LIST_EACH (const struct leaf, leaf, leaves) {
        if (is_string_input(leaf)) {
            if (add_if_new(search, &search->inputs, leaf->name) && !input)
                input = leaf->name;
            if (leaf->is_demanded && add_if_new(search, &search->demanded_inputs, leaf->name) &&
                !demanded)
                demanded = leaf->name;
        } else if (literals_of(leaf) && leaf->is_required && leaf->is_demanded) {
            /* A literal where any string will do, such as "-" for a path, is no operation. */
            bool counts =
                !map_get(&search->inputs, leaf->name) || name_has_word(leaf->key, selector_words);
            const char *id = operation_id(search->arena, leaf->name, literals_of(leaf)->child);
            if (counts && add_if_new(search, &search->operations, id) && !operation)
                operation = spell_value(search->arena, leaf);
        }
    }
    return operation ? operation : input ? input : demanded;
}

static const char *unique_label(struct search *search, const char *wish)
{
    /* Leaves room for a number. */
    char *stem = text_format(search->arena, "%.*s", MAX_LABEL_LENGTH - 3, wish);
    for (char *at = stem; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_-.[]{}=", *at))
            *at = '_';
    const char *label = stem;
    for (int number = 2; !add_if_new(search, &search->labels, label); number++)
        label = text_format(search->arena, "%s-%d", stem, number);
    return label;
}

static void add_form(struct search *search, const char *label, const cJSON *schema,
                     const struct leaves *leaves)
{
    struct arena *arena = search->arena;
    if (search->forms.count == MAX_CALL_FORMS) {
        search->forms.is_incomplete = true;
        return;
    }
    struct call_form form = {.label = unique_label(search, label), .schema = schema};
    LIST_EACH (const struct leaf, leaf, leaves) {
        const cJSON *literals = literals_of(leaf);
        if (is_string_input(leaf))
            LIST_PUSH(arena, &form.inputs,
                      (struct schema_leaf){leaf->name, leaf->key, leaf->description, leaf->schema,
                                           leaf->is_required});
        else if (cJSON_GetArraySize(literals) != 1 || !leaf->is_demanded)
            add_options(arena, leaf, &form.options);
        else if (leaf->is_required)
            LIST_PUSH(arena, &form.fixed, (struct input_value){leaf->name, literals->child});
    }
    LIST_PUSH(arena, &search->forms, form);
}

/* A union is explored once, from the first form that meets it. That keeps to the sum. */
static void queue_branches(struct search *search, const struct schema_branches *chosen,
                           const struct schema_branches *others)
{
    LIST_EACH (const struct schema_branch, other, others) {
        const char *first_met_as = map_get(&search->unions, other->union_id);
        if (first_met_as && first_met_as != other->union_id)
            continue;
        if (chosen->count == MAX_CHOSEN_BRANCHES || search->candidates.count == MAX_CANDIDATES) {
            search->forms.is_incomplete = true;
            return;
        }
        add_if_new(search, &search->unions, other->union_id);
        struct schema_branches more = {};
        LIST_EACH (const struct schema_branch, branch, chosen)
            LIST_PUSH(search->arena, &more, *branch);
        LIST_PUSH(search->arena, &more, *other);
        LIST_PUSH(search->arena, &search->candidates, more);
    }
}

static cJSON *flatten(struct search *search, const struct schema_branches *chosen,
                      struct leaves *leaves)
{
    struct schema_branches others = {};
    cJSON *schema = schema_flatten(&search->reader, chosen, &others);
    struct leaf root = {.name = "", .key = "", .schema = schema, .is_required = true};
    if (schema) {
        queue_branches(search, chosen, &others);
        find_leaves(search->arena, chosen, root, leaves);
    }
    return schema;
}

/* Flattens again, since each form needs a schema of its own in which to narrow the selector. */
static void try_operation(struct search *search, const struct schema_branches *chosen,
                          const char *selector, const cJSON *value)
{
    struct arena *arena = search->arena;
    struct leaves leaves = {};
    const cJSON *schema = flatten(search, chosen, &leaves);
    bool is_new = !map_get(&search->operations, operation_id(arena, selector, value));
    LIST_EACH (const struct leaf, leaf, &leaves) {
        if (!text_equal(leaf->name, selector))
            continue;
        json_append(json_set(leaf->schema, "enum", json_new_array(arena)), json_copy(arena, value));
        json_set(leaf->schema, "default", json_copy(arena, value));
        const char *label = note_what_is_new(search, &leaves);
        if (label)
            add_form(search, is_new ? spell_value(arena, leaf) : label, schema, &leaves);
    }
}

static void try_branches(struct search *search, struct schema_branches chosen)
{
    struct leaves leaves = {};
    const cJSON *schema = flatten(search, &chosen, &leaves);
    const struct leaf *selector = find_selector(&leaves);
    if (schema && !selector) {
        const char *label = note_what_is_new(search, &leaves);
        if (label || !chosen.count)
            add_form(search, chosen.count ? label : "", schema, &leaves);
    }
    const cJSON *values = selector ? literals_of(selector) : nullptr;
    int count = 0;
    JSON_EACH (value, values) {
        if (++count > MAX_OPERATIONS)
            search->forms.is_incomplete = true;
        else if (count == 1 ||
                 !map_get(&search->operations, operation_id(search->arena, selector->name, value)))
            try_operation(search, &chosen, selector->name, value);
    }
}

struct call_forms call_forms_of(struct arena *arena, const cJSON *root)
{
    static const char no_inputs[] = "{\"type\":\"object\",\"properties\":{},\"required\":[]}";
    struct search search = {.arena = arena, .reader = {.arena = arena, .index.root = root}};
    LIST_PUSH(arena, &search.candidates, (struct schema_branches){});
    for (size_t i = 0; i < search.candidates.count; i++)
        try_branches(&search, search.candidates.items[i]);
    if (!search.forms.count)
        add_form(&search, "", json_parse(arena, no_inputs, strlen(no_inputs)), &(struct leaves){});
    search.forms.is_incomplete |= search.reader.is_incomplete;
    return search.forms;
}

struct schema_leaves schema_text_leaves(struct arena *arena, const cJSON *root)
{
    struct call_forms forms = call_forms_of(arena, root);
    struct schema_leaves all = {};
    struct map names = {};
    LIST_EACH (const struct call_form, form, &forms)
        LIST_EACH (const struct schema_leaf, input, &form->inputs)
            if (!map_put(arena, &names, input->name, input))
                LIST_PUSH(arena, &all, *input);
    return all;
}

bool schema_names_have(const struct text_list *names, const char *name)
{
    LIST_EACH (const char *const, each, names)
        if (input_names_match(*each, name))
            return true;
    return false;
}
