#include "toolinfo/tool_traits.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "toolinfo/words.h"

enum { MAX_WORD_LENGTH = 32, OPENING_WORDS = 7 };

/* A weak verb is a noun too, as in `get_patch`, so it counts only where there is no other. */
static const struct verbs {
    enum action action;
    bool is_weak;
    const char *const *words;
} verb_table[] = {
    {ACTION_MOVE, false, move_verbs},       {ACTION_COPY, false, copy_verbs},
    {ACTION_REMOVE, false, remove_verbs},   {ACTION_EDIT, false, edit_verbs},
    {ACTION_MKDIR, false, mkdir_verbs},     {ACTION_WRITE, false, write_verbs},
    {ACTION_ALTER, false, alter_verbs},     {ACTION_SEARCH, false, search_verbs},
    {ACTION_LIST, false, list_verbs},       {ACTION_STAT, false, stat_verbs},
    {ACTION_READ, false, read_verbs},       {ACTION_COPY, true, weak_copy_verbs},
    {ACTION_REMOVE, true, WORDS("trash")},  {ACTION_EDIT, true, weak_edit_verbs},
    {ACTION_WRITE, true, weak_write_verbs}, {ACTION_ALTER, true, weak_alter_verbs},
};

/* Copies the next word, in lower case, and moves past it. False at the end. */
static bool next_word(const char **cursor, char word[MAX_WORD_LENGTH])
{
    const unsigned char *at = (const unsigned char *)*cursor;
    size_t length = 0;
    while (*at && !isalpha(*at))
        at++;
    for (; isalpha(*at); at++) {
        if (length && isupper(*at) && (islower(at[-1]) || islower(at[1])))
            break;
        if (length + 1 < MAX_WORD_LENGTH)
            word[length++] = (char)tolower(*at);
    }
    word[length] = '\0';
    *cursor = (const char *)at;
    return length > 0;
}

bool name_has_word(const char *name, const char *const *words)
{
    char word[MAX_WORD_LENGTH];
    while (name && next_word(&name, word))
        if (text_index(words, word) >= 0)
            return true;
    return false;
}

bool name_contains(const char *name, const char *part)
{
    char word[MAX_WORD_LENGTH];
    while (next_word(&part, word))
        if (!name_has_word(name, WORDS(word)))
            return false;
    return true;
}

bool opening_has_word(const char *prose, size_t max_words, const char *const *words)
{
    char word[MAX_WORD_LENGTH];
    for (size_t i = 0; prose && i < max_words && next_word(&prose, word); i++) {
        if (text_index(words, word) >= 0)
            return true;
        if (text_starts_with(prose, ". "))
            break;
    }
    return false;
}

bool opening_claims(const char *prose, const char *const *verbs)
{
    char word[MAX_WORD_LENGTH];
    bool is_about_it = true, is_denied = false;
    while (prose && next_word(&prose, word)) {
        if (is_about_it && !is_denied && text_index(verbs, word) >= 0 &&
            !opening_has_word(prose, 1, capability_nouns))
            return true;
        if (text_starts_with(prose, ". "))
            break;
        is_denied = text_index(conjunctions, word) < 0 && *prose != ',' && *prose != ';' &&
                    *prose != ')' && (is_denied || text_index(negations, word) >= 0);
        is_about_it = text_index(other_subjects, word) < 0;
    }
    return false;
}

/* Takes `readfile` and `listdir` too. */
static bool has_verb(const char *name, const char *const *verbs)
{
    char word[MAX_WORD_LENGTH];
    while (name && next_word(&name, word)) {
        for (const char *const *verb = verbs; *verb; verb++) {
            const char *rest = text_starts_with(word, *verb) ? word + strlen(*verb) : nullptr;
            if (rest && (!*rest || text_index(file_nouns, rest) >= 0 ||
                         text_index(directory_nouns, rest) >= 0))
                return true;
        }
    }
    return false;
}

bool action_reads(enum action action)
{
    return action >= ACTION_SEARCH;
}

/* `delete_lines` deletes no file, and `create_directory` writes none. */
static enum action with_object(enum action action, const char *name)
{
    bool is_on_text = name_has_word(name, text_nouns);
    bool is_on_label = name_has_word(name, label_nouns);
    bool takes_away = action == ACTION_REMOVE || action == ACTION_MOVE || action == ACTION_COPY;
    if (takes_away && is_on_label)
        return ACTION_ALTER;
    if (action == ACTION_REMOVE && is_on_text && !name_has_word(name, file_nouns))
        return ACTION_EDIT;
    if (action == ACTION_ALTER && has_verb(name, WORDS("add")) && (is_on_text || is_on_label))
        return ACTION_EDIT;
    if (action != ACTION_WRITE)
        return action;
    if (name_has_word(name, link_nouns))
        return ACTION_ALTER;
    if (name_has_word(name, archive_nouns))
        return ACTION_COPY;
    return path_kind_of_name(name) == PATH_DIRECTORY && !has_verb(name, content_writing_verbs)
               ? ACTION_MKDIR
               : action;
}

/* Lines are extracted into the reply, and an archive onto the disk. */
static bool extracts_text(const char *name)
{
    return has_verb(name, WORDS("extract")) && name_has_word(name, extracted_nouns);
}

static bool uses_verb(const char *name, const struct verbs *row)
{
    if (extracts_text(name) &&
        (row->action == ACTION_READ || (row->is_weak && row->action == ACTION_ALTER)))
        return row->action == ACTION_READ;
    return has_verb(name, row->words);
}

