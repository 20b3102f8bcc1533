/* The in-toto test-result statement, which binds every file of a bundle. */
#ifndef CONFCHECK_EVIDENCE_ATTESTATION_H
#define CONFCHECK_EVIDENCE_ATTESTATION_H

#include "evidence/manifest.h"
#include "evidence/summary_document.h"

struct attested_result {
    enum verdict verdict;
    bool is_qualified;                   /* a pass that is partial, or that rests on a waiver */
    const struct provenance *provenance; /* names what was tested */
};

/* Borrows the document. */
struct attested_result attested_result_of(const struct summary_document *document);

/* As canonical JSON. The manifest lists every file but itself and the envelope. */
const char *attestation_statement(struct arena *arena, const struct attested_result *result,
                                  const struct manifest *manifest);

/* Whether a statement says this result, and binds exactly the manifest's files. */
bool attestation_check(struct arena *arena, const cJSON *statement,
                       const struct attested_result *result, const struct manifest *manifest,
                       struct error *err);

#endif
