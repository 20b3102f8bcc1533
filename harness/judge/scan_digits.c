/* The encodings that turn bytes into runs of digits: base64 and hex. */
#include <string.h>

#include "judge/scan_decode.h"

enum {
    /* A run is noticed when it covers a probe, as every run of 15 characters does. */
    PROBE_SIZE = 12,
    PROBE_STEP = 4,
    SHORTEST_WRAPPED_LINE = 8,
    LONGEST_BREAK = 64,
    RUN_END = '|', /* stands between decoded runs, as a boundary */
};

/*
 * MEMBER characters make up a run. A run is decoded only if it has a TELLTALE, which words and
 * paths seldom have and encoded text all but always: a capital in base64, a numeral in hex.
 */
enum { MEMBER = 1, TELLTALE = 2 };

struct run {
    const char *bytes; /* the whole input */
    size_t size;
    const unsigned char *classes;
    size_t start, end;
    unsigned char *digits;
    uint32_t *places; /* of the digits in the input */
    size_t count;
};

static inline bool is_between(unsigned char c, unsigned char first, unsigned char last)
{
    return (unsigned char)(c - first) <= (unsigned char)(last - first);
}

/* These two have no branch and no table, so that the compiler takes many bytes at a time. */
static inline unsigned char base64_class(unsigned char c)
{
    unsigned char is_member = is_between(c | 0x20, 'a', 'z') | is_between(c, '/', '9') |
                              (c == '+') | (c == '-') | (c == '_');
    return is_member | (is_between(c, 'A', 'Z') ? TELLTALE : 0);
}

static inline unsigned char hex_class(unsigned char c)
{
    unsigned char is_member = is_between(c | 0x20, 'a', 'f') | is_between(c, '0', ':') |
                              is_between(c, ',', '-') | (c == ' ') | (c == 'x') | (c == '\\');
    return is_member | (is_between(c, '0', '9') ? TELLTALE : 0);
}

bool is_base64_digit(char c)
{
    return base64_class((unsigned char)c) & MEMBER;
}

/* For members of both alphabets. */
static unsigned char base64_value(unsigned char c)
{
    int symbol = c == '+' || c == '-' ? 62 : 63;
    int value = is_between(c, '0', '9') ? c - '0' + 52 : symbol;
    value = is_between(c, 'A', 'Z') ? c - 'A' : value;
    return (unsigned char)(is_between(c, 'a', 'z') ? c - 'a' + 26 : value);
}

/* The length of the line break, real or escaped, and of the indent that start here, or 0. */
static size_t break_length(const struct run *run, size_t start)
{
    const char *bytes = run->bytes;
    size_t at = start;
    while (at < run->size && at - start < LONGEST_BREAK) {
        if (bytes[at] == '\n' || bytes[at] == '\r' || (at > start && bytes[at] == ' '))
            at++;
        else if (bytes[at] == '\\' && at + 1 < run->size &&
                 (bytes[at + 1] == 'n' || bytes[at + 1] == 'r'))
            at += 2;
        else
            break;
    }
    return at - start;
}

static size_t line_start(const struct run *run, size_t at, size_t floor)
{
    while (at > floor && run->classes[at - 1] & MEMBER)
        at--;
    return at;
}

/* Wrapping may leave only a few digits on the first line, too few to be noticed themselves. */
static size_t run_start(const struct run *run, size_t probe, size_t floor)
{
    size_t start = line_start(run, probe, floor), before = start;
    while (before > floor && start - before < LONGEST_BREAK && !(run->classes[before - 1] & MEMBER))
        before--;
    if (before > floor + 1 && run->bytes[before - 2] == '\\')
        before -= 2;
    return before + break_length(run, before) >= start ? line_start(run, before, floor) : start;
}

/* Moves on to the next run that is worth decoding. */
static bool run_find(struct run *run)
{
    const uint64_t members = 0x0101010101010101U * MEMBER;
    const uint64_t telltales = 0x0101010101010101U * TELLTALE;
    for (size_t at = run->end; at + PROBE_SIZE <= run->size; at += PROBE_STEP) {
        uint64_t first, last;
        memcpy(&first, run->classes + at, sizeof first);
        memcpy(&last, run->classes + at + PROBE_SIZE - sizeof last, sizeof last);
        if (((first & last & members) == members) & (((first | last) & telltales) != 0)) {
            run->start = run_start(run, at, run->end);
            run->end = at + PROBE_SIZE;
            return true;
        }
    }
    return false;
}

