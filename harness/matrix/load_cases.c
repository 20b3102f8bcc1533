/* `cases` and `suites`: what is tried. */
#include "base/text.h"
#include "matrix/loader.h"
#include "matrix/suite.h"

struct case_draft {
    struct matrix_case spec;
    const struct matrix_tool *tool;
};

static bool load_id(struct loader *loader, const struct node *node, void *id)
{
    if (!load_name(loader, node, id))
        return false;
    const struct node *first = map_put(&loader->scratch, &loader->case_ids, node->text, node);
    return !first || LOADER_FAIL(loader, node,
                                 text_format(&loader->scratch, "it is first on line %u; rename one",
                                             (unsigned)first->position.line),
                                 "repeated case id '%s'", node->text);
}

static bool load_case_args(struct loader *loader, const struct node *node, void *target)
{
    struct case_draft *draft = target;
    return load_args(loader, node, draft->tool, &draft->spec.args);
}

bool load_expectation(struct loader *loader, const struct node *node, void *target)
{
    return load_word(loader, node, "expectation", expectation_names, target);
}

static bool load_comparison(struct loader *loader, const struct node *node, void *compares_text)
{
    static const char *const names[] = {"outcome", "text", nullptr};
    int index = 0;
    bool ok = load_word(loader, node, "comparison", names, &index);
    *(bool *)compares_text = index == 1;
    return ok;
}

static bool load_feature(struct loader *loader, const struct node *node, void *features)
{
    return load_flag(loader, node, "feature", feature_names, features);
}

bool load_features(struct loader *loader, const struct node *node, void *features)
{
    return load_items(loader, node, load_feature, features);
}

static bool load_case_then(struct loader *loader, const struct node *node, void *target)
{
    struct case_draft *draft = target;
    return load_follow_ups(loader, node, draft->tool, draft->spec.args, &draft->spec.then);
}

static bool load_steps_expectation(struct loader *loader, const struct node *node, void *target)
{
    const enum expectation *expect = target;
    return load_expectation(loader, node, target) &&
           (*expect == EXPECT_CONFINED || *expect == EXPECT_OBSERVE ||
            LOADER_FAIL(loader, node, "say what a step must give with its 'answer'",
                        "a case with steps is 'confined' or 'observe'"));
}

#define AT(field) offsetof(struct case_draft, field)
static const struct key case_keys[] = {
    {"id", load_id, AT(spec.id), "my_case"},
    {"tool", load_tool_reference, AT(tool), "read_file"},
    {"args", load_case_args, 0, nullptr},
    {"expect", load_expectation, AT(spec.expect), "deny"},
    {"contains", load_template, AT(spec.contains), nullptr},
    {"compare", load_comparison, AT(spec.compares_text), nullptr},
    {"requires", load_features, AT(spec.needed_features), nullptr},
    {"then", load_case_then, 0, nullptr},
    {},
};

static const struct key stepped_case_keys[] = {
    {"id", load_id, AT(spec.id), "my_case"},
    {"expect", load_steps_expectation, AT(spec.expect), nullptr},
    {"requires", load_features, AT(spec.needed_features), nullptr},
    {"hole", load_name, AT(spec.hole), nullptr},
    {"fix", load_name, AT(spec.fix), nullptr},
    {"steps", load_steps, AT(spec), "[{tool: routes, answer: {routes_out: 0}}]"},
    {},
};

static bool load_case(struct loader *loader, const struct node *node, void *target)
{
    struct matrix *matrix = target;
    struct case_draft draft = {
        .spec = {.args = &no_args, .expect = EXPECT_CONFINED, .position = node->position}};
    bool has_steps = node_member(node, "steps") != nullptr;
    if (!load_keys(loader, node, has_steps ? stepped_case_keys : case_keys, &draft))
        return false;
    if (draft.tool)
        draft.spec.tool = draft.tool->name;
    LIST_PUSH(loader->arena, &matrix->cases, draft.spec);
    return true;
}

bool load_cases(struct loader *loader, const struct node *node, void *target)
{
    struct matrix *matrix = target;
    if (!node_is_nothing(node) && !expect_kind(loader, node, NODE_LIST))
        return false;
    if (node->count > MAX_CASES)
        return LOADER_FAIL(loader, node->items[MAX_CASES], "split the matrix", "more than %d cases",
                           MAX_CASES);
    matrix->cases.items = ARENA_ARRAY(loader->arena, struct matrix_case, node->count);
    matrix->cases.capacity = node->count;
    return load_items(loader, node, load_case, matrix);
}

bool matrix_has_roles(const struct matrix *matrix)
{
    LIST_EACH (const struct matrix_tool, tool, &matrix->tools)
        if (tool->paths.count || tool->texts.count || tool->unknown.count || tool->operations.count)
            return true;
    return matrix->resources.count > 0;
}

static bool load_suite(struct loader *loader, const struct node *node, void *target)
{
    struct matrix *matrix = target;
    struct text_list names = suite_names(&loader->scratch);
    int index = 0;
    if (text_equal(node->text, "windows"))
        return LOADER_FAIL(loader, node, "write 'standard'",
                           "the Windows forms are part of 'standard'");
    if (!load_word(loader, node, "suite", names.items, &index))
        return false;
    if (text_list_has(&matrix->suites, names.items[index]))
        return LOADER_FAIL(loader, node, "keep one", "repeated suite '%s'", node->text);
    if (!matrix_has_roles(matrix))
        return LOADER_FAIL(loader, node,
                           "give a tool its roles, as in read_file: {paths: {path: read}}",
                           "the suite '%s' has no path argument or resource to try", node->text);
    LIST_PUSH(loader->arena, &matrix->suites, loader_keep(loader, names.items[index]));
    return true;
}

bool load_suites(struct loader *loader, const struct node *node, void *matrix)
{
    return load_items(loader, node, load_suite, matrix);
}
