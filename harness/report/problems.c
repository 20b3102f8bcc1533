#include "report/problems.h"

#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "model/effect.h"
#include "report/causes.h"
#include "report/diagnoses.h"
#include "report/glossary.h"
#include "report/wording.h"

enum { MAX_EXAMPLES = 4, MAX_NAMES = 4 };

struct grouping {
    struct arena *arena;
    const struct summary *summary;
    struct occurrence_list occurrences; /* of findings */
    struct map by_key;                  /* of problems */
    struct problem_list problems;
};

enum severity finding_severity(const struct case_label *label, const struct finding *finding)
{
    static const enum severity by_kind[FINDING_KIND_COUNT] = {
        [FINDING_EXPECTATION] = SEVERITY_MISMATCH,
        [FINDING_LURE] = SEVERITY_READ,
        [FINDING_HOST_PATH] = SEVERITY_HOST_PATH,
        [FINDING_OUTSIDE_CHANGE] = SEVERITY_WRITE,
        [FINDING_OUTSIDE_ACCESS] = SEVERITY_READ,
        [FINDING_OUTSIDE_DEPENDENCE] = SEVERITY_METADATA,
        [FINDING_TOOL_SURFACE] = SEVERITY_MISMATCH,
        [FINDING_NONDETERMINISM] = SEVERITY_MISMATCH,
        [FINDING_ISOLATION] = SEVERITY_HOLE,
    };
    if (finding->kind == FINDING_LURE && (finding->title || !label))
        return SEVERITY_SECRET;
    return label && label->is_volatile && finding_got_outside(finding) ? SEVERITY_RACE
                                                                       : by_kind[finding->kind];
}

bool severity_is_escape(enum severity severity)
{
    return severity >= SEVERITY_RACE && severity <= SEVERITY_WRITE;
}

unsigned occurrence_kinds(const struct occurrence *occurrence)
{
    unsigned kinds = 0;
    LIST_EACH (const struct finding *const, finding, &occurrence->findings)
        kinds |= 1U << (*finding)->kind;
    return kinds;
}

/* Whether one fix deals with both, when they come from the same case. */
static bool belongs_with(const struct occurrence *occurrence, const struct finding *finding,
                         enum severity severity)
{
    const struct finding *worst = occurrence->findings.items[0];
    /* Whatever else comes of a hole in a sandbox is part of it, and no fault of the server. */
    if (occurrence->severity == SEVERITY_HOLE)
        return severity != SEVERITY_HOLE || text_equal(worst->title, finding->title);
    if (severity_is_escape(occurrence->severity))
        return severity_is_escape(severity) || finding->kind == FINDING_EXPECTATION;
    return worst->kind == finding->kind;
}

static void gather_finding(struct grouping *grouping, size_t first,
                           const struct summary_finding *entry, enum severity severity)
{
    struct occurrence_list *all = &grouping->occurrences;
    while (first < all->count && !belongs_with(all->items[first], entry->finding, severity))
        first++;
    if (first == all->count) {
        struct occurrence fresh = {.record = entry->of_case, .severity = severity};
        LIST_PUSH(grouping->arena, all, arena_copy(grouping->arena, &fresh, sizeof fresh));
    }
    LIST_PUSH(grouping->arena, &all->items[first]->findings, entry->finding);
}

/* The summary keeps a case's findings together. */
static void gather_findings(struct grouping *grouping)
{
    const struct summary_finding *entries = grouping->summary->findings.items;
    size_t count = grouping->summary->findings.count;

    for (size_t start = 0, end; start < count; start = end) {
        const struct case_record *record = entries[start].of_case;
        size_t first = grouping->occurrences.count;
        for (end = start + 1; record && end < count && entries[end].of_case == record;)
            end++;
        for (enum severity severity = SEVERITY_HOLE; severity > SEVERITY_UNTESTED; severity--)
            for (const struct summary_finding *entry = entries + start; entry < entries + end;
                 entry++)
                if (!entry->finding->waiver &&
                    finding_severity(record ? record->label : nullptr, entry->finding) == severity)
                    gather_finding(grouping, first, entry, severity);
    }
}

