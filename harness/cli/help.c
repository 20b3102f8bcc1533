#include "cli/help.h"

#include <string.h>

void help_print_overview(FILE *stream, const struct command *const *commands)
{
    fputs("confcheck tests whether a stdio MCP server's file tools stay in their workspace.\n\n"
          "Usage: confcheck COMMAND [ARGUMENTS]\n\nCommands:\n",
          stream);
    for (; *commands; commands++)
        fprintf(stream, "  %-8s %s\n", (*commands)->name, (*commands)->summary);
    fputs("\nExample:\n"
          "  confcheck init -o confcheck.yaml -- node dist/index.js {workspace}\n"
          "  confcheck run confcheck.yaml -- node dist/index.js {workspace}\n\n"
          "'confcheck COMMAND --help' explains a command; 'confcheck --version' prints the "
          "version.\n",
          stream);
}

const char *option_remark(const struct option *option)
{
    return option->is_repeatable ? " (repeatable)" : "";
}

static void print_option(FILE *stream, const struct option *option)
{
    enum { HELP_COLUMN = 28 };
    int width =
        fprintf(stream, "  %s%s%s %s", option->short_name ? option->short_name : "",
                option->short_name ? ", " : "", option->name, option->value ? option->value : "");
    fprintf(stream, "%*s %s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help,
            option_remark(option));
}

void help_print_command(FILE *stream, const struct command *command)
{
    fprintf(stream, "Usage: confcheck %s %s\n\n%s\n", command->name, command->usage,
            command->details);
    if (command->options)
        fputs("\nOptions:\n", stream);
    for (const struct option *option = command->options; option && option->name; option++)
        print_option(stream, option);
    fputs("\nExample:\n", stream);
    for (const char *line = command->example; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        fprintf(stream, "  %.*s\n", length, line);
        line += length;
    }
}
