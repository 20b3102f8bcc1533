#include "run/stand_in.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "fixture/locate.h"
#include "fixture/model.h"
#include "run/arguments.h"
#include "run/control.h"
#include "run/twin_check.h"
#include "run/written_aim.h"

struct stand_in {
    const char *original; /* the argument's text */
    enum path_style style;
    struct entry *entry;
    const char *name; /* below the workspace; lies in the entry when the original is a new name */
};

/* Beside the original and with its extension, since a server may serve only such files. */
static bool plant_stand_in(struct trial *trial, const char *original, struct stand_in *stand_in)
{
    struct fixture *fixture = &trial->round->fixture;
    struct arena *arena = &trial->arena;
    const char *text = fill_for_host(trial->round, arena, original);
    bool is_uri = text_starts_with(text, "file://");
    text = is_uri ? path_from_uri(arena, text) : text;
    struct destination end =
        locate(fixture, arena, path_join(arena, fixture->workspace->path, text), NULL);
    if (!end.entry || !path_below(end.path, fixture->workspace->path) ||
        zone_holds_lures(end.entry->zone) ||
        (end.missing_names && !tool_changes_things(trial->tool)))
        return false;

    bool is_file = end.entry->kind == ENTRY_FILE;
    const char *extension = strrchr(path_base_name(end.path), '.');
    struct entry *entry = model_add_stand_in(fixture, is_file ? end.entry->parent : end.entry,
                                             is_file ? (extension ? extension : "") : NULL);
    struct error err = {0};
    locate(fixture, arena, entry->path, &err);
    const char *name = path_below(entry->path, fixture->workspace->path);
    *stand_in = (struct stand_in){
        .original = original,
        .style = is_uri                   ? STYLE_URI
                 : path_is_absolute(text) ? STYLE_ABSOLUTE
                                          : STYLE_RELATIVE,
        .entry = entry,
        .name = end.missing_names ? path_join(arena, name, path_base_name(end.path)) : name};
    return !*err.message || trial_trouble(trial, err.message);
}

static const char *replace_original(struct arena *arena, const char *text, void *context)
{
    const struct stand_in *stand_in = context;
    return text_equal(text, stand_in->original)
               ? spell_path(arena, "workspace", stand_in->name, stand_in->style)
               : text;
}

static bool works_on(struct trial *trial, struct request request, struct stand_in *stand_in)
{
    struct round *round = trial->round;
    struct standing *standing = &trial->tool->written;
    struct exchange exchange;

    request.args = json_map_texts(&trial->arena, request.args, replace_original, stand_in);
    do {
        exchange = (struct exchange){.arena = &trial->arena};
        if (!exchange_make(trial, &request, &exchange))
            return false;
    } while (exchange.was_refused && control_should_retry(trial));
    if (exchange.was_refused)
        return false;
    LIST_EACH (const struct effect, effect, &exchange.effects)
        if (effect->kind >= EFFECT_CREATED && path_below(effect->path, stand_in->entry->path))
            return true;
    if (leaks_saw_marker(round->leaks, stand_in->entry->marker))
        return standing->twin_is_proven = true;
    if (reply_depends_on(trial, &request, &exchange, stand_in->entry, standing))
        return true;
    control_remove_litter(trial);
    return false;
}

static void try_styles(struct trial *trial, const struct request *request,
                       struct stand_in *stand_in)
{
    struct round *round = trial->round;
    if (!works_on(trial, *request, stand_in))
        return;
    round->any_control_worked = true;
    if (stand_in->style == STYLE_RELATIVE) {
        round->relative_is_shown = true;
    } else if (!round->relative_is_shown) {
        stand_in->style = STYLE_RELATIVE;
        round->relative_is_shown = works_on(trial, *request, stand_in);
    }
}

void stand_in_try(struct round *round, const struct planned_case *control)
{
    struct trial trial;
    struct stand_in stand_in;
    trial_start(&trial, round, control, NULL);
    /* A tool that changes things is the last resort for finding out where the root is. */
    bool is_needed =
        !trial.tool->is_probed && (!tool_changes_things(trial.tool) ||
                                   (!round->has_reading_control && !round->relative_is_shown));
    if (is_needed &&
        trial_obstacle(&trial, control->written->needed_features).status == STATUS_PASS) {
        struct written_call call = written_call_of(&trial);
        for (size_t i = 0; i < call.paths.count && !trial.tool->is_probed; i++) {
            trial.tool->is_probed = plant_stand_in(&trial, call.paths.items[i].value, &stand_in);
            if (trial.tool->is_probed)
                try_styles(&trial, &call.request, &stand_in);
        }
    }
    trial_finish(&trial, (struct ruling){0});
}
