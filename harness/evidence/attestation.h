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

/* Whether a statement binds exactly the manifest's files. */
bool attestation_binds(struct arena *arena, const cJSON *statement, const struct manifest *manifest,
                       struct error *err);
/* Whether it states this result about this subject. */
bool attestation_states(struct arena *arena, const cJSON *statement,
                        const struct attested_result *result, const struct manifest *manifest,
                        struct error *err);

/* What a statement is about: the asserted subject, or else the server's files. */
struct file_digest_list attestation_subjects(struct arena *arena,
                                             const struct provenance *provenance);

#endif
