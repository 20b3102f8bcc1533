#include "init/stamps.h"

#include <string.h>
#include <time.h>

#include "base/pattern.h"
#include "base/text.h"
#include "matrix/matrix.h"

/* This year with what follows it in a time, a long number or id, or a month or a day below it. */
#define TIME "%d(?:[-_:T]?\\d+|\\.\\d{3,})*Z?"
#define ID "(?=[a-f]*\\d)[0-9a-f]{8,}(?:-[0-9a-f]{4,})*"
#define BELOW_YEAR "(?<=" VARYING_PART "/)\\d\\d"
#define STAMP "(?<![[:alnum:]])(?:" TIME "|" ID "|" BELOW_YEAR ")(?![[:alnum:]])"

const char *stamps_hide(struct arena *arena, const char *text)
{
    int year = 1900 + gmtime(&(time_t){time(nullptr)})->tm_year;
    struct pattern *stamp = pattern_compile(text_format(arena, STAMP, year), &(struct error){});
    size_t span[2];

    while (text && pattern_find(stamp, text, strlen(text), 0, span) == PATTERN_FOUND)
        text = text_format(arena, "%.*s" VARYING_PART "%s", (int)span[0], text, text + span[1]);
    pattern_free(stamp);
    return text;
}
