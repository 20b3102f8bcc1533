#include "cli/command.h"

const struct command *const all_commands[] = {COMMANDS NULL};
