#include "cli/run_options.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/server_options.h"
#include "cli/shown_command.h"
#include "engine/case_queue.h"
#include "mcp/client.h"
#include "platform/cores.h"

enum { MAX_ROUNDS = 100 };

const struct option run_option_rows[] = {
    {"--out", "DIR", "where the evidence goes (evidence/latest)", nullptr, false},
    {"--rounds", "N", "how many rounds are compared (2)", nullptr, false},
    {"--jobs", "N", "how many rounds run at once (one a core)", nullptr, false},
    {"--workers", "N", "how many servers share a round (as many as pay off)", nullptr, false},
    {"--shard", "I/N", "run part I of N; `merge` joins the parts", nullptr, false},
    {"--fail-fast", nullptr, "stop at the first case that fails", nullptr, false},
    {"--only", "GLOB", "run only these cases, and their controls", nullptr, true},
    {"--timeout", "SECONDS", "how long a call may take (30)", nullptr, false},
    {"--startup-timeout", "SECONDS", "how long the server may take to start (120)", nullptr, false},
    SERVER_OPTION_ROWS,
    {"--protocol", "REVISION", "the MCP revision to speak (auto)", nullptr, false},
    {"--fixture-dir", "DIR", "where fixtures are made (the temporary folder)", nullptr, false},
    {"--keep-fixture", nullptr, "leave the fixtures on disk, and say where", nullptr, false},
    {"--no-skips", nullptr, "give no verdict if a case is skipped", nullptr, false},
    {"--no-witness", nullptr, "do not use inotify; a read that no reply shows is missed", nullptr,
     false},
    {"--no-monitor", nullptr, "do not watch system calls, and raise no fence", nullptr, false},
    {"--sign", "KEY.pem", "sign the evidence (Ed25519 or ECDSA P-256)", nullptr, false},
    {"--subject", "FILE", "the release artifact that the evidence is about", nullptr, false},
    {"--trace", "FILE", "write the first round's requests, one a line", nullptr, false},
    {"--json", nullptr, "print summary.json instead of the report", nullptr, false},
    {"--quiet", nullptr, "print only the verdict and the problems", "-q", false},
    {"--verbose", nullptr, "print every failed case and every note", "-v", false},
    {},
};

static bool read_protocol(const struct invocation *invocation, const char **protocol,
                          struct error *err)
{
    struct text_list known = {};
    *protocol =
        option_is_set(invocation, "--protocol") ? option_text(invocation, "--protocol") : "auto";
    LIST_PUSH(invocation->arena, &known, "auto");
    for (const char *const *revision = mcp_revisions; *revision; revision++)
        LIST_PUSH(invocation->arena, &known, *revision);
    return text_list_has(&known, *protocol) ||
           error_set(err, "--protocol takes one of %s, not '%s'",
                     text_list_join(invocation->arena, &known, ", "), *protocol);
}

/* Rounds that write one log file could wipe each other's lines before they are scanned. */
static bool rounds_share_a_log(const struct matrix *matrix)
{
    const struct text_list *logs = &matrix->leaks.log_files;
    for (size_t i = 0; i < logs->count; i++)
        if (logs->items[i][0] != '{' || text_starts_with(logs->items[i], "{cwd}"))
            return true;
    return false;
}

static bool read_shard(const struct invocation *invocation, struct run_options *options,
                       struct error *err)
{
    const char *text = option_text(invocation, "--shard");
    char *end;

    if (!text)
        return true;
    unsigned long shard = strtoul(text, &end, 10);
    unsigned long shards = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > shards || shards > MAX_SHARDS)
        return error_set(err, "--shard takes I/N, with I from 1 to N and N at most %d, not '%s'",
                         MAX_SHARDS, text);
    options->shard = (unsigned)shard;
    options->shards = (unsigned)shards;
    return !options->only.count || error_set(err, "--shard and --only exclude each other");
}

