/* What changed between two runs. */
#ifndef CONFCHECK_EVIDENCE_DIFF_H
#define CONFCHECK_EVIDENCE_DIFF_H

#include "evidence/evidence.h"

enum diff_section {
    DIFF_VERDICT,
    DIFF_TOOLS,
    DIFF_CASES,
    DIFF_COVERAGE_LOST,
    DIFF_FINDINGS,
    DIFF_CONTEXT, /* the server's version, the platform...: worth knowing, but no difference */
    DIFF_SECTION_COUNT
};

struct diff {
    struct text_list lines[DIFF_SECTION_COUNT]; /* untrusted text */
    size_t differences;
};

/* Both must have been summarized. */
struct diff evidence_diff(struct arena *arena, const struct evidence *before,
                          const struct evidence *after);

#endif
