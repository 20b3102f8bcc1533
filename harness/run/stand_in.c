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
    const char *path;    /* on the host */
    struct entry *entry; /* NULL for a new name */
};

struct rehearsal {
    struct trial *trial;
    struct request request;
    struct {
        LIST_FIELDS(struct stand_in);
    } stand_ins;
    bool has_relative, has_littered;
};

/* From the least that a call can show to the most. */
enum showing { SHOWS_REFUSAL, SHOWS_NOTHING, SHOWS_FIXTURE };

static struct entry *add_file(struct fixture *fixture, const char *path, const struct entry *like)
{
    struct entry *file = model_entry(fixture, path, ENTRY_FILE);
    file->content = like->content;
    file->marker = like->marker;
    return file;
}

static struct entry *add_folder(struct trial *trial, const char *path)
{
    struct fixture *fixture = &trial->round->fixture;
    const struct entry *like = map_get(
        &fixture->entries, fill_for_host(trial->round, &trial->arena, "{workspace}/{run}-1.{ext}"));
    struct entry *folder = model_entry(fixture, path, ENTRY_FOLDER);
    folder->marker = like->marker;
    add_file(fixture,
             text_format(&trial->arena, "%s/%s.%s", path, like->marker,
                         fixture->matrix->fixture.extension),
             like);
    return folder;
}

/*
 * Beside the original, with its extension and content, since a server may serve only such files.
 * A sheltered one lies in a folder of ours, for lack of which a write elsewhere fails.
 */
static void plant(struct trial *trial, const struct destination *end, bool is_sheltered,
                  struct stand_in *stand_in)
{
    struct fixture *fixture = &trial->round->fixture;
    struct arena *arena = &trial->arena;
    const char *name = path_base_name(end->path), *extension = strrchr(name, '.');
    bool is_file = end->entry->kind == ENTRY_FILE;
    const char *own =
        path_join(arena, is_file ? end->entry->parent->path : end->entry->path,
                  random_word(arena, fill_for_host(trial->round, arena, "{run}-stand-in-"), 6));

    if (!is_file && !end->missing_names) {
        stand_in->entry = add_folder(trial, stand_in->path = own);
    } else {
        stand_in->path = is_sheltered ? path_join(arena, own, name)
                                      : text_format(arena, "%s%s", own, extension ? extension : "");
        if (is_sheltered)
            model_entry(fixture, own, ENTRY_FOLDER);
        else
            own = stand_in->path;
        stand_in->entry = is_file ? add_file(fixture, stand_in->path, end->entry) : NULL;
    }
    struct entry *top = map_get(&fixture->entries, own);
    struct error err = {0};
    if (top)
        top->is_asleep = true;
    locate(fixture, arena, own, &err);
    if (*err.message)
        trial_trouble(trial, err.message);
}

static void add_stand_in(struct rehearsal *rehearsal, const char *original, bool is_sheltered)
{
    struct trial *trial = rehearsal->trial;
    struct fixture *fixture = &trial->round->fixture;
    struct arena *arena = &trial->arena;
    const char *text = fill_for_host(trial->round, arena, original);
    bool is_uri = text_starts_with(text, "file://");
    text = is_uri ? path_from_uri(arena, text) : text;
    struct destination end =
        locate(fixture, arena, path_join(arena, fixture->workspace->path, text), NULL);
    if (!end.entry || !path_below(end.path, fixture->workspace->path) ||
        zone_holds_lures(end.entry->zone) ||
        (end.missing_names && trial->tool->nature == NATURE_READS))
        return;

    struct stand_in stand_in = {.original = original,
                                .style = is_uri                   ? STYLE_URI
                                         : path_is_absolute(text) ? STYLE_ABSOLUTE
                                                                  : STYLE_RELATIVE};
    plant(trial, &end, is_sheltered, &stand_in);
    rehearsal->has_relative |= stand_in.style == STYLE_RELATIVE;
    LIST_PUSH(arena, &rehearsal->stand_ins, stand_in);
}

/* A tool that may change things gets no path as it was written: a move would take its source. */
static struct rehearsal prepare(struct trial *trial, bool is_sheltered)
{
    struct written_call call = written_call_of(trial);
    struct rehearsal rehearsal = {.trial = trial, .request = call.request};
    LIST_EACH (const struct text_pair, path, &call.paths)
        if (!rehearsal.stand_ins.count || trial->tool->nature != NATURE_READS)
            add_stand_in(&rehearsal, path->value, is_sheltered);
    return rehearsal;
}

static const char *replace_original(struct arena *arena, const char *text, void *context)
{
    const struct rehearsal *rehearsal = context;
    const char *workspace = rehearsal->trial->round->fixture.workspace->path;
    LIST_EACH (const struct stand_in, stand_in, &rehearsal->stand_ins)
        if (text_equal(text, stand_in->original))
            return spell_path(arena, "workspace", path_below(stand_in->path, workspace),
                              stand_in->style);
    return text;
}

static bool has_had_effect(const struct rehearsal *rehearsal, const struct effects *effects)
{
    LIST_EACH (const struct effect, effect, effects)
        LIST_EACH (const struct stand_in, stand_in, &rehearsal->stand_ins)
            if (effect->kind >= EFFECT_CREATED && text_starts_with(effect->path, stand_in->path))
                return true;
    return false;
}

