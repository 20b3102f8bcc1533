#include <string.h>

#include "base/console.h"
#include "base/json_write.h"
#include "base/text.h"
#include "cli/outputs.h"
#include "cli/run_options.h"
#include "cli/server_options.h"
#include "cli/shown_command.h"
#include "cli/workflow.h"
#include "engine/worker.h"
#include "fs/files.h"
#include "fs/path.h"
#include "init/discover.h"
#include "init/render.h"
#include "init/save.h"
#include "init/update.h"
#include "matrix/source.h"
#include "platform/interrupt.h"
#include "platform/terminal.h"
#include "report/wording.h"
#include "server/launch.h"
#include "server/launch_environment.h"

#define USUAL_FILE "confcheck.yaml"

enum { CALL_TIMEOUT_MS = 5000, MAX_SHOWN_REMARK = 300 };

struct job {
    const struct invocation *invocation;
    struct arena *arena;
    const char *file; /* nullptr for stdout */
    struct matrix matrix;
    struct server_spec server;
    struct run_options options;
    struct worker_setup setup;
    struct draft draft;
};

static void tell_user(const char *line)
{
    struct buffer out = {};
    console_add_text(&out, line);
    fprintf(stderr, "%s\n", out.bytes);
    buffer_release(&out);
}

static bool prepare(struct job *job, const struct source *source, struct error *err)
{
    job->setup = (struct worker_setup){
        .matrix = &job->matrix,
        .server = &job->server,
        .options = &job->options,
        .fixture_directory = option_text(job->invocation, "--fixture-dir"),
        .wants_witness = true,
        .wants_fence = true,
        .monitoring =
            option_is_set(job->invocation, "--no-monitor") ? MONITOR_OFF : MONITOR_EVERYTHING};
    if (!matrix_parse(job->arena, source, &job->matrix, err) ||
        !run_options_read(job->invocation, &job->matrix, &job->options, err))
        return false;
    if (!option_is_set(job->invocation, "--timeout"))
        job->options.timeout_ms = CALL_TIMEOUT_MS;
    return server_options_apply(job->invocation, &job->matrix, &job->server, err) &&
           output_spares_inputs(job->invocation, "--output", &job->server.command, err) &&
           workflow_check(job->invocation, &job->server, err) && launch_check(&job->server, err) &&
           worker_setup_add_host(job->arena, &job->setup, err);
}

/* The value as a matrix may hold it, or nullptr if it has a secret or a path of this host. */
static const char *publishable(const struct job *job, struct scanner *redactor, const char *value)
{
    const char *cwd = pair_list_get(&job->setup.variables, "cwd");
    const char *below = value && path_is_absolute(value) ? path_below(value, cwd) : nullptr;
    if (below)
        value = *below ? path_join(job->arena, "{cwd}", below) : "{cwd}";
    if (!value || path_is_absolute(value))
        return nullptr;
    return text_equal(redact_text(redactor, job->arena, value), value) ? value : nullptr;
}

static void keep_only_publishable(struct job *job)
{
    struct scanner *redactor = scanner_new(&job->setup.secrets);
    struct server_spec *server = &job->draft.server;
    struct pair_list env = {};
    LIST_EACH (const struct text_pair, variable, &server->env) {
        const char *value = publishable(job, redactor, variable->value);
        value = value && launch_is_placeholder_path(value) ? value : nullptr;
        LIST_PUSH(job->arena, &env, (struct text_pair){variable->name, value});
    }
    server->env = env;
    server->cwd = publishable(job, redactor, server->cwd);
    scanner_free(redactor);
}

static void tell_next_command(const struct job *job)
{
    const struct invocation *invocation = job->invocation;
    struct shown_command next = {.invocation = invocation, .server = &job->server};

    shown_add_word(&next, invocation->program);
    shown_add_word(&next, "run");
    shown_add_word(&next, job->file ? job->file : USUAL_FILE);
    LIST_EACH (const struct text_pair, option, &invocation->options) {
        bool is_in_draft =
            text_equal(option->name, "--env")
                ? pair_list_get(&job->draft.server.env,
                                text_copy_part(job->arena, option->value,
                                               strcspn(option->value, "="))) != nullptr
                : text_equal(option->name, "--cwd") && job->draft.server.cwd;
        if (!is_in_draft &&
            text_index(WORDS("--output", "--force", "--workflow"), option->name) < 0)
            shown_add_option(&next, option);
    }
    shown_add_server(&next);
    if (next.variables.count)
        tell_user(
            text_format(job->arena, "Before the next command, %s.", shown_variables_note(&next)));
    fprintf(stderr, "%s\n %s\n",
            job->file ? "Next:" : "Save it as " USUAL_FILE ", then:", shown_take_line(&next));
}

