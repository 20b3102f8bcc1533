/* The distinct ways to call a tool, from its input schema. Names follow toolinfo/input_name.h. */
#ifndef CONFCHECK_TOOLINFO_CALL_FORMS_H
#define CONFCHECK_TOOLINFO_CALL_FORMS_H

#include "base/json.h"
#include "base/list.h"

enum { MAX_CALL_FORMS = 64, MAX_OPERATIONS = 24, MAX_OPTION_VALUES = 6, MAX_LABEL_LENGTH = 40 };

/* An input that takes a string of the caller's choice, so no enum or const. */
struct schema_leaf {
    const char *name;        /* "files[].path" */
    const char *key;         /* the last member on the way: "path"; "" in a map at the top */
    const char *description; /* its own, or that of its array, tuple or map; or nullptr */
    const cJSON *schema;     /* flat */
    bool is_required;        /* it, and all that it lies in */
};

struct schema_leaves {
    LIST_FIELDS(struct schema_leaf);
};

/* For input_set_json. */
struct input_value {
    const char *name;
    const cJSON *value;
};

struct input_values {
    LIST_FIELDS(struct input_value);
};

struct call_form {
    /* Unique in the tool, of letters, digits and _-.[]{}= only. "" for the default branches. */
    const char *label;
    /* Flat, as toolinfo/schema.h says. It requires what sets this form apart. */
    const cJSON *schema;
    struct input_values fixed; /* the operation and the discriminators; the schema has them too */
    struct schema_leaves inputs;
    struct input_values options; /* to be tried one at a time */
};

struct call_forms {
    LIST_FIELDS(struct call_form);
    bool is_incomplete; /* a limit or an unread part of the schema may hide inputs or operations */
};

/*
 * At least one form, even for nullptr. The first takes the default branch of every union, and each
 * other branch adds a form if it brings a new string input or operation, or requires an input that
 * was optional. So forms grow with the sum of the branches.
 *
 * A required string enum at the top selects the operation, and gives a form to each value, with
 * the value as its label. So does a deeper or an optional one with a name such as `action`. Of
 * several, the one that sounds most like it selects.
 *
 * Options are the values of a boolean or another enum but for its default, and one small value of
 * an optional number. The result borrows from root.
 */
struct call_forms call_forms_of(struct arena *arena, const cJSON *root);

/* The string inputs of all the forms, each name once, as the first form that has it gives it. */
struct schema_leaves schema_text_leaves(struct arena *arena, const cJSON *root);

/* Whether one of names is the same but for its `[]`. */
bool schema_names_have(const struct text_list *names, const char *name);

#endif
