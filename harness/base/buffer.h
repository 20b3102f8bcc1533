/* Growing bytes on the heap. Starts as {0}; once it holds anything, a NUL follows the end. */
#ifndef CONFCHECK_BASE_BUFFER_H
#define CONFCHECK_BASE_BUFFER_H

#include <stdarg.h>
#include <stddef.h>

#include "base/arena.h"
#include "platform/compiler.h"

struct buffer {
    char *bytes;
    size_t size, capacity;
};

/* Room for extra more bytes and a NUL; returns the end. The caller adds to size. */
char *buffer_reserve(struct buffer *buffer, size_t extra);
void buffer_add(struct buffer *buffer, const void *bytes, size_t size);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char c);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_format_list(struct buffer *buffer, const char *format, va_list values)
    PRINTF_LIKE(2, 0);
void buffer_truncate(struct buffer *buffer, size_t size);

/* Moves the content into the arena, as text, and releases the buffer. */
char *buffer_finish(struct buffer *buffer, struct arena *arena);
void buffer_release(struct buffer *buffer);

#endif
