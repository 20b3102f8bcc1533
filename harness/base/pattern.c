#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

#include "base/arena.h"

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
};

struct pattern *pattern_compile(const char *source, struct error *err)
{
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, 0, &status, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR cause[160];
        pcre2_get_error_message(status, cause, sizeof cause);
        error_set(err, "%s, at offset %zu", (const char *)cause, (size_t)offset);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    struct pattern *pattern = memory_resize(NULL, sizeof *pattern);
    *pattern = (struct pattern){code, pcre2_match_data_create(1, NULL)};
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}

enum pattern_result pattern_find(struct pattern *pattern, const char *bytes, size_t size,
                                 size_t from, size_t span[2])
{
    int status = pcre2_match(pattern->code, (PCRE2_SPTR)bytes, size, from, 0, pattern->match, NULL);
    if (status < 0)
        return status == PCRE2_ERROR_NOMATCH ? PATTERN_ABSENT : PATTERN_GAVE_UP;
    if (span) {
        span[0] = pcre2_get_ovector_pointer(pattern->match)[0];
        span[1] = pcre2_get_ovector_pointer(pattern->match)[1];
    }
    return PATTERN_FOUND;
}
