#include "monitor/witness.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/list.h"
#include "platform/descriptor_passing_linux.h"

const bool witness_is_supported = true;

struct witness {
    int descriptor;
};

enum {
    CHANGES = IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF,
    /* More than the kernel's queue holds, so only a server that never stops gets this far. */
    MAX_READS = 256
};

static const struct {
    uint32_t mask;
    enum witness_event witness_event;
} meanings[] = {
    {IN_OPEN, WITNESS_OPEN},
    {IN_ACCESS, WITNESS_READ},
    {CHANGES, WITNESS_CHANGE},
    {IN_ATTRIB, WITNESS_ATTRIBUTES},
    {IN_CLOSE_WRITE, WITNESS_WRITER_CLOSED},
    {IN_Q_OVERFLOW, WITNESS_OVERFLOW},
};

struct witness *witness_open(void)
{
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor < 0)
        return nullptr;
    struct witness *witness = memory_resize(nullptr, sizeof *witness);
    witness->descriptor = descriptor;
    return witness;
}

/*
 * Whoever closes an inotify instance last waits some 12 ms for the kernel. Left in a socket that
 * only its own queue refers to, it is closed by the kernel's garbage collector instead.
 */
static void close_without_waiting(int descriptor)
{
    int pair[2];

    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, pair) < 0) {
        close(descriptor);
        return;
    }
    const int sent[] = {descriptor, pair[1]};
    descriptors_send(pair[0], sent, COUNT_OF(sent), (struct iovec){}, 0);
    close(descriptor);
    close(pair[1]);
    close(pair[0]);
}

void witness_close(struct witness *witness)
{
    if (witness)
        close_without_waiting(witness->descriptor);
    free(witness);
}

int witness_watch(struct witness *witness, const char *path, bool with_reads)
{
    uint32_t mask = CHANGES | IN_ATTRIB | IN_CLOSE_WRITE | IN_DONT_FOLLOW;
    int watch = inotify_add_watch(witness->descriptor, path,
                                  with_reads ? mask | IN_OPEN | IN_ACCESS : mask);
    return watch < 0 ? -errno : watch;
}

void witness_unwatch(struct witness *witness, int watch)
{
    inotify_rm_watch(witness->descriptor, watch);
}

void witness_drain(struct witness *witness, witness_listener *listener, void *context)
{
    alignas(struct inotify_event) char events[16 * 1024];
    for (int reads = 0; reads < MAX_READS; reads++) {
        ssize_t size = read(witness->descriptor, events, sizeof events);
        if (size <= 0)
            return;
        for (ssize_t at = 0; at < size;) {
            const struct inotify_event *event = (const struct inotify_event *)(events + at);
            for (size_t i = 0; i < COUNT_OF(meanings); i++)
                if (event->mask & meanings[i].mask)
                    listener(context, event->wd, event->len ? event->name : "",
                             meanings[i].witness_event);
            at += (ssize_t)(sizeof *event + event->len);
        }
    }
    listener(context, -1, "", WITNESS_OVERFLOW);
}
