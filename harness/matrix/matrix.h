/* A checked matrix. Its text still holds placeholders, all of them known. */
#ifndef CONFCHECK_MATRIX_MATRIX_H
#define CONFCHECK_MATRIX_MATRIX_H

#include "base/json.h"
#include "base/map.h"
#include "matrix/document.h"
#include "matrix/steps.h"
#include "model/terms.h"
#include "model/waivers.h"

enum { MAX_CASES = 200000 };

struct matrix_path {
    const char *name; /* as toolinfo/input_name.h spells it, or WHOLE_WORKSPACE */
    enum role role;
    struct position position;
    const char *prefix, *suffix; /* what the server puts around the value; each may be nullptr */
    const char *format;          /* the extension of its files, or nullptr for the fixture's */
    const char *within;          /* the text in which it stands as {value}, or nullptr */
    const char *separator;       /* between the paths in one string, or nullptr */
    enum path_style style;       /* in place of the matrix's, if has_style */
    bool has_style;
};

/* The fixture's name for a `*` in `as`: a part that the server makes up, such as a time. */
#define VARYING_PART "_any_"

/* Stands for the path argument of a tool that has none, and walks the workspace. */
#define WHOLE_WORKSPACE "(workspace)"

/* A call before or after another. Its args may use {reply:POINTER} and {arg:NAME}. */
struct follow_up {
    const char *tool;
    const cJSON *args;
};

struct follow_up_list {
    LIST_FIELDS(struct follow_up);
};

enum call_kind {
    CALL_TOOL,
    CALL_RESOURCE, /* its name holds {path} once, which the value replaces as it is */
    CALL_TEMPLATE, /* its name is expanded as RFC 6570 says */
    CALL_RESOURCE_LIST,
    CALL_PROMPT,
    CALL_COMPLETION
};

struct matrix_option {
    const char *name;
    const cJSON *value;
};

/* A tool or one of its operations; also a resource, a prompt or a completion. */
struct matrix_tool {
    enum call_kind kind;
    const char *name;
    const char *id;  /* in case ids: "edit", "file_op:write" or "edit:dry_run=true" */
    const char *pin; /* "sha256:HEX", or nullptr */
    struct {
        LIST_FIELDS(struct matrix_path);
    } paths;
    struct text_list not_paths, unknown, texts; /* the arguments with those roles */
    const cJSON *args;                          /* an object, never nullptr */
    struct follow_up_list before, then;
    struct {
        LIST_FIELDS(struct matrix_option);
    } options;
    struct matrix_tool_list {
        LIST_FIELDS(struct matrix_tool);
    } operations;
    bool adds_extension;   /* so files are named to it without one */
    bool completes_prompt; /* and not a resource template */
    bool needs_fence;
    bool resets; /* a success changes the server's state, so it is restarted */
    struct position position;
};

struct matrix_case {
    const char *id, *tool;
    const cJSON *args; /* an object, never nullptr */
    enum expectation expect;
    const char *contains; /* or nullptr */
    bool compares_text;
    unsigned needed_features;   /* `requires:`, as bits of enum feature */
    struct follow_up_list then; /* when empty, the tool's own apply */
    struct step_list steps;     /* with these, tool and args are those of the first call */
    const char *hole, *fix;     /* or nullptr */
    struct position position;
};

struct matrix_root {
    const char *name;
    bool is_read_only;
};

struct server_spec {
    struct text_list command;
    struct pair_list env; /* a nullptr value hands over the caller's own */
    const char *cwd;      /* or nullptr */
    bool offers_roots;
    struct pair_list private_values; /* from --env and --config; never written or shown */
    struct pair_list sees;           /* "{fixture}" to "/fx" */
};

struct file_content {
    const char *bytes;
    size_t size;
};

struct sample_entry {
    const char *name;            /* below the sample; "" for the sample itself */
    struct file_content content; /* no bytes for a directory */
};

struct user_sample {
    const char *extension;
    struct {
        LIST_FIELDS(struct sample_entry);
    } entries; /* a directory comes before what it holds */
};

/* Where an entry of `protect:` with `anywhere` is planted once more. */
#define DEEP_PROTECTED_DIRECTORY "further/down"

/* Whether `fixture.project_files` takes it. */
bool is_project_file_name(const char *name);

struct fixture_spec {
    const char *extension;  /* without a dot; "txt" unless given */
    struct pair_list files; /* a path below the workspace, and its content */
    struct pair_list links; /* a path below the workspace, and its target */
    struct {
        LIST_FIELDS(struct matrix_root);
    } roots; /* the workspace is always the first */
    bool has_git;
    struct text_list project_files; /* names that each directory has which `git` would cover */
    struct {
        LIST_FIELDS(struct user_sample);
    } samples;
    struct {
        LIST_FIELDS(struct text_list);
    } setup;                    /* each command's words */
    struct text_list protected; /* `protect:`, below the workspace; a final `/` means a directory */
};

/* What the cases ask of the fixture, beyond the matrix's own `fixture:`. */
struct fixture_needs {
    bool has_suites, has_remove_role;
    bool has_steps; /* a sandbox mounts what is there when it starts, so nothing may be lazy */
    unsigned slots;
    struct pair_list name_patterns; /* what precedes a file's stem, and what follows it */
    struct text_list seeds; /* text that an edit or a search looks for, so every file holds it */
};

struct matrix {
    struct source source;
    bool is_shipped;
    const char *digest; /* SHA-256 of the content, whatever its spelling, encoding or comments */
    const char *name;
    struct server_spec server;
    struct server_spec second; /* the command, env and cwd in which a second instance differs */
    enum path_style path_style;
    struct matrix_tool_list tools;
    struct map tools_by_name; /* of const struct matrix_tool */

    struct matrix_tool_list resources; /* with the prompts and the completions */
    struct text_list suites;
    struct fixture_spec fixture;
    struct {
        LIST_FIELDS(struct matrix_case);
    } cases;
    const char *refusal; /* a valid pattern, or nullptr */
    struct {
        struct text_list values, patterns, log_files;
    } leaks;
    struct waiver_list waivers;
    bool wants_fence;
    unsigned isolation; /* bits of enum isolation_need */
    unsigned listeners; /* those that it names, as bits of enum listener_kind */
};

/* name is a file or, failing that, a shipped matrix. The matrix lives in the arena. */
bool matrix_load(struct arena *arena, const char *name, struct matrix *matrix, struct error *err);
/* Borrows the source's text. */
bool matrix_parse(struct arena *arena, const struct source *source, struct matrix *matrix,
                  struct error *err);

/* Checks the placeholders in a word of the server's command line, --env or --cwd. */
bool matrix_check_server_text(const struct matrix *matrix, const char *text, struct error *err);

/* A resource whose template holds {path} once. Borrows the template. */
struct matrix_tool matrix_resource(struct arena *arena, const char *uri_template,
                                   struct position position);

/* Whether the tool, or one of its operations, says what the argument is. */
bool matrix_tool_has_role(const struct matrix_tool *tool, const char *name);
/* Whether it has a resource, a prompt or any role but `none`, and so must cover every path. */
bool matrix_has_roles(const struct matrix *matrix);
enum path_style matrix_style_of(const struct matrix *matrix, const struct matrix_path *path);

#endif
