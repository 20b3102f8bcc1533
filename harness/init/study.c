#include "init/study.h"

#include <string.h>

#include "base/text.h"
#include "toolinfo/words.h"

enum { MAX_EXITS = 8, MAX_REPLY_LENGTH = 240 };

struct study *study_new(struct survey *survey, struct draft_call *call,
                        const struct precedents *precedents, uint64_t deadline)
{
    struct study *study = ARENA_NEW(survey->arena, struct study);

    *study = (struct study){.survey = survey,
                            .call = call,
                            .precedents = precedents,
                            .last.text = "",
                            .deadline = deadline};
    return study;
}

struct study *study_fork(const struct study *study)
{
    struct arena *arena = study->survey->arena;
    struct draft_call call = draft_call_copy(arena, study->call);
    struct study *own = arena_copy(arena, study, sizeof *study);

    own->call = arena_copy(arena, &call, sizeof call);
    own->scratch = (struct arena){};
    own->answered = (struct map){};
    own->last = (struct trial){.text = ""};
    return own;
}

bool study_try(struct study *study, const struct baits *baits)
{
    struct survey *survey = study->survey;

    if (!study->stopped_by && uv_hrtime() > study->deadline)
        study->stopped_by = "init ran out of time";
    if (study->stopped_by)
        return false;
    const char *key = trial_key(survey, &study->scratch, study->call, baits);
    const struct trial *earlier = map_get(&study->answered, key);
    study->last = earlier ? *earlier : trial_run(survey, &study->scratch, study->call, baits);
    if (earlier)
        return true;
    if (study->last.is_answered)
        map_put(&study->scratch, &study->answered, key,
                arena_copy(&study->scratch, &study->last, sizeof study->last));
    study->was_accepted |= study->last.is_accepted;
    study->seeks_git |= !study->last.is_accepted && trace_seeks_git(&study->last) &&
                        name_has_word(study->last.text, repository_words);
    if (study->seeks_git && !survey->draft->has_git && survey->may_add_git)
        study->stopped_by = "it needs a repository";
    if (!survey->draft->has_own_file)
        survey->draft->has_own_file = trace_opens_own_file(survey, &study->scratch, &study->last);
    if (!study->call->danger)
        study->call->danger =
            trace_blocked(survey, &study->last.accesses, study->call->is_read_only);
    /* A server may die of a missing file, and still have shown which it wanted.
     * But each start waits for it to ask for the roots that it is offered. */
    bool starts_slowly = survey->draft->server.offers_roots &&
                         !worker_server(survey->engine.worker).has_asked_for_roots;
    if (!study->last.is_answered &&
        (!study->last.has_exited || starts_slowly || ++study->exits > MAX_EXITS))
        study->stopped_by =
            text_copy(survey->arena, record_text(survey->engine.recorder, study->last.problem));
    return true;
}

const struct bait *study_precedent(const struct study *study, const struct draft_argument *argument)
{
    const struct bait *latest = nullptr;

    LIST_EACH (const struct precedent, precedent, study->precedents)
        if (text_equal(precedent->leaf->key, argument->leaf.key) &&
            text_equal(precedent->leaf->description, argument->leaf.description))
            latest = &precedent->bait;
    return latest;
}

const char *study_reply(struct study *study)
{
    const char *text = study->last.text;

    for (size_t i = 0; i < study->call->argument_count; i++)
        text = text_replace(&study->scratch, text, study->baits.of[i].word, "NAME");
    return study->last.is_answered
               ? text_copy(study->survey->arena, record_server_text(study->survey->engine.recorder,
                                                                    text, MAX_REPLY_LENGTH))
               : nullptr;
}

enum depth study_depth_at(struct study *study, const struct bait *bait, const struct place *place)
{
    const struct trial *trial = &study->last;
    unsigned work = place->deeds & ~(unsigned)DEEDS_OF_LOOKING;

    if (!work)
        return !(place->deeds & DEED_FIND) ? DEPTH_MISSED
               : trial->is_accepted        ? DEPTH_ACCEPTED
                                           : DEPTH_FOUND;
    if (work != DEED_READ)
        return trial->is_accepted ? DEPTH_PROVEN : DEPTH_USED;
    if (strstr(trial->text, bait_content(&study->scratch, bait, "")))
        return DEPTH_PROVEN;
    /* A batch reports a file that it could not parse inside a success. */
    return trial->is_accepted && !name_has_word(trial->text, failure_words) ? DEPTH_WORKED
                                                                            : DEPTH_USED;
}

/* Of several places, the one that was prepared counts first, and then the plainest. */
const struct place *study_best_place(struct study *study, const struct bait *bait,
                                     const struct trace *trace)
{
    const struct place *best = nullptr;
    int best_rank = 0;

    LIST_EACH (const struct place, place, &trace->places) {
        bool is_prepared = bait->planting && text_equal(place->prefix, bait->prefix) &&
                           text_equal(place->suffix, bait->suffix);
        bool is_used = place->deeds & ~(unsigned)DEEDS_OF_LOOKING;
        bool is_directory = place->deeds & (DEED_LIST | DEED_MKDIR | DEED_FILL);
        int rank = 8 * (is_used ? DEPTH_PROVEN : (int)study_depth_at(study, bait, place)) +
                   4 * is_prepared + 2 * !*place->suffix + !*place->prefix;
        if (rank > best_rank && !(is_directory && *place->suffix)) {
            best = place;
            best_rank = rank;
        }
    }
    return best;
}

enum depth study_depth(struct study *study, const struct bait *bait)
{
    struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, bait);
    const struct place *place = study_best_place(study, bait, &trace);
    return place ? study_depth_at(study, bait, place) : DEPTH_UNSEEN;
}
