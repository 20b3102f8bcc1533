/* summary.json, which `run --json` prints too. */
#ifndef CONFCHECK_EVIDENCE_SUMMARY_JSON_H
#define CONFCHECK_EVIDENCE_SUMMARY_JSON_H

#include "base/sink.h"
#include "evidence/evidence.h"

void summary_json_write(struct sink *sink, const struct evidence *evidence);

#endif
