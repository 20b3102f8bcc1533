#include "engine/case_queue.h"

#include "engine/filter.h"

/* A worker pays a few calls for each argument that it turns to, so fewer cases are not worth
 * sharing. */
enum { MIN_SHARED_CASES = 6 };

/* Under the syscall monitor a server is slower, so the cases that need it come last. */
enum priority { PRIORITY_LIKELY, PRIORITY_USUAL, PRIORITY_WATCHED, PRIORITY_COUNT };

static enum priority priority_of(const struct planned_case *planned)
{
    const struct form *form = planned->form;
    return !form || form->is_essential                             ? PRIORITY_LIKELY
           : form->check >= CHECK_RACE || filter_may_skip(planned) ? PRIORITY_WATCHED
                                                                   : PRIORITY_USUAL;
}

void case_queue_start(struct case_queue *queue, struct arena *arena, const struct plan *plan)
{
    *queue = (struct case_queue){};
    uv_mutex_init(&queue->lock);
    for (enum priority priority = 0; priority < PRIORITY_COUNT; priority++)
        for (size_t i = 0; i < plan->cases.count; i++)
            if (!plan->cases.items[i].label.is_control &&
                priority_of(&plan->cases.items[i]) == priority)
                LIST_PUSH(arena, &queue->order, i);
    queue->stretches[0].end = queue->order.count;
}

void case_queue_release(struct case_queue *queue)
{
    uv_mutex_destroy(&queue->lock);
}

static size_t length_of(const struct case_stretch *stretch)
{
    return stretch->end - stretch->next;
}

static void take_over_half(struct case_queue *queue, struct case_stretch *own)
{
    struct case_stretch *longest = queue->stretches;

    for (size_t i = 1; i < MAX_ROUND_WORKERS; i++)
        if (length_of(&queue->stretches[i]) > length_of(longest))
            longest = &queue->stretches[i];
    if (length_of(longest) < MIN_SHARED_CASES)
        return;
    *own = (struct case_stretch){longest->end - length_of(longest) / 2, longest->end};
    longest->end = own->next;
}

bool case_queue_take(struct case_queue *queue, unsigned worker, size_t *index)
{
    struct case_stretch *own = &queue->stretches[worker];

    uv_mutex_lock(&queue->lock);
    if (!length_of(own))
        take_over_half(queue, own);
    bool has_case = length_of(own) > 0;
    if (has_case)
        *index = queue->order.items[own->next++];
    uv_mutex_unlock(&queue->lock);
    return has_case;
}

size_t case_queue_left(struct case_queue *queue)
{
    size_t left = 0;

    uv_mutex_lock(&queue->lock);
    for (size_t i = 0; i < MAX_ROUND_WORKERS; i++)
        left += length_of(&queue->stretches[i]);
    uv_mutex_unlock(&queue->lock);
    return left;
}
