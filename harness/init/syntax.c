#include "init/syntax.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "init/hints.h"
#include "matrix/wrapping.h"

enum { MAX_EXAMPLE_LENGTH = 400 };

/* One call tells them apart: the first path that the server tries ends where it has cut the text.
 */
static const char *find_separator(struct study *study, size_t index)
{
    static const char *const separators[] = {",", ";", "|", "\n"};
    struct baits baits = study->baits;
    struct bait *bait = &baits.of[index];
    const char *tail = ",cca;ccb|ccc\nccd";

    bait->tail = tail;
    if (!study_try(study, &baits))
        return nullptr;
    const char *stem = text_format(&study->scratch, "%s%s", bait->word, bait->ending);
    const char *longest = nullptr;
    LIST_EACH (const struct access, access, &study->last.accesses) {
        const char *at = strstr(access->path, stem);
        if (at && (!longest || strlen(at) > strlen(longest)))
            longest = at;
    }
    for (size_t i = 0; longest && i < COUNT_OF(separators); i++) {
        const char *cut = text_format(&study->scratch, "%s%.*s%s", stem,
                                      (int)strcspn(tail, separators[i]), tail, bait->suffix);
        if (text_equal(longest, cut))
            return separators[i];
    }
    return nullptr;
}

void syntax_find(struct study *study, size_t index)
{
    struct lead *lead = &study->leads[index];
    struct baits baits = study->baits;
    struct bait *bait = &baits.of[index];

    if (lead->is_incidental || study->call->moves_root ||
        (study->call->kind != CALL_TOOL && study->call->kind != CALL_PROMPT))
        return;
    lead->separator = find_separator(study, index);
    if (lead->deeds & ~(unsigned)DEEDS_OF_LOOKING || *bait->suffix ||
        study->call->arguments[index].kind == PATH_FILE)
        return;
    *bait = (struct bait){bait->word, true,         true, bait->style,    "",
                          "/*",       bait->prefix, "",   PLANT_DIRECTORY};
    lead->is_glob = study_try(study, &baits) && study_depth(study, bait) == DEPTH_PROVEN;
}

/* Puts {value} for the first string that looks like a path. False if there is none. */
static bool mark_path(struct arena *arena, cJSON *item)
{
    for (cJSON *child = item->child; child; child = child->next) {
        const char *key = child->string ? child->string : item->string;
        if (cJSON_IsString(child) && key &&
            path_kind_of_argument(nullptr, &(struct schema_leaf){.name = key, .key = key})) {
            child->valuestring = text_copy(arena, "{value}");
            return true;
        }
        if (mark_path(arena, child))
            return true;
    }
    return false;
}

/* An example that names a second place is not ours to send. */
static void add_json_examples(struct arena *arena, const char *prose, struct text_list *wrappings)
{
    for (const char *start = prose; start && (start = strstr(start, "{\"")); start++) {
        const char *end = start;
        cJSON *example = nullptr;
        while (!example && end - start < MAX_EXAMPLE_LENGTH && (end = strchr(end + 1, '}')))
            example = json_parse(arena, start, (size_t)(end + 1 - start));
        if (!example)
            continue;
        const char *text = mark_path(arena, example) ? json_canonical(arena, example) : "";
        if (is_wrapping(arena, text) && !strpbrk(text, "/\\~") && !strstr(text, ".."))
            text_list_add_once(arena, wrappings, text);
        start = end;
    }
}

static struct text_list wrappings_to_try(const struct study *study,
                                         const struct draft_argument *argument,
                                         const struct lead *lead)
{
    struct arena *arena = study->survey->arena;
    const char *own = argument->leaf.description;
    const char *tools = argument->leaf.is_required
                            ? json_text(study->call->tool->definition, "description")
                            : nullptr;
    struct text_list wrappings = {}, examples = {};

    add_json_examples(arena, own, &wrappings);
    add_json_examples(arena, tools, &wrappings);
    /* As on the command lines of curl and of compilers. */
    if (argument->leaf.is_required || (own && strchr(own, '@')))
        LIST_PUSH(arena, &wrappings, "@{value}");
    if (lead->was_accepted || !argument->leaf.is_required)
        return wrappings;
    LIST_PUSH(arena, &wrappings, "{value}:1");
    /* A check of the form, as of a date, may look only at the start. */
    hints_examples_of(arena, &argument->leaf, &examples);
    LIST_EACH (const char *const, example, &examples)
        LIST_PUSH(arena, &wrappings, text_format(arena, "%s{value}", *example));
    return wrappings;
}

bool syntax_find_wrapping(struct study *study, size_t index, const struct lead *lead)
{
    struct draft_argument *argument = &study->call->arguments[index];
    const struct draft *draft = study->survey->draft;
    struct baits baits = study->baits;
    struct bait *bait = &baits.of[index];

    /* The role `text` brings more payloads than a path would. */
    if (lead->depth || lead->program || lead->is_command || lead->elsewhere || lead->is_masked ||
        argument->within || argument->kind == PATH_GLOB || study->call->kind != CALL_TOOL ||
        draft_is_in_a_language(study->call, argument))
        return false;
    struct text_list wrappings = wrappings_to_try(study, argument, lead);
    *bait = lead->bait;
    bait->style = draft_likeliest_style(draft);
    bait->ending = text_format(study->survey->arena, ".%s", draft->extension);
    LIST_EACH (const char *const, within, &wrappings) {
        argument->within = *within;
        if (!study_try(study, &baits))
            break;
        struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, bait);
        if (trace.places.count || trace.elsewhere)
            return true;
    }
    argument->within = nullptr;
    return false;
}
