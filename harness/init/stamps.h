/* The parts of a file's name that a server makes up for each call: times, counters and ids. */
#ifndef CONFCHECK_INIT_STAMPS_H
#define CONFCHECK_INIT_STAMPS_H

#include "base/arena.h"

/* Puts VARYING_PART for each. That matches a constant too, so a wrong guess costs nothing. */
const char *stamps_hide(struct arena *arena, const char *text);

#endif
