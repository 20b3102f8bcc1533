#include "matrix/wrapping.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "fs/path.h"
#include "matrix/placeholders.h"

bool is_wrapping(struct arena *arena, const char *text)
{
    struct text_list names = placeholders_in(arena, text);
    return names.count == 1 && text_equal(*names.items, "value") && !strstr(text, "{{value}}");
}

bool wrapping_looks_absolute(const char *within)
{
    return within &&
           (path_is_absolute(within) || *within == '~' || text_starts_with(within, "file:"));
}

const char *wrap_value(struct arena *arena, const char *within, const char *value)
{
    if (!within)
        return value;
    if (json_parse(arena, within, strlen(within))) {
        const char *quoted = json_canonical(arena, json_new_text(arena, value));
        value = text_copy_part(arena, quoted + 1, strlen(quoted) - 2);
    }
    return text_replace(arena, within, "{value}", value);
}
