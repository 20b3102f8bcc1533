#include "init/stamps.h"

#include <string.h>

#include "base/pattern.h"
#include "base/text.h"
#include "matrix/matrix.h"

/* A number or a long word with a digit, and those that are joined to it, as in a time or a UUID. */
#define FIRST "(?<![[:alnum:]])(?=\\d|[[:alnum:]]{6})"
#define WORD "[[:alpha:]]*\\d[[:alnum:]]*"
#define STAMP FIRST WORD "(?:[-_:]" WORD "|-[a-f]{4}(?=-)|\\.\\d{3,}Z?)*"

const char *stamps_hide(struct arena *arena, const char *text)
{
    struct pattern *stamp = pattern_compile(STAMP, &(struct error){});
    size_t span[2];

    while (text && pattern_find(stamp, text, strlen(text), 0, span) == PATTERN_FOUND)
        text = text_format(arena, "%.*s" VARYING_PART "%s", (int)span[0], text, text + span[1]);
    pattern_free(stamp);
    return text;
}
