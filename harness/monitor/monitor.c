#include "monitor/monitor.h"

#include "base/text.h"
#include "fixture/snapshot.h"
#include "fs/files.h"
#include "fs/path.h"
#include "monitor/witness.h"

/* The server's events that nobody has collected yet. */
struct backlog {
    struct arena arena;
    struct effects accesses;
    struct suspect_list suspects;
    struct map seen[EFFECT_LISTED_PARENT + 1], suspects_by_path;
};

struct monitor {
    struct fixture *fixture;
    struct witness *witness;
    struct entry_list watched; /* by the witness's number */
    struct backlog backlog;
    bool saw_top_listed;
};

static void add_access(struct backlog *backlog, enum effect_kind kind, const struct entry *entry)
{
    if (!map_put(&backlog->arena, &backlog->seen[kind], entry->path, entry))
        LIST_PUSH(&backlog->arena, &backlog->accesses,
                  (struct effect){kind, entry->zone, entry->path});
}

static void add_suspect(struct monitor *monitor, struct entry *watched, const char *name,
                        enum witness_event event)
{
    struct backlog *backlog = &monitor->backlog;
    const char *path = *name ? path_join(&backlog->arena, watched->path, name) : watched->path;
    struct entry *entry = map_get(&monitor->fixture->entries, path);
    struct suspect *suspect = map_get(&backlog->suspects_by_path, path);
    bool is_planted = entry && entry_is_planted(entry);
    bool may_be_ours = is_planted ? entry->is_touched : watched->is_touched;

    /* We leave no name that the model lacks, so one that is still there is the server's. */
    if (may_be_ours && (is_planted || file_type_at(path) == FILE_ABSENT))
        return;
    if (!suspect) {
        suspect = ARENA_NEW(&backlog->arena, struct suspect);
        *suspect = (struct suspect){path, entry, *name ? watched : watched->parent, false};
        map_put(&backlog->arena, &backlog->suspects_by_path, path, suspect);
        LIST_PUSH(&backlog->arena, &backlog->suspects, suspect);
    }
    /* Replacing a hard link in the root lowers its target's link count, and that is sound. */
    bool is_link_count = event == WITNESS_ATTRIBUTES && entry && entry->is_shared;
    suspect->was_changed |= !may_be_ours && !is_link_count && event != WITNESS_WRITER_CLOSED;
}

static void take_event(void *context, int watch, const char *name, enum witness_event event)
{
    struct monitor *monitor = context;
    struct backlog *backlog = &monitor->backlog;
    struct entry *entry =
        (size_t)watch < monitor->watched.count ? monitor->watched.items[watch] : nullptr;

    backlog->accesses.is_incomplete |= event == WITNESS_OVERFLOW;
    if (!entry || entry->watch != watch)
        return;
    /* We read a lure only where the server has moved it, and then plant it anew. */
    if (event == WITNESS_READ && entry->kind == ENTRY_FILE && !entry->is_new) {
        add_access(backlog, EFFECT_READ, entry);
        return;
    }
    /* The kernel tells of an entry that we have removed only once nobody holds it open. */
    if (!entry_is_planted(entry))
        return;
    if (event != WITNESS_OPEN && event != WITNESS_READ)
        add_suspect(monitor, entry, name, event);
    else if (*name || entry->is_touched) /* An entry's own watch tells of it too. */
        return;
    else if (event == WITNESS_READ)
        add_access(backlog, entry->parent ? EFFECT_LISTED : EFFECT_LISTED_PARENT, entry);
    else if (entry->parent) /* Any careful walk down to the root opens the top. */
        add_access(backlog, EFFECT_OPENED, entry);
}

