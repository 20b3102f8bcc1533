/* Writes a matrix so that the file is never seen, or left, half-written. */
#ifndef CONFCHECK_INIT_SAVE_H
#define CONFCHECK_INIT_SAVE_H

#include "base/arena.h"
#include "base/error.h"

/* Fails if anything is at path, unless may_replace. A replaced file keeps its mode and its links.
 */
bool save_matrix(struct arena *arena, const char *path, const char *text, bool may_replace,
                 struct error *err);

/* Whether the file starts with a byte order mark. */
bool file_has_bom(const char *path);

#endif
