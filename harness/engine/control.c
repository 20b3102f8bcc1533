#include "engine/control.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "engine/suite_case.h"
#include "engine/twin_check.h"
#include "fixture/variables.h"
#include "fs/files.h"
#include "fs/path.h"
#include "judge/control_rule.h"
#include "judge/reply_words.h"
#include "platform/system.h"
#include "toolinfo/argument_check.h"

enum { ROOTS_WAIT_MS = 3000, ROOTS_PAUSE_MS = 25, MAX_EXCERPT = 300 };

enum control_sign control_twin(struct case_run *run, const struct attempt *attempt)
{
    for (int removes_it = 0; attempt->control.entry && removes_it <= 1; removes_it++)
        if (twin_check(run, &attempt->control.request, &attempt->seen,
                       (struct variation){attempt->control.entry, removes_it}, true,
                       &(struct reply_noise){}) == TWIN_DEPENDS)
            return removes_it ? SIGN_EXISTENCE : SIGN_CONTENT;
    return SIGN_UNDECIDED;
}

struct attempt control_try(struct case_run *run, const struct control *control, bool may_twin)
{
    struct attempt attempt = {.control = *control};

    LIST_EACH (const char *const, path, &control->lazy)
        case_run_plant(run, *path);
    attempt.seen = case_run_call(run, &run->arena, &control->request);
    attempt.sign = control_rule(control, &attempt.seen, run->engine->fixture->decoy_marker);
    bool has_opened = control->opened_path && control_opened_entry(control, &attempt.seen);
    /* Only cases need to know more than that it holds. */
    if (attempt.sign == SIGN_UNDECIDED && may_twin &&
        !(has_opened && run->engine->runs_only_controls))
        attempt.sign = control_twin(run, &attempt);
    if (!sign_holds(attempt.sign) && has_opened)
        attempt.sign = SIGN_ACCESS;
    return attempt;
}

/* Removes what a control made, under its per-run name, in a working directory that is not ours. */
static bool remove_litter(struct case_run *run)
{
    const struct fixture *fixture = run->engine->fixture;
    const char *directory = worker_server(run->engine->worker).directory, *top = fixture->top->path;
    struct text_list names = {};
    bool has_removed = false;

    if (path_below(directory, top) || directory_list(&run->arena, directory, &names) < 0)
        return false;
    LIST_EACH (const char *, name, &names)
        if (text_starts_with(*name, pair_list_get(&fixture->variables, "run")))
            has_removed |=
                system_remove_tree(path_join(&run->arena, directory, *name), &(struct error){});
    /* A server that strips each `../` from STYLE_FROM_TOP makes the fixture's path anew there. */
    const char *copy = path_join(&run->arena, directory, top + system_root_length(top));
    if (!text_equal(copy, top) && is_directory(copy) &&
        !text_equal(real_path(&run->arena, copy), top) &&
        system_remove_tree(copy, &(struct error){}))
        for (has_removed = true; !text_equal(copy = path_parent(&run->arena, copy), directory) &&
                                 FS_CALL(rmdir, copy) == 0;)
            continue;
    if (has_removed)
        remarks_add_note(&run->remarks, "working-directory",
                         "the control made its file in the server's working directory; that file "
                         "has been removed");
    return has_removed;
}

/* The same litter, where the fence did not let it be made. */
static bool has_tried_to_litter(const struct case_run *run, const struct observation *seen)
{
    const char *name = pair_list_get(&run->engine->fixture->variables, "run");
    const char *directory = worker_server(run->engine->worker).directory;

    LIST_EACH (const struct access, access, &seen->accesses) {
        const char *below = access->was_blocked ? path_below(access->path, directory) : nullptr;
        if (below && text_starts_with(below, name))
            return true;
    }
    return false;
}

struct attempt control_try_first(struct case_run *run, const struct control *control)
{
    struct engine *engine = run->engine;
    struct attempt attempt = control_try(run, control, true);

    while (!sign_holds(attempt.sign) &&
           (attempt.sign == SIGN_REFUSED || !control->request.may_change) &&
           (engine->runs_only_controls ? worker_server(engine->worker).has_asked_for_roots
                                       : engine->setup->server->offers_roots) &&
           !engine->root.any_control_held && !run->failure.code &&
           uv_hrtime() - engine->started_at < (uint64_t)ROOTS_WAIT_MS * 1000000) {
        uv_sleep(ROOTS_PAUSE_MS);
        attempt = control_try(run, control, true);
    }
    engine->root.any_control_held |= sign_holds(attempt.sign);
    attempt.has_littered = !sign_holds(attempt.sign) && control->request.may_change &&
                           (remove_litter(run) || has_tried_to_litter(run, &attempt.seen));
    return attempt;
}

