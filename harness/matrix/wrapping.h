/* `within`: a path that is only a part of its argument, as in `@notes.txt` or in a JSON text. */
#ifndef CONFCHECK_MATRIX_WRAPPING_H
#define CONFCHECK_MATRIX_WRAPPING_H

#include "base/arena.h"

/* Whether it holds {value} once, and no other placeholder. */
bool is_wrapping(struct arena *arena, const char *text);
/* Whether a server might take the whole for a path from the top of the host. False for nullptr. */
bool wrapping_looks_absolute(const char *within);
/* The value itself if within is nullptr. Inside JSON, it is escaped. */
const char *wrap_value(struct arena *arena, const char *within, const char *value);

#endif
