#include "evidence/evidence.h"

const char *const verdict_names[] = {"pass", "fail", "error", "skip", NULL};

const struct round_record *evidence_first_started(const struct evidence *evidence)
{
    LIST_EACH (const struct round_record, round, &evidence->rounds)
        if (round->has_started)
            return round;
    return NULL;
}

bool evidence_had_witness(const struct evidence *evidence)
{
    LIST_EACH (const struct round_record, round, &evidence->rounds)
        if (round->has_started && !round->has_witness)
            return false;
    return evidence_first_started(evidence) != NULL;
}

bool status_has_held(enum status status)
{
    return status == STATUS_PASS || status == STATUS_WAIVED;
}
