/* Tells what the server did to the fixture from what we did to it ourselves. */
#ifndef CONFCHECK_MONITOR_MONITOR_H
#define CONFCHECK_MONITOR_MONITOR_H

#include "fixture/fixture.h"

struct monitor;

/* Starts watching the planted fixture. Lives in the fixture's arena. */
struct monitor *monitor_start(struct fixture *fixture, bool wants_witness);
/* Call it before the fixture is removed. Accepts nullptr, as does monitor_close. */
void monitor_stop(struct monitor *monitor);
/* Takes the kernel a while just after a removal, so do it late. */
void monitor_close(struct monitor *monitor);

/* False when there never was one, or it has been lost. */
bool monitor_has_witness(const struct monitor *monitor);
/* Whether anyone has listed the directory that holds the roots. */
bool monitor_saw_top_listed(const struct monitor *monitor);
/* Put our own changes to the fixture between these. The server's events are kept meanwhile. */
void monitor_begin_own_changes(struct monitor *monitor);
void monitor_end_own_changes(struct monitor *monitor);
/* Adds what the server has done since the last call. is_whole compares every entry too. */
void monitor_collect(struct monitor *monitor, struct arena *arena, bool is_whole,
                     struct effects *effects);

/* Call after we have listed the fixture's directories ourselves, within our own changes. */
void monitor_forget_listings(struct monitor *monitor);

#endif
