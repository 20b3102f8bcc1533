#include "mcp/framer.h"

#include <string.h>

char *framer_reserve(struct framer *framer, size_t size)
{
    struct buffer *held = &framer->held;
    if (framer->start) {
        held->size -= framer->start;
        memmove(held->bytes, held->bytes + framer->start, held->size);
        framer->searched -= framer->start;
        framer->start = 0;
    }
    return buffer_reserve(held, size);
}

void framer_commit(struct framer *framer, size_t size)
{
    framer->held.size += size;
}

bool framer_next(struct framer *framer, bool has_ended, struct frame *frame)
{
    const struct buffer *held = &framer->held;
    if (framer->start == held->size)
        return false;
    const char *newline =
        memchr(held->bytes + framer->searched, '\n', held->size - framer->searched);
    size_t end = newline ? (size_t)(newline - held->bytes) : held->size;
    bool is_overlong = framer->is_in_overlong_line || end - framer->start > framer->limit;
    framer->searched = newline ? end + 1 : end;
    if (!newline && !is_overlong && !has_ended)
        return false;
    *frame =
        (struct frame){held->bytes + framer->start, framer->searched - framer->start, is_overlong};
    framer->start = framer->searched;
    framer->is_in_overlong_line = is_overlong && !newline;
    return true;
}

void framer_release(struct framer *framer)
{
    buffer_release(&framer->held);
    *framer = (struct framer){.limit = framer->limit};
}