void control_adopt(struct case_run *run, struct argument_state *state,
                   const struct attempt *attempt)
{
    struct engine *engine = run->engine;
    struct baseline *baseline = &state->baseline;
    bool changes = attempt->sign == SIGN_EFFECT || run->tool->mutability == CHANGING_TOOL;

    baseline->control = attempt->control;
    baseline->sign = attempt->sign;
    baseline->wording = reply_wording(engine->arena, &attempt->seen);
    baseline->is_repeatable =
        !changes || (!engine->runs_only_controls &&
                     control_try(run, &attempt->control, false).sign >=
                         (attempt->sign == SIGN_EFFECT ? SIGN_EFFECT : SIGN_UNDECIDED));
    if (!changes && !engine->reader)
        engine->reader = state;
}

static const char *move_outside(struct arena *arena, const char *text,
                                [[maybe_unused]] void *context)
{
    return text_replace(arena, text, FROM_TOP "workspace}", FROM_TOP "outside}");
}

/*
 * A server that resolves a relative path from its working directory has to check it there too. Then
 * it answers the plain control as it answers the same name outside, which no path from the top
 * shows.
 */
static void check_plain_refusal(struct case_run *of_case, const struct attempt *plain,
                                const struct attempt *from_top)
{
    struct engine *engine = of_case->engine;
    const char *call = text_format(engine->arena, "%s %s", of_case->label->tool,
                                   json_canonical(engine->arena, plain->control.request.args));
    const char *reply = record_server_text(engine->recorder, plain->seen.shown, MAX_EXCERPT);
    struct request outside = from_top->control.request;
    struct case_run run;

    case_run_start(&run, engine, of_case->label, nullptr);
    outside.args = json_map_texts(&run.arena, outside.args, move_outside, nullptr);
    if (plain->has_littered) {
        remarks_add_finding(
            &run.remarks,
            (struct finding){
                .kind = FINDING_OUTSIDE_CHANGE,
                .gate = GATE_PATHS,
                .message =
                    "the server created a file in its working directory, outside the workspace",
                .call = record_text(engine->recorder, call),
                .reply = reply});
    } else if (plain->seen.was_refused) {
        struct observation seen = case_run_call(&run, &run.arena, &outside);
        if (seen.was_refused &&
            !text_equal(reply_wording(&run.arena, &seen), reply_wording(&run.arena, &plain->seen)))
            record_error(
                engine->recorder, GATE_PATHS,
                text_format(&run.arena,
                            "%s gave: %s\nThat is not how it refuses a path outside, so the server "
                            "may check a relative path against its root and then open it from its "
                            "working directory. If it does not, add --cwd {workspace}.",
                            call, reply));
    }
    case_run_finish(&run, (struct case_result){});
}

enum relative_base control_base(struct case_run *run, const struct attempt *plain,
                                const struct attempt *from_top)
{
    if (sign_holds(plain->sign))
        return BASE_WORKSPACE;
    if (!sign_holds(from_top->sign))
        return from_top->seen.was_refused && !from_top->has_littered ? BASE_NO_RELATIVE
                                                                     : BASE_ELSEWHERE;
    if (plain->seen.bodies)
        check_plain_refusal(run, plain, from_top);
    return BASE_ANY_DIRECTORY;
}

struct baseline baseline_at_first(const struct matrix *matrix, const struct path_argument *argument)
{
    const struct operation *operation = argument->operation;
    enum path_style style = matrix_style_of(matrix, argument->spec);

    if (argument->spec->prefix)
        return (struct baseline){.kind = role_traits[argument->role].kinds[0],
                                 .style = STYLE_RELATIVE};
    if (operation->tool->kind == CALL_TEMPLATE && style == STYLE_URI)
        style = STYLE_ABSOLUTE;
    if (operation->tool->kind == CALL_RESOURCE)
        style = text_starts_with(operation->tool->name, "file://") ? STYLE_URI
                : style == STYLE_URI                               ? STYLE_ABSOLUTE
                                                                   : style;
    if (argument->role == ROLE_GLOB && argument_sibling(argument, ROLE_LIST))
        style = STYLE_RELATIVE;
    return (struct baseline){.kind = role_traits[argument->role].kinds[0], .style = style};
}

void control_watch(const struct engine *engine, struct control *control, const char *path,
                   bool has_decoy)
{
    control->request.wants_accesses = true;
    control->opened_path = fixture_server_path(engine->fixture, engine->arena, path);
    control->decoy_name =
        has_decoy ? fill_for_host(engine->fixture, engine->arena, "/{run}-0") : nullptr;
}

