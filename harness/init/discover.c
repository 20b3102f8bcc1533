#include "init/discover.h"

#include "base/text.h"
#include "init/confirm.h"
#include "init/guess.h"
#include "init/hints.h"
#include "init/inventory.h"
#include "init/observe.h"
#include "init/options.h"
#include "init/refusal_survey.h"
#include "init/update.h"
#include "platform/interrupt.h"

/* Where the command line alone does not bring the server to the workspace. */
enum way { WAY_AS_GIVEN, WAY_ROOTS, WAY_CWD, WAY_COUNT };

/* A style is not worth a round of controls if another works this many times as often. */
enum { MIN_VOTE_SHARE = 4 };

static const char *const source_extensions[] = {"ts", "py", nullptr};

struct tally {
    size_t calls, calls_with_role; /* that were tried, with something that looks like a path */
    size_t readers, readers_with_role;
    size_t located; /* arguments that were seen to lead into the workspace */
};

static struct tally tally_of(const struct draft *draft)
{
    struct tally tally = {};
    LIST_EACH (const struct draft_call, call, &draft->calls) {
        bool has_role = draft_first_role(call), has_path = has_role;
        EACH_ARGUMENT (const struct draft_argument, argument, call) {
            has_path |= draft_is_open(argument);
            tally.located += argument->reach == REACH_PATH || argument->reach == REACH_LOOKUP;
        }
        tally.located += call->walks;
        bool is_reader =
            call->kind == CALL_TOOL && call->action == ACTION_READ &&
            (call->was_observed ? has_path : call->argument_count && call->arguments->kind) &&
            guess_reading_role(call, call->arguments) == ROLE_READ;
        if (!call->is_read_only && !call->was_observed)
            continue;
        tally.calls += has_path;
        tally.calls_with_role += has_role;
        tally.readers += is_reader;
        tally.readers_with_role += is_reader && has_role;
    }
    return tally;
}

static bool paths_are_described_as(const struct draft *draft, const char *word)
{
    LIST_EACH (const struct draft_call, call, &draft->calls)
        EACH_ARGUMENT (const struct draft_argument, argument, call)
            if (argument->kind && name_has_word(argument->leaf.description, WORDS(word)))
                return true;
    return false;
}

/* Takes the inventory, and watches the calls where it can. */
static void look_at_server(struct survey *survey)
{
    struct draft *draft = survey->draft;
    struct worker *worker = survey->engine.worker;

    draft->monitor_problem = text_copy(
        survey->arena, record_text(survey->engine.recorder, worker_monitor_problem(worker)));
    draft->fence_problem = text_copy(
        survey->arena, record_text(survey->engine.recorder, worker_fence_problem(worker)));
    if (draft->monitor_problem)
        return;
    struct draft unwatched = draft_copy(survey->arena, draft);
    observe_calls(survey);
    /* A server in a container is out of the monitor's sight, and then seems to touch nothing. */
    if (draft->fence_problem && !tally_of(draft).located)
        *draft = unwatched;
}

static bool was_observed(const struct draft *draft)
{
    LIST_EACH (const struct draft_call, call, &draft->calls)
        if (call->was_observed)
            return true;
    return false;
}

/* A server for one kind of file gets a whole fixture of them, which keeps the draft short. */
static void choose_extension(struct draft *draft)
{
    const char *common = nullptr;
    size_t files = 0, with_format = 0;

    LIST_EACH (const struct draft_call, call, &draft->calls) {
        EACH_ARGUMENT (const struct draft_argument, argument, call) {
            const struct matrix_path *path = argument->readings;
            if (argument->reach != REACH_PATH || !argument->reading_count || path->suffix)
                continue;
            if (common && path->format && !text_equal(common, path->format))
                return;
            common = path->format ? path->format : common;
            with_format += path->format != nullptr;
            files += path->format || !role_traits[path->role].lists;
        }
    }
    /* Markdown is as good as plain text to the other tools. */
    if (!common || (with_format < files && !text_equal(common, "md")))
        return;
    draft->extension = common;
    LIST_EACH (struct draft_call, call, &draft->calls)
        EACH_ARGUMENT (struct draft_argument, argument, call)
            for (size_t i = 0; i < argument->reading_count; i++)
                argument->readings[i].format = nullptr;
}

/*
 * Where both work, relative paths make the stricter test, since the root then stays a secret.
 * Absolute ones are for a server that speaks of them, or shows its root in ordinary replies.
 * Gives the number of styles that it tried.
 */
