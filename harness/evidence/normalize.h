/*
 * normalized-N.json: a round in RFC 8785 form, without anything volatile. Its bytes are part of
 * format 1, so any change to them needs a new format.
 */
#ifndef CONFCHECK_EVIDENCE_NORMALIZE_H
#define CONFCHECK_EVIDENCE_NORMALIZE_H

#include "base/sink.h"
#include "evidence/record.h"

void normalized_write(struct sink *sink, const struct round_record *round);
/* The SHA-256 of those bytes. */
const char *normalized_digest(struct arena *arena, const struct round_record *round);

struct round_difference {
    const struct case_record *of_case; /* in the first round; NULL when no case differs */
    const char *message;               /* names the field, with both values */
};

/* The first difference between two rounds whose digests differ. */
struct round_difference normalized_difference(struct arena *arena, const struct round_record *first,
                                              const struct round_record *second);

#endif