static inline void take_base64_digit(struct run *run, size_t at)
{
    run->places[run->count] = (uint32_t)at;
    run->digits[run->count++] = base64_value((unsigned char)run->bytes[at]);
}

static inline void take_hex_digit(struct run *run, size_t at)
{
    int value = hex_digit_value(run->bytes[at]);
    bool is_prefix = value == 0 && at + 1 < run->size && run->bytes[at + 1] == 'x';
    run->places[run->count] = (uint32_t)at;
    run->digits[run->count] = (unsigned char)value;
    run->count += value >= 0 && !is_prefix;
}

/* Collects the run's digits over all its lines, and so learns its end. */
static inline void run_gather(struct run *run, void (*take)(struct run *, size_t))
{
    size_t at = run->start, line = at;
    run->count = 0;
    for (;;) {
        for (; at < run->size && run->classes[at] & MEMBER && run->bytes[at] != '\\'; at++)
            take(run, at);
        size_t gap = break_length(run, at);
        if (gap && (at < run->end || at - line >= SHORTEST_WRAPPED_LINE))
            line = at += gap;
        else if (at < run->end || (at < run->size && run->classes[at] & MEMBER))
            at++;
        else
            break;
    }
    run->end = at;
}

/* The input that the byte in this digit and the next came from, with its prefix or padding. */
static struct span origin_of(const struct run *run, size_t digit, unsigned bits)
{
    struct span span = {run->places[digit], run->places[digit + 1] + 1};
    if (bits == 4 && span.start >= 2 && run->bytes[span.start - 1] == 'x' &&
        (run->bytes[span.start - 2] == '0' || run->bytes[span.start - 2] == '\\'))
        span.start -= 2;
    for (int i = 0; bits == 6 && i < 2 && span.end < run->size && run->bytes[span.end] == '='; i++)
        span.end++;
    return span;
}

/* Adds the bytes of the run, in which each digit holds this many bits, from digit `first` on. */
static inline void run_unpack(const struct run *run, size_t first, unsigned bits,
                              struct decoded *out)
{
    const unsigned char *digits = run->digits + first;
    size_t size = run->count > first ? (run->count - first) * bits / 8 : 0, i = 0;
    char *bytes = out->bytes + out->size;
    for (; bits == 6 && i + 3 <= size; i += 3, digits += 4) {
        unsigned group = (unsigned)(digits[0] << 18 | digits[1] << 12 | digits[2] << 6 | digits[3]);
        bytes[i] = (char)(group >> 16);
        bytes[i + 1] = (char)(group >> 8);
        bytes[i + 2] = (char)group;
    }
    for (; i < size; i++) {
        digits = run->digits + first + i * 8 / bits;
        bytes[i] = (char)((digits[0] << bits | digits[1]) >> (2 * bits - 8 - i * 8 % bits));
    }
    for (i = 0; out->origins && i < size; i++)
        out->origins[out->size + i] = origin_of(run, first + i * 8 / bits, bits);
    out->size += size;
    decoded_add(out, RUN_END, run->end, run->end);
}

static inline struct run run_prepare(const char *bytes, size_t size, struct buffer *scratch,
                                     unsigned char (*class_of)(unsigned char))
{
    struct run run = {.bytes = bytes, .size = size};
    run.places = (void *)buffer_reserve(scratch, size * (sizeof *run.places + 2));
    run.digits = (unsigned char *)(run.places + size);
    unsigned char *classes = run.digits + size;
    for (size_t i = 0; i < size; i++)
        classes[i] = class_of((unsigned char)bytes[i]);
    run.classes = classes;
    return run;
}

static void decode_base64(const char *bytes, size_t size, struct decoded *out)
{
    struct run run = run_prepare(bytes, size, out->scratch, base64_class);
    while (run_find(&run)) {
        run_gather(&run, take_base64_digit);
        for (size_t first = 0; first < 4; first++)
            run_unpack(&run, first, 6, out);
    }
}

static void decode_hex(const char *bytes, size_t size, struct decoded *out)
{
    struct run run = run_prepare(bytes, size, out->scratch, hex_class);
    while (run_find(&run)) {
        run_gather(&run, take_hex_digit);
        for (size_t first = 0; first < 2 && run.count >= PROBE_SIZE; first++)
            run_unpack(&run, first, 4, out);
    }
}

const struct decoder base64_decoder = {"base64", 4, decode_base64, NULL};
const struct decoder hex_decoder = {"hex", 2, decode_hex, NULL};
