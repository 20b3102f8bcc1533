/* Open descriptors in a message over a Unix socket. */
#ifndef CONFCHECK_PLATFORM_DESCRIPTOR_PASSING_LINUX_H
#define CONFCHECK_PLATFORM_DESCRIPTOR_PASSING_LINUX_H

#include <stdint.h>
#include <sys/uio.h>

enum { MAX_PASSED_DESCRIPTORS = 2 };

/*
 * Gives 0 or an errno, and is async-signal-safe. The kernel ignores tag, a spare argument of
 * sendmsg, but a seccomp filter can tell the call by it.
 */
int descriptors_send(int socket, const int *descriptors, size_t count, struct iovec body,
                     uint64_t tag);
/* For a message with one descriptor. Gives that, or -1. */
int descriptor_receive(int socket, struct iovec body);

#endif