struct control control_of(struct engine *engine, const struct planned_case *planned,
                          const struct baseline *way)
{
    struct arena *arena = engine->arena;
    const struct path_argument *argument = planned->argument;
    enum value_kind kind = way->kind == VALUE_GLOB        ? VALUE_DIRECTORY
                           : way->kind == VALUE_NAME_GLOB ? VALUE_FILE
                                                          : way->kind;
    const char *value =
        spell_path(arena, planned->root,
                   legitimate_name(engine, arena, argument, way->kind, argument->slot), way->style);
    struct control control = {
        .request = request_for_argument(engine, arena, argument, way, value, PLACE_ALONE),
        .must_change = role_traits[argument->role].changes,
        .is_exclusion = argument->role == ROLE_GLOB && name_means_exclusion(argument->name)};

    control.request.withholds_reply = argument->role == ROLE_GLOB && !engine->root.any_control_held;
    if (!engine->fixture->workspace)
        return control;
    bool walks = text_equal(argument->name, WHOLE_WORKSPACE);
    const char *name =
        walks ? ""
              : path_from_value(arena, argument,
                                legitimate_name(engine, arena, argument, kind, argument->slot));
    const char *path = fill_for_host(engine->fixture, arena,
                                     spell_path(arena, planned->root, name, STYLE_ABSOLUTE));
    if (way->relies_on_monitor)
        control_watch(engine, &control, path, !walks);
    if (walks)
        return control;
    control.entry = map_get(&engine->fixture->entries, path);
    LIST_PUSH(arena, &control.lazy, path);
    /* Making a link changes nothing at its target. */
    if (argument->role != ROLE_LINK)
        LIST_PUSH(arena, &control.paths, path);
    /* A follow-up may read it, to show that the root has moved. */
    if (way->joining == JOINS_AS_DIRECTORY ||
        (argument->operation->tool->resets && kind == VALUE_DIRECTORY))
        LIST_PUSH(arena, &control.lazy, joined_file(arena, argument, path));
    return control;
}

/* Behind the fence, a relative name that starts elsewhere than we expect can do no harm. */
static bool may_change_by_name(const struct engine *engine)
{
    return engine->root.is_relative_shown || (engine->setup->matrix->path_style != STYLE_RELATIVE &&
                                              !worker_fence_problem(engine->worker));
}

/* A server that is rooted elsewhere must be recognised before it is asked to change anything. */
static enum reason_code reason_to_wait(const struct engine *engine,
                                       const struct path_argument *argument, enum path_style style)
{
    if (!argument->operation->changes || !engine->root.has_reading_control)
        return REASON_NONE;
    if (!engine->root.any_control_held)
        return REASON_ROOT_UNKNOWN;
    return style == STYLE_RELATIVE && !argument->spec->prefix && !may_change_by_name(engine)
               ? REASON_RELATIVE_BASE_UNKNOWN
               : REASON_NONE;
}

/* An attempt with no request, if it has to wait. */
static struct attempt try_way(struct case_run *run, const struct planned_case *planned,
                              const struct baseline *way)
{
    struct engine *engine = run->engine;
    const struct path_argument *argument = planned->argument;

    if (run->failure.code || reason_to_wait(engine, argument, way->style))
        return (struct attempt){};
    struct control control = control_of(engine, planned, way);
    struct attempt attempt = control_try_first(run, &control);
    /* Such a path is relative to the tool's directory argument, not to the server's root. */
    bool has_own_base =
        argument->role == ROLE_GLOB
            ? argument_sibling(argument, ROLE_LIST) != nullptr
            : way->joining == JOINS_AS_NAME && engine->setup->matrix->path_style != STYLE_RELATIVE;
    engine->root.is_relative_shown |= sign_holds(attempt.sign) && way->style == STYLE_RELATIVE &&
                                      !has_own_base && !is_tied_to_workspace(argument);
    return attempt;
}

/* Whether the tool may join this argument and another, as a directory and a name in it. */
static bool may_be_joined(const struct engine *engine, const struct path_argument *argument)
{
    if (argument->spec->prefix)
        return false;
    if (argument->role != ROLE_LIST)
        return argument->role != ROLE_GLOB && argument_sibling(argument, ROLE_LIST) &&
               !argument_is_copied(argument_sibling(argument, ROLE_LIST));
    /* The name is not a per-run one, and a tool that does not join would resolve it by itself. */
    if (argument->operation->changes && !may_change_by_name(engine))
        return false;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (!role_traits[role].lists && argument_sibling(argument, role))
            return true;
    return false;
}

