#include "init/off_schema.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "fixture/variables.h"
#include "fs/path.h"
#include "init/guess.h"
#include "init/values.h"
#include "toolinfo/input_name.h"
#include "toolinfo/schema.h"

static bool shows_value(struct study *study, const char *value)
{
    const struct fixture *fixture = study->survey->engine.fixture;

    LIST_EACH (const struct access, access, &study->last.accesses) {
        const char *below = path_below(fixture_host_path(fixture, &study->scratch, access->path),
                                       fixture->workspace->path);
        if (below && strstr(below, value))
            return true;
        for (size_t i = 1; i < access->argv.count; i++)
            if (strstr(access->argv.items[i], value))
                return true;
    }
    return false;
}

/* By the last trial. An enum that it left out may have shown its default. */
static bool may_be_passed_on(struct study *study, const cJSON *property, const cJSON *sent)
{
    JSON_EACH (choice, json_get(property, "enum"))
        if (cJSON_IsString(choice) && shows_value(study, choice->valuestring))
            return true;
    return cJSON_IsNumber(sent) && shows_value(study, json_canonical(&study->scratch, sent));
}

static bool passes_word_on(struct study *study, const char *name)
{
    struct arena *arena = study->survey->arena;
    struct input_values *settings = &study->call->settings, usual = *settings;
    struct bait bait = bait_new(study->survey);

    settings->capacity = settings->count;
    LIST_PUSH(arena, settings, (struct input_value){name, json_new_text(arena, bait.word)});
    bool was_sent = study_try(study, &study->baits);
    struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, &bait);
    *settings = usual;
    return was_sent && (trace.places.count || trace.elsewhere || trace.program);
}

static struct draft_call with_string(struct arena *arena, const struct draft_call *call,
                                     const char *key)
{
    struct draft_tool tool = *call->tool;
    cJSON *definition = json_copy(arena, tool.definition);
    cJSON *schema = json_set(definition, "inputSchema", json_copy(arena, call->form.schema));
    cJSON *property = json_set(json_get(schema, "properties"), key, json_new_object(arena));
    struct draft_calls calls = {};

    json_add(property, "type", json_new_text(arena, "string"));
    if (!schema_requires(schema, key))
        json_append(json_get(schema, "required"), json_new_text(arena, key));
    tool.definition = definition;
    guess_calls(arena, &tool, &calls);
    calls.items->tool = call->tool;
    calls.items->form.label = text_format(arena, "any-%s", key);
    return *calls.items;
}

static bool is_pending(const struct lessons *lessons, const struct draft_tool *tool,
                       const char *key)
{
    LIST_EACH (const struct draft_call, call, &lessons->pending)
        if (call->tool == tool && draft_argument_named(call, key))
            return true;
    return false;
}

void off_schema_find(struct lessons *lessons, struct study *study)
{
    struct arena *arena = study->survey->arena;
    const struct draft_call *call = study->call;
    const cJSON *args = values_for(&study->scratch, study->survey->draft, call);

    JSON_EACH (property, json_get(call->form.schema, "properties")) {
        const char *key = property->string;
        const cJSON *sent = json_get(args, key);
        bool is_closed = json_get(property, "enum") || cJSON_IsNumber(sent);
        if (call->kind == CALL_TOOL && is_closed &&
            text_equal(key, input_name_of_member(&study->scratch, "", key)) &&
            !is_pending(lessons, call->tool, key) && study_try(study, &study->baits) &&
            may_be_passed_on(study, property, sent) && passes_word_on(study, key))
            LIST_PUSH(arena, &lessons->pending, with_string(arena, call, key));
    }
}