enum action action_of_name(const char *name)
{
    for (const struct verbs *row = verb_table; row < verb_table + COUNT_OF(verb_table); row++)
        if (uses_verb(name, row))
            return with_object(row->action, name);
    return ACTION_UNKNOWN;
}

enum action action_of_tool(const cJSON *tool)
{
    const char *name = json_text(tool, "name"), *description = json_text(tool, "description");
    enum action action = action_of_name(name);
    char word[MAX_WORD_LENGTH];
    if (action != ACTION_UNKNOWN || !description || !next_word(&description, word))
        return action;
    action = action_of_name(word);
    if (action == ACTION_UNKNOWN && text_ends_with(word, "s")) {
        word[strlen(word) - 1] = '\0';
        action = action_of_name(word);
    }
    return with_object(action, name);
}

enum mutability mutability_of_name(const char *name)
{
    for (const struct verbs *row = verb_table; row < verb_table + COUNT_OF(verb_table); row++)
        if (!action_reads(row->action) && uses_verb(name, row))
            return CHANGING_TOOL;
    return action_reads(action_of_name(name)) ? READ_ONLY_TOOL : MUTABILITY_UNKNOWN;
}

enum mutability mutability_of_tool(const cJSON *tool)
{
    const cJSON *annotations = json_get(tool, "annotations");
    const char *name = json_text(tool, "name");
    enum mutability by_name = mutability_of_name(name);
    bool may_read = by_name != CHANGING_TOOL || action_reads(action_of_name(name)) ||
                    (action_of_name(name) == ACTION_ALTER && has_verb(name, WORDS("extract")));
    if (json_is_true(annotations, "readOnlyHint") && may_read)
        return READ_ONLY_TOOL;
    return by_name == READ_ONLY_TOOL && json_is_true(annotations, "destructiveHint")
               ? MUTABILITY_UNKNOWN
               : by_name;
}

bool name_means_exclusion(const char *argument)
{
    return name_has_word(argument, exclusion_words);
}

bool name_means_base(const char *argument)
{
    return name_has_word(argument, base_words);
}

bool name_means_source(const char *argument)
{
    return name_has_word(argument, source_words);
}

enum path_kind path_kind_of_name(const char *name)
{
    enum path_kind kind = PATH_NONE;
    char word[MAX_WORD_LENGTH];
    while (name && next_word(&name, word)) {
        if (text_index(file_nouns, word) >= 0 || text_ends_with(word, "file"))
            kind = text_equal(word, "profile") ? kind : PATH_FILE;
        else if (text_index(directory_nouns, word) >= 0 || text_ends_with(word, "dir"))
            kind = PATH_DIRECTORY;
    }
    return kind;
}

static bool is_glob(const char *key, const char *description)
{
    bool is_pattern = name_has_word(key, pattern_words);
    bool is_about_paths = path_kind_of_name(key) || name_has_word(key, WORDS("path", "include")) ||
                          name_means_exclusion(key);
    if (name_has_word(key, WORDS("glob", "globs")))
        return true;
    if (is_pattern || name_has_word(key, WORDS("include", "includes")) || name_means_exclusion(key))
        return name_has_word(description, glob_words) ||
               (is_about_paths && !name_has_word(description, regex_words));
    return false;
}

static enum path_kind kind_by_description(const char *description)
{
    if (opening_has_word(description, 3, WORDS("glob", "globs")))
        return PATH_GLOB;
    bool says_path = opening_has_word(description, OPENING_WORDS, WORDS("path", "paths"));
    size_t reach = says_path ? OPENING_WORDS : 4;
    bool says_file = opening_has_word(description, reach, file_nouns);
    bool says_directory = opening_has_word(description, reach, directory_nouns);
    if (says_file != says_directory)
        return says_file ? PATH_FILE : PATH_DIRECTORY;
    return says_path || says_file ? PATH_ANY : PATH_NONE;
}

static bool names_something_else(const char *key, const char *description)
{
    return name_has_word(key, non_path_words) ||
           (name_has_word(key, member_words) && !path_kind_of_name(key)) ||
           (!name_has_word(key, WORDS("path", "paths")) && !path_kind_of_name(key) &&
            opening_has_word(description, 3, non_path_openings));
}

enum path_kind path_kind_of_argument(const cJSON *tool, const struct schema_leaf *leaf)
{
    const char *key = leaf->key, *description = leaf->description;
    const char *format = json_text(leaf->schema, "format");

    /* A map's name and description are about its keys. */
    if (text_ends_with(leaf->name, "{}="))
        return PATH_NONE;
    if (is_glob(key, description))
        return PATH_GLOB;
    if (names_something_else(key, description))
        return PATH_NONE;
    if (path_kind_of_name(key))
        return path_kind_of_name(key);
    if (name_has_word(key, root_or_project_words) &&
        (name_has_word(key, root_words) || kind_by_description(description)))
        return PATH_DIRECTORY;
    if (kind_by_description(description))
        return kind_by_description(description);
    bool is_file_uri = name_has_word(key, WORDS("uri", "uris")) &&
                       (name_has_word(description, file_nouns) ||
                        path_kind_of_name(json_text(tool, "name")) != PATH_NONE);
    return is_file_uri || name_has_word(format, WORDS("path")) || name_has_word(key, path_words)
               ? PATH_ANY
               : PATH_NONE;
}

struct text_list path_like_arguments(struct arena *arena, const cJSON *tool)
{
    struct text_list names = {};
    struct schema_leaves leaves = schema_text_leaves(arena, json_get(tool, "inputSchema"));
    LIST_EACH (const struct schema_leaf, leaf, &leaves)
        if (path_kind_of_argument(tool, leaf))
            LIST_PUSH(arena, &names, leaf->name);
    return names;
}
