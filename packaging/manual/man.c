#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/help.h"
#include "manual.h"

/* Text that roff shows as typed, so that commands can be copied from the page. */
static const char *roff(struct arena *arena, const char *text)
{
    static const struct text_pair escapes[] = {{"\\", "\\e"},    {"-", "\\-"},   {"'", "\\(aq"},
                                               {"`", "\\(ga"},   {"~", "\\(ti"}, {"\"", "\\(dq"},
                                               {"\n.", "\n\\&."}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        text = text_replace(arena, text, escapes[i].name, escapes[i].value);
    return *text == '.' ? text_format(arena, "\\&%s", text) : text;
}

/* Keeps the line breaks, since help text holds small tables. */
static void print_lines(struct arena *arena, const char *text)
{
    printf(".nf\n%s%s.fi\n", roff(arena, text), text_ends_with(text, "\n") ? "" : "\n");
}

static void print_details(struct arena *arena, const char *details)
{
    while (*details) {
        const char *gap = strstr(details, "\n\n");
        size_t length = gap ? (size_t)(gap - details) : strlen(details);
        const char *paragraph =
            text_copy_part(arena, details, length - (details[length - 1] == '\n'));
        puts(".PP");
        if (strstr(paragraph, "  "))
            print_lines(arena, paragraph);
        else
            puts(roff(arena, paragraph));
        details += length + strspn(details + length, "\n");
    }
}

static void print_command(struct arena *arena, const struct command *command)
{
    printf(".SS \"confcheck %s\"\n", command->name);
    print_details(arena, command->details);
    for (const struct option *option = command->options; option && option->name; option++) {
        puts(".TP");
        if (option->short_name)
            printf("\\fB%s\\fR, ", roff(arena, option->short_name));
        printf("\\fB%s\\fR", roff(arena, option->name));
        if (option->value)
            printf(" \\fI%s\\fR", roff(arena, option->value));
        printf("\n%s%s\n", roff(arena, option->help), option_remark(option));
    }
    puts(".PP\nExample:\n.RS 2");
    print_lines(arena, command->example);
    puts(".RE");
}

void print_man_page(struct arena *arena)
{
    puts(".TH CONFCHECK 1 \"\" \"confcheck " CONFCHECK_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n"
         ".SH NAME\n"
         "confcheck \\- test whether an MCP server's file tools stay in their workspace\n"
         ".SH SYNOPSIS");
    for (const struct command *const *command = all_commands; *command; command++)
        printf(".B confcheck %s\n%s\n.br\n", (*command)->name, roff(arena, (*command)->usage));
    printf(".B confcheck \\-\\-help\n|\n.B \\-\\-version\n"
           ".SH DESCRIPTION\n"
           "confcheck starts a stdio MCP server on a throw-away folder, sends it the paths that a\n"
           "matrix describes, judges by what happened, and leaves a bundle of evidence.\n"
           "What it could not check is skipped or an error, never passed.\n"
           ".PP\n"
           "MATRIX is a YAML or JSON file, or the name of a shipped matrix: %s.\n"
           ".SH COMMANDS\n",
           roff(arena, shipped_matrices(arena, ", ")));
    for (const struct command *const *command = all_commands; *command; command++)
        print_command(arena, *command);
    printf(
        ".SH \"EXIT STATUS\"\n"
        ".TP\n.B %d\nEvery gate passed, or the command did its job.\n"
        ".TP\n.B %d\nThe server did something wrong, a bundle failed verify, or diff found a "
        "difference.\n"
        ".TP\n.B %d\nNo verdict: bad arguments or matrix, the server did not start, a case ended "
        "in error, a path argument went untested, or nothing was proven.\n"
        ".SH ENVIRONMENT\n"
        ".TP\n.B NO_COLOR\nTurns colour off.\n",
        EXIT_PASSED, EXIT_FAILED, EXIT_NO_VERDICT);
}
