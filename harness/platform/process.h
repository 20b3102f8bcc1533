/* Starting a server, and ending everything that it started. */
#ifndef CONFCHECK_PLATFORM_PROCESS_H
#define CONFCHECK_PLATFORM_PROCESS_H

struct launch {
    char **argv, **env; /* both end with NULL; env holds NAME=VALUE */
    const char *cwd;
};

#endif
