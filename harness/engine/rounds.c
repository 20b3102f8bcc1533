#include "engine/rounds.h"

#include "model/round_join.h"
#include "platform/interrupt.h"

struct round_queue {
    struct round_job job;
    struct round *rounds;
    atomic_uint taken;
};

static void work(void *context)
{
    struct round_queue *queue = context;
    for (unsigned i; (i = atomic_fetch_add(&queue->taken, 1)) < queue->job.setup->options->rounds;)
        queue->rounds[i] = round_run(&queue->job, i + 1);
}

static bool has_errors(const struct round_record *record)
{
    LIST_EACH (const struct case_record, each, &record->cases)
        if (each->status == STATUS_ERROR)
            return true;
    return record->errors.count > 0;
}

static bool rounds_agree(const struct round_record *a, const struct round_record *b)
{
    for (size_t i = 0; i < a->cases.count; i++)
        if (a->cases.items[i].status != b->cases.items[i].status ||
            a->cases.items[i].outcome != b->cases.items[i].outcome ||
            a->cases.items[i].proof != b->cases.items[i].proof)
            return false;
    return a->errors.count == b->errors.count && a->findings.count == b->findings.count;
}

/* Servers that fight over a port, a lock or a cache fail in a way that does not repeat. */
static bool may_have_been_disturbed(const struct round_queue *queue, const struct round *round)
{
    const struct round_record *record = round->record;
    unsigned count = queue->job.setup->options->rounds;
    bool is_odd = false, has_lost_control = false;

    if ((queue->job.rounds_at_once == 1 && round->workers.count == 1) || round_has_escape(record))
        return false;
    if (!record->has_started)
        return !record->findings.count;
    for (unsigned i = 0; i < count; i++) {
        is_odd |= !rounds_agree(record, queue->rounds[i].record);
        has_lost_control |= queue->rounds[i].has_lost_control;
    }
    return has_lost_control || (is_odd && has_errors(record));
}

/* The witness cannot tell the server from a backup or a search, which comes in through the top. */
static bool may_have_been_walked(const struct round *round)
{
    LIST_EACH (struct worker *const, worker, &round->workers)
        if (worker_saw_top_listed(*worker))
            return round_only_witness_saw_escape(round->record);
    return false;
}

static const char *reason_to_retry(const struct round_queue *queue, const struct round *round)
{
    if (may_have_been_walked(round))
        return "another program may have walked the fixture, so a round was run again";
    return may_have_been_disturbed(queue, round)
               ? "a round went wrong beside other servers, and was run again alone"
               : nullptr;
}

/* A round that does not start alone either has failed for good. */
static void retry_alone(struct arena *arena, struct round_queue *queue)
{
    unsigned count = queue->job.setup->options->rounds;
    const char **reasons = ARENA_ARRAY(arena, const char *, count);

    for (unsigned i = 0; i < count; i++)
        reasons[i] = reason_to_retry(queue, &queue->rounds[i]);
    queue->job.is_alone = true;
    for (unsigned i = 0; i < count && !interrupt_is_requested() && !queue->job.must_stop; i++) {
        struct round *round = &queue->rounds[i];
        if (!reasons[i])
            continue;
        round_free(round);
        *round = round_run(&queue->job, i + 1);
        if (!round->record->has_started)
            return;
        record_note(worker_recorder(*round->workers.items), "startup", nullptr, reasons[i]);
    }
}

struct round *rounds_run(struct arena *arena, const struct worker_setup *setup,
                         const struct plan *plan, const struct case_listener *listener)
{
    const struct run_options *options = setup->options;
    struct round_queue queue = {.job = {.setup = setup,
                                        .plan = plan,
                                        .listener = listener,
                                        .rounds_at_once = options->jobs},
                                .rounds = ARENA_ARRAY(arena, struct round, options->rounds)};
    uv_thread_t *threads = ARENA_ARRAY(arena, uv_thread_t, options->jobs);
    unsigned started = 0;

    while (started + 1 < options->jobs && round_start_thread(&threads[started], work, &queue))
        started++;
    work(&queue);
    for (unsigned i = 0; i < started; i++)
        uv_thread_join(&threads[i]);
    retry_alone(arena, &queue);
    mcp_end_strays();
    return queue.rounds;
}
