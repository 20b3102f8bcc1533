/* A socket that only notices connections. It never reads or answers, and needs no thread. */
#ifndef CONFCHECK_PLATFORM_LISTENER_H
#define CONFCHECK_PLATFORM_LISTENER_H

#include "base/error.h"

/* These give a descriptor, or a libuv status: UV_ENOTSUP anywhere but on Linux. */
int listener_open_loopback(const char *host, unsigned *port);
int listener_open_local(const char *path);

/* Whether anyone has connected since it was last asked. */
bool listener_was_reached(int listener);
void listener_close(int listener);

#endif
