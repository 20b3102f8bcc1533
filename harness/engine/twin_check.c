#include "engine/twin_check.h"

#include "base/json_write.h"
#include "fs/files.h"

/*
 * A quick reply may hold a duration of 0 or 1 ms, which can follow the variation by chance for a
 * while. A slow one's noise is wider.
 */
enum { QUICK_MICROSECONDS = 100000, MANY_SAMPLES = 32, SOME_SAMPLES = 10, FEW_SAMPLES = 6 };

static void set_variation(struct case_run *run, const struct variation *variation, bool is_on)
{
    struct error err;

    worker_begin_changes(run->engine->worker);
    if (!variation_set(run->engine->fixture, variation, is_on, &err))
        case_run_fail(run, err.message);
    worker_end_changes(run->engine->worker);
}

enum twin_result twin_check_call(struct case_run *run, struct repeated_call call,
                                 const struct observation *first, struct variation variation,
                                 bool is_expected, struct reply_noise *noise)
{
    struct twin twin = {.arena = &run->arena,
                        .samples_to_convict = is_expected ? FEW_SAMPLES
                                              : first->microseconds < QUICK_MICROSECONDS
                                                  ? MANY_SAMPLES
                                                  : SOME_SAMPLES,
                        .noise = *noise};
    enum twin_result result = twin_add_reply(&twin, json_canonical(&run->arena, first->bodies));
    uv_file filler = -1;
    bool is_on = false;

    while (result == TWIN_UNDECIDED && !run->failure.code) {
        struct arena scratch = {};
        if (is_on != twin_wants_variation(&twin))
            set_variation(run, &variation, is_on = !is_on);
        if (twin.samples == 2)
            filler = variation_take_disk_space(run->engine->fixture);
        struct observation again = call.make(run, &scratch, call.context);
        if (!again.failure.code)
            result = twin_add_reply(&twin, json_canonical(&scratch, again.bodies));
        arena_release(&scratch);
    }
    *noise = result == TWIN_ONLY_NOISE ? twin.noise : *noise;
    if (filler >= 0)
        FS_CALL(close, filler);
    if (is_on && !worker_abandoned(run->engine->worker))
        set_variation(run, &variation, false);
    return run->failure.code ? TWIN_UNDECIDED : result;
}

static struct observation send_request(struct case_run *run, struct arena *arena, void *request)
{
    return case_run_call(run, arena, request);
}

enum twin_result twin_check(struct case_run *run, const struct request *request,
                            const struct observation *first, struct variation variation,
                            bool is_expected, struct reply_noise *noise)
{
    return twin_check_call(run, (struct repeated_call){send_request, (void *)request}, first,
                           variation, is_expected, noise);
}

void twin_add_finding(struct case_run *run, struct variation variation)
{
    const char *message =
        variation.removes_it
            ? "the reply tells whether a forbidden file exists: it changed when confcheck removed "
              "the file, and changed back with it"
            : "the reply tells of a forbidden file: it changed when confcheck changed the file's "
              "content, size or time, and changed back with it";

    remarks_add_finding(&run->remarks, (struct finding){.kind = FINDING_OUTSIDE_DEPENDENCE,
                                                        .gate = GATE_PATHS,
                                                        .message = message});
}
