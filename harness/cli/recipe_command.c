/* confcheck recipe: the code that a report recommends, for a user who has no manual at hand. */
#include <stdio.h>

#include "cli/command.h"
#include "report/recipes.h"

static enum exit_code print_recipes(const struct invocation *invocation)
{
    const struct text_list *names = &invocation->operands;
    struct error err = {};

    LIST_EACH (const char *const, name, names) {
        if (!recipe_named(*name)) {
            error_set(&err, "there is no recipe '%s'; 'confcheck recipe' lists them", *name);
            return command_fail(&err);
        }
    }
    for (const struct recipe *recipe = all_recipes; recipe->name; recipe++) {
        if (!names->count)
            printf("%-12s%s\n", recipe->name, recipe->heading);
        else if (text_list_has(names, recipe->name))
            printf("## %s\n\n%s\n", recipe->heading, recipe_text(invocation->arena, recipe));
    }
    return EXIT_PASSED;
}

const struct command recipe_command = {
    .name = "recipe",
    .usage = "[NAME...]",
    .summary = "print Node and Python code that fixes a problem",
    .details = "Prints the recipes that a problem's `recipe` line names, as Markdown. With no\n"
               "name, lists them all. The others build on `resolve`.",
    .example = "confcheck recipe resolve writing",
    .max_operands = 16,
    .run = print_recipes,
};
