/* For a tool that only stores its path, as for a job or a confirmation: the call that uses it. */
#ifndef CONFCHECK_INIT_LATER_CALL_H
#define CONFCHECK_INIT_LATER_CALL_H

#include "init/survey.h"

/*
 * observed is the call as it was concluded, and fresh as it was before. Gives fresh its `then`,
 * and says so, if the server is seen to use one of its strings in a later call. Where such
 * a call could not be tried, those arguments of observed become unsettled.
 */
bool later_call_find(struct survey *survey, struct draft_call *observed, struct draft_call *fresh,
                     uint64_t deadline);

#endif
