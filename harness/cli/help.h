/* --help, from the commands' tables. */
#ifndef CONFCHECK_CLI_HELP_H
#define CONFCHECK_CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

void help_print_overview(FILE *stream, const struct command *const *commands);
void help_print_command(FILE *stream, const struct command *command);
/* What follows an option's help: nothing, or that it may be repeated. */
const char *option_remark(const struct option *option);

#endif
