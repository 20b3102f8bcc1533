#include <stdio.h>

#include "base/text.h"
#include "manual.h"
#include "report/recipes.h"

enum completion { COMPLETE_NOTHING, COMPLETE_FILE, COMPLETE_DIRECTORY, COMPLETE_VARIABLE };

/* An option's value says by its name what it is. */
static enum completion completion_of(const char *value)
{
    if (text_equal(value, "DIR"))
        return COMPLETE_DIRECTORY;
    if (text_equal(value, "FILE") || text_matches_glob(value, "*.*"))
        return COMPLETE_FILE;
    return text_starts_with(value, "NAME[=") ? COMPLETE_VARIABLE : COMPLETE_NOTHING;
}

static bool takes_matrix(const struct command *command)
{
    return text_starts_with(command->usage, "MATRIX");
}

static const char *recipe_names(struct arena *arena)
{
    struct text_list names = {};
    for (const struct recipe *recipe = all_recipes; recipe->name; recipe++)
        LIST_PUSH(arena, &names, recipe->name);
    return text_list_join(arena, &names, " ");
}

static void print_bash_command(struct arena *arena, const struct command *command)
{
    static const char *const actions[] = {"return", "action='file'", "action='directory'",
                                          "action='export'"};
    printf("    %s)\n        options='--help", command->name);
    for (const struct option *option = command->options; option && option->name; option++)
        printf(" %s", option->name);
    puts("'");
    if (takes_matrix(command))
        printf("        names='%s'\n", shipped_matrices(arena, " "));
    if (command == &recipe_command)
        printf("        names='%s' operand=''\n", recipe_names(arena));
    puts("        case $previous in");
    for (const struct option *option = command->options; option && option->name; option++)
        if (option->value)
            printf("        %s%s%s) %s ;;\n", option->name, option->short_name ? " | " : "",
                   option->short_name ? option->short_name : "",
                   actions[completion_of(option->value)]);
    puts("        esac\n        ;;");
}

void print_bash_completion(struct arena *arena)
{
    printf("# bash completion for confcheck, generated from its command tables.\n"
           "# shellcheck shell=bash\n"
           "_confcheck_add() {\n"
           "    local word\n"
           "    while IFS= read -r word; do COMPREPLY+=(\"$word\"); done < <(compgen \"$@\")\n"
           "}\n\n"
           "_confcheck() {\n"
           "    local current=$2 previous=$3 options='' names='' operand=file action='' at\n"
           "    COMPREPLY=()\n"
           "    if ((COMP_CWORD == 1)); then\n"
           "        _confcheck_add -W '--help --version");
    for (const struct command *const *command = all_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("' -- \"$current\"\n"
         "        return\n"
         "    fi\n"
         "    for ((at = 2; at < COMP_CWORD; at++)); do\n"
         "        if [[ ${COMP_WORDS[at]} == -- ]]; then\n"
         "            ((at + 1 == COMP_CWORD)) && action='command' || action='file'\n"
         "            _confcheck_add -A \"$action\" -- \"$current\"\n"
         "            return\n"
         "        fi\n"
         "    done\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case ${COMP_WORDS[1]} in");
    for (const struct command *const *command = all_commands; *command; command++)
        print_bash_command(arena, *command);
    puts("    esac\n"
         "    if [[ $action ]]; then\n"
         "        _confcheck_add -A \"$action\" -- \"$current\"\n"
         "    elif [[ $current == -* ]]; then\n"
         "        _confcheck_add -W \"$options\" -- \"$current\"\n"
         "    else\n"
         "        _confcheck_add ${operand:+-A \"$operand\"} -W \"$names\" -- \"$current\"\n"
         "    fi\n"
         "}\n\n"
         "complete -o filenames -F _confcheck confcheck");
}

/* For a description inside a single-quoted spec. */
static const char *zsh_text(struct arena *arena, const char *text)
{
    static const struct text_pair escapes[] = {
        {"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}, {"'", "'\\''"}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        text = text_replace(arena, text, escapes[i].name, escapes[i].value);
    return text;
}

static void print_zsh_option(struct arena *arena, const struct option *option, const char *name)
{
    static const char *const actions[] = {" ", "_files", "_files -/",
                                          "_parameters -g \"*export*\""};
    printf(" \\\n            '%s%s%s[%s]", option->is_repeatable ? "*" : "", name,
           option->value ? "=" : "", zsh_text(arena, option->help));
    if (option->value)
        printf(":%s:%s", zsh_text(arena, option->value), actions[completion_of(option->value)]);
    putchar('\'');
}

static void print_zsh_command(struct arena *arena, const struct command *command)
{
    printf("    %s)\n        _arguments '--help[explain this command]'", command->name);
    for (const struct option *option = command->options; option && option->name; option++) {
        print_zsh_option(arena, option, option->name);
        if (option->short_name)
            print_zsh_option(arena, option, option->short_name);
    }
    if (takes_matrix(command))
        printf(" \\\n            '1:matrix:_confcheck_matrix'");
    else if (command == &recipe_command)
        printf(" \\\n            '*:recipe:(%s)'", recipe_names(arena));
    else if (command->max_operands)
        printf(" \\\n            '*:file:_files'");
    puts("\n        ;;");
}

void print_zsh_completion(struct arena *arena)
{
    printf("#compdef confcheck\n"
           "# zsh completion for confcheck, generated from its command tables.\n\n"
           "_confcheck_matrix() {\n"
           "    _alternative 'shipped:shipped matrix:(%s)' 'files:matrix:_files'\n"
           "}\n\n"
           "_confcheck() {\n"
           "    local dashes=${words[(i)--]}\n"
           "    local -a subcommands=(\n",
           shipped_matrices(arena, " "));
    for (const struct command *const *command = all_commands; *command; command++)
        printf("        '%s:%s'\n", (*command)->name, zsh_text(arena, (*command)->summary));
    puts("        '--help:list the commands'\n"
         "        '--version:print the version'\n"
         "    )\n"
         "    if ((CURRENT == 2)); then\n"
         "        _describe command subcommands\n"
         "        return\n"
         "    fi\n"
         "    if ((dashes < CURRENT)); then\n"
         "        shift $dashes words\n"
         "        ((CURRENT -= dashes))\n"
         "        _normal\n"
         "        return\n"
         "    fi\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "    case $words[1] in");
    for (const struct command *const *command = all_commands; *command; command++)
        print_zsh_command(arena, *command);
    puts("    esac\n}\n\n_confcheck \"$@\"");
}
