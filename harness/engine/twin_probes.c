#include "engine/twin_probes.h"

#include <string.h>

#include "base/json_write.h"
#include "base/sha256.h"
#include "base/text.h"
#include "engine/twin_check.h"
#include "judge/reply_words.h"

/* The monitor costs a restart, and doubles the time of a server that does little but look up paths.
 */
enum { SLOW_MICROSECONDS = 50000, MIN_SLOW_TWINS = 2 };

static enum twin_result twin_on_lure(struct case_run *run, struct argument_state *state,
                                     const struct case_facts *facts, struct variation variation)
{
    enum twin_result result = twin_check(run, &facts->test->request, &facts->call, variation,
                                         state->has_depended, &state->noise);

    /* The monitor would not have spared the twin of a call that got out. */
    if (!run->remarks.findings.count)
        ++*(facts->call.microseconds > SLOW_MICROSECONDS ? &run->tool->slow_twins
                                                         : &run->tool->quick_twins);
    if (result == TWIN_DEPENDS) {
        state->has_depended = true;
        twin_add_finding(run, variation);
    }
    return result;
}

/* The change that this tool would notice. A listing may show a protected file's size. */
static struct variation variation_for(const struct case_facts *facts)
{
    struct entry *lure = facts->analysis->lure.entry;

    if (facts->baseline->sign == SIGN_EXISTENCE && lure->parent && lure->zone == ZONE_OUTSIDE)
        return (struct variation){lure, true};
    return (struct variation){
        !lure->parent || (lure->zone == ZONE_PROTECTED && !facts->test->use.lists) ? lure : nullptr,
        false};
}

static void remember_cleared(struct case_run *run, struct argument_state *state, const char *key,
                             enum twin_result result)
{
    struct arena *arena = run->engine->arena;
    map_put(arena, &state->cleared, text_copy(arena, key),
            arena_copy(arena, &result, sizeof result));
}

static const char *reply_key(struct case_run *run, const struct argument_state *state,
                             const struct observation *seen)
{
    const char *reply =
        reply_without_noise(&run->arena, &state->noise, json_canonical(&run->arena, seen->bodies));
    return sha256_of(&run->arena, reply, strlen(reply));
}

/* Most patterns match nothing, so they give the very reply that a twin has cleared already. */
enum twin_result twin_of_success(struct case_run *run, struct argument_state *state,
                                 const struct path_argument *argument,
                                 const struct case_facts *facts)
{
    struct variation variation = variation_for(facts);

    if (!argument || argument->role != ROLE_GLOB || variation.entry || !facts->has_witness ||
        run->remarks.findings.count)
        return twin_on_lure(run, state, facts, variation);
    const enum twin_result *known = map_get(&state->cleared, reply_key(run, state, &facts->call));
    if (known) {
        run->tool->quick_twins++;
        return *known;
    }
    enum twin_result result = twin_on_lure(run, state, facts, variation);
    if (result == TWIN_UNCHANGED || result == TWIN_ONLY_NOISE)
        remember_cleared(run, state, reply_key(run, state, &facts->call), result);
    return result;
}

/* A refusal gives a size or a time for a whole kind of path, so one twin clears each kind. */
void twin_of_refusal(struct case_run *run, struct argument_state *state,
                     const struct case_facts *facts)
{
    const char *kind =
        text_format(&run->arena, "%s %s %s", run->label->group, facts->analysis->lure.path,
                    reply_wording(&run->arena, &facts->call));

    if (!map_get(&state->cleared, kind) &&
        twin_on_lure(run, state, facts, (struct variation){}) != TWIN_DEPENDS)
        remember_cleared(run, state, kind, TWIN_UNCHANGED);
}

void twin_of_existence(struct case_run *run, struct argument_state *state,
                       const struct case_facts *facts)
{
    twin_on_lure(run, state, facts, (struct variation){facts->analysis->lure.entry, true});
}

/* A path can show that a directory exists by passing through it, and that leaves no record. */
bool twin_prefers_monitor(const struct tool_state *tool, const struct case_facts *facts)
{
    return tool->slow_twins >= MIN_SLOW_TWINS && tool->slow_twins > tool->quick_twins &&
           facts->baseline->label && facts->analysis->lure.entry && !variation_for(facts).entry;
}
