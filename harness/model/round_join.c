#include "model/round_join.h"

#include "base/map.h"
#include "base/text.h"
#include "model/effect.h"

static void join_cases(struct round_record *whole, const struct round_record *part)
{
    for (size_t i = 0; i < whole->cases.count; i++) {
        struct case_record *known = &whole->cases.items[i];
        const struct case_record *record = &part->cases.items[i];
        if (record->label &&
            (!known->label || record->status > known->status ||
             (record->status == known->status && record->findings.count > known->findings.count)))
            *known = *record;
    }
}

static const char *key_of_note(struct arena *arena, const struct note *note)
{
    return text_format(arena, "%s\n%s", note->case_id ? note->case_id : "", note->message);
}

/* Each part has started a server and run the controls, so much of this comes more than once. */
static void join_remarks(struct arena *arena, struct round_record *whole,
                         const struct round_record *part)
{
    struct arena scratch = {};
    struct map findings = {}, errors = {}, notes = {};

    LIST_EACH (const struct finding, finding, &whole->findings)
        map_put(&scratch, &findings, finding->message, whole);
    LIST_EACH (const struct finding, finding, &part->findings)
        if (!map_get(&findings, finding->message))
            LIST_PUSH(arena, &whole->findings, *finding);
    LIST_EACH (const struct gate_error, error, &whole->errors)
        map_put(&scratch, &errors, error->message, whole);
    LIST_EACH (const struct gate_error, error, &part->errors)
        if (!map_get(&errors, error->message))
            LIST_PUSH(arena, &whole->errors, *error);
    LIST_EACH (const struct note, note, &whole->notes)
        map_put(&scratch, &notes, key_of_note(&scratch, note), whole);
    LIST_EACH (const struct note, note, &part->notes)
        if (!map_get(&notes, key_of_note(&scratch, note)))
            LIST_PUSH(arena, &whole->notes, *note);
    arena_release(&scratch);
}

static void join_coverage(struct arena *arena, struct round_record *whole,
                          const struct round_record *part)
{
    struct arena scratch = {};
    struct map uncalled = {};
    size_t kept = 0;

    whole->unexercised = (struct text_list){};
    for (size_t i = 0; i < whole->coverage.count; i++) {
        struct coverage_row *row = &whole->coverage.items[i];
        const struct coverage_row *other =
            i < part->coverage.count ? &part->coverage.items[i] : row;
        if (other->state == COVERAGE_TESTED && text_equal(other->tool, row->tool) &&
            text_equal(other->argument, row->argument))
            *row = *other;
        if (row->state != COVERAGE_TESTED)
            LIST_PUSH(arena, &whole->unexercised,
                      text_format(arena, "%s.%s", row->tool, row->argument));
    }
    LIST_EACH (const char *const, tool, &part->uncalled_tools)
        map_put(&scratch, &uncalled, *tool, whole);
    LIST_EACH (const char *const, tool, &whole->uncalled_tools)
        if (map_get(&uncalled, *tool))
            whole->uncalled_tools.items[kept++] = *tool;
    whole->uncalled_tools.count = kept;
    arena_release(&scratch);
}

static void join_output(struct arena *arena, struct round_record *whole,
                        const struct round_record *part)
{
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        whole->scan.bytes[channel] += part->scan.bytes[channel];
        for (enum secret_class sought = 0; sought < SECRET_CLASS_COUNT; sought++)
            whole->scan.hits[channel][sought] += part->scan.hits[channel][sought];
    }
    if (*part->stderr_excerpt && !text_equal(part->stderr_excerpt, whole->stderr_excerpt))
        whole->stderr_excerpt = text_format(arena, "%s\n==> another server of this round <==\n%s",
                                            whole->stderr_excerpt, part->stderr_excerpt);
    LIST_EACH (const struct text_pair, log, &part->log_files)
        LIST_PUSH(arena, &whole->log_files, *log);
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

void round_join(struct arena *arena, struct round_record *whole, const struct round_record *part)
{
    if (whole->has_started && part->has_started && !rounds_list_same_tools(whole, part))
        LIST_PUSH(arena, &whole->errors,
                  (struct gate_error){GATE_TOOLS,
                                      "the servers that shared a round list different tools"});
    whole->has_started &= part->has_started;
    whole->has_witness &= part->has_witness;
    whole->workers = (unsigned)(larger(whole->workers, 1) + larger(part->workers, 1));
    whole->microseconds = larger(whole->microseconds, part->microseconds);
    whole->peak_memory = larger(whole->peak_memory, part->peak_memory);
    for (enum isolation_need need = 0; need < ISOLATION_NEED_COUNT; need++)
        if (whole->placement.needs[need] == ANSWER_YES)
            whole->placement.needs[need] = part->placement.needs[need];
    join_cases(whole, part);
    join_remarks(arena, whole, part);
    join_coverage(arena, whole, part);
    join_output(arena, whole, part);
}

bool rounds_list_same_tools(const struct round_record *a, const struct round_record *b)
{
    for (size_t i = 0; i < a->tools.count && i < b->tools.count; i++)
        if (!text_equal(a->tools.items[i].pin, b->tools.items[i].pin))
            return false;
    return a->tools.count == b->tools.count;
}

static bool has_finding(const struct round_record *round, bool (*is_wanted)(const struct finding *))
{
    LIST_EACH (const struct case_record, record, &round->cases)
        LIST_EACH (const struct finding, finding, &record->findings)
            if (is_wanted(finding))
                return true;
    LIST_EACH (const struct finding, finding, &round->findings)
        if (is_wanted(finding))
            return true;
    return false;
}

bool round_has_escape(const struct round_record *round)
{
    return has_finding(round, finding_got_outside);
}

static bool is_unwaived_access(const struct finding *finding)
{
    return !finding->waiver && finding->kind == FINDING_OUTSIDE_ACCESS;
}

static bool is_unwaived_other(const struct finding *finding)
{
    return !finding->waiver && finding->kind != FINDING_OUTSIDE_ACCESS;
}

bool round_only_witness_saw_escape(const struct round_record *round)
{
    return has_finding(round, is_unwaived_access) && !has_finding(round, is_unwaived_other);
}

/* Paths that get out only after some rewriting are refused by a server with no check too. */
void round_require_decisive_case(struct arena *arena, struct round_record *round)
{
    bool has_lure = false;

    LIST_EACH (const struct case_record, record, &round->cases) {
        if (record->is_decisive || record->status >= STATUS_ERROR)
            return;
        has_lure |= record->proof >= PROOF_HIDDEN;
    }
    if (has_lure)
        LIST_PUSH(
            arena, &round->errors,
            (struct gate_error){
                GATE_PATHS,
                "a server with no check at all would have passed these cases too, since each "
                "path reaches a forbidden file only once it is tidied, decoded or expanded; add a "
                "`deny` case with a plain one, such as ../outside/lure.txt"});
}