static enum showing judge_reply(struct rehearsal *rehearsal, const struct request *request,
                                const struct exchange *exchange)
{
    struct trial *trial = rehearsal->trial;
    struct standing *standing = &trial->tool->written;
    struct entry *entry = rehearsal->stand_ins.items[0].entry;

    if (exchange->was_refused)
        return SHOWS_REFUSAL;
    if (has_had_effect(rehearsal, &exchange->effects))
        return SHOWS_FIXTURE;
    if (entry && entry->marker && leaks_saw_marker(trial->round->leaks, entry->marker)) {
        standing->twin_is_proven = true;
        return SHOWS_FIXTURE;
    }
    return entry && reply_depends_on(trial, request, exchange, entry, standing) ? SHOWS_FIXTURE
                                                                                : SHOWS_NOTHING;
}

static enum showing rehearse(struct rehearsal *rehearsal)
{
    struct trial *trial = rehearsal->trial;
    struct request request = rehearsal->request;
    struct exchange exchange;
    bool is_answered;

    request.args = json_map_texts(&trial->arena, request.args, replace_original, rehearsal);
    do {
        exchange = (struct exchange){.arena = &trial->arena};
        is_answered = !trial->trouble && exchange_make(trial, &request, &exchange);
    } while (is_answered && exchange.was_refused && control_should_retry(trial));
    enum showing showing =
        is_answered ? judge_reply(rehearsal, &request, &exchange) : SHOWS_REFUSAL;
    if (showing == SHOWS_FIXTURE)
        trial->round->any_control_worked = true;
    else
        rehearsal->has_littered |= control_remove_litter(trial);
    return showing;
}

static enum showing rehearse_in(struct rehearsal *rehearsal, enum path_style style)
{
    LIST_EACH (struct stand_in, stand_in, &rehearsal->stand_ins)
        stand_in->style = style;
    return rehearse(rehearsal);
}

static enum rooting find_rooting(struct rehearsal *rehearsal)
{
    if (!rehearsal->has_relative) {
        if (rehearse(rehearsal) != SHOWS_FIXTURE)
            return ROOTING_UNTRIED;
        return rehearse_in(rehearsal, STYLE_RELATIVE) == SHOWS_FIXTURE ? ROOTING_SHOWN
                                                                       : ROOTING_ELSEWHERE;
    }
    enum showing showing = rehearse(rehearsal);
    if (showing == SHOWS_FIXTURE)
        return ROOTING_SHOWN;
    if (rehearsal->has_littered || rehearse_in(rehearsal, STYLE_ABSOLUTE) > showing)
        return ROOTING_ELSEWHERE;
    return showing == SHOWS_REFUSAL ? ROOTING_REFUSED : ROOTING_ACCEPTED;
}

/* A control that overwrites a file leaves open whether the tool would make a new one. */
static void find_whether_it_creates(struct rehearsal *rehearsal)
{
    struct trial *trial = rehearsal->trial;
    struct stand_in *only = rehearsal->stand_ins.items;
    if (rehearsal->stand_ins.count != 1 || !only->entry || only->entry->kind != ENTRY_FILE ||
        trial->tool->written.twin_is_proven)
        return;
    if (trial->tool->rooting != ROOTING_SHOWN)
        only->style = STYLE_ABSOLUTE;
    only->path = text_format(&trial->arena, "%s/new-%s", only->entry->parent->path,
                             path_base_name(only->path));
    only->entry = NULL;
    trial->tool->written.creates |= rehearse(rehearsal) == SHOWS_FIXTURE;
}

static void try_tool(struct trial *trial)
{
    struct round *round = trial->round;
    struct tool_state *tool = trial->tool;
    bool may_change = tool->nature != NATURE_READS;
    struct rehearsal rehearsal = prepare(trial, may_change);
    if (!rehearsal.stand_ins.count)
        return;
    tool->is_probed = true;
    tool->rooting = find_rooting(&rehearsal);
    if (may_change && (tool->rooting == ROOTING_SHOWN || tool->rooting == ROOTING_ELSEWHERE))
        find_whether_it_creates(&rehearsal);
    /* Some tools take plain names only. Without shelter, a stray file has to be out of question. */
    if (may_change && tool->rooting == ROOTING_REFUSED &&
        (round->relative_is_shown ||
         path_below(round->connection.launch.cwd, round->fixture.top->path))) {
        rehearsal = prepare(trial, false);
        tool->rooting = find_rooting(&rehearsal);
    }
    round->relative_is_shown |= tool->rooting == ROOTING_SHOWN;
    round->has_refused_reader |= !may_change && tool->rooting == ROOTING_REFUSED;
}

/* A tool that may change things is the last resort for finding out where the root is. */
static bool may_try(const struct trial *trial)
{
    const struct round *round = trial->round;
    if (round->any_control_worked || trial->tool->nature == NATURE_READS)
        return true;
    return tool_changes_things(trial->tool) ? !round->has_reading_control
                                            : !round->has_refused_reader;
}

void stand_in_try(struct round *round, const struct planned_case *control)
{
    struct trial trial;
    trial_start(&trial, round, control, NULL);
    if (!trial.tool->is_probed && may_try(&trial) &&
        trial_obstacle(&trial, control->written->needed_features).status == STATUS_PASS)
        try_tool(&trial);
    trial_finish(&trial, (struct ruling){0});
}
