/* Windows' own UTF-16 and its error codes. For the _windows.c files only. */
#ifndef CONFCHECK_PLATFORM_WIDE_WINDOWS_H
#define CONFCHECK_PLATFORM_WIDE_WINDOWS_H

#include <uv.h>

#include "base/arena.h"

wchar_t *wide_from_text(struct arena *arena, const char *text);
char *wide_to_text(struct arena *arena, const wchar_t *wide);

/* The libuv status for the call that has just failed. */
int windows_last_status(void);

#endif
