/* One case in progress, or a call of our own that belongs to the round. */
#ifndef CONFCHECK_ENGINE_CASE_RUN_H
#define CONFCHECK_ENGINE_CASE_RUN_H

#include "engine/engine.h"
#include "judge/verdict.h"

struct case_run {
    struct engine *engine;
    const struct case_label *label;
    struct tool_state *tool;
    struct case_record *record; /* nullptr when it belongs to the round */
    struct arena arena;
    struct remarks remarks;
    struct reason failure;      /* the first; it overrides any result */
    struct access_list blocked; /* by the fence, away from our own paths; only what they were */
    size_t planted_before;      /* lazy entries that are not this run's to remove */
    uint64_t microseconds;      /* that its calls took */
};

void case_run_start(struct case_run *run, struct engine *engine, const struct case_label *label,
                    struct case_record *record);
/* Why the tool cannot be called at all, or the case needs what is not here. */
struct reason case_run_obstacle(struct case_run *run, unsigned needed_features);
/* Keeps the first failure. Gives false. */
bool case_run_fail(struct case_run *run, const char *message);
/* Puts the lazy entries on the way to a host path on the disk, until the run finishes. */
void case_run_plant(struct case_run *run, const char *path);
void case_run_plant_entries(struct case_run *run, const struct entry_list *entries);
/* Executes the request, and again for as long as the answer is a rate limit. */
struct observation case_run_call(struct case_run *run, struct arena *arena,
                                 const struct request *request);
/* Makes this the request, and the reply if seen has one, that the case's record shows. */
void case_run_show(struct case_run *run, const struct request *request,
                   const struct observation *seen);
/* Records the result, and leaves the fixture as the next case needs it. */
void case_run_finish(struct case_run *run, struct case_result result);
/* Finishes a run that is no case, and drops its findings: those are for the cases to make. */
void case_run_discard(struct case_run *run);

#endif
