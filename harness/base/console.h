/* Keeps text from a user or a server as text on a terminal and in a CI log. */
#ifndef CONFCHECK_BASE_CONSOLE_H
#define CONFCHECK_BASE_CONSOLE_H

#include <stdio.h>

#include "base/buffer.h"

/* Adds text as part of one line: control characters and CI commands are spelled as escapes. */
void console_add_text(struct buffer *out, const char *text);
/* Prints text and a newline. Its own line breaks are kept. */
void console_print_lines(FILE *stream, const char *text);

#endif
