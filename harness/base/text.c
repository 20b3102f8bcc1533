#include "base/text.h"

#include <ctype.h>
#include <string.h>

#include "base/buffer.h"

char *text_copy_part(struct arena *arena, const char *bytes, size_t size)
{
    char *copy = arena_alloc_raw(arena, size + 1);
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *text_copy(struct arena *arena, const char *text)
{
    return text ? text_copy_part(arena, text, strlen(text)) : nullptr;
}

char *text_format(struct arena *arena, const char *format, ...)
{
    struct buffer text = {};
    va_list values;
    va_start(values, format);
    buffer_format_list(&text, format, values);
    va_end(values);
    return buffer_finish(&text, arena);
}

char *text_replace(struct arena *arena, const char *text, const char *old, const char *with)
{
    struct buffer result = {};
    for (const char *found; *old && (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add(&result, text, (size_t)(found - text));
        buffer_add_text(&result, with);
    }
    buffer_add_text(&result, text);
    return buffer_finish(&result, arena);
}

static char *with_case(struct arena *arena, const char *text, int (*change)(int))
{
    char *copy = text_copy(arena, text);
    for (char *at = copy; *at; at++)
        *at = (char)change((unsigned char)*at);
    return copy;
}

char *text_lower(struct arena *arena, const char *text)
{
    return with_case(arena, text, tolower);
}

char *text_upper(struct arena *arena, const char *text)
{
    return with_case(arena, text, toupper);
}

bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

bool text_equal_any_case(const char *a, const char *b)
{
    for (; *a && same_letter(*a, *b); a++)
        b++;
    return !*a && !*b;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_matches_glob(const char *text, const char *glob)
{
    const char *after_star = nullptr, *retry = nullptr;
    while (*text) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = text;
        } else if (*glob == '?') {
            glob++;
            text_next_character(&text);
        } else if (*glob == *text) {
            glob++;
            text++;
        } else if (after_star) {
            glob = after_star;
            text_next_character(&retry);
            text = retry;
        } else {
            return false;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}

int text_index(const char *const *names, const char *text)
{
    for (int i = 0; names[i]; i++)
        if (text_equal(names[i], text))
            return i;
    return -1;
}

enum { MAX_NAME_LENGTH = 64 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits from a to b, where swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    size_t cost[MAX_NAME_LENGTH + 1][MAX_NAME_LENGTH + 1];
    if (a_length > MAX_NAME_LENGTH || b_length > MAX_NAME_LENGTH)
        return SIZE_MAX;
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

const char *text_nearest(const char *const *names, const char *text)
{
    const char *nearest = nullptr;
    size_t best = (strlen(text) + 2) / 3 + 1;
    for (; *names; names++) {
        size_t distance = edit_distance(*names, text);
        if (distance < best) {
            best = distance;
            nearest = *names;
        }
    }
    return nearest;
}

uint32_t text_next_character(const char **cursor)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return REPLACEMENT_CHARACTER;
    size_t more = bytes[0] < 0xE0 ? 1 : bytes[0] < 0xF0 ? 2 : 3;
    uint32_t character = bytes[0] & (0x3FU >> more);
    for (size_t i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    bool is_nul = character == 0 && more == 1;
    bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
    if ((character < smallest[more] && !is_nul) || is_surrogate || character > 0x10FFFF)
        return REPLACEMENT_CHARACTER;
    *cursor += more;
    return character;
}

bool text_is_one_line(const char *text)
{
    while (*text)
        if (text_next_character(&text) < ' ')
            return false;
    return true;
}
