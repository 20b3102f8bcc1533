/*
 * Text is a C string of UTF-8, possibly invalid. U+0000 inside it is spelled TEXT_NUL, so that a
 * path with a NUL passes through cJSON and the C library whole.
 */
#ifndef CONFCHECK_BASE_TEXT_H
#define CONFCHECK_BASE_TEXT_H

#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/compiler.h"

#define TEXT_NUL "\xC0\x80"
enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* nullptr for nullptr. */
char *text_copy(struct arena *arena, const char *text);
char *text_copy_part(struct arena *arena, const char *bytes, size_t size);
char *text_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *text_replace(struct arena *arena, const char *text, const char *old, const char *with);
/* Only ASCII letters change. */
char *text_lower(struct arena *arena, const char *text);
char *text_upper(struct arena *arena, const char *text);

/* nullptr equals only nullptr. */
bool text_equal(const char *a, const char *b);
bool text_equal_any_case(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* `*` is any run of characters and `?` any one. */
bool text_matches_glob(const char *text, const char *glob);

/* The place of text among names, which end with nullptr, or -1. */
int text_index(const char *const *names, const char *text);
/* The name that text is most likely a misspelling of, or nullptr. */
const char *text_nearest(const char *const *names, const char *text);

/* Reads one character and moves past it. A byte that is not UTF-8 reads as U+FFFD. */
uint32_t text_next_character(const char **cursor);
/* Whether it is free of control characters. */
bool text_is_one_line(const char *text);

/* -1 for any other character. */
static inline int hex_digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

#endif
