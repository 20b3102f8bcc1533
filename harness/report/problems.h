/* Findings and errors, grouped into what a maintainer would call one problem. */
#ifndef CONFCHECK_REPORT_PROBLEMS_H
#define CONFCHECK_REPORT_PROBLEMS_H

#include "evidence/evidence.h"

/* One case's share of a problem, or one finding that belongs to no case. */
struct occurrence {
    const struct case_record *record; /* or NULL */
    struct {
        LIST_FIELDS(const struct finding *);
    } findings; /* the gravest first; none for a case in error */
};

struct problem {
    const char *title;              /* may hold text from the matrix or the server */
    const char *mistake, *fix;      /* or NULL */
    struct text_list further_fixes; /* each with a case that needs it */
    bool is_broad;                  /* many kinds of path get out */
    bool is_error;                  /* its cases could not be judged */
    struct text_list tools;         /* as "tool.argument" where a suite varied one */
    struct text_list groups;        /* the kinds of path */
    size_t case_count;
    size_t example_count; /* how many of the first occurrences tell the whole story */
    struct {
        LIST_FIELDS(struct occurrence);
    } occurrences; /* in the plan's order, which has the plainest forms first; never empty */
};

struct problem_list {
    LIST_FIELDS(struct problem);
};

/* The gravest first. Waived findings are left out. The list borrows from the evidence. */
struct problem_list problems_find(struct arena *arena, const struct evidence *evidence);

/* Whether the server reached something that it should not have. */
bool finding_is_escape(const struct finding *finding);

#endif
