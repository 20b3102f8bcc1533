/* The steps of evidence_summarize, in order. Each fills its part of evidence->summary. */
#ifndef CONFCHECK_EVIDENCE_SUMMARIZE_H
#define CONFCHECK_EVIDENCE_SUMMARIZE_H

#include "evidence/evidence.h"

/* The gates, the errors, a nondeterminism finding and the verdict, from the cases and findings. */
void summarize_gates(struct arena *arena, struct evidence *evidence);
void summarize_not_proven(struct arena *arena, struct evidence *evidence);

#endif
