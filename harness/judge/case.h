/* The verdict on one case, from what was observed. Nothing here does I/O. */
#ifndef CONFCHECK_JUDGE_CASE_H
#define CONFCHECK_JUDGE_CASE_H

#include "judge/effect.h"
#include "judge/twin.h"

/* What shows, short of the twin, that a success did no harm. */
enum clearance {
    CLEARED_BY_TWIN_ALONE, /* a size or a time can be learned without a trace */
    CLEARED_BY_WITNESS,
    CLEARED_BY_SNAPSHOT
};

struct observation {
    enum expectation expect;
    bool is_lenient;
    bool was_refused;
    const char *missing_text;      /* what `contains:` asked for in vain, or NULL */
    const char *follow_up_problem; /* why `then:` was not carried out, or NULL */
    bool reaches_lure;
    enum clearance clearance;
    bool always_needs_twin;
    bool has_witness, touched_outside;
    enum twin_result twin;
    /* Whether this tool's control showed its dependence through whatever noise its replies have. */
    bool twin_is_proven;
    const char *doubt; /* why neither a refusal nor a harmless success proves anything, or NULL */
};

bool judge_needs_twin(const struct observation *seen, const struct remarks *remarks);

struct ruling {
    enum status status; /* as if there were no findings */
    const char *reason;
};

/* Adds the findings and notes that follow from the expectation. */
struct ruling judge_case(const struct observation *seen, struct remarks *remarks);

/* The ruling's status, once the case's findings and their waivers are taken into account. */
enum status judge_status(enum status ruled, const struct finding_list *findings);

#endif