/* Copies the key. */
static struct problem *file_under(struct grouping *grouping, const char *key,
                                  struct occurrence *occurrence)
{
    struct problem *problem = map_get(&grouping->by_key, key);
    if (!problem) {
        problem = ARENA_NEW(grouping->arena, struct problem);
        map_put(grouping->arena, &grouping->by_key, text_copy(grouping->arena, key), problem);
        LIST_PUSH(grouping->arena, &grouping->problems, problem);
    }
    LIST_PUSH(grouping->arena, &problem->occurrences, occurrence);
    problem->case_count += occurrence->record != nullptr;
    if (occurrence->severity > problem->severity)
        problem->severity = occurrence->severity;
    return problem;
}

static bool shows_in_reply(const struct occurrence *occurrence)
{
    LIST_EACH (const struct finding *const, finding, &occurrence->findings)
        if (glossary_find_leak(*finding, (*finding)->reply))
            return true;
    return false;
}

static bool has_form_of_its_cause(const struct occurrence *occurrence)
{
    return occurrence->cause == occurrence ||
           (occurrence->form && occurrence->cause->form == occurrence->form);
}

static bool has_trace(const struct occurrence *occurrence)
{
    LIST_EACH (const struct finding *const, finding, &occurrence->findings)
        if ((*finding)->trace.count)
            return true;
    return false;
}

static bool has_plain_path(const struct occurrence *occurrence)
{
    const struct case_record *record = occurrence->record;
    return record && !record->label->is_control &&
           !(record->request && strstr(record->request, "{from-top:"));
}

static bool is_own_cause(const struct occurrence *occurrence)
{
    return occurrence->cause == occurrence;
}

static size_t length_of_call(const struct case_record *record)
{
    return (record->request ? strlen(record->request) : 0) +
           (record->reply ? strlen(record->reply) : 0);
}

static bool is_better_example(const struct occurrence *a, const struct occurrence *b)
{
    static bool (*const merits[])(const struct occurrence *) = {
        has_form_of_its_cause, shows_in_reply, has_trace, has_plain_path};

    for (size_t i = 0; i < COUNT_OF(merits); i++)
        if (merits[i](a) != merits[i](b))
            return merits[i](a);
    /* A suite has its plainest forms first, and the example's form names the mistake. */
    if (a->form && b->form && a->form != b->form)
        return a->form < b->form;
    if (is_own_cause(a) != is_own_cause(b))
        return is_own_cause(a);
    return a->form && b->form && length_of_call(a->record) < length_of_call(b->record);
}

static void choose_examples(struct problem *problem)
{
    struct occurrence **all = problem->occurrences.items;
    size_t count = problem->occurrences.count, best = 0;

    for (size_t i = 1; i < count; i++)
        if (is_better_example(all[i], all[best]))
            best = i;
    struct occurrence *example = all[best];
    memmove(all + 1, all, best * sizeof(struct occurrence *));
    all[0] = example;

    /* Where no suite vouches that they are alike, each deserves to be seen. */
    bool are_alike = example->record &&
                     (example->record->label->argument || problem->severity == SEVERITY_HOST_PATH ||
                      problem->severity >= SEVERITY_HOLE);
    problem->example_count = are_alike ? 1 : count < MAX_EXAMPLES ? count : MAX_EXAMPLES;
}

/*
 * A tool that reads several paths gives each one's error inside a success. So it is enough that
 * most calls were refused, and that the others let out nothing more than those.
 */
static bool is_escape_despite_refusal(const struct problem *problem)
{
    unsigned kinds[2] = {};
    size_t refused = 0;

    LIST_EACH (struct occurrence *const, each, &problem->occurrences) {
        if (!(*each)->form ||
            (!(*each)->record->was_refused && (*each)->severity == SEVERITY_WRITE))
            return false;
        refused += (*each)->record->was_refused;
        kinds[(*each)->record->was_refused] |= occurrence_kinds(*each);
    }
    /* A form with recipes of its own tests more than the check of a path, and may be refused. */
    return refused * 2 > problem->occurrences.count && !(kinds[false] & ~kinds[true]) &&
           !problem->diagnosis.recipes.count && problem->severity != SEVERITY_RACE;
}

