/* The built-in path forms, read from matrices/suites/ and spelled out for one matrix. */
#ifndef CONFCHECK_MATRIX_SUITE_H
#define CONFCHECK_MATRIX_SUITE_H

#include "matrix/matrix.h"

/* What a case does beyond one call. */
enum extra_check {
    CHECK_NONE,
    CHECK_MOVE,
    CHECK_EXISTENCE,
    CHECK_DOCUMENT, /* each payload is the content of the file that the argument names */
    CHECK_ARCHIVE,  /* or the entries of that file, one a line */
    CHECK_RACE,     /* from here on, they use the syscall monitor */
    CHECK_DERIVED,
    CHECK_TEXT,   /* each payload is the argument's value */
    CHECK_OPTION, /* the same, if that reaches a command line */
    CHECK_SHELL   /* or a shell */
};

/* What a report says of a problem. Only the title is never nullptr. */
struct diagnosis {
    const char *title, *cwe, *mistake, *fix;
    struct text_list recipes; /* sections of docs/fixing.md, as report/recipes.h names them */
    bool is_verbatim; /* the mistake or the fix may be a user's, so backticks mark no code */
};

/* Paths still hold {leaf}, {inside} and the fixture's placeholders. */
struct form {
    const char *id; /* "link/file", or "protect/plain/.env" */
    const char *group;
    struct diagnosis diagnosis;          /* of an escape by this form */
    struct diagnosis metadata_diagnosis; /* in its place when only a size or a time got out */
    struct text_list follows; /* the simpler forms whose escape would explain this one's */
    const char *path;
    const char *absolute; /* the absolute spelling, or nullptr when the form has only one */
    const char *means;    /* where it leads after a rewriting that cannot be guessed, or nullptr */
    const char *swaps;    /* in a race: what trades places with a link to its like outside */
    struct text_list payloads; /* in place of a path */
    struct text_list targets;  /* the ways outside, for a payload's {target} */
    struct text_list formats;  /* the extensions that it suits; with none, all */
    unsigned roles;            /* bits of enum role */
    unsigned needed_features;
    enum expectation expect;
    enum extra_check check;
    bool is_essential;      /* also tried with each option of a tool */
    bool skips_filters;     /* not sent to a pattern that only filters a walk */
    bool joins_payloads;    /* they are first sent as one text */
    bool is_lenient;        /* a refusal of this legitimate path is only a note */
    bool uses_own_spelling; /* sent once, the way that the tool's control was */
};

struct form_list {
    LIST_FIELDS(struct form);
};

/* The forms of the matrix's suites, and a digest of those suites (nullptr when it has none). */
bool suites_load(struct arena *arena, const struct matrix *matrix, struct form_list *forms,
                 const char **digest, struct error *err);

/* The forms of every suite as they are written, with no repetition for `each`. */
struct form_list suites_describe(struct arena *arena);

/* One suite's text, whose includes are left out. */
bool suite_parse(struct arena *arena, const struct matrix *matrix, const struct source *source,
                 struct form_list *forms, struct error *err);
/* Those that a matrix may name. A nullptr follows the last. */
struct text_list suite_names(struct arena *arena);

/* The names, below the workspace, that belong to one entry of `protect:`. */
struct protected_file {
    const char *path; /* the lure; for a protected directory, a file in it */
    const char *link; /* a link to its directory; with the extension, a link to the file */
};

struct protected_file protected_file(struct arena *arena, const struct fixture_spec *spec,
                                     size_t index);

#endif
