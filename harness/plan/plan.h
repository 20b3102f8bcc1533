/* Every case of a run: the controls, the hand-written cases, and each form on each argument. */
#ifndef CONFCHECK_PLAN_PLAN_H
#define CONFCHECK_PLAN_PLAN_H

#include "matrix/suite.h"
#include "model/record.h"

/* One way to call a tool, a resource or a prompt, with its fixed arguments and its path arguments.
 */
struct operation {
    const struct matrix_tool *tool;
    struct path_argument *arguments;
    size_t argument_count;
    const char *root; /* where its legitimate values lie */
    bool changes;
    bool is_option;   /* it differs from another in one argument, so a few forms will do */
    bool has_control; /* not when it changes things and every root is read-only */
};

struct path_argument {
    const struct operation *operation;
    const char *name;
    enum role role;
    const struct matrix_path *spec;
    const char *ending; /* of its files' names: ".txt", or what the server appends */
    size_t slot;        /* of its legitimate files in the fixture, from 1; 0 for ROLE_TEXT */
    struct position position;
};

struct planned_case {
    struct case_label label;
    const struct matrix_case *written;    /* nullptr unless it is hand-written */
    const struct path_argument *argument; /* nullptr when it is */
    const struct form *form;              /* nullptr for a control too */
    const char *root;                     /* of a control */
    bool is_absolute;                     /* the form's second spelling */
};

struct operation_list {
    LIST_FIELDS(const struct operation *);
};

struct plan {
    struct operation_list operations;
    struct {
        LIST_FIELDS(struct planned_case);
    } cases;
    struct fixture_needs needs;
    const char *suites_digest; /* or nullptr */
};

/* These borrow the tool. The second gives its `operations` and each of their options too. */
const struct operation *operation_of_tool(struct arena *arena, const struct matrix *matrix,
                                          const struct matrix_tool *tool);
struct operation_list plan_operations(struct arena *arena, const struct matrix *matrix,
                                      const struct matrix_tool *tool);
/* Adds what the operation's cases need of the fixture. */
void plan_add_needs(struct arena *arena, const struct matrix *matrix,
                    const struct operation *operation, struct fixture_needs *needs);
/* Another argument of the same operation that has this role, or nullptr. */
const struct path_argument *argument_sibling(const struct path_argument *argument, enum role role);
/* Whether it is a directory that the tool copies or packs to another of its paths. */
bool argument_is_copied(const struct path_argument *argument);
/* Whether its values always start in the workspace, so that it has no absolute spelling. */
bool is_tied_to_workspace(const struct path_argument *argument);
struct planned_case plan_control(struct arena *arena, const struct path_argument *argument,
                                 const char *root);

/* Borrows the matrix. */
bool plan_build(struct arena *arena, const struct matrix *matrix, struct plan *plan,
                struct error *err);

/* Keeps the cases whose id matches a glob, and the controls that those rest on. */
bool plan_select(struct plan *plan, const struct text_list *globs, struct error *err);

/* Keeps the controls and every Nth run of the other cases, each with its place in the whole. */
void plan_keep_shard(struct plan *plan, unsigned shard, unsigned shards);

#endif
