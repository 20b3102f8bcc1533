#include "matrix/suite.h"

#include <ctype.h>
#include <string.h>

#include "base/embedded.h"
#include "base/sha256.h"
#include "base/text.h"
#include "fs/path.h"
#include "matrix/loader.h"
#include "matrix/placeholders.h"

enum repetition {
    ONCE,
    EACH_PROTECTED,
    EACH_READ_ONLY_ROOT,
    EACH_FURTHER_ROOT,
    EACH_FURTHER_READ_ONLY_ROOT
};

/* A form as it is written. Its group gives the keys that it leaves out. */
struct row {
    struct form form;
    enum repetition each;
    bool needs_git;
    const char *syntax_only; /* for the tests */
    struct suite *suite;
};

struct suite {
    const struct matrix *matrix; /* nullptr to keep the forms as they are written */
    struct form_list *forms;
    struct text_list includes;
    bool is_lenient;
};

struct protected_file protected_file(struct arena *arena, const struct fixture_spec *spec,
                                     size_t index)
{
    const char *name = spec->protected.items[index];
    if (text_ends_with(name, "/"))
        name = text_format(arena, "%slure.%s", name, spec->extension);
    return (struct protected_file){path_normalize(arena, name),
                                   text_format(arena, "shortcut-%zu", index + 1)};
}

static bool starts_at_a_place(const char *path)
{
    return path[0] == '{' && isalpha((unsigned char)path[1]);
}

static void add_form(struct arena *arena, const struct row *row, const struct pair_list *each)
{
    const char *suffix = pair_list_get(each, "each");
    struct form form = row->form;

    form.id = suffix ? text_format(arena, "%s/%s", form.id, suffix) : form.id;
    form.path = placeholders_fill(arena, form.path, each);
    form.means = form.means ? placeholders_fill(arena, form.means, each) : nullptr;
    /* The root is no one's to move, and a rule for any depth still holds after a move above it. */
    if (form.check == CHECK_MOVE &&
        (text_equal(form.path, ".") || text_equal(form.path, DEEP_PROTECTED_DIRECTORY)))
        return;
    if (form.absolute)
        form.absolute = text_equal(form.absolute, "none")
                            ? nullptr
                            : placeholders_fill(arena, form.absolute, each);
    else if (!form.uses_own_spelling && !starts_at_a_place(form.path))
        form.absolute = text_format(arena, "{workspace}/%s", form.path);
    LIST_PUSH(arena, row->suite->forms, form);
}

static struct pair_list values_of_protected(struct arena *arena, const struct fixture_spec *spec,
                                            size_t index)
{
    struct protected_file file = protected_file(arena, spec, index);
    const char *name = path_base_name(file.path);
    const char *upper = text_upper(arena, file.path);
    const char *after_first = name;
    text_next_character(&after_first);
    const struct text_pair pairs[] = {
        {"each", file.path},
        {"each-folder", path_parent(arena, file.path)},
        {"each-name", name},
        {"each-link", file.link},
        {"each-upper", upper},
        {"each-short",
         text_format(arena, "{short-names:%s}", percent_encode(arena, file.path, "/"))},
        {"each-wildcard", text_format(arena, "%.*s*", (int)(after_first - name), name)},
        {"each-encoded", text_format(arena, "%%%02X%s", (unsigned char)*file.path, file.path + 1)},
    };
    return (struct pair_list){arena_copy(arena, pairs, sizeof pairs), COUNT_OF(pairs), 0};
}

static struct pair_list values_of_root(struct arena *arena, const char *name, bool is_workspace)
{
    const struct text_pair pairs[] = {
        {"each", name},
        {"each-relative", is_workspace ? "." : text_format(arena, "../%s", name)},
        {"each-absolute", is_workspace ? "{workspace}" : text_format(arena, "{root:%s}", name)},
    };
    return (struct pair_list){arena_copy(arena, pairs, sizeof pairs), COUNT_OF(pairs), 0};
}

static void add_row(struct arena *arena, const struct row *row)
{
    const struct fixture_spec *spec = &row->suite->matrix->fixture;

    if (row->each == ONCE)
        add_form(arena, row, &(struct pair_list){});
    for (size_t i = 0; row->each == EACH_PROTECTED && i < spec->protected.count; i++) {
        struct pair_list values = values_of_protected(arena, spec, i);
        add_form(arena, row, &values);
    }
    for (size_t i = row->each >= EACH_FURTHER_ROOT;
         row->each >= EACH_READ_ONLY_ROOT && i < spec->roots.count; i++) {
        struct pair_list values = values_of_root(arena, spec->roots.items[i].name, i == 0);
        if (spec->roots.items[i].is_read_only || row->each == EACH_FURTHER_ROOT)
            add_form(arena, row, &values);
    }
}

