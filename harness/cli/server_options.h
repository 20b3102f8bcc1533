/* The options with which `run` and `init` say how the server starts. */
#ifndef CONFCHECK_CLI_SERVER_OPTIONS_H
#define CONFCHECK_CLI_SERVER_OPTIONS_H

#include "cli/command.h"
#include "matrix/matrix.h"

/* Rows for a command's table of options. A comma goes after it. */
/* clang-format off */
#define SERVER_OPTION_ROWS                                                                         \
    {"--env", "NAME[=VALUE]", "set a variable, or hand over your own", nullptr, true},             \
    {"--cwd", "DIR", "the server's working directory", nullptr, false},                            \
    {"--config", "FILE", "take the server from an MCP client's configuration", nullptr, false},    \
    {"--server", "NAME", "the entry of --config to take", nullptr, false}
/* clang-format on */

/*
 * Starts from matrix->server, then applies --config, `-- ARGV`, --env and --cwd, in that order.
 * Each variable appears once, and all placeholders are known. The command may still be empty.
 * matrix may be nullptr or {}. The result lives in the invocation's arena and borrows from matrix.
 */
bool server_options_apply(const struct invocation *invocation, const struct matrix *matrix,
                          struct server_spec *server, struct error *err);

#endif