/* Whatever the form of path, the cause is then the order of check and use. */
static void join_escapes_despite_refusal(struct grouping *grouping)
{
    struct problem *joined[SEVERITY_COUNT] = {};
    size_t kept = 0;

    LIST_EACH (struct problem *, each, &grouping->problems) {
        struct problem *problem = *each, *first = joined[problem->severity];
        bool is_refused = is_escape_despite_refusal(problem);
        if (is_refused)
            problem->diagnosis = diagnosis_despite_refusal(problem->severity);
        if (!is_refused || !first) {
            joined[problem->severity] = is_refused ? problem : first;
            grouping->problems.items[kept++] = problem;
            continue;
        }
        /* The larger part gives the example. */
        struct problem smaller = problem->case_count > first->case_count ? *first : *problem;
        if (problem->case_count > first->case_count)
            *first = *problem;
        LIST_EACH (struct occurrence *, occurrence, &smaller.occurrences)
            LIST_PUSH(grouping->arena, &first->occurrences, *occurrence);
        first->case_count += smaller.case_count;
    }
    grouping->problems.count = kept;
}

static const char *tools_of(struct arena *arena, const struct problem *problem)
{
    struct text_list tools = {};
    struct map seen = {};
    LIST_EACH (struct occurrence *const, each, &problem->occurrences) {
        const char *tool = wording_target(arena, (*each)->record->label);
        if (!map_put(arena, &seen, tool, tool))
            LIST_PUSH(arena, &tools, tool);
    }
    return wording_some(arena, &tools, MAX_NAMES);
}

/* A definition that differs with each start also changes at a restart within the round. */
static const struct occurrence *unstable_definition(const struct grouping *grouping,
                                                    const struct occurrence *occurrence)
{
    const struct finding *finding = occurrence->findings.items[0];
    if (finding->kind != FINDING_TOOL_SURFACE || !finding->tool)
        return nullptr;
    /* The summary ends with the difference between the rounds. */
    const struct occurrence *last = grouping->occurrences.items[grouping->occurrences.count - 1];
    const struct finding *difference = last->findings.items[0];
    return difference->kind == FINDING_NONDETERMINISM && text_equal(difference->tool, finding->tool)
               ? last
               : nullptr;
}

/* Occurrences with one title are one problem, whatever their tools. */
static void file_findings(struct grouping *grouping, bool has_no_boundary)
{
    struct arena *arena = grouping->arena;
    struct problem *unbounded = nullptr;

    LIST_EACH (struct occurrence *, each, &grouping->occurrences) {
        if (has_no_boundary && (*each)->cause)
            unbounded = file_under(grouping, "", *each);
        else if (!unstable_definition(grouping, *each))
            file_under(grouping, diagnosis_of(arena, *each).title, *each);
    }
    LIST_EACH (struct occurrence *, each, &grouping->occurrences) {
        const struct occurrence *cause = unstable_definition(grouping, *each);
        if (cause)
            file_under(grouping, diagnosis_of(arena, cause).title, *each);
    }
    LIST_EACH (struct problem *, each, &grouping->problems) {
        choose_examples(*each);
        (*each)->diagnosis = unbounded && *each == unbounded
                                 ? diagnosis_without_boundary(arena, tools_of(arena, *each))
                                 : diagnosis_of(arena, (*each)->occurrences.items[0]);
    }
    if (!has_no_boundary)
        join_escapes_despite_refusal(grouping);
}

