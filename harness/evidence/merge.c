#include "evidence/merge.h"

#include "base/text.h"
#include "evidence/sample.h"

const char *const merge_cell_names[] = {"absent", "skip",   "observed", "syntax", "hidden",
                                        "proven", "waived", "error",    "fail",   nullptr};

/* clang-format off */
static const struct shape platform_shape = OBJECT_OF(struct merged_platform, false,
    FIELD(struct merged_platform, name, "name", &text_shape),
    FIELD(struct merged_platform, verdict, "verdict", NAME_IN(verdict_names)),
    FIELD(struct merged_platform, manifest_digest, "sha256sums", &text_shape));

static const struct shape case_shape = OBJECT_OF(struct merged_case, false,
    FIELD(struct merged_case, id, "id", &text_shape),
    OPTIONAL_FIELD(struct merged_case, tool, "tool", &text_shape),
    FIELD(struct merged_case, result, "result", NAME_IN(merge_cell_names)),
    FIELD(struct merged_case, platforms, "platforms", LIST_OF(NAME_IN(merge_cell_names))));

const struct shape merged_shape = OBJECT_OF(struct merged, true,
    FIELD(struct merged, format, "format", &unsigned_shape),
    FIELD(struct merged, verdict, "verdict", NAME_IN(verdict_names)),
    FIELD(struct merged, is_partial, "partial", &bool_shape),
    FIELD(struct merged, platforms, "platforms", LINES_OF(&platform_shape)),
    FIELD(struct merged, counts, "counts", TABLE_OF(size_t[CELL_COUNT], merge_cell_names, &size_shape)),
    FIELD(struct merged, not_proven, "not_proven", LINES_OF(&text_shape)),
    FIELD(struct merged, cases, "cases", LINES_OF(&case_shape)));
/* clang-format on */

static bool check_same_test(const struct merge_input *first, const struct merge_input *second,
                            struct error *err)
{
    const struct summary_document *a = first->summary, *b = second->summary;
    bool have_started = a->checks.scan && b->checks.scan;
    const struct {
        const char *what, *first, *second;
        bool is_known;
    } facts[] = {{"matrix", a->provenance.matrix_digest, b->provenance.matrix_digest, true},
                 {"suites", a->provenance.suites_digest, b->provenance.suites_digest, true},
                 {"server name", a->server.name, b->server.name, have_started},
                 {"server version", a->server.version, b->server.version, have_started},
                 {"subject", a->provenance.subject.sha256, b->provenance.subject.sha256, true}};
    if (text_equal(first->manifest_digest, second->manifest_digest))
        return error_set(err, "'%s' and '%s' are the same bundle", first->name, second->name);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i].is_known && !text_equal(facts[i].first, facts[i].second))
            return error_set(err, "'%s' and '%s' differ in their %s: %.64s and %.64s", first->name,
                             second->name, facts[i].what, facts[i].first ? facts[i].first : "none",
                             facts[i].second ? facts[i].second : "none");
    return true;
}

static bool check_inputs(const struct merge_input *inputs, size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].summary->is_partial)
            return error_set(err,
                             "'%s' is partial: it ran with --only or one round, or stopped early",
                             inputs[i].name);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (!check_same_test(&inputs[earlier], &inputs[i], err))
                return false;
    }
    return true;
}

/* As short as tells it from the others. An emulator is always named. */
static const char *platform_name(struct arena *arena, const struct merge_input *inputs,
                                 size_t count, size_t index)
{
    const struct provenance *own = &inputs[index].summary->provenance;
    bool needs_architecture = false, needs_number = false;
    for (size_t i = 0; i < count; i++) {
        const struct provenance *other = &inputs[i].summary->provenance;
        if (i == index || !text_equal(own->os, other->os) ||
            !text_equal(own->emulator, other->emulator))
            continue;
        *(text_equal(own->architecture, other->architecture) ? &needs_number
                                                             : &needs_architecture) = true;
    }
    const char *emulator = text_equal(own->emulator, "wine") ? "Wine" : own->emulator;
    return text_format(arena, "%.32s%s%.32s%s%.32s%s", own->os, needs_architecture ? " " : "",
                       needs_architecture ? own->architecture : "", emulator ? " under " : "",
                       emulator ? emulator : "",
                       needs_number ? text_format(arena, " (%zu)", index + 1) : "");
}

