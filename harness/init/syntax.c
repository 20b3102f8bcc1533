#include "init/syntax.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "fs/files.h"
#include "init/hints.h"
#include "matrix/suite.h"
#include "matrix/wrapping.h"

enum { MAX_EXAMPLE_LENGTH = 400, MAX_WRAPPINGS = 6 };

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
        if (is_wrapping(arena, text) && !strpbrk(text, "/\\~.@"))
            text_list_add_once(arena, wrappings, text);
        start = end;
    }
}

/* How a path in the server's own name space starts: `/memories/`, `docs://` or `current:`. */
static const char *start_of_example(const struct study *study, const char *word)
{
    struct arena *arena = study->survey->arena;
    size_t length = strspn(word + (*word == '/'), "abcdefghijklmnopqrstuvwxyz_-") + (*word == '/');
    const char *name = text_copy_part(arena, word, length), *rest = word + length;

    if (length < 2)
        return nullptr;
    /* A directory that the host has is not ours to name. */
    if (*word == '/')
        return file_type_at(name) == FILE_ABSENT ? text_format(arena, "%s/", name) : nullptr;
    /* After a colon, our word might be taken for a host. */
    if (*rest != ':' || !rest[1] || text_starts_with(name, "http") || text_equal(name, "file") ||
        worker_fence_problem(study->survey->engine.worker))
        return nullptr;
    return text_format(arena, "%s%s", name, text_starts_with(rest, "://") ? "://" : ":");
}

static void add_example_starts(const struct study *study, const char *prose,
                               struct text_list *wrappings)
{
    static const char gaps[] = " \t\n\"'`(),";
    struct arena *arena = study->survey->arena;

    while (prose && *(prose += strspn(prose, gaps)) && wrappings->count < MAX_WRAPPINGS) {
        size_t length = strcspn(prose, gaps);
        const char *start = start_of_example(study, text_copy_part(arena, prose, length));
        if (start)
            text_list_add_once(arena, wrappings, text_format(arena, "%s{value}", start));
        prose += length;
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

    if (!worker_fence_problem(study->survey->engine.worker)) {
        add_json_examples(arena, own, &wrappings);
        add_json_examples(arena, tools, &wrappings);
    }
    /* As on the command lines of curl and of compilers. */
    if (argument->leaf.is_required || (own && strchr(own, '@')))
        LIST_PUSH(arena, &wrappings, "@{value}");
    if (!lead->was_accepted && (argument->leaf.is_required || draft_is_suspected(argument))) {
        add_example_starts(study, lead->reply, &wrappings);
        add_example_starts(study, own, &wrappings);
        add_example_starts(study, tools, &wrappings);
    }
    /* To some servers, `/` is their root. */
    if (draft_is_named_a_path(argument))
        LIST_PUSH(arena, &wrappings, "/{value}");
    if (lead->was_accepted || !argument->leaf.is_required)
        return wrappings;
    LIST_PUSH(arena, &wrappings, "{value}:1");
    /* A check of the form, as of a date, may look only at the start. */
    hints_examples_of(arena, &argument->leaf, &examples);
    LIST_EACH (const char *const, example, &examples)
        LIST_PUSH(arena, &wrappings, text_format(arena, "%s{value}", *example));
    return wrappings;
}

/* One that is described as a language gets the role `text`, and so all payloads, in any case. */
static bool may_hold_path(const struct study *study, size_t index, const struct lead *lead)
{
    const struct draft_argument *argument = &study->call->arguments[index];

    return !lead->depth && !lead->program && !lead->is_command && !lead->elsewhere &&
           !lead->is_masked && !argument->within && argument->kind != PATH_GLOB &&
           study->call->kind == CALL_TOOL && !draft_is_in_a_language(study->call, argument);
}

bool syntax_find_wrapping(struct study *study, size_t index, const struct lead *lead)
{
    struct draft_argument *argument = &study->call->arguments[index];
    const struct draft *draft = study->survey->draft;
    struct baits baits = study->baits;
    struct bait *bait = &baits.of[index];

    if (!may_hold_path(study, index, lead))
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

/* A language's payloads, or only the first where they cannot stand together. */
static const char *sample_of(struct arena *arena, const struct form *form)
{
    const char *text = form->joins_payloads ? text_list_join(arena, &form->payloads, "\n\n")
                                            : *form->payloads.items;

    /* Right after `file://`, our word would be a host. */
    text = text_replace(arena, text, "file://{target}/", "{uri:workspace}/{target}/");
    return text_replace(arena, text, "{target}/", "{value}-");
}

static const struct text_list *language_samples(struct survey *survey)
{
    struct arena *arena = survey->arena;
    struct form_list forms = survey->samples.count ? (struct form_list){} : suites_describe(arena);

    LIST_EACH (const struct form, form, &forms)
        if (form->check == CHECK_TEXT)
            LIST_PUSH(arena, &survey->samples, sample_of(arena, form));
    return &survey->samples;
}

void syntax_find_language(struct study *study, size_t index, const struct lead *lead)
{
    struct draft_argument *argument = &study->call->arguments[index];
    struct baits baits = study->baits;
    struct bait *bait = &baits.of[index];

    /* Without the fence, a sample might leave a file in the server's working directory. */
    if (!may_hold_path(study, index, lead) || !argument->leaf.is_required ||
        draft_is_named_a_path(argument) || worker_fence_problem(study->survey->engine.worker))
        return;
    *bait = (struct bait){
        .word = bait->word, .is_sent = true, .ending = "", .prefix = "", .suffix = ""};
    LIST_EACH (const char *const, sample, language_samples(study->survey)) {
        argument->within = *sample;
        if (argument->names_files || !study_try(study, &baits))
            break;
        struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, bait);
        argument->names_files = trace.places.count || trace.elsewhere;
    }
    argument->within = nullptr;
}
