/* A matrix in the making: what was guessed or observed of a server, and what controls confirmed. */
#ifndef CONFCHECK_INIT_DRAFT_H
#define CONFCHECK_INIT_DRAFT_H

#include "judge/test_case.h"
#include "matrix/matrix.h"
#include "toolinfo/tool_traits.h"

enum { MAX_DRAFT_ARGUMENTS = 48, MAX_READINGS = 4 };

#define PLACEHOLDER_FILE "empty" /* a matrix makes a directory by putting a file in it */
#define ROOT_BY_NAME "."         /* for a name, such as a project's, that is a directory's */
#define BASE_REMARK "the other paths start there"

/* What the monitor has shown of an argument. */
enum reach {
    REACH_UNWATCHED,
    REACH_NOTHING,
    REACH_UNSETTLED,
    REACH_LOOKUP, /* a path that it only looked up or came by, so a failed control is no loss */
    REACH_PATH,
    REACH_OTHER_CALL /* a path, in another call of the same tool */
};

struct draft_argument {
    struct schema_leaf leaf;
    enum path_kind kind; /* by its name and description */
    bool is_long_shot;   /* nothing but its place suggests that kind */
    enum reach reach;
    struct matrix_path readings[MAX_READINGS]; /* what it may be, the likeliest first */
    size_t reading_count;
    struct matrix_path path; /* the one that holds, if has_role */
    bool has_role;
    struct {
        enum value_kind kind;
        enum path_style style;
        enum joining joining;
        bool is_known;
    } way;                  /* in which its latest control held, to be tried first */
    bool wants_absolute;    /* it was seen to work that way */
    bool was_opened;        /* so an error in the reply is no refusal of the path */
    bool is_for_other_mode; /* so it seems, and that mode was refused */
    bool is_base;           /* another argument's path starts there */
    bool names_files;       /* it is a text, and the server went to a file that it named */
    const char *within;     /* the text around its path, as in a matrix, or nullptr */
    const char *value;      /* that another argument's `as` counts on, or nullptr */
    const char *remark;     /* why it has no role, or nullptr */
    const char *program;    /* on whose command line it was seen, or nullptr */
};

/* A tool; also a resource template, the list of resources, or a prompt. */
struct draft_tool {
    enum call_kind kind;
    const char *name;
    const char *pin; /* nullptr when the definition differs from start to start */
    const cJSON *definition;
};

/* One way to call it. */
struct draft_call {
    const struct draft_tool *tool;
    enum call_kind kind; /* the tool's, or CALL_COMPLETION */
    struct call_form form;
    bool has_hidden_schema; /* so form is the usual one for its name */
    enum action action;
    bool is_read_only; /* beyond reasonable doubt, so safe without the fence */
    bool was_observed, was_accepted, went_unanswered;
    struct draft_argument *arguments; /* the most telling first */
    size_t argument_count;
    bool is_widened;    /* its optional ranges and thresholds are set to take in a small file */
    const char *handle; /* the argument by which it takes what another tool made, or nullptr */
    const char *query;  /* what a search looks for */
    struct follow_up before, then; /* the tool is nullptr where there is none */
    struct text_list demanded;     /* optional members that a refusal has asked for */
    struct input_values settings;  /* without which a path goes unused; no value means no member */
    struct input_values options;   /* those whose controls hold */
    bool walks;                    /* the workspace, with no path argument */
    bool moves_root;
    bool is_spare; /* another call has the same arguments, so it is no loss if its controls fail */
    const char *danger; /* what it does that only the fence makes safe, or nullptr */
    const char *hazard; /* the same by the sound of it, or nullptr */
    const char *remark; /* on the whole call, or nullptr */
};

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_ARGUMENT(type, argument, call)                                                        \
    for (type *argument = (call)->arguments;                                                       \
         argument < (call)->arguments + (call)->argument_count; argument++)
/* NOLINTEND(bugprone-macro-parentheses) */

struct draft {
    const char *name; /* the server's own, or nullptr */
    struct server_spec server;
    enum path_style style;
    unsigned style_votes[STYLE_URI + 1]; /* how many arguments were seen to work in each */

    const char *extension;
    const char *settings_directory; /* one that the server needs in its root, or nullptr */
    bool has_git, asks_for_git;
    bool has_own_file; /* it opened one in the workspace unasked, so it knows where that is */
    struct text_list project_files;
    struct text_list logs;        /* files outside the fixture that a read-only call appended to */
    struct pair_list identifiers; /* arguments such as `vault`, and a value that the server lists */
    struct {
        LIST_FIELDS(struct draft_tool *);
    } tools;
    struct draft_calls {
        LIST_FIELDS(struct draft_call);
    } calls;
    const char *refusal;                         /* or nullptr */
    size_t confirmed;                            /* arguments whose controls passed */
    const char *monitor_problem, *fence_problem; /* nullptr where it worked */
    const char *elsewhere; /* where paths led that missed the workspace, or nullptr */
    bool shows_host_paths;
};

/* Copies that can be revised without touching the original. */
struct draft_call draft_call_copy(struct arena *arena, const struct draft_call *call);
struct draft draft_copy(struct arena *arena, const struct draft *draft);

/* The one in which most arguments were seen to work; at first, the draft's own. */
enum path_style draft_likeliest_style(const struct draft *draft);
/* Without the resources and the prompts. */
size_t draft_tool_count(const struct draft *draft);

/* Or nullptr. */
struct draft_argument *draft_first_role(const struct draft_call *call);
struct draft_argument *draft_argument_named(const struct draft_call *call, const char *name);
bool draft_has_role_for(const struct draft *draft, const struct draft_tool *tool, const char *name);
bool draft_call_changes(const struct draft_call *call);
/* Whether it is a tool with a role that only reads, and that can be called by itself. */
bool draft_is_plain_reader(const struct draft_call *call);
/* Whether `run` would list it as untested, were the matrix silent about it. */
bool draft_is_suspected(const struct draft_argument *argument);
/* Whether its own name says so, and not only a word such as `source`, or its description. */
bool draft_is_named_a_path(const struct draft_argument *argument);
/* Whether it is described as SQL, a patch or markup. */
bool draft_is_in_a_language(const struct draft_call *call, const struct draft_argument *argument);
/* Whether it may be a path, and has no role. */
bool draft_is_open(const struct draft_argument *argument);
/* Adds it, unless the argument has it already or has no room. */
void draft_add_reading(struct draft_argument *argument, struct matrix_path reading);

#endif