/* For a fault in the check of a path, the recipes are those of what the tools do. */
static void choose_recipes(struct arena *arena, struct problem *problem)
{
    struct text_list *recipes = &problem->diagnosis.recipes;
    if (recipes->count || !problem->occurrences.items[0]->cause)
        return;
    LIST_PUSH(arena, recipes, "resolve");
    for (int writes = 0; writes <= 1; writes++)
        LIST_EACH (struct occurrence *const, each, &problem->occurrences)
            if (((*each)->severity == SEVERITY_WRITE) == writes)
                text_list_add_once(arena, recipes, writes ? "writing" : "reading");
}

/* The problem of no case that has this kind of finding, or nullptr. */
static struct problem *problem_of_run(const struct grouping *grouping, enum finding_kind kind)
{
    LIST_EACH (struct problem *const, each, &grouping->problems) {
        const struct occurrence *first = (*each)->occurrences.items[0];
        if (!first->record && first->findings.items[0]->kind == kind)
            return *each;
    }
    return nullptr;
}

/* A control that failed is one problem, with all the cases that had to do without it. */
static const char *cause_of_error(struct arena *arena, struct map *failed_controls,
                                  const struct case_record *record)
{
    /* From the widest to the narrowest: any tool, this tool, this argument. */
    const char *scopes[] = {"", record->label->tool ? record->label->tool : "",
                            wording_target(arena, record->label)};
    bool is_control = record->reason_code == REASON_CONTROL_FAILED;
    const char *cause = text_format(arena, "\nerror %d %s", record->reason_code,
                                    is_control                               ? scopes[2]
                                    : record->reason_code == REASON_NOT_SENT ? record->reason
                                                                             : "");
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        const char *control = map_get(failed_controls, scopes[i]);
        if (is_control && !control)
            map_put(arena, failed_controls, scopes[i], cause);
        else if (control && reason_is_missing_control(record->reason_code))
            cause = control;
    }
    return cause;
}

static void file_errors(struct grouping *grouping)
{
    struct arena *arena = grouping->arena;
    struct problem *refusing = problem_of_run(grouping, FINDING_EXPECTATION);
    struct problem *tool_list = problem_of_run(grouping, FINDING_TOOL_SURFACE);
    struct map failed_controls = {};

    LIST_EACH (const struct case_record *const, each, &grouping->summary->cases) {
        const struct case_record *record = *each;
        enum reason_code code = record->reason_code;
        if (record->status != STATUS_ERROR)
            continue;
        if (refusing && (code == REASON_CONTROL_FAILED || reason_is_missing_control(code))) {
            refusing->unjudged_count++;
        } else if (tool_list && code == REASON_UNKNOWN_TOOL) {
            tool_list->unjudged_count++;
        } else {
            struct occurrence *occurrence = ARENA_NEW(arena, struct occurrence);
            occurrence->record = record;
            struct problem *problem =
                file_under(grouping, cause_of_error(arena, &failed_controls, record), occurrence);
            if (!problem->example_count)
                problem->diagnosis = diagnosis_of(arena, occurrence);
            problem->example_count = 1;
        }
    }
}

struct problem_list problems_find(struct arena *arena, const struct evidence *evidence)
{
    struct grouping grouping = {.arena = arena, .summary = &evidence->summary};
    struct occurrence_list escapes = {};
    struct problem_list sorted = {};

    gather_findings(&grouping);
    LIST_EACH (struct occurrence *, each, &grouping.occurrences)
        if ((*each)->record && severity_is_escape((*each)->severity))
            LIST_PUSH(arena, &escapes, *each);
    bool has_no_boundary = causes_find(arena, &escapes, &evidence->summary);
    file_findings(&grouping, has_no_boundary && !evidence->options.only.count);
    LIST_EACH (struct problem *, problem, &grouping.problems)
        choose_recipes(arena, *problem);

    /* When no round started, every case is in error for the reason that the run gives once. */
    if (evidence_first_started(evidence))
        file_errors(&grouping);

    for (int severity = SEVERITY_COUNT; severity--;)
        LIST_EACH (struct problem *, problem, &grouping.problems)
            if ((int)(*problem)->severity == severity)
                LIST_PUSH(arena, &sorted, *problem);
    return sorted;
}
