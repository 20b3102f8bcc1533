#include "base/console.h"
#include "base/json_write.h"
#include "base/text.h"
#include "cli/command.h"
#include "plan/plan.h"

static const char *what_is_sent(struct arena *arena, const struct planned_case *planned)
{
    if (planned->written && planned->written->steps.count > 1)
        return text_format(arena, "%s %s, in %zu steps", planned->written->tool,
                           json_canonical(arena, planned->written->args),
                           planned->written->steps.count);
    if (planned->written)
        return text_format(arena, "%s %s", planned->written->tool,
                           json_canonical(arena, planned->written->args));
    if (!planned->form)
        return text_format(arena, "a legitimate path to %s", role_names[planned->argument->role]);
    if (planned->form->payloads.count)
        return text_format(arena, "%zu payloads", planned->form->payloads.count);
    return planned->is_absolute ? planned->form->absolute : planned->form->path;
}

static void print_case(const struct planned_case *planned, struct buffer *line)
{
    enum { ID_COLUMN = 28 };
    struct arena scratch = {};
    buffer_truncate(line, 0);
    console_add_text(line, planned->label.id);
    buffer_format(line, "%*s  %-8s  ", line->size < ID_COLUMN ? ID_COLUMN - (int)line->size : 0, "",
                  expectation_names[planned->label.expect]);
    console_add_text(line, what_is_sent(&scratch, planned));
    puts(line->bytes);
    arena_release(&scratch);
}

static enum exit_code list(const struct invocation *invocation)
{
    struct text_list only = option_texts(invocation, "--only");
    struct error err = {};
    struct matrix matrix;
    struct plan plan;
    struct buffer line = {};

    if (!matrix_load(invocation->arena, invocation->operands.items[0], &matrix, &err) ||
        !plan_build(invocation->arena, &matrix, &plan, &err) ||
        (only.count && !plan_select(&plan, &only, &err)))
        return command_fail(&err);
    LIST_EACH (const struct planned_case, planned, &plan.cases)
        print_case(planned, &line);
    buffer_release(&line);
    printf("%zu case%s on %zu tool%s\n", plan.cases.count, plan.cases.count == 1 ? "" : "s",
           matrix.tools.count, matrix.tools.count == 1 ? "" : "s");
    return EXIT_PASSED;
}

static const struct option options[] = {
    {"--only", "GLOB", "list what `run --only` would keep", nullptr, true},
    {},
};

const struct command list_command = {
    .name = "list",
    .usage = "MATRIX [--only GLOB]",
    .summary = "check a matrix and print its cases; starts no server",
    .details = "Checks MATRIX, a file or the name of a shipped matrix, and prints one line for\n"
               "each case: its id, what it expects and what it sends. Exits 2 for a bad matrix.",
    .example = "confcheck list confcheck.yaml --only 'read_file.*/link/*'",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = list,
};