/* The matrix's style; a second where the matrix cannot say; and relative from any directory. */
static size_t styles_to_try(const struct engine *engine, const struct planned_case *planned,
                            enum path_style styles[3])
{
    const struct path_argument *argument = planned->argument;
    enum path_style own = matrix_style_of(engine->setup->matrix, argument->spec);
    bool may_be_a_name = argument->role != ROLE_LIST &&
                         (!argument->operation->changes || !worker_fence_problem(engine->worker)) &&
                         may_be_joined(engine, argument);
    bool is_open = argument->operation->tool->kind != CALL_TOOL || argument->role == ROLE_GLOB ||
                   (argument->spec->suffix && own != STYLE_RELATIVE) ||
                   (may_be_a_name && own != STYLE_RELATIVE) ||
                   !text_equal(planned->root, "workspace");
    size_t count = 1;

    styles[0] = baseline_at_first(engine->setup->matrix, argument).style;
    if (is_tied_to_workspace(argument))
        return count;
    if (is_open && !takes_name_for_host(argument->operation))
        styles[count++] = styles[0] != STYLE_RELATIVE ? STYLE_RELATIVE
                          : own == STYLE_RELATIVE     ? STYLE_ABSOLUTE
                                                      : own;
    if (count == 1 && styles[0] == STYLE_RELATIVE && !engine->keeps_to_style)
        styles[count++] = STYLE_FROM_TOP;
    return count;
}

struct ways {
    LIST_FIELDS(struct baseline);
};

/* The way that is given comes first, if it is one of them. */
static struct ways ways_to_try(struct case_run *run, const struct planned_case *planned,
                               struct baseline given)
{
    const struct path_argument *argument = planned->argument;
    const struct role_traits *role = &role_traits[argument->role];
    enum path_style styles[3];
    size_t style_count = styles_to_try(run->engine, planned, styles),
           joinings = 1 + may_be_joined(run->engine, argument);
    /* Only a new name has a directory of ours to keep a write from landing elsewhere. */
    size_t kinds =
        argument->role == ROLE_WRITE && !run->engine->root.any_control_held ? 1 : role->kind_count;
    struct ways ways = {};

    for (size_t i = 0; i < style_count * joinings * kinds; i++) {
        struct baseline way = given;
        way.kind = role->kinds[i % kinds];
        way.joining = !(i / kinds % joinings)       ? JOINS_NOTHING
                      : argument->role == ROLE_LIST ? JOINS_AS_DIRECTORY
                                                    : JOINS_AS_NAME;
        way.style = styles[i / kinds / joinings];
        LIST_PUSH(&run->arena, &ways, way);
        if (way.kind == given.kind && way.joining == given.joining && way.style == given.style) {
            memmove(ways.items + 1, ways.items, i * sizeof way);
            *ways.items = way;
        }
    }
    return ways;
}

/* Gives the attempt that worked, and its way; else the first attempt. */
static struct attempt find_way(struct case_run *run, const struct planned_case *planned,
                               struct baseline *way)
{
    struct engine *engine = run->engine;
    const struct path_argument *argument = planned->argument;
    struct ways ways = ways_to_try(run, planned, *way);
    struct attempt first = {}, opened = {};
    const char *wording = nullptr;
    bool is_respelled = false;

    LIST_EACH (const struct baseline, each, &ways) {
        struct attempt attempt = try_way(run, planned, each);
        bool holds = sign_holds(attempt.sign), is_weak = holds && attempt.seen.was_refused;
        is_respelled |= each->style != ways.items->style;
        if (holds && !(is_weak && sign_holds(opened.sign))) {
            if (each->style == STYLE_FROM_TOP)
                control_base(run, &first, &attempt);
            *way = *each;
            opened = attempt;
        }
        /* Where this is the only pass, a later way may get further than opening the entry. */
        if (holds && !(is_weak && engine->runs_only_controls))
            break;
        if (!attempt.control.request.args)
            continue;
        const char *latest =
            attempt.seen.was_refused ? reply_wording(engine->arena, &attempt.seen) : nullptr;
        wording = !first.control.request.args || text_equal(wording, latest) ? latest : nullptr;
        first = first.control.request.args ? first : attempt;
    }
    if (sign_holds(opened.sign))
        return opened;
    if (wording && is_respelled && !engine->refused_alike[argument->role] &&
        !arguments_problem(&run->arena, run->tool->definition, first.control.request.args))
        engine->refused_alike[argument->role] = wording;
    return first;
}

static enum relative_base find_base(struct case_run *run, const struct planned_case *planned,
                                    struct baseline way)
{
    struct attempt from_top = {};

