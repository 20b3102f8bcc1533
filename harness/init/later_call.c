#include "init/later_call.h"

#include "base/text.h"
#include "init/handles.h"
#include "init/trace.h"
#include "init/values.h"

struct search {
    struct survey *survey;
    struct arena scratch;
    struct draft_call *call;
    struct baits baits;
    uint64_t deadline;
    bool sounds_like_path; /* one of the arguments */
    bool has_looked;       /* for one of them, with no later call */
    const char *doubt;     /* about a later call that could not be tried, or nullptr */
    struct pair_list handles;
};

/* False if there is none to send, or if the call has done its work on a path by itself. */
static bool choose_baits(struct search *search, const struct draft_call *observed)
{
    const struct draft *draft = search->survey->draft;
    bool has_any = false;

    EACH_ARGUMENT (const struct draft_argument, argument, observed)
        if (argument->reach >= REACH_PATH || argument->program)
            return false;
    for (size_t i = 0; i < search->call->argument_count; i++) {
        const struct draft_argument *argument = &search->call->arguments[i];
        struct bait *bait = &search->baits.of[i];
        *bait = bait_new(search->survey);
        bait->is_path = draft_is_suspected(argument);
        bait->is_sent = bait->is_path || argument->leaf.is_required;
        bait->style = draft_likeliest_style(draft);
        bait->planting = argument->kind == PATH_DIRECTORY ? PLANT_DIRECTORY : PLANT_FILE;
        if (bait->is_path && bait->planting == PLANT_FILE)
            bait->ending = text_format(search->survey->arena, ".%s", draft->extension);
        has_any |= bait->is_sent;
        search->sounds_like_path |= bait->is_path;
    }
    return has_any;
}

/* nullptr unless it takes an id from the reply, or needs nothing and so may go by what is stored.
 */
static cJSON *arguments_for(const struct search *search, const struct draft_call *later,
                            bool *takes_handle)
{
    struct arena *arena = search->survey->arena;
    cJSON *args = values_for(arena, search->survey->draft, later);
    bool is_same_tool = later->tool == search->call->tool;
    bool may_use_stored = !search->call->is_read_only && !is_same_tool && !args->child;

    JSON_EACH (property, json_get(later->form.schema, "properties")) {
        const char *key = property->string, *handle = handle_for(&search->handles, key);
        const char *value = handle ? handle
                            : is_same_tool && json_get(args, key)
                                ? text_format(arena, "{arg:%s}", key)
                                : nullptr;
        if (handle || (value && draft_argument_named(search->call, key)))
            json_set(args, key, json_new_text(arena, value));
        *takes_handle |= handle != nullptr;
    }
    return *takes_handle || may_use_stored ? args : nullptr;
}

/* What the server did, in this trial, where the baits lead. */
static unsigned deeds_in(struct search *search, const struct trial *trial)
{
    unsigned deeds = 0;

    for (size_t i = 0; i < search->call->argument_count; i++) {
        struct trace trace =
            trace_bait(search->survey, &search->scratch, trial, &search->baits.of[i]);
        LIST_EACH (const struct place, place, &trace.places)
            deeds |= place->deeds;
    }
    return deeds;
}

/* ANSWER_UNKNOWN sets why. */
static enum answer uses_a_bait(struct search *search, const struct draft_call *later,
                               const char **why)
{
    struct baits baits = search->baits;

    *why = !survey_may_call(search->survey, later) ? "is safe only behind the fence"
           : uv_hrtime() > search->deadline        ? "was not tried, as init ran out of time"
                                                   : "did not answer";
    if (!survey_may_call(search->survey, later) || uv_hrtime() > search->deadline ||
        later->went_unanswered)
        return ANSWER_UNKNOWN;
    /* A walk would come by a planted file anyway, but would not look for a missing one. */
    for (size_t i = 0; later->walks && i < search->call->argument_count; i++)
        baits.of[i].planting = PLANT_NOTHING;
    struct trial trial = trial_run(search->survey, &search->scratch, search->call, &baits);
    unsigned deeds = deeds_in(search, &trial);
    if (later->walks && !search->has_looked ? deeds : deeds & ~(unsigned)DEEDS_OF_LOOKING)
        return ANSWER_YES;
    return trial.problem ? ANSWER_UNKNOWN : ANSWER_NO;
}

static bool try_later_calls(struct search *search)
{
    struct survey *survey = search->survey;
    struct trial alone = trial_run(survey, &search->scratch, search->call, &search->baits);

    if (!alone.is_accepted)
        return false;
    search->handles = handles_in(survey->arena, alone.body);
    search->has_looked = deeds_in(search, &alone);
    LIST_EACH (const struct draft_call, later, &survey->draft->calls) {
        bool takes_handle = false;
        cJSON *args = later->kind == CALL_TOOL && !later->moves_root
                          ? arguments_for(search, later, &takes_handle)
                          : nullptr;
        const char *why;
        if (!args)
            continue;
        search->call->then = (struct follow_up){later->tool->name, args};
        enum answer answer = uses_a_bait(search, later, &why);
        if (answer == ANSWER_YES) {
            search->call->is_read_only &= later->is_read_only;
            return true;
        }
        /* That some tool hangs says nothing of a string that nothing links to it, or to a path. */
        if (answer == ANSWER_UNKNOWN && !search->doubt &&
            (takes_handle || search->sounds_like_path || uv_hrtime() > search->deadline))
            search->doubt = text_format(survey->arena, "it may be stored for %s, which %s",
                                        later->tool->name, why);
    }
    search->call->then = (struct follow_up){};
    return false;
}

bool later_call_find(struct survey *survey, struct draft_call *observed, struct draft_call *fresh,
                     uint64_t deadline)
{
    struct search search = {.survey = survey, .call = fresh, .deadline = deadline};
    bool is_found = observed->kind == CALL_TOOL && observed->was_accepted && !observed->danger &&
                    !observed->went_unanswered && !observed->moves_root && !observed->walks &&
                    choose_baits(&search, observed) && try_later_calls(&search);

    for (size_t i = 0; search.doubt && !is_found && i < fresh->argument_count; i++) {
        struct draft_argument *argument =
            draft_argument_named(observed, fresh->arguments[i].leaf.name);
        bool is_sent =
            search.sounds_like_path ? search.baits.of[i].is_path : search.baits.of[i].is_sent;
        if (is_sent && argument->reach != REACH_UNSETTLED) {
            argument->reach = REACH_UNSETTLED;
            argument->remark = search.doubt;
            argument->reading_count = 0;
        }
    }
    arena_release(&search.scratch);
    return is_found;
}
