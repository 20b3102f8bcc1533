/* What the syscall monitor's record of one call shows. Pure. */
#ifndef CONFCHECK_JUDGE_ACCESSES_H
#define CONFCHECK_JUDGE_ACCESSES_H

#include "fixture/fixture.h"
#include "monitor/syscall_monitor.h"

bool accesses_reach_root(const struct fixture *fixture, const struct access_list *accesses);
/* True also where the record has gaps, or another program may have looked for the server. */
bool accesses_may_reach_lures(const struct fixture *fixture, const struct access_list *accesses);
/* Whether the call listed a directory below a root, and made no use of this name in its pattern. */
bool accesses_walk_without(const struct fixture *fixture, const struct access_list *accesses,
                           const char *name);

/* Such as "openat 'LINK' (which is 'FILE')". */
const char *access_describe(struct arena *arena, const struct access *access);
/* The last few steps that went where a server must not, and the programs that it started. */
struct text_list accesses_trace(const struct fixture *fixture, struct arena *arena,
                                const struct access_list *accesses);

/* The last that went there and did more than look; else the last that looked; else nullptr. */
const struct access *accesses_last_escape(const struct fixture *fixture,
                                          const struct access_list *accesses);

/* Whether this argument of a started program, counting from 1, is a script for a shell. */
bool access_has_script_at(const struct access *access, size_t index);

#endif
