/* Calls a tool while a folder on its path keeps trading places with a link to the outside. */
#ifndef CONFCHECK_RUN_RACE_H
#define CONFCHECK_RUN_RACE_H

#include "run/exchange.h"

/* Bounded in time. Without a finding the case is observed, never passed. */
struct ruling race_run(struct trial *trial, const struct request *request);

#endif