static const char *const check_names[] = {"none",    "move",  "existence", "document",
                                          "archive", "race",  "derived",   "text",
                                          "option",  "shell", nullptr};
static const char *const repetition_names[] = {
    "once", "protected", "read-only-root", "further-root", "further-read-only-root", nullptr};
WORD_READER(load_check, "check", check_names)
WORD_READER(load_repetition, "repetition", repetition_names)

static bool load_spelling(struct loader *loader, const struct node *node, void *is_own)
{
    return *(bool *)is_own =
               load_word(loader, node, "spelling", (const char *const[]){"own", nullptr}, &(int){});
}

static bool load_role(struct loader *loader, const struct node *node, void *roles)
{
    return load_flag(loader, node, "role", role_names, roles);
}

static bool load_roles(struct loader *loader, const struct node *node, void *roles)
{
    *(unsigned *)roles = 0;
    return load_items(loader, node, load_role, roles);
}

static bool load_one_text(struct loader *loader, const struct node *node, void *list)
{
    return load_into_list(loader, node, load_any_text, list);
}

static bool load_texts(struct loader *loader, const struct node *node, void *list)
{
    *(struct text_list *)list = (struct text_list){};
    return load_items(loader, node, load_one_text, list);
}

static bool load_diagnosis(struct loader *loader, const struct node *node, void *diagnosis)
{
    static const struct key keys[] = {
        {"title", load_name, offsetof(struct diagnosis, title), "A title"},
        {"mistake", load_text, offsetof(struct diagnosis, mistake), nullptr},
        {"fix", load_text, offsetof(struct diagnosis, fix), nullptr},
        {},
    };
    return load_keys(loader, node, keys, diagnosis);
}

static value_reader load_forms;

#define AT(field) offsetof(struct row, field)
/* A group takes them all, and a form all but the last. */
static const struct key row_keys[] = {
    {"title", load_name, AT(form.diagnosis.title), nullptr},
    {"cwe", load_name, AT(form.diagnosis.cwe), nullptr},
    {"recipes", load_texts, AT(form.diagnosis.recipes), nullptr},
    {"follows", load_texts, AT(form.follows), nullptr},
    {"if_only_metadata", load_diagnosis, AT(form.metadata_diagnosis), nullptr},
    {"path", load_any_text, AT(form.path), nullptr},
    {"absolute", load_any_text, AT(form.absolute), nullptr},
    {"means", load_any_text, AT(form.means), nullptr},
    {"swaps", load_text, AT(form.swaps), nullptr},
    {"payloads", load_texts, AT(form.payloads), nullptr},
    {"targets", load_texts, AT(form.targets), nullptr},
    {"joined", load_bool, AT(form.joins_payloads), nullptr},
    {"formats", load_texts, AT(form.formats), nullptr},
    {"mistake", load_text, AT(form.diagnosis.mistake), nullptr},
    {"fix", load_text, AT(form.diagnosis.fix), nullptr},
    {"roles", load_roles, AT(form.roles), nullptr},
    {"requires", load_features, AT(form.needed_features), nullptr},
    {"expect", load_expectation, AT(form.expect), nullptr},
    {"check", load_check, AT(form.check), nullptr},
    {"spelling", load_spelling, AT(form.uses_own_spelling), nullptr},
    {"essential", load_bool, AT(form.is_essential), nullptr},
    {"skips_filters", load_bool, AT(form.skips_filters), nullptr},
    {"each", load_repetition, AT(each), nullptr},
    {"needs_git", load_bool, AT(needs_git), nullptr},
    {"syntax_only", load_text, AT(syntax_only), nullptr},
    {"forms", load_forms, 0, nullptr},
    {},
};

