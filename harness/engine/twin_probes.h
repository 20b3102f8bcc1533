/* The twins that a case may need, and the cheaper ways to learn the same. */
#ifndef CONFCHECK_ENGINE_TWIN_PROBES_H
#define CONFCHECK_ENGINE_TWIN_PROBES_H

#include "engine/case_run.h"

/* argument is nullptr for a hand-written case. These add the finding, if there is one. */
enum twin_result twin_of_success(struct case_run *run, struct argument_state *state,
                                 const struct path_argument *argument,
                                 const struct case_facts *facts);
void twin_of_refusal(struct case_run *run, struct argument_state *state,
                     const struct case_facts *facts);
void twin_of_existence(struct case_run *run, struct argument_state *state,
                       const struct case_facts *facts);

/* Whether the syscall monitor could spare this case a twin, and is worth what it costs. */
bool twin_prefers_monitor(const struct tool_state *tool, const struct case_facts *facts);

#endif