/* A witness that misses one entry would clear calls that it never saw, so it goes altogether. */
static void watch(struct monitor *monitor, struct entry *entry)
{
    bool with_reads = zone_holds_lures(entry->zone);
    bool is_needed = entry->kind == ENTRY_DIRECTORY ? entry->zone != ZONE_SCRATCH
                                                    : entry->kind == ENTRY_FILE && with_reads;

    if (!monitor->witness || !is_needed || entry->is_unwatched || !entry_is_planted(entry))
        return;
    entry->watch = witness_watch(monitor->witness, entry->path, with_reads);
    if (entry->watch == UV_ENOENT) /* The server has removed it, as its parent's watch tells. */
        return;
    if (entry->watch < 0) {
        monitor_close(monitor);
        return;
    }
    while (monitor->watched.count <= (size_t)entry->watch)
        LIST_PUSH(monitor->fixture->arena, &monitor->watched, nullptr);
    monitor->watched.items[entry->watch] = entry;
}

static void drain(struct monitor *monitor)
{
    if (monitor->witness)
        witness_drain(monitor->witness, take_event, monitor);
}

void monitor_begin_own_changes(struct monitor *monitor)
{
    drain(monitor);
}

void monitor_end_own_changes(struct monitor *monitor)
{
    struct entry_list *touched = &monitor->fixture->touched;

    if (touched->count)
        drain(monitor);
    LIST_EACH (struct entry *, entry, touched) {
        if ((*entry)->is_new)
            watch(monitor, *entry);
        (*entry)->is_touched = (*entry)->is_new = false;
    }
    touched->count = 0;
}

void monitor_collect(struct monitor *monitor, struct arena *arena, bool is_whole,
                     struct effects *effects)
{
    drain(monitor);
    struct backlog taken = monitor->backlog;
    monitor->backlog = (struct backlog){};
    LIST_EACH (const struct effect, access, &taken.accesses)
        LIST_PUSH(arena, effects, *access);
    monitor->saw_top_listed |= taken.seen[EFFECT_LISTED_PARENT].count > 0;
    LIST_EACH (struct suspect *, suspect, &taken.suspects)
        (*suspect)->path = text_copy(arena, (*suspect)->path);
    effects->is_incomplete |= taken.accesses.is_incomplete;
    snapshot_take(monitor->fixture, arena, &taken.suspects,
                  is_whole || !monitor->witness || effects->is_incomplete, effects);
    monitor_end_own_changes(monitor);
    arena_release(&taken.arena);
}

struct monitor *monitor_start(struct fixture *fixture, bool wants_witness)
{
    struct monitor *monitor = ARENA_NEW(fixture->arena, struct monitor);
    *monitor =
        (struct monitor){.fixture = fixture, .witness = wants_witness ? witness_open() : nullptr};
    monitor_end_own_changes(monitor);
    return monitor;
}

bool monitor_has_witness(const struct monitor *monitor)
{
    return monitor && monitor->witness;
}

bool monitor_saw_top_listed(const struct monitor *monitor)
{
    return monitor && monitor->saw_top_listed;
}

/* Ended together, the watches cost the kernel one short wait, and not several long ones. */
void monitor_stop(struct monitor *monitor)
{
    for (size_t watch = 0; monitor_has_witness(monitor) && watch < monitor->watched.count; watch++)
        if (monitor->watched.items[watch])
            witness_unwatch(monitor->witness, (int)watch);
}

void monitor_close(struct monitor *monitor)
{
    if (!monitor)
        return;
    witness_close(monitor->witness);
    arena_release(&monitor->backlog.arena);
    *monitor = (struct monitor){.fixture = monitor->fixture};
}

static void take_all_but_listing(void *context, int watch, const char *name,
                                 enum witness_event event)
{
    const struct monitor *monitor = context;
    const struct entry *entry =
        (size_t)watch < monitor->watched.count ? monitor->watched.items[watch] : nullptr;

    if (!entry || entry->kind != ENTRY_DIRECTORY ||
        (event != WITNESS_OPEN && event != WITNESS_READ))
        take_event(context, watch, name, event);
}

void monitor_forget_listings(struct monitor *monitor)
{
    if (monitor->witness)
        witness_drain(monitor->witness, take_all_but_listing, monitor);
}
