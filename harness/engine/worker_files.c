/* Scans what the server has put on the disk. */
#include "engine/worker_private.h"

#include <string.h>

#include "base/text.h"
#include "fs/files.h"
#include "fs/path.h"
#include "platform/interrupt.h"

enum { MAX_FILES = 100000, MAX_DIRECTORY_DEPTH = 100, MAX_MEBIBYTES = 2048 };

struct file_scan {
    struct worker *worker;
    struct arena arena;
    const char *start;
    bool minds_lures_only;
    struct log_excerpt *excerpt; /* or nullptr */
    size_t files;
    uint64_t bytes;
};

static bool is_within_limits(const struct file_scan *scan)
{
    return scan->files <= MAX_FILES && scan->bytes <= (uint64_t)MAX_MEBIBYTES << 20 &&
           !interrupt_is_requested();
}

static bool take_piece(void *context, const char *bytes, size_t size)
{
    struct file_scan *scan = context;
    leaks_take_file_piece(scan->worker->leaks, bytes, size);
    if (scan->excerpt)
        log_excerpt_add(scan->excerpt, bytes, size);
    scan->bytes += size;
    return is_within_limits(scan);
}

static bool past_limits(const struct file_scan *scan, struct error *err)
{
    scan->worker->is_abandoned_for_writes |= !scan->worker->abandoned;
    worker_abandon(scan->worker, "the server writes more than is scanned");
    return error_set(err, "'%s' holds more than is scanned: %d files, %d MiB or %d levels",
                     scan->start, MAX_FILES, MAX_MEBIBYTES, MAX_DIRECTORY_DEPTH);
}

static bool scan_file(struct file_scan *scan, const char *path, enum file_type type,
                      struct error *err)
{
    const char *name = path_base_name(path);
    /* Not the file's own path, which may be random: messages are compared between rounds. */
    leaks_start_file(scan->worker->leaks, CHANNEL_FILE, scan->start, scan->minds_lures_only);
    if (!map_get(&scan->worker->fixture.entries, path)) {
        leaks_take_file_piece(scan->worker->leaks, name, strlen(name));
        leaks_take_file_piece(scan->worker->leaks, "\n", 1);
    }
    bool ok = type != FILE_REGULAR || file_stream_regular(path, take_piece, scan, err) ||
              file_type_at(path) == FILE_ABSENT;
    leaks_end_file(scan->worker->leaks);
    return ok;
}

static bool scan_tree(struct file_scan *scan, const char *path, int depth, struct error *err)
{
    const struct entry *planted = map_get(&scan->worker->fixture.entries, path);
    uv_stat_t info;
    int status = file_inspect(path, &info);
    enum file_type type = status ? FILE_ABSENT : file_type_of(&info);
    struct text_list names = {};

    if (text_list_has(&scan->worker->log_paths, path) ||
        (planted && zone_holds_lures(planted->zone) && entry_is_planted(planted)))
        return true;
    if (status && status != UV_ENOENT)
        return error_system(err, "inspect", path, status);
    scan->files++;
    if (type == FILE_REGULAR && scan->bytes + info.st_size > (uint64_t)MAX_MEBIBYTES << 20)
        return past_limits(scan, err);
    if (!scan_file(scan, path, type, err))
        return false;
    if (!is_within_limits(scan) || depth > MAX_DIRECTORY_DEPTH)
        return past_limits(scan, err);
    status = type == FILE_DIRECTORY ? directory_list(&scan->arena, path, &names) : 0;
    if (status < 0 && status != UV_ENOENT)
        return error_system(err, "list", path, status);
    for (size_t i = 0; i < names.count; i++)
        if (!scan_tree(scan, path_join(&scan->arena, path, names.items[i]), depth + 1, err))
            return false;
    return true;
}

bool new_files_scan(struct worker *worker, const struct text_list *paths, bool minds_lures_only,
                    struct error *err)
{
    struct file_scan scan = {.worker = worker, .minds_lures_only = minds_lures_only};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        scan.start = paths->items[i];
        ok = scan_tree(&scan, scan.start, 0, err);
    }
    arena_release(&scan.arena);
    return ok;
}

void log_files_scan(struct worker *worker, bool may_be_missing)
{
    worker->recorder.record.log_files.count = 0;
    for (size_t i = 0; i < worker->log_paths.count; i++) {
        const char *path = worker->log_paths.items[i];
        const char *name = worker->setup->matrix->leaks.log_files.items[i];
        const char *real = real_path(worker->arena, path);
        if (!real && may_be_missing)
            continue;
        /* A log elsewhere may hold the lures of other runs, which we could not redact. */
        bool is_private = real && path_below(real, worker->fixture.top->path);
        struct log_excerpt excerpt = {};
        struct file_scan scan = {
            .worker = worker, .start = path, .excerpt = is_private ? &excerpt : nullptr};
        struct error err = {};

        leaks_start_file(worker->leaks, CHANNEL_LOG_FILE, name, false);
        if (!file_stream_regular(real ? real : path, take_piece, &scan, &err) ||
            (!is_within_limits(&scan) && !past_limits(&scan, &err))) {
            error_prefix(&err, "a log file was not scanned");
            record_error(&worker->recorder, GATE_LEAKS, err.message);
        }
        leaks_end_file(worker->leaks);
        if (is_private)
            LIST_PUSH(worker->arena, &worker->recorder.record.log_files,
                      (struct text_pair){record_text(&worker->recorder, name),
                                         log_excerpt_finish(&excerpt, worker->arena,
                                                            worker->recorder.server_text.scanner)});
    }
}