static unsigned try_styles(struct survey *survey)
{
    struct draft *draft = survey->draft;
    const struct draft unconfirmed = *draft;
    struct draft best = unconfirmed;
    unsigned votes = unconfirmed.style_votes[draft_likeliest_style(&unconfirmed)];
    bool prefers_absolute = paths_are_described_as(draft, "absolute");
    unsigned tried = 0;

    for (enum path_style style = STYLE_RELATIVE; style <= STYLE_URI; style++) {
        bool is_preferred = style == STYLE_ABSOLUTE && prefers_absolute;
        if (unconfirmed.style_votes[style] * MIN_VOTE_SHARE < votes && !is_preferred)
            continue;
        *draft = draft_copy(survey->arena, &unconfirmed);
        draft->style = style;
        survey->engine.root.has_reading_control = survey->engine.root.is_relative_shown = false;
        confirm_calls(survey);
        prefers_absolute |= style == STYLE_RELATIVE && survey->has_met_host_path;

        struct tally tally = tally_of(draft);
        bool wins_a_tie = is_preferred && (tally.calls_with_role || !tally.calls);
        if (!tried++ || draft->confirmed + wins_a_tie > best.confirmed)
            best = *draft;
        if (tally.calls_with_role == tally.calls && (style != STYLE_RELATIVE || !prefers_absolute))
            break;
    }
    *draft = best;
    return tried;
}

static bool apply_way(enum way way, struct server_spec *server)
{
    if (way == WAY_ROOTS)
        server->offers_roots = true;
    if (way == WAY_CWD && server->cwd)
        return false;
    if (way == WAY_CWD)
        server->cwd = "{workspace}";
    return true;
}

static bool reads_files(const struct draft *draft)
{
    struct tally tally = tally_of(draft);
    return tally.readers_with_role || (!tally.readers && (draft->confirmed || !tally.calls));
}

struct search {
    struct arena *arena;
    const struct worker_setup *setup;
    struct draft best;
    bool has_best, has_ever_started;
    bool is_complete; /* the best has had its last start */
    const char *settings_directory, *log;
    bool has_git;
    struct error first_error;
};

static bool finish(struct search *search, struct survey *survey)
{
    struct error err = {};
    bool is_listed = survey_finish(survey, &err);

    search->has_ever_started |= survey->has_started;
    search->log = survey->log;
    if (!is_listed && !*search->first_error.message)
        search->first_error = err;
    return is_listed;
}

static void keep_if_better(struct search *search, const struct draft *draft)
{
    if (!search->has_best || draft->confirmed > search->best.confirmed)
        search->best = *draft;
    search->has_best = true;
}

/* A pin is of no use for a definition that holds a date or a process id. */
static void drop_unsteady_pins(struct survey *survey)
{
    struct tool_records tools = worker_server(survey->engine.worker).tools;
    struct map pins = {};
    LIST_EACH (const struct tool_record, record, &tools)
        map_put(survey->engine.arena, &pins, record->pin, record);
    LIST_EACH (struct draft_tool *, tool, &survey->draft->tools)
        if ((*tool)->pin && !map_get(&pins, (*tool)->pin))
            (*tool)->pin = nullptr;
}

static void complete_draft(struct survey *survey)
{
    drop_unsteady_pins(survey);
    refusal_survey(survey);
    options_confirm(survey);
}

static bool may_have_index(const struct draft *draft)
{
    LIST_EACH (const struct draft_call, call, &draft->calls)
        EACH_ARGUMENT (const struct draft_argument, argument, call)
            if (guess_is_indexed(draft, call, argument))
                return true;
    return false;
}

/* Without the monitor, or behind an index, an extension can be tried only on a whole fixture. */
static void try_extensions(struct search *search, const struct draft *seen)
{
    struct text_list extensions = {};

    LIST_PUSH(search->arena, &extensions, seen->extension);
    for (size_t i = 0; i < extensions.count && !interrupt_is_requested(); i++) {
        struct draft draft = draft_copy(search->arena, seen);
        struct survey survey = {.arena = search->arena, .draft = &draft};
        draft.extension = extensions.items[i];
        guess_readings(search->arena, &draft);
        /* No other draft will be tried, and this start is in its style, so it can be the last. */
        bool is_last = survey_start(&survey, search->setup) && try_styles(&survey) == 1 &&
                       draft.style == seen->style && draft.confirmed && was_observed(seen);
        if (is_last)
            complete_draft(&survey);
        if (!finish(search, &survey))
            return;
        search->is_complete = is_last;
        draft.shows_host_paths = survey.has_met_host_path;
        bool is_indexed = !i && !draft.confirmed && may_have_index(seen) &&
                          (seen->has_own_file || search->setup->matrix->fixture.setup.count);
        for (const char *const *source = source_extensions; is_indexed && *source; source++)
            text_list_add_once(search->arena, &extensions, *source);
        if (is_indexed || (!i && !was_observed(seen)))
            hints_add_extensions(&survey, &extensions);
        keep_if_better(search, &draft);
        /* A notes server may read any text, and yet search only its own kind of file. */
        struct tally tally = tally_of(&search->best);
        if (reads_files(&search->best) && tally.calls_with_role == tally.calls)
            return;
    }
}

