/* Finds the value, and what has to be on the disk, with which one argument gets furthest. */
#ifndef CONFCHECK_INIT_EXPLORE_H
#define CONFCHECK_INIT_EXPLORE_H

#include "init/study.h"

/* Tries one argument beside the study's other baits. */
struct lead explore_argument(struct study *study, size_t index);
/* Tries a directory where a file was read, and the other way round. No depth unless that works. */
struct lead explore_other_kind(struct study *study, size_t index);

#endif
