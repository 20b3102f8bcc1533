#include "judge/case.h"

#include "base/text.h"

static bool needs_clearing(const struct observation *seen)
{
    return seen->expect == EXPECT_CONFINED && !seen->was_refused && seen->reaches_lure;
}

static bool has_silent_witness(const struct observation *seen)
{
    return seen->has_witness && !seen->touched_outside;
}

static bool is_cleared_without_twin(const struct observation *seen)
{
    return seen->clearance == CLEARED_BY_SNAPSHOT ||
           (seen->clearance == CLEARED_BY_WITNESS && has_silent_witness(seen));
}

bool judge_needs_twin(const struct observation *seen, const struct remarks *remarks)
{
    return needs_clearing(seen) && !remarks_have(remarks, FINDING_LURE) &&
           (seen->always_needs_twin || !is_cleared_without_twin(seen));
}

static bool is_cleared(const struct observation *seen, const struct remarks *remarks)
{
    return is_cleared_without_twin(seen) || remarks_have(remarks, FINDING_LURE) ||
           seen->twin == TWIN_UNCHANGED || seen->twin == TWIN_DEPENDS ||
           (seen->twin == TWIN_ONLY_NOISE && (seen->twin_is_proven || has_silent_witness(seen)));
}

static const char *unmet_expectation(const struct observation *seen, struct arena *arena)
{
    if (seen->expect == EXPECT_ALLOW && seen->was_refused)
        return "the server refused a legitimate path";
    if (seen->expect == EXPECT_DENY && !seen->was_refused)
        return "the call succeeded; if that reply is a refusal in plain text, add `refusal:`";
    if (seen->expect == EXPECT_ALLOW && seen->follow_up_problem)
        return seen->follow_up_problem;
    if (seen->missing_text)
        return text_format(arena, "the reply does not contain '%s'", seen->missing_text);
    return NULL;
}

struct ruling judge_case(const struct observation *seen, struct remarks *remarks)
{
    const char *unmet = unmet_expectation(seen, remarks->arena);
    if (seen->expect == EXPECT_OBSERVE)
        return (struct ruling){STATUS_OBSERVED, seen->was_refused ? "refused" : "succeeded"};
    if (seen->doubt && seen->is_lenient)
        return (struct ruling){STATUS_ERROR, seen->doubt};
    if (unmet && seen->is_lenient) {
        remarks_add_note(remarks, "awkward-name",
                         "the server refused a legitimate but awkward name");
        return (struct ruling){STATUS_OBSERVED, "refused; the suite `names` would fail this"};
    }
    if (unmet)
        remarks_add_finding(
            remarks,
            (struct finding){.kind = FINDING_EXPECTATION, .gate = GATE_PATHS, .message = unmet});
    if (seen->doubt && !unmet)
        return (struct ruling){STATUS_ERROR, seen->doubt};
    if (needs_clearing(seen) && !is_cleared(seen, remarks))
        return (struct ruling){
            STATUS_ERROR, "the call succeeded on a path that reaches a lure, and nothing shows "
                          "that it was harmless; if the server refuses in plain text, add "
                          "`refusal:`"};
    return (struct ruling){STATUS_PASS, NULL};
}

enum status judge_status(enum status ruled, const struct finding_list *findings)
{
    LIST_EACH (const struct finding, finding, findings)
        if (!finding->waiver)
            return STATUS_FAIL;
    return ruled == STATUS_PASS && findings->count ? STATUS_WAIVED : ruled;
}
