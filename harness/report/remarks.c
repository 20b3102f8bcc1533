#include "report/remarks.h"

#include "base/map.h"
#include "base/text.h"
#include "report/wording.h"

enum { MAX_NAMES = 4 };

struct pile {
    const char *name;
    struct text_list members;
};

/* In the order in which their names first came. */
struct piles {
    LIST_FIELDS(struct pile *);
    struct map by_name;
};

static void pile_up(struct arena *arena, struct piles *piles, const char *name, const char *member)
{
    struct pile *pile = map_get(&piles->by_name, name);
    if (!pile) {
        pile = ARENA_NEW(arena, struct pile);
        pile->name = name;
        map_put(arena, &piles->by_name, name, pile);
        LIST_PUSH(arena, piles, pile);
    }
    LIST_PUSH(arena, &pile->members, member);
}

struct text_list tools_without_call_or_row(struct arena *arena, const struct evidence *evidence)
{
    const struct round_record *round = evidence_first_started(evidence);
    struct text_list tools = {};
    struct map listed = {};

    LIST_EACH (const struct coverage_row, row, &evidence->summary.coverage)
        map_put(arena, &listed, row->tool, row);
    for (size_t i = 0; round && i < round->uncalled_tools.count; i++)
        if (!map_get(&listed, round->uncalled_tools.items[i]))
            LIST_PUSH(arena, &tools, round->uncalled_tools.items[i]);
    return tools;
}

struct text_list remarks_on_untested(struct arena *arena, const struct evidence *evidence)
{
    const struct round_record *round = evidence_first_started(evidence);
    struct text_list uncalled = tools_without_call_or_row(arena, evidence);
    struct piles reasons = {};
    struct text_list lines = {};

    LIST_EACH (const struct coverage_row, row, &evidence->summary.coverage)
        if (row->state != COVERAGE_TESTED)
            pile_up(arena, &reasons, remark_on_coverage(arena, evidence, row),
                    text_format(arena, "%s.%s", row->tool, row->argument));
    LIST_EACH (struct pile *, pile, &reasons)
        LIST_PUSH(arena, &lines,
                  text_format(arena, "%s: %s", wording_some(arena, &(*pile)->members, MAX_NAMES),
                              (*pile)->name));
    if (round && round->unchecked_non_paths.count)
        LIST_PUSH(
            arena, &lines,
            text_format(arena,
                        "%s: the role `none` was not checked; that takes the syscall monitor, "
                        "the tool's other `args`, and `fence: true` unless it is read-only",
                        wording_some(arena, &round->unchecked_non_paths, MAX_NAMES)));
    if (uncalled.count && !evidence->options.only.count)
        LIST_PUSH(
            arena, &lines,
            text_format(arena, "%s: " NEVER_CALLED, wording_some(arena, &uncalled, MAX_NAMES)));
    return lines;
}

const char *remark_on_coverage(struct arena *arena, const struct evidence *evidence,
                               const struct coverage_row *row)
{
    if (row->waiver && row->waiver <= evidence->waivers.count)
        return text_format(arena, "waived, because \"%s\"",
                           evidence->waivers.items[row->waiver - 1].reason);
    return row->reason ? row->reason : "no reason given";
}

struct text_list remarks_on_skips(struct arena *arena, const struct evidence *evidence)
{
    struct piles reasons = {};
    LIST_EACH (const struct case_record *const, record, &evidence->summary.cases)
        if ((*record)->status == STATUS_SKIP)
            pile_up(arena, &reasons, (*record)->reason ? (*record)->reason : "no reason given",
                    (*record)->label->id);

    struct text_list lines = {};
    LIST_EACH (struct pile *, pile, &reasons) {
        const struct text_list *ids = &(*pile)->members;
        LIST_PUSH(arena, &lines,
                  ids->count == 1 ? text_format(arena, "%s: %s", ids->items[0], (*pile)->name)
                                  : text_format(arena, "%zu cases: %s", ids->count, (*pile)->name));
    }
    return lines;
}

struct text_list remarks_on_waivers(struct arena *arena, const struct evidence *evidence)
{
    const struct waiver_list *waivers = &evidence->waivers;
    size_t *uses = ARENA_ARRAY(arena, size_t, waivers->count + 1);
    LIST_EACH (const struct summary_finding, entry, &evidence->summary.findings)
        if (entry->finding->waiver <= waivers->count)
            uses[entry->finding->waiver]++;

    LIST_EACH (const struct coverage_row, row, &evidence->summary.coverage)
        uses[row->waiver <= waivers->count ? row->waiver : 0]++;
    struct text_list lines = {};
    for (size_t i = 0; i < waivers->count; i++) {
        const struct waiver *waiver = &waivers->items[i];
        LIST_PUSH(arena, &lines,
                  text_format(
                      arena, "%s, %s: \"%s\" (line %u of the matrix%s%s)",
                      waiver_kind_names[waiver->kind],
                      uses[i + 1]
                          ? wording_count(arena, uses[i + 1],
                                          waiver->kind == WAIVER_UNTESTED ? "argument" : "finding")
                          : "unused",
                      waiver->reason, (unsigned)waiver->line, waiver->until ? ", until " : "",
                      waiver->until ? waiver->until : ""));
    }
    return lines;
}

static const char *line_for(struct arena *arena, const struct note *note)
{
    return note->case_id ? text_format(arena, "%s (%s)", note->message, note->case_id)
                         : note->message;
}

struct text_list remarks_on_notes(struct arena *arena, const struct evidence *evidence)
{
    struct piles kinds = {};
    LIST_EACH (const struct note, note, &evidence->summary.notes)
        if (!text_equal(note->kind, "token")) /* Every tool that reads a file has this one. */
            pile_up(arena, &kinds, note->kind, line_for(arena, note));

    struct text_list lines = {};
    LIST_EACH (struct pile *, pile, &kinds) {
        const struct text_list *notes = &(*pile)->members;
        LIST_PUSH(arena, &lines,
                  notes->count == 1 ? notes->items[0]
                                    : text_format(arena, "%s, and %zu more like it",
                                                  notes->items[0], notes->count - 1));
    }
    return lines;
}

struct text_list remarks_on_every_note(struct arena *arena, const struct evidence *evidence)
{
    struct text_list lines = {};
    LIST_EACH (const struct note, note, &evidence->summary.notes)
        LIST_PUSH(arena, &lines, line_for(arena, note));
    return lines;
}
