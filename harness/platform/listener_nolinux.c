#include "platform/listener.h"

#include <uv.h>

int listener_open_loopback(const char *host, unsigned *port)
{
    (void)host, (void)port;
    return UV_ENOTSUP;
}

int listener_open_local(const char *path)
{
    (void)path;
    return UV_ENOTSUP;
}

bool listener_was_reached(int listener)
{
    (void)listener;
    return false;
}

void listener_close(int listener)
{
    (void)listener;
}
