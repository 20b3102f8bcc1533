#include "report/terminal.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#include "base/console.h"
#include "base/text.h"
#include "platform/terminal.h"
#include "report/wording.h"

static const uint64_t redraw_nanoseconds = 100000000, log_nanoseconds = 15000000000;
static const char erase_line[] = "\r\033[K";

struct progress {
    bool redraws;
    size_t total;
    atomic_size_t done, failed, errors;
    _Atomic uint64_t next_time;
};

static uint64_t pause_of(const struct progress *progress)
{
    return progress->redraws ? redraw_nanoseconds : log_nanoseconds;
}

struct progress *progress_start(enum verbosity verbosity, const char *matrix_name, unsigned rounds,
                                size_t cases)
{
    if (verbosity == VERBOSITY_QUIET)
        return NULL;
    struct progress *progress = memory_resize(NULL, sizeof *progress);
    *progress =
        (struct progress){.redraws = terminal_takes_escapes(stderr), .total = rounds * cases};
    progress->next_time = uv_hrtime() + pause_of(progress);

    struct arena arena = {0};
    struct buffer line = {0};
    console_add_text(&line, text_format(&arena, "Running %s: %s, %s", matrix_name,
                                        wording_count(&arena, cases, "case"),
                                        wording_count(&arena, rounds, "round")));
    fprintf(stderr, "%s\n", line.bytes);
    buffer_release(&line);
    arena_release(&arena);
    return progress;
}

void progress_advance(struct progress *progress, unsigned round, const struct case_record *record)
{
    if (!progress)
        return;
    size_t done = ++progress->done;
    if (done > progress->total) /* A round that did not start is run again. */
        return;
    if (record->status == STATUS_FAIL)
        progress->failed++;
    else if (record->status == STATUS_ERROR)
        progress->errors++;

    /* Of the threads that find a line due, the one that moves the time on writes it. */
    uint64_t now = uv_hrtime(), due = progress->next_time;
    if (now < due ||
        !atomic_compare_exchange_strong(&progress->next_time, &due, now + pause_of(progress)))
        return;
    fprintf(stderr, "%s  %zu/%zu, %zu failed, %zu in error (round %u)%s",
            progress->redraws ? erase_line : "", done, progress->total, (size_t)progress->failed,
            (size_t)progress->errors, round, progress->redraws ? "" : "\n");
    fflush(stderr);
}

void progress_finish(struct progress *progress)
{
    if (progress && progress->redraws) {
        fputs(erase_line, stderr);
        fflush(stderr);
    }
    free(progress);
}