/* From the attempt that got furthest. */
static const char *why_nothing_works(struct arena *arena, const struct draft *draft)
{
    const struct draft_call *of = nullptr;
    const struct draft_argument *furthest = nullptr;

    LIST_EACH (const struct draft_call, call, &draft->calls) {
        EACH_ARGUMENT (const struct draft_argument, argument, call) {
            if (draft_is_open(argument) && argument->remark &&
                (!furthest || argument->reach > furthest->reach ||
                 (argument->reach == furthest->reach && call->is_read_only && !of->is_read_only))) {
                furthest = argument;
                of = call;
            }
        }
    }
    if (of && of->is_read_only && of->danger && !of->was_accepted)
        return text_format(arena,
                           "The fence stopped %s, which %s. If the server cannot do without that, "
                           "point it into {home}, or use --no-monitor.",
                           of->tool->name, of->danger);
    if (draft->elsewhere && (!furthest || furthest->reach != REACH_PATH))
        return text_format(arena,
                           "Its paths lead into %s. Put {workspace} where the server expects its "
                           "folder: in an argument, in --env or in --cwd.",
                           draft->elsewhere);
    if (furthest)
        return text_format(arena, "The furthest was %s.%s: %s", of->tool->name, furthest->leaf.name,
                           wording_cut(arena, furthest->remark, MAX_SHOWN_REMARK));
    return draft->fence_problem ? "No argument looks like a path; add roles by hand if one is."
                                : "No input reached a path.";
}

static void tell_dangers(const struct job *job)
{
    struct text_list told = {};

    LIST_EACH (const struct draft_call, call, &job->draft.calls)
        if (call->danger)
            text_list_add_once(job->arena, &told,
                               text_format(job->arena, "%s %s", call->tool->name, call->danger));
    if (told.count)
        tell_user(text_format(job->arena, "Called only behind the fence: %s.",
                              wording_some(job->arena, &told, 5)));
    if (job->draft.fence_problem)
        tell_user(text_format(
            job->arena, "Only read-only tools were called, and the others' roles are guesses: %s.",
            job->draft.fence_problem));
}

static void tell_findings(const struct job *job)
{
    struct arena *arena = job->arena;
    const struct draft *draft = &job->draft;
    struct text_list left_out = {};
    size_t roles = 0;

    LIST_EACH (const struct draft_call, call, &draft->calls) {
        roles += call->walks;
        if (call->hazard && !call->was_observed)
            text_list_add_once(arena, &left_out, call->tool->name);
        EACH_ARGUMENT (const struct draft_argument, argument, call) {
            roles += argument->has_role;
            if (draft_is_open(argument) && argument->remark)
                text_list_add_once(
                    arena, &left_out,
                    text_format(arena, "%s.%s", call->tool->name, argument->leaf.name));
        }
    }
    tell_user(text_format(arena, "%s %s: %s, and %s with a role (%zu confirmed by a control).",
                          job->file ? "Wrote" : "Drafted", job->file ? job->file : "a matrix",
                          wording_count(arena, draft_tool_count(draft), "tool"),
                          wording_count(arena, roles, "path argument"), draft->confirmed));
    tell_dangers(job);
    if (left_out.count)
        tell_user(text_format(arena, "No role for %s; the comments say why.",
                              wording_some(arena, &left_out, 5)));
    if (!roles)
        tell_user(
            text_format(arena, "Nothing would be tested. %s", why_nothing_works(arena, draft)));
    if (draft->shows_host_paths)
        tell_user(
            "The server shows host paths, which fails the run. If that is by design, uncomment "
            "the waiver.");
    tell_next_command(job);
}

/* A matrix with nothing but the commands of --setup, each cut at its spaces. */
static struct source first_matrix(const struct job *job)
{
    struct arena *arena = job->arena;
    struct text_list commands = option_texts(job->invocation, "--setup");
    cJSON *setup = json_new_array(arena);

    LIST_EACH (const char *const, command, &commands) {
        cJSON *words = json_new_array(arena);
        json_append(setup, words);
        for (const char *at = *command; *(at += strspn(at, " ")); at += strcspn(at, " "))
            json_append(words, json_new_text(arena, text_copy_part(arena, at, strcspn(at, " "))));
    }
    const char *text = text_format(arena, "{version: 1, tools: {}, fixture: {setup: %s}}",
                                   json_canonical(arena, setup));
    return (struct source){"--setup", text, strlen(text)};
}

