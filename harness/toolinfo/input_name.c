#include "toolinfo/input_name.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

#define SPECIAL_CHARACTERS ".[]{}\"\\"
#define EMPTY_KEY "\"\""
#define FILLER "hello"

enum step_kind { STEP_MEMBER, STEP_ELEMENT, STEP_POSITION, STEP_MAP_KEY, STEP_MAP_VALUE };

struct step {
    enum step_kind kind;
    const char *key; /* of a member */
    int position;
};

struct steps {
    LIST_FIELDS(struct step);
};

/* The readers return what follows the step, or nullptr for a mistake. */
static const char *read_member(struct arena *arena, const char *at, struct step *step)
{
    struct buffer key = {};
    const char *start = at;
    if (text_starts_with(at, EMPTY_KEY)) {
        step->key = "";
        return at + strlen(EMPTY_KEY);
    }
    for (; *at; at++) {
        if (*at == '\\' && at[1] && strchr(SPECIAL_CHARACTERS, at[1]))
            at++;
        else if (strchr(SPECIAL_CHARACTERS, *at))
            break;
        buffer_add_char(&key, *at);
    }
    step->key = buffer_finish(&key, arena);
    return at > start ? at : nullptr;
}

static const char *read_brackets(const char *at, struct step *step)
{
    step->kind = *++at == ']' ? STEP_ELEMENT : STEP_POSITION;
    if (*at == '0')
        at++;
    else
        for (; *at >= '0' && *at <= '9' && step->position <= MAX_TUPLE_POSITION; at++)
            step->position = step->position * 10 + (*at - '0');
    return *at == ']' && step->position <= MAX_TUPLE_POSITION ? at + 1 : nullptr;
}

static const char *read_step(struct arena *arena, const char *at, bool is_first, struct step *step)
{
    if (text_starts_with(at, "{}")) {
        step->kind = at[2] ? STEP_MAP_VALUE : STEP_MAP_KEY;
        return at + (text_equal(at, "{}=") ? 3 : 2);
    }
    if (is_first)
        return read_member(arena, at, step);
    if (*at == '[')
        return read_brackets(at, step);
    return *at == '.' ? read_member(arena, at + 1, step) : nullptr;
}

/* No steps for an invalid name. */
static struct steps parse(struct arena *arena, const char *name)
{
    struct steps steps = {};
    while (name && *name && steps.count < MAX_INPUT_STEPS) {
        struct step step = {};
        name = read_step(arena, name, !steps.count, &step);
        LIST_PUSH(arena, &steps, step);
    }
    return name && !*name ? steps : (struct steps){};
}

bool input_name_is_valid(const char *name)
{
    struct arena scratch = {};
    bool is_valid = parse(&scratch, name).count > 0;
    arena_release(&scratch);
    return is_valid;
}

const char *input_name_of_member(struct arena *arena, const char *parent, const char *key)
{
    struct buffer name = {};
    buffer_add_text(&name, parent);
    buffer_add_text(&name, *parent ? "." : "");
    buffer_add_text(&name, *key ? "" : EMPTY_KEY);
    for (; *key; key++) {
        if (strchr(SPECIAL_CHARACTERS, *key))
            buffer_add_char(&name, '\\');
        buffer_add_char(&name, *key);
    }
    return buffer_finish(&name, arena);
}

bool input_name_is_within(const char *name, const char *outer)
{
    if (!text_starts_with(name, outer))
        return false;
    const char *rest = name + strlen(outer);
    return !*outer || !*rest || strchr(".[{", *rest) ||
           (*rest == '=' && text_ends_with(outer, "{}"));
}

bool input_names_match(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (text_starts_with(a, "[]"))
            a += 2;
        while (text_starts_with(b, "[]"))
            b += 2;
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static int container_type(const struct step *step)
{
    return step->kind == STEP_ELEMENT || step->kind == STEP_POSITION ? cJSON_Array : cJSON_Object;
}

/* The item keeps its key and its place. */
static void overwrite(cJSON *item, const cJSON *with)
{
    item->type = with->type;
    item->child = with->child;
    item->valuestring = with->valuestring;
    item->valuedouble = with->valuedouble;
}

static const char *unused_key(struct arena *arena, const cJSON *map, int number)
{
    for (;; number++) {
        const char *key = text_format(arena, "key%d", number);
        if (!json_get(map, key))
            return key;
    }
}

static cJSON *child_at(struct arena *arena, cJSON *parent, int index, bool copies_first)
{
    for (int count = cJSON_GetArraySize(parent); count <= index; count++)
        json_add(parent, cJSON_IsObject(parent) ? unused_key(arena, parent, count + 1) : nullptr,
                 copies_first && parent->child ? json_copy(arena, parent->child)
                                               : json_new_text(arena, FILLER));
    return cJSON_GetArrayItem(parent, index);
}

/* Servers differ on which of two equal keys counts, so there must never be two. */
static void rename_entry(cJSON *map, cJSON *entry, char *key)
{
    cJSON *holder = json_get(map, key);
    if (holder)
        holder->string = entry->string;
    entry->string = key;
}

static bool put(struct arena *arena, cJSON *at, const char *name, int index, const cJSON *value)
{
    struct steps steps = parse(arena, name);
    if (!steps.count || !at || !value || index < 0 ||
        (steps.items[steps.count - 1].kind == STEP_MAP_KEY && !cJSON_IsString(value)))
        return false;
    LIST_EACH (const struct step, step, &steps) {
        cJSON *parent = at;
        if (parent->type != container_type(step))
            overwrite(parent, &(cJSON){.type = container_type(step)});
        if (step->kind == STEP_MEMBER) {
            at = json_get(parent, step->key);
            at = at ? at : json_add(parent, step->key, json_new_null(arena));
        } else if (step->kind == STEP_POSITION) {
            at = child_at(arena, parent, step->position, false);
        } else {
            at = child_at(arena, parent, index, true);
            index = 0;
        }
        if (step->kind == STEP_MAP_KEY) {
            rename_entry(parent, at, value->valuestring);
            return true;
        }
    }
    overwrite(at, value);
    return true;
}

bool input_set(struct arena *arena, cJSON *args, const char *name, int index, const char *value)
{
    return put(arena, args, name, index, json_new_text(arena, value));
}

bool input_set_json(struct arena *arena, cJSON *args, const char *name, int index,
                    const cJSON *value)
{
    return put(arena, args, name, index, json_copy(arena, value));
}

static void find(struct arena *arena, const cJSON *at, const struct step *step, size_t steps_left,
                 struct text_list *found)
{
    int position = 0;
    if (!steps_left && cJSON_IsString(at))
        LIST_PUSH(arena, found, at->valuestring);
    if (!steps_left || at->type != container_type(step))
        return;
    JSON_EACH (child, at) {
        if (step->kind == STEP_MAP_KEY)
            LIST_PUSH(arena, found, child->string);
        else if (step->kind == STEP_MEMBER
                     ? text_equal(child->string, step->key)
                     : step->kind != STEP_POSITION || position == step->position)
            find(arena, child, step + 1, steps_left - 1, found);
        position++;
    }
}

struct text_list input_get(struct arena *arena, const cJSON *args, const char *name)
{
    struct steps steps = parse(arena, name);
    struct text_list found = {};
    if (args && steps.count)
        find(arena, args, steps.items, steps.count, &found);
    return found;
}