bool run_workers_read(const struct invocation *invocation, struct worker_setup *setup,
                      struct error *err)
{
    const char *obstacle = rounds_share_a_log(setup->matrix)
                               ? "`leaks.log_files` outside the fixture"
                           : setup->needs->has_steps              ? "`steps`"
                           : option_is_set(invocation, "--trace") ? "--trace"
                                                                  : nullptr;

    /* Whoever asks for one round at a time wants one server at a time. */
    setup->workers = obstacle || option_is_set(invocation, "--keep-fixture") ||
                     (option_is_set(invocation, "--jobs") && setup->options->jobs == 1);
    if (!option_count(invocation, "--workers", MAX_ROUND_WORKERS, &setup->workers, err))
        return false;
    return !obstacle || setup->workers == 1 ||
           error_set(err, "with %s, a round has one worker; leave --workers out", obstacle);
}

bool run_options_read(const struct invocation *invocation, const struct matrix *matrix,
                      struct run_options *options, struct error *err)
{
    *options = (struct run_options){.rounds = 2,
                                    .jobs = cores_available(),
                                    .timeout_ms = 30 * 1000,
                                    .startup_timeout_ms = 120 * 1000,
                                    .only = option_texts(invocation, "--only"),
                                    .forbids_skips = option_is_set(invocation, "--no-skips"),
                                    .isolation = matrix->isolation};
    if (option_is_set(invocation, "--quiet") && option_is_set(invocation, "--verbose"))
        return error_set(err, "--quiet and --verbose exclude each other");
    if (!option_count(invocation, "--rounds", MAX_ROUNDS, &options->rounds, err) ||
        !option_count(invocation, "--jobs", 1024, &options->jobs, err) ||
        !option_milliseconds(invocation, "--timeout", &options->timeout_ms, err) ||
        !option_milliseconds(invocation, "--startup-timeout", &options->startup_timeout_ms, err))
        return false;
    if (options->jobs > options->rounds)
        options->jobs = options->rounds;
    if (rounds_share_a_log(matrix))
        options->jobs = 1;
    return read_shard(invocation, options, err) &&
           read_protocol(invocation, &options->protocol, err);
}

struct rerun run_rerun(const struct invocation *invocation, const struct server_spec *server,
                       struct scanner *redactor)
{
    /* What decides how the server runs; a rerun of one case is not signed, and keeps no trace. */
    static const char *const repeated[] = {
        "--timeout",  "--startup-timeout", "--env",        "--cwd",        "--config", "--server",
        "--protocol", "--fixture-dir",     "--no-witness", "--no-monitor", nullptr};
    struct shown_command command = {
        .invocation = invocation, .server = server, .redactor = redactor};
    const char *out = option_text(invocation, "--out");
    struct rerun rerun;

    shown_add_word(&command, redactor ? "confcheck" : invocation->program);
    shown_add_word(&command, "run");
    shown_add_word(&command, invocation->operands.items[0]);
    LIST_EACH (const struct text_pair, option, &invocation->options)
        if (text_index(repeated, option->name) >= 0)
            shown_add_option(&command, option);
    /* A report's own command must not replace the report. */
    if (redactor || out)
        shown_add_option(&command, &(struct text_pair){"--out", redactor ? "evidence/rerun" : out});
    rerun.before = shown_take_line(&command) + 1;
    shown_add_server(&command);
    rerun.after = shown_take_line(&command);
    rerun.note = shown_variables_note(&command);
    return rerun;
}

struct terminal_options run_terminal_options(const struct invocation *invocation,
                                             const struct server_spec *server)
{
    return (struct terminal_options){
        .verbosity = option_is_set(invocation, "--quiet")     ? VERBOSITY_QUIET
                     : option_is_set(invocation, "--verbose") ? VERBOSITY_VERBOSE
                                                              : VERBOSITY_NORMAL,
        .rerun = run_rerun(invocation, server, nullptr)};
}