static bool draft_new_matrix(struct job *job, struct error *err)
{
    struct source source = first_matrix(job);
    bool may_replace = option_is_set(job->invocation, "--force");
    struct matrix loaded;

    if (job->file && !may_replace && file_type_at(job->file) != FILE_ABSENT)
        return error_set(err,
                         "'%s' exists; --update refreshes its tools and pins, and --force "
                         "replaces it",
                         job->file);
    if (job->file && !is_directory(path_parent(job->arena, job->file)))
        return error_set(err, "there is no folder '%s'", path_parent(job->arena, job->file));
    if (!prepare(job, &source, err) || !discover_server(job->arena, &job->setup, &job->draft, err))
        return false;
    LIST_EACH (struct draft_tool *const, tool, &job->draft.tools)
        if (!text_is_one_line((*tool)->name))
            return error_set(err,
                             "a matrix cannot name the tool %s, which holds a control character",
                             json_canonical(job->arena, json_new_text(job->arena, (*tool)->name)));
    keep_only_publishable(job);
    const char *text = render_matrix(job->arena, &job->draft, &job->matrix.fixture);
    if (!matrix_parse(job->arena, &(struct source){"the draft", text, strlen(text)}, &loaded, err))
        return false;
    if (job->file && !save_matrix(job->arena, job->file, text, may_replace, err))
        return false;
    if (!job->file && (fputs(text, stdout) < 0 || fflush(stdout) != 0))
        return error_set(err, "the matrix could not be written to stdout");
    tell_findings(job);
    return true;
}

static bool update_old_matrix(struct job *job, struct error *err)
{
    struct arena *arena = job->arena;
    struct source source, again;
    struct update update;

    job->file = job->file ? job->file : USUAL_FILE;
    if (option_is_set(job->invocation, "--force"))
        return error_set(err, "--update and --force exclude each other");
    if (option_is_set(job->invocation, "--setup"))
        return error_set(err, "--update takes its set-up commands from the file's `fixture.setup`");
    if (!source_read(arena, job->file, &source, err) || !prepare(job, &source, err) ||
        !discover_new_tools(arena, &job->setup, update_has_long_form(&job->matrix), &job->draft,
                            err) ||
        !update_matrix(arena, &job->matrix, &job->draft, &update, err) ||
        !source_read(arena, job->file, &again, err))
        return false;
    if (!text_equal(source.text, again.text))
        return error_set(err, "'%s' was edited meanwhile, so it is left as it is", job->file);

    bool has_changed = !text_equal(update.text, source.text);
    const char *bom = file_has_bom(job->file) ? "\xEF\xBB\xBF" : "";
    if (has_changed &&
        !save_matrix(arena, job->file, text_format(arena, "%s%s", bom, update.text), true, err))
        return false;
    tell_user(text_format(arena,
                          has_changed            ? "Updated %s. Review these changes:"
                          : update.changes.count ? "%s is unchanged:"
                                                 : "%s is up to date.",
                          job->file));
    for (size_t i = 0; i < update.changes.count; i++)
        tell_user(text_format(arena, "  %s", update.changes.items[i]));
    return true;
}

static enum exit_code init_from_command_line(const struct invocation *invocation)
{
    struct job job = {.invocation = invocation,
                      .arena = invocation->arena,
                      .file = option_text(invocation, "--output")};
    struct error err = {};
    interrupt_catch();
    bool ok = option_is_set(invocation, "--update") ? update_old_matrix(&job, &err)
                                                    : draft_new_matrix(&job, &err);
    ok = ok && workflow_write(invocation, &job.server, job.file ? job.file : USUAL_FILE, &err);
    return ok ? EXIT_PASSED : command_fail(&err);
}

static const struct option init_options[] = {
    {"--output", "FILE", "where the matrix goes (stdout)", "-o", false},
    {"--force", nullptr, "replace FILE if it exists", nullptr, false},
    {"--update", nullptr, "refresh the tools and pins of FILE (" USUAL_FILE ")", nullptr, false},
    {"--workflow", "FILE", "also write a GitHub workflow for this server; - prints it", nullptr,
     false},
    SERVER_OPTION_ROWS,
    {"--setup", "COMMAND", "prepare the workspace with it", nullptr, true},
    {"--timeout", "SECONDS", "how long a call may take (5)", nullptr, false},
    {"--startup-timeout", "SECONDS", "how long the server may take to start (120)", nullptr, false},
    {"--protocol", "REVISION", "the MCP revision to speak (auto)", nullptr, false},
    {"--fixture-dir", "DIR", "where fixtures are made (the temporary folder)", nullptr, false},
    {"--no-monitor", nullptr, "guess from names, and call only read-only tools", nullptr, false},
    {},
};

const struct command init_command = {
    .name = "init",
    .usage = "[-o FILE] [OPTIONS] -- SERVER ARGV...",
    .summary = "find the server's path arguments, and draft a matrix",
    .details = "Starts the server on a throw-away fixture, pins its tools, and gives each path\n"
               "argument a role. On Linux it calls every tool behind a fence, and watches which\n"
               "inputs reach a path. Without the fence it calls only read-only tools.\n"
               "--update keeps your cases, waivers and comments.",
    .example = "confcheck init -o confcheck.yaml -- node dist/index.js {workspace}\n"
               "confcheck init --update -o confcheck.yaml -- node dist/index.js {workspace}",
    .options = init_options,
    .takes_server = true,
    .run = init_from_command_line,
};
