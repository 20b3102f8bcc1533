/* The parts of a file's name that a server makes up for each call: times and random ids. */
#ifndef CONFCHECK_INIT_STAMPS_H
#define CONFCHECK_INIT_STAMPS_H

#include "base/arena.h"

/* Puts VARYING_PART for each. nullptr for nullptr. */
const char *stamps_hide(struct arena *arena, const char *text);

#endif