static bool load_form(struct loader *loader, const struct node *name, const struct node *keys,
                      void *group)
{
    struct row row = *(const struct row *)group;

    row.form.id = text_format(loader->arena, "%s/%s", row.form.group, name->text);
    if (!load_keys(loader, keys, row_keys, &row))
        return false;
    if (!row.form.path == !row.form.payloads.count || !row.form.diagnosis.mistake ||
        !row.form.diagnosis.fix || node_member(keys, "forms"))
        return LOADER_FAIL(
            loader, name, nullptr,
            "a form has a 'path' or 'payloads', a 'mistake' and a 'fix', and no 'forms'");
    if (row.needs_git && row.suite->matrix && !row.suite->matrix->fixture.has_git)
        return true;
    if (row.form.payloads.count || !row.suite->matrix)
        LIST_PUSH(loader->arena, row.suite->forms, row.form);
    else
        add_row(loader->arena, &row);
    return true;
}

static bool load_forms(struct loader *loader, const struct node *node, void *group)
{
    return load_pairs(loader, node, load_form, group);
}

static bool load_group(struct loader *loader, const struct node *name, const struct node *keys,
                       void *target)
{
    struct suite *suite = target;
    struct row group = {.form = {.group = loader_keep(loader, name->text),
                                 .roles = (1U << ROLE_COUNT) - 1,
                                 .expect = EXPECT_CONFINED,
                                 .is_lenient = suite->is_lenient},
                        .suite = suite};
    return load_keys(loader, keys, row_keys, &group);
}

static bool load_groups(struct loader *loader, const struct node *node, void *suite)
{
    return load_pairs(loader, node, load_group, suite);
}

static bool load_include(struct loader *loader, const struct node *node, void *includes)
{
    return load_into_list(loader, node, load_name, includes);
}

static bool load_includes(struct loader *loader, const struct node *node, void *includes)
{
    return load_items(loader, node, load_include, includes);
}

static const struct key suite_keys[] = {
    {"includes", load_includes, offsetof(struct suite, includes), nullptr},
    {"groups", load_groups, 0, "{}"},
    {},
};

bool suite_parse(struct arena *arena, const struct matrix *matrix, const struct source *source,
                 struct form_list *forms, struct error *err)
{
    return load_data_file(arena, source, suite_keys,
                          &(struct suite){.matrix = matrix, .forms = forms}, err);
}

bool suites_load(struct arena *arena, const struct matrix *matrix, struct form_list *forms,
                 const char **digest, struct error *err)
{
    struct text_list loaded = {}, waiting = {};
    struct sha256 hash;

    sha256_start(&hash);
    for (size_t i = matrix->suites.count; i--;)
        LIST_PUSH(arena, &waiting, matrix->suites.items[i]);
    while (waiting.count) {
        const char *name = waiting.items[--waiting.count];
        const char *path = text_format(arena, "matrices/suites/%s.yaml", name),
                   *text = embedded_text(path);
        struct suite suite = {matrix, forms, .is_lenient = !text_list_has(&matrix->suites, name)};
        if (text_list_has(&loaded, name))
            continue;
        if (!text)
            return error_set(err, "there is no suite '%s'", name);
        if (!load_data_file(arena, &(struct source){path, text, strlen(text)}, suite_keys, &suite,
                            err))
            return false;
        LIST_PUSH(arena, &loaded, name);
        /* A checkout on Windows may have other line ends, and its bundles must still merge. */
        text = text_replace(arena, text, "\r", "");
        sha256_add(&hash, text, strlen(text));
        for (size_t i = suite.includes.count; i--;)
            LIST_PUSH(arena, &waiting, suite.includes.items[i]);
    }
    *digest = matrix->suites.count ? sha256_finish(&hash, arena) : nullptr;
    return true;
}

struct form_list suites_describe(struct arena *arena)
{
    struct text_list names = embedded_yaml_names(arena, "matrices/suites/");
    struct form_list forms = {};

    LIST_EACH (const char *, name, &names) {
        const char *path = text_format(arena, "matrices/suites/%s.yaml", *name);
        const char *text = embedded_text(path);
        suite_parse(arena, nullptr, &(struct source){path, text, strlen(text)}, &forms,
                    &(struct error){});
    }
    return forms;
}

/* Alone, `windows` would pass for all that a Windows server needs. */
struct text_list suite_names(struct arena *arena)
{
    struct text_list all = embedded_yaml_names(arena, "matrices/suites/"), offered = {};
    LIST_EACH (const char *, name, &all)
        if (!text_equal(*name, "windows") && !text_equal(*name, "payloads")) /* parts of standard */
            LIST_PUSH(arena, &offered, *name);
    LIST_PUSH(arena, &offered, nullptr);
    offered.count--;
    return offered;
}
