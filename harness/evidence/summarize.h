/* The steps of evidence_summarize. Each fills its part of evidence->summary. */
#ifndef CONFCHECK_EVIDENCE_SUMMARIZE_H
#define CONFCHECK_EVIDENCE_SUMMARIZE_H

#include "evidence/evidence.h"

/* Passes the gate once two rounds can be compared, and adds a finding if they differ. */
void summarize_reproducibility(struct arena *arena, struct evidence *evidence);
/* The gates, the errors and the verdict, from the cases and findings. */
void summarize_gates(struct arena *arena, struct evidence *evidence);
void summarize_not_proven(struct arena *arena, struct evidence *evidence);

#endif
