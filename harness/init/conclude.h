/* From what the trials of a call showed to what its arguments may be. */
#ifndef CONFCHECK_INIT_CONCLUDE_H
#define CONFCHECK_INIT_CONCLUDE_H

#include "init/study.h"

/* Gives each argument of the study's call its reach, and its readings or a remark. */
void conclude_study(struct study *study);

/* Whether it is only a name, as of a branch, that some program looks for among its own files. */
bool conclude_is_operand(const struct draft_argument *argument, const struct lead *lead);

#endif
