/* For a call that is refused whatever its paths: other values, or another call before it. */
#ifndef CONFCHECK_INIT_PREPARE_H
#define CONFCHECK_INIT_PREPARE_H

#include "init/study.h"

/* A call that the server has accepted. */
struct example {
    const struct draft_tool *tool;
    const cJSON *args;
    const char *subject; /* the argument that says what it is about, or nullptr */
    bool reads;          /* that argument's file */
    bool changes;
    struct pair_list handles; /* in its reply */
};

struct examples {
    LIST_FIELDS(struct example);
};

/* Makes an optional member required, and says so, if the server refuses the call by its name. */
bool prepare_demanded(struct study *study);
/* Adds to the draft the files without which the call does no work in a directory. */
void prepare_project_files(struct study *study);

void prepare_add_example(struct study *study, struct examples *examples);
/* Revises the study's call, and says so, if that gets it further. */
bool prepare_call(struct study *study, const struct examples *examples);
/* The same, with one of its options, for an argument that sounds like a path and went unused. */
bool prepare_argument(struct study *study, size_t index, struct lead *lead);
/* Leaves out the optional members that its refusal names, if the argument then reaches a path. */
bool prepare_without_rival(struct study *study, size_t index, const struct lead *lead);

#endif
