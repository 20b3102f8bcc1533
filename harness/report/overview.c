#include "report/overview.h"

#include "base/text.h"
#include "report/remarks.h"
#include "report/wording.h"

enum { MAX_NAME_LENGTH = 120 };

const char *overview_verdict(struct arena *arena, const struct summary *summary)
{
    return text_format(arena, "%s%s", wording_verdict(summary->verdict),
                       summary->is_partial ? " (partial)" : "");
}

/* The probe's own path arguments are not under test, so their coverage would only mislead. */
static bool tests_only_sandbox(const struct summary *summary)
{
    LIST_EACH (const struct case_record *const, record, &summary->cases)
        if (!text_equal((*record)->label->group, SANDBOX_GROUP))
            return false;
    return summary->cases.count > 0;
}

static void add_tested(struct arena *arena, struct text_list *parts, const struct summary *summary)
{
    size_t tested = 0;
    LIST_EACH (const struct coverage_row, row, &summary->coverage)
        tested += row->state == COVERAGE_TESTED;
    if (tests_only_sandbox(summary))
        LIST_PUSH(arena, parts,
                  text_format(arena, "%zu of %s passed", summary->counts.passed,
                              wording_count(arena, summary->cases.count - summary->counts.observed,
                                            "sandbox check")));
    else if (summary->coverage.count)
        LIST_PUSH(arena, parts,
                  text_format(arena, "%zu of %s tested", tested,
                              wording_count(arena, summary->coverage.count, "path argument")));
}

static const char *why_no_verdict(struct arena *arena, const struct evidence *evidence)
{
    const struct summary *summary = &evidence->summary;
    if (!evidence_first_started(evidence))
        return "the server did not start";
    if (summary->counts.errors)
        return text_format(arena, "%s could not be tested",
                           wording_count(arena, summary->counts.errors, "case"));
    LIST_EACH (const struct coverage_row, row, &summary->coverage)
        if (row->state == COVERAGE_UNTESTED && evidence_first_started(evidence)->requires_coverage)
            return "each path argument must be tested or waived";
    return text_format(arena, "%s kept the test from finishing",
                       wording_count(arena, summary->errors.count, "error"));
}

const char *overview_reason(struct arena *arena, const struct evidence *evidence,
                            const struct problem_list *problems)
{
    const struct summary *summary = &evidence->summary;
    const size_t *proofs = summary->counts.proofs;
    struct text_list parts = {};

    if (summary->verdict == VERDICT_FAIL)
        LIST_PUSH(arena, &parts, wording_count(arena, problems->count, "problem"));
    if (summary->verdict == VERDICT_ERROR)
        LIST_PUSH(arena, &parts, why_no_verdict(arena, evidence));
    add_tested(arena, &parts, summary);
    if (summary->verdict == VERDICT_PASS)
        LIST_PUSH(arena, &parts,
                  summary->findings.count
                      ? text_format(arena, "no problem but %s that the matrix waives",
                                    wording_count(arena, summary->findings.count, "finding"))
                      : "no problem found");
    if (summary->verdict == VERDICT_PASS && proofs[PROOF_HIDDEN] && !proofs[PROOF_ARMED])
        LIST_PUSH(arena, &parts,
                  "the OS hid every forbidden file, which credits the sandbox, not the server");
    return text_list_join(arena, &parts, "; ");
}

const char *overview_subject(struct arena *arena, const struct evidence *evidence)
{
    return text_format(arena, "%s, with the matrix '%s'", wording_server(arena, evidence),
                       wording_cut(arena, wording_matrix(evidence), MAX_NAME_LENGTH));
}

void overview_add_list(struct arena *arena, struct detail_list *lines, const char *label,
                       struct text_list list, size_t max_count, const char *elsewhere)
{
    for (size_t i = 0; i < list.count && i < max_count; i++)
        details_add(arena, lines, i ? "" : label, LINE_SENTENCE, list.items[i]);
    if (list.count > max_count)
        details_add(arena, lines, "", LINE_SENTENCE,
                    text_format(arena, "and %zu more (see %s)", list.count - max_count, elsewhere));
}

static void add_digests(struct arena *arena, struct detail_list *lines,
                        const struct summary *summary, size_t max_count)
{
    const struct text_list *digests = &summary->digests;
    const char *shared = wording_digest(summary);

    details_add(arena, lines, "digest", LINE_SENTENCE,
                !shared ? "the SHA-256 of the results differs between the rounds:"
                : digests->count > 1
                    ? text_format(arena, "the SHA-256 of the results, the same in %s rounds:",
                                  digests->count == 2 ? "both" : "all")
                    : "the SHA-256 of the results:");
    for (size_t i = 0; i < digests->count && i < (shared ? 1 : max_count); i++)
        details_add(arena, lines, "", LINE_QUOTE, digests->items[i]);
}

struct detail_list overview_counts(struct arena *arena, const struct evidence *evidence)
{
    const struct counts *counts = &evidence->summary.counts;
    struct detail_list lines = {};

    details_add(arena, &lines, "cases", LINE_SENTENCE, wording_counts(arena, counts));
    for (enum proof proof = PROOF_ARMED; proof > PROOF_NONE; proof--)
        if (counts->proofs[proof])
            details_add(arena, &lines, lines.count == 1 ? "refusals" : "", LINE_SENTENCE,
                        text_format(arena, "%zu %s", counts->proofs[proof], wording_proof(proof)));
    return lines;
}

struct detail_list overview_caveats(struct arena *arena, const struct evidence *evidence,
                                    size_t max_count, const char *elsewhere)
{
    const struct summary *summary = &evidence->summary;
    const struct round_record *round = evidence_first_started(evidence);
    struct detail_list lines = {};

    if (!round)
        return lines;
    const struct {
        const char *label;
        struct text_list list;
    } lists[] = {
        {"untested",
         tests_only_sandbox(summary) ? (struct text_list){} : remarks_on_untested(arena, evidence)},
        {"skipped", remarks_on_skips(arena, evidence)},
        {"waivers", remarks_on_waivers(arena, evidence)},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        overview_add_list(arena, &lines, lists[i].label, lists[i].list, max_count, elsewhere);
    details_add(arena, &lines, "partial", LINE_SENTENCE, wording_partial(arena, evidence));
    details_add(arena, &lines, "sandbox", LINE_SENTENCE, round->placement.sentence);
    add_digests(arena, &lines, summary, max_count);
    return lines;
}