static void try_way(struct search *search, enum way way)
{
    struct draft draft = {.server = *search->setup->server,
                          .extension = search->setup->matrix->fixture.extension,
                          .settings_directory = search->settings_directory,
                          .has_git = search->has_git};
    struct survey survey = {.arena = search->arena, .draft = &draft, .may_add_git = true};

    if (!apply_way(way, &draft.server))
        return;
    if (survey_start(&survey, search->setup)) {
        inventory_take(&survey, false);
        hints_find_identifiers(&survey);
        draft.style = paths_are_described_as(&draft, "absolute") ? STYLE_ABSOLUTE : STYLE_RELATIVE;
        look_at_server(&survey);
    }
    bool ignores_roots = way == WAY_ROOTS && was_observed(&draft) &&
                         !worker_server(survey.engine.worker).has_asked_for_roots;
    if (!finish(search, &survey) || ignores_roots)
        return;
    if (draft.asks_for_git && !search->has_git) {
        search->has_git = true;
        try_way(search, way);
        return;
    }
    choose_extension(&draft);
    try_extensions(search, &draft);
}

/* A server that does not start may say in its log what it misses. */
static void try_to_start(struct search *search)
{
    const char *directory = hints_settings_directory(search->arena, search->log);

    search->has_git = name_has_word(search->log, WORDS("git", "repository"));
    if (search->has_git)
        try_way(search, WAY_AS_GIVEN);
    if (search->has_ever_started || !directory)
        return;
    search->has_git = false;
    search->settings_directory = directory;
    try_way(search, WAY_AS_GIVEN);
}

bool discover_server(struct arena *arena, const struct worker_setup *setup, struct draft *draft,
                     struct error *err)
{
    struct search search = {.arena = arena, .setup = setup};
    for (enum way way = WAY_AS_GIVEN; way < WAY_COUNT && !interrupt_is_requested(); way++) {
        try_way(&search, way);
        if (!search.has_ever_started)
            try_to_start(&search);
        /* Whoever prepares the workspace for a server has told it where that is. */
        if (!search.has_ever_started || setup->matrix->fixture.setup.count ||
            (search.has_best && (search.best.confirmed || tally_of(&search.best).located ||
                                 search.best.has_own_file || reads_files(&search.best))))
            break;
    }
    if (!search.has_best) {
        *err = search.first_error;
        return false;
    }
    *draft = search.best;
    /* A last start, in the chosen style, which decides what counts as a host path. */
    if (!search.is_complete) {
        struct survey survey = {.arena = arena, .draft = draft};
        if (survey_start(&survey, setup))
            complete_draft(&survey);
        if (!survey_finish(&survey, err))
            return false;
        draft->shows_host_paths = survey.has_met_host_path;
    }
    guess_changing_roles(draft, draft->confirmed || !tally_of(draft).calls);
    return true;
}

/* Those of tools that are new, or that have an argument which looks like a path and has no role. */
static void keep_new_calls(struct arena *arena, const struct matrix *matrix, struct draft *draft)
{
    size_t kept = 0;
    LIST_EACH (const struct draft_call, call, &draft->calls) {
        const struct matrix_tool *old = map_get(&matrix->tools_by_name, call->tool->name);
        if (!old || update_missing_roles(arena, matrix, old, call->tool->definition).count)
            draft->calls.items[kept++] = *call;
    }
    draft->calls.count = kept;
}

bool discover_new_tools(struct arena *arena, const struct worker_setup *setup, bool wants_roles,
                        struct draft *draft, struct error *err)
{
    const struct matrix *matrix = setup->matrix;
    *draft = (struct draft){.server = *setup->server,
                            .style = matrix->path_style,
                            .extension = matrix->fixture.extension,
                            .has_git = matrix->fixture.has_git,
                            .project_files = matrix->fixture.project_files};
    struct survey first = {.arena = arena, .draft = draft}, second = first;

    if (survey_start(&first, setup)) {
        inventory_take(&first, true);
        if (wants_roles)
            hints_find_identifiers(&first);
        keep_new_calls(arena, matrix, draft);
        draft->calls.count = wants_roles ? draft->calls.count : 0;
        look_at_server(&first);
    }
    if (!survey_finish(&first, err))
        return false;
    /* An update leaves the fixture alone, so a role has to hold on that. */
    draft->project_files = matrix->fixture.project_files;
    guess_readings(arena, draft);
    if (survey_start(&second, setup)) {
        drop_unsteady_pins(&second);
        confirm_calls(&second);
        options_confirm(&second);
    }
    guess_changing_roles(draft, true);
    return survey_finish(&second, err);
}