static enum merge_cell showing_of(const struct stated_case *stated)
{
    static const enum merge_cell by_status[] = {
        [STATUS_PASS] = CELL_PROVEN,   [STATUS_OBSERVED] = CELL_OBSERVED,
        [STATUS_WAIVED] = CELL_WAIVED, [STATUS_SKIP] = CELL_SKIPPED,
        [STATUS_ERROR] = CELL_ERROR,   [STATUS_FAIL] = CELL_FAILED};
    if (stated->status == STATUS_PASS && stated->proof == PROOF_SYNTAX)
        return CELL_SYNTAX;
    if (stated->status == STATUS_PASS && stated->proof == PROOF_HIDDEN)
        return CELL_HIDDEN;
    return by_status[stated->status];
}

static void join_cases(struct arena *arena, const struct merge_input *inputs, size_t count,
                       struct merged *merged)
{
    struct map variables = {}; /* of size_t: where each id is in merged->cases */
    for (size_t platform = 0; platform < count; platform++) {
        LIST_EACH (const struct stated_case, stated, &inputs[platform].summary->cases) {
            const size_t *place = map_get(&variables, stated->id);
            if (!place) {
                struct merged_case added = {.id = stated->id, .tool = stated->tool};
                added.platforms.items = ARENA_ARRAY(arena, enum merge_cell, count);
                added.platforms.count = count;
                place = arena_copy(arena, &merged->cases.count, sizeof *place);
                map_put(arena, &variables, stated->id, place);
                LIST_PUSH(arena, &merged->cases, added);
            }
            struct merged_case *row = &merged->cases.items[*place];
            row->platforms.items[platform] = showing_of(stated);
            if (row->platforms.items[platform] > row->result)
                row->result = row->platforms.items[platform];
        }
    }
}

static void count_results(struct arena *arena, struct merged *merged)
{
    static const char *const weaknesses[CELL_COUNT] = {
        [CELL_SKIPPED] = "ran on no platform",
        [CELL_OBSERVED] = "only recorded what happened, without gating",
        [CELL_SYNTAX] = "named nothing that exists on any of these platforms",
        [CELL_HIDDEN] = "met only files that the OS hid from the server",
        [CELL_WAIVED] = "had findings that a waiver excuses",
        [CELL_ERROR] = "could not be judged on some platform"};
    struct sample samples[CELL_COUNT] = {};
    LIST_EACH (const struct merged_case, row, &merged->cases)
        sample_add(&samples[row->result], row->id);
    for (enum merge_cell result = 0; result < CELL_COUNT; result++) {
        merged->counts[result] = samples[result].count;
        if (weaknesses[result])
            sample_say(arena, &samples[result], weaknesses[result], &merged->not_proven);
    }
}

bool merge_summaries(struct arena *arena, const struct merge_input *inputs, size_t count,
                     struct merged *merged, struct error *err)
{
    *merged = (struct merged){.format = EVIDENCE_FORMAT, .verdict = VERDICT_PASS};
    if (count > MAX_PLATFORMS)
        return error_set(err, "more than the limit of %d bundles", MAX_PLATFORMS);
    if (!check_inputs(inputs, count, err))
        return false;
    for (size_t i = 0; i < count; i++)
        LIST_EACH (const struct stated_finding, stated, &inputs[i].summary->findings)
            merged->waived_findings += stated->finding.waiver != 0;
    for (size_t i = 0; i < count; i++) {
        enum verdict verdict = inputs[i].summary->verdict;
        LIST_PUSH(arena, &merged->platforms,
                  (struct merged_platform){platform_name(arena, inputs, count, i), verdict,
                                           inputs[i].manifest_digest});
        if (verdict != VERDICT_PASS && merged->verdict != VERDICT_FAIL)
            merged->verdict = verdict == VERDICT_FAIL ? VERDICT_FAIL : VERDICT_ERROR;
    }
    join_cases(arena, inputs, count, merged);
    count_results(arena, merged);
    LIST_PUSH(arena, &merged->not_proven,
              "Nothing is shown of other platforms. Each platform's summary has its own limits.");
    return true;
}

struct attested_result merged_result(const struct merged *merged, const struct merge_input *inputs)
{
    struct attested_result result = {merged->verdict, false, &inputs->summary->provenance};
    for (size_t i = 0; i < merged->platforms.count; i++)
        result.is_qualified |= attested_result_of(inputs[i].summary).is_qualified;
    return result;
}
