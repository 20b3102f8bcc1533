/* Compares the rounds that are free of errors. */
#include "evidence/summarize.h"

#include "base/text.h"
#include "evidence/normalize.h"
#include "judge/waivers.h"

struct comparison {
    struct arena *arena;
    struct evidence *evidence;
    const struct round_record *first, *second;
    bool has_failed;
};

static bool is_free_of_errors(const struct round_record *round)
{
    LIST_EACH (const struct case_record, record, &round->cases)
        if (record->status == STATUS_ERROR)
            return false;
    return round->has_started && !round->errors.count;
}

static void add_finding(struct comparison *comparison, const struct case_record *record,
                        const struct json_difference *difference)
{
    struct arena *arena = comparison->arena;
    struct evidence *evidence = comparison->evidence;
    struct finding *finding = ARENA_NEW(arena, struct finding);
    finding->kind = FINDING_NONDETERMINISM;
    finding->gate = GATE_REPRODUCIBILITY;
    finding->message =
        text_format(arena, "the rounds differ%s: '%s' is %s in round %u and %s in round %u",
                    record ? text_format(arena, " in case '%s'", record->label->id) : "",
                    difference->field, difference->before, comparison->first->number,
                    difference->after, comparison->second->number);
    waivers_apply(&evidence->waivers, evidence->provenance.time, record ? record->label : NULL,
                  finding);
    comparison->has_failed = !finding->waiver;
    LIST_PUSH(arena, &evidence->summary.findings, (struct summary_finding){finding, record});
}

/* Goes on past a waived difference, so that a waiver for one case does not excuse the next. */
static void compare_rounds(struct comparison *comparison)
{
    const struct round_record *first = comparison->first, *second = comparison->second;
    struct json_difference_list found;
    for (size_t i = 0; i < first->cases.count && i < second->cases.count; i++) {
        found = normalized_case_differences(comparison->arena, &first->cases.items[i],
                                            &second->cases.items[i]);
        if (found.count)
            add_finding(comparison, comparison->evidence->summary.cases.items[i], found.items);
        if (comparison->has_failed)
            return;
    }
    found = normalized_round_differences(comparison->arena, first, second);
    if (found.count)
        add_finding(comparison, NULL, found.items);
}

void summarize_reproducibility(struct arena *arena, struct evidence *evidence)
{
    struct summary *summary = &evidence->summary;
    struct comparison comparison = {.arena = arena, .evidence = evidence};
    const char *first_digest = NULL;
    for (size_t i = 0; i < evidence->rounds.count && !comparison.has_failed; i++) {
        comparison.second = &evidence->rounds.items[i];
        if (!is_free_of_errors(comparison.second))
            continue;
        if (!first_digest) {
            first_digest = summary->digests.items[i];
            comparison.first = comparison.second;
            continue;
        }
        if (summary->gates[GATE_REPRODUCIBILITY] == VERDICT_SKIP)
            summary->gates[GATE_REPRODUCIBILITY] = VERDICT_PASS;
        if (!text_equal(first_digest, summary->digests.items[i]))
            compare_rounds(&comparison);
    }
}