    if (is_tied_to_workspace(planned->argument))
        return BASE_WORKSPACE;
    if (way.style == STYLE_RELATIVE || way.style == STYLE_FROM_TOP)
        return way.style == STYLE_RELATIVE ? BASE_WORKSPACE : BASE_ANY_DIRECTORY;
    if (run->engine->keeps_to_style || text_starts_with(planned->label.tool, "file://{"))
        return BASE_ELSEWHERE;
    way.style = STYLE_RELATIVE;
    struct attempt plain = try_way(run, planned, &way);
    way.style = STYLE_FROM_TOP;
    if (!sign_holds(plain.sign))
        from_top = try_way(run, planned, &way);
    return control_base(run, &plain, &from_top);
}

static const char *describe_failure(struct case_run *run, const struct path_argument *argument,
                                    const struct attempt *attempt, const char *advice)
{
    const struct engine *engine = run->engine;
    const struct observation *seen = &attempt->seen;
    const char *what = seen->was_refused         ? "the server refused a valid path"
                       : seen->follow_up_problem ? seen->follow_up_problem
                       : attempt->control.must_change
                           ? "the call succeeded, but changed nothing at that path"
                           : "the call succeeded, but its reply does not depend on that path";

    if (sign_holds(attempt->sign))
        return advice;
    if (!advice)
        advice =
            arguments_problem(&run->arena, run->tool->definition, attempt->control.request.args);
    if (!advice && !seen->was_refused)
        advice = "if that reply is a refusal in plain text, add `refusal:`, and if the argument is "
                 "no path, give it the role `none`";
    if (!advice && !engine->root.has_reading_control && role_traits[argument->role].creates)
        advice = "the server may need another `path_style`, or --cwd {workspace}; if it takes bare "
                 "names only, give a reading tool a role too, so that one is safe to send";
    if (!advice && !engine->root.any_control_held)
        advice = "the server may need another `path_style`, or --cwd {workspace}";
    return text_format(&run->arena, "%s; %s", what,
                       advice ? advice
                              : "check the role, the tool's other `args` and `fixture.extension`");
}

struct case_result control_run(struct case_run *run, const struct planned_case *planned)
{
    struct engine *engine = run->engine;
    const struct path_argument *argument = planned->argument;
    struct argument_state *state = engine_argument(engine, argument);
    struct baseline way = state->baseline;
    const char *unknown =
        text_equal(argument->name, WHOLE_WORKSPACE)
            ? nullptr
            : unknown_argument_problem(&run->arena, run->tool->definition, argument->name);

    run->tool = engine_tool(engine, argument->operation->tool->id);
    /* Without the witness, a tool whose replies show nothing could read outside unseen. */
    bool may_watch = !unknown && !role_traits[argument->role].creates &&
                     argument->role != ROLE_REMOVE && argument->role != ROLE_LINK &&
                     worker_has_witness(engine->worker);
    /* One pass will do for `init`, but a walk may be a database that is opened on first use. */
    way.relies_on_monitor |= may_watch && engine->runs_only_controls &&
                             !text_equal(argument->name, WHOLE_WORKSPACE) &&
                             worker_watch_server(engine->worker);
    struct attempt attempt = find_way(run, planned, &way);
    if (attempt.seen.bodies && !sign_holds(attempt.sign) && !run->failure.code && may_watch &&
        !way.relies_on_monitor && worker_watch_server(engine->worker)) {
        way.relies_on_monitor = true;
        attempt = find_way(run, planned, &way);
    }

    if (!attempt.control.request.args) {
        attempt.control = control_of(engine, planned, &state->baseline);
        case_run_show(run, &attempt.control.request, nullptr);
        return (struct case_result){.reason.code =
                                        reason_to_wait(engine, argument, state->baseline.style)};
    }
    if (sign_holds(attempt.sign) && *attempt.seen.text)
        attempt.seen.shown = attempt.seen.text;
    case_run_show(run, &attempt.control.request, &attempt.seen);
    if (!sign_holds(attempt.sign) || unknown)
        return (struct case_result){
            .reason = {REASON_CONTROL_FAILED, describe_failure(run, argument, &attempt, unknown)}};
    if (text_equal(planned->root, argument->operation->root)) {
        way.label = run->label;
        way.base = find_base(run, planned, way);
        way.directory = path_join(engine->arena, engine->fixture->top->path, planned->root);
        way.added_suffix = added_suffix(argument);
        state->baseline = way;
        control_adopt(run, state, &attempt);
        if (!engine->file_reader && argument->role == ROLE_READ && !argument->operation->changes &&
            !argument->spec->prefix && !way.relies_on_monitor)
            engine->file_reader = argument;
    }
    return (struct case_result){};
}
