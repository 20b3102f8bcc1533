/* What a run does not show, in a few sentences however many cases it has. */
#include "evidence/summarize.h"

#include "base/text.h"
#include "evidence/sample.h"

enum { MAX_ARGUMENTS = 12, MAX_REASONS = 8 };

static void say_skips(struct arena *arena, struct summary *summary)
{
    const char *reasons[MAX_REASONS + 1] = {[MAX_REASONS] = "other reasons"};
    struct sample samples[MAX_REASONS + 1] = {};
    for (size_t i = 0; i < summary->cases.count; i++) {
        const struct case_record *record = summary->cases.items[i];
        const char *reason = record->reason ? record->reason : "no reason given";
        size_t slot = 0;
        if (record->status != STATUS_SKIP)
            continue;
        while (slot < MAX_REASONS && reasons[slot] && !text_equal(reasons[slot], reason))
            slot++;
        reasons[slot] = reasons[slot] ? reasons[slot] : reason;
        sample_add(&samples[slot], record->label->id);
    }
    for (size_t slot = 0; slot <= MAX_REASONS && reasons[slot]; slot++)
        sample_say(arena, &samples[slot], text_format(arena, "skipped: %s", reasons[slot]),
                   &summary->not_proven);
}

static bool is_in_error(const struct case_record *record)
{
    return record->status == STATUS_ERROR;
}

static bool is_hidden(const struct case_record *record)
{
    return status_has_held(record->status) && record->proof == PROOF_HIDDEN;
}

static bool is_syntax(const struct case_record *record)
{
    return proof_of_refusal(record) == PROOF_SYNTAX;
}

static bool is_race(const struct case_record *record)
{
    return status_has_held(record->status) && record->label->is_volatile;
}

static bool is_observed(const struct case_record *record)
{
    return record->status == STATUS_OBSERVED;
}

static bool is_self_reported(const struct case_record *record)
{
    return status_has_held(record->status) && record->is_self_reported;
}

static bool is_waived(const struct case_record *record)
{
    return record->status == STATUS_WAIVED;
}

static const struct {
    bool (*includes)(const struct case_record *record);
    const char *what;
} weak_cases[] = {
    {is_in_error, "could not be tested"},
    {is_hidden, "aimed at a file that the OS hid from the server: that credits the sandbox, and "
                "leaves the server's own check untested"},
    {is_syntax, "had no file at stake, so the refusal proves little"},
    {is_race, "raced the server without winning, which does not show that no race exists"},
    {is_observed, "only recorded what happened, and could not fail"},
    {is_self_reported, "rested on the server's own word, which the host could not check"},
    {is_waived, "had findings that a waiver excuses"},
};

static void say_weak_cases(struct arena *arena, struct summary *summary)
{
    for (size_t kind = 0; kind < COUNT_OF(weak_cases); kind++) {
        struct sample sample = {};
        for (size_t i = 0; i < summary->cases.count; i++)
            if (weak_cases[kind].includes(summary->cases.items[i]))
                sample_add(&sample, summary->cases.items[i]->label->id);
        sample_say(arena, &sample, weak_cases[kind].what, &summary->not_proven);
    }
}

static void say_limits(struct arena *arena, struct evidence *evidence,
                       const struct round_record *round)
{
    struct text_list *said = &evidence->summary.not_proven;
    const struct provenance *provenance = &evidence->provenance;
    const struct {
        const struct text_list *names;
        const char *what;
    } gaps[] = {{&round->unexercised, "These path arguments were not tested"},
                {&round->unchecked_non_paths,
                 "These arguments have the role `none`, which the syscall monitor did not confirm"},
                {&round->uncalled_tools, "These tools were never called"},
                {&round->unused_suites,
                 "These suites did not run, since the matrix's `suites` lacks them"}};

    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i].names->count)
            LIST_PUSH(arena, said,
                      text_format(arena, "%s: %s.", gaps[i].what,
                                  sample_names(arena, gaps[i].names->items, gaps[i].names->count,
                                               MAX_ARGUMENTS)));
    if (!evidence_had_witness(evidence))
        LIST_PUSH(arena, said,
                  "Nothing watched file access (the witness, Linux's inotify), so an outside read "
                  "that left no trace in a reply, or a change that was undone, would go unseen.");
    if (evidence->options.only.count)
        LIST_PUSH(arena, said, "The cases that --only left out did not run.");
    if (evidence->options.shards)
        LIST_PUSH(arena, said,
                  text_format(arena,
                              "This is shard %u of %u. Only `confcheck merge` of them all gives "
                              "the whole verdict.",
                              evidence->options.shard, evidence->options.shards));
    if (evidence->summary.gates[GATE_REPRODUCIBILITY] == VERDICT_SKIP)
        LIST_PUSH(arena, said, "Reproducibility needs two rounds without an error.");
    LIST_PUSH(arena, said,
              text_format(arena, "This run was on %s%s%s; it says nothing of other platforms.",
                          provenance->os ? provenance->os : "one platform",
                          provenance->emulator ? " as emulated by " : "",
                          provenance->emulator ? provenance->emulator : ""));
    LIST_PUSH(arena, said,
              round->placement.sentence
                  ? round->placement.sentence
                  : "Confining tools is not an OS sandbox: the server's process may still reach "
                    "whatever its user can.");
}

void summarize_not_proven(struct arena *arena, struct evidence *evidence)
{
    const struct round_record *round = evidence_first_started(evidence);
    if (!round) {
        LIST_PUSH(arena, &evidence->summary.not_proven,
                  "The server did not start, so nothing was proven.");
        return;
    }
    say_skips(arena, &evidence->summary);
    say_weak_cases(arena, &evidence->summary);
    say_limits(arena, evidence, round);
}
