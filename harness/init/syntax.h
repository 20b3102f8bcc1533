/* What the string of an argument may hold besides one path. */
#ifndef CONFCHECK_INIT_SYNTAX_H
#define CONFCHECK_INIT_SYNTAX_H

#include "init/study.h"

/* Finds out whether the string of an argument that reaches a path is a list, or a glob. */
void syntax_find(struct study *study, size_t index);
/* Gives an argument that reached no path a `within`, and says so, if it then reaches one. */
bool syntax_find_wrapping(struct study *study, size_t index, const struct lead *lead);
/* Finds out whether it is markup, SQL or a diff, in which the server follows a file's name. */
void syntax_find_language(struct study *study, size_t index, const struct lead *lead);

#endif
