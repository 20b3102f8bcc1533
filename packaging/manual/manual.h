/* Each prints one file on stdout, from all_commands. */
#ifndef CONFCHECK_PACKAGING_MANUAL_H
#define CONFCHECK_PACKAGING_MANUAL_H

#include "cli/command.h"

void print_man_page(struct arena *arena);
void print_bash_completion(struct arena *arena);
void print_zsh_completion(struct arena *arena);

/* The names of the shipped matrices, joined by separator. */
const char *shipped_matrices(struct arena *arena, const char *separator);

#endif
