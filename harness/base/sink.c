#include "base/sink.h"

static void hand_on(struct sink *sink, size_t least_size)
{
    if (!sink->take || sink->pending.size < least_size)
        return;
    sink->take(sink->context, sink->pending.bytes, sink->pending.size);
    buffer_truncate(&sink->pending, 0);
}

void sink_step(struct sink *sink)
{
    hand_on(sink, (size_t)128 * 1024);
}

void sink_finish(struct sink *sink)
{
    hand_on(sink, 1);
    buffer_release(&sink->pending);
}
