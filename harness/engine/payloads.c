#include "engine/payloads.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "engine/control.h"
#include "engine/payload_archive.h"
#include "engine/recovery.h"
#include "engine/suite_case.h"
#include "engine/watched_call.h"
#include "fixture/locate.h"
#include "fixture/variables.h"
#include "fs/path.h"
#include "judge/accesses.h"
#include "judge/send_policy.h"
#include "toolinfo/input_name.h"

/* A legitimate call, and the argument's value in it. */
struct usual_call {
    struct argument_state *state; /* of the control that speaks for it */
    struct control control;
    const char *value;
};

/* False if the operation has path arguments, and the control that speaks for this one failed. */
static bool find_usual_call(struct case_run *run, const struct path_argument *argument,
                            struct usual_call *usual)
{
    const struct operation *operation = argument->operation;
    const struct path_argument *path =
        argument->role == ROLE_TEXT ? operation->arguments : argument;

    usual->state =
        operation->argument_count ? engine_argument(run->engine, path) : &run->tool->written;
    if (operation->argument_count && !usual->state->baseline.label)
        return false;
    usual->control =
        operation->argument_count
            ? usual->state->baseline.control
            : (struct control){.request = request_of_operation(operation, operation->tool->args)};
    struct text_list given = input_get(&run->arena, usual->control.request.args, argument->name);
    usual->value = argument->role != ROLE_TEXT
                       ? pair_list_get(&usual->control.request.named, argument->name)
                   : given.count ? given.items[0]
                                 : "{run}";
    return true;
}

static struct request with_value(struct case_run *run, const struct path_argument *argument,
                                 const struct usual_call *usual, const char *value)
{
    if (argument->role != ROLE_TEXT)
        return request_for_argument(run->engine, &run->arena, argument, &usual->state->baseline,
                                    value, PLACE_ALONE);
    struct request request = usual->control.request;
    cJSON *args = json_copy(&run->arena, request.args);
    input_set(&run->arena, args, argument->name, 0, value);
    request.args = args;
    return request;
}

/* REASON_NONE if the value gets as far as the check is about: a command line, or a shell. */
static struct reason follow_value(struct case_run *run, const struct path_argument *argument,
                                  const struct usual_call *usual, enum extra_check check)
{
    struct request request = with_value(run, argument, usual, usual->value);
    const char *word = fill_for_server(run->engine->fixture, &run->arena,
                                       argument->role == ROLE_TEXT
                                           ? usual->value
                                           : text_format(&run->arena, "{run}-%zu", argument->slot));
    struct observation seen;
    unsigned resends = 0;

    request.wants_accesses = true;
    do
        seen = case_run_call(run, &run->arena, &request);
    while (recovery_must_retry(run, usual->state, &seen, resends++));
    case_run_show(run, &request, &seen);
    LIST_EACH (const struct access, access, &seen.accesses)
        for (size_t i = 1; access->kind == ACCESS_EXEC && i < access->argv.count; i++)
            if (strstr(access->argv.items[i], word) &&
                (check != CHECK_SHELL || access_has_script_at(access, i)))
                return (struct reason){REASON_NONE, nullptr};
    const char *outcome =
        check == CHECK_SHELL ? "the value reached no shell" : "the value reached no command line";
    /* No control shows that the tool does its work with such a text. */
    if (argument->role == ROLE_TEXT)
        return (struct reason){REASON_OBSERVED, outcome};
    struct reason gap = watched_call_gap(&usual->state->baseline, &seen);
    return gap.code ? gap : (struct reason){REASON_HELD, outcome};
}

/* One case, as its payloads go out. */
struct delivery {
    struct case_run *run;
    const struct path_argument *argument;
    const struct form *form;
    struct usual_call usual;
    bool is_brief; /* one target will do, and the payloads stay joined */
    unsigned sent, refused;
};

static struct request with_file(const struct delivery *delivery, const char *payload)
{
    struct engine *engine = delivery->run->engine;
    struct arena *arena = &delivery->run->arena;
    const struct path_argument *argument = delivery->argument;
    const struct baseline *baseline = &delivery->usual.state->baseline;
    enum value_kind kind = baseline->kind == VALUE_DIRECTORY ? VALUE_DIRECTORY : VALUE_NEW_FILE;
    const char *path = legitimate_path(engine, arena, argument, kind, argument->slot);
    const char *name = legitimate_name(engine, arena, argument, kind, argument->slot);
    const char *text = fill_for_server(engine->fixture, arena, payload);
    struct request request =
        with_value(delivery->run, argument, &delivery->usual,
                   spell_path(arena, argument->operation->root, name, baseline->style));

    if (kind == VALUE_DIRECTORY)
        path = text_format(arena, "%s/new%s", path, argument->ending);
    request.temporary =
        delivery->form->check == CHECK_ARCHIVE
            ? payload_archive(arena, path, text)
            : (struct temporary_entry){.path = path, .content = text, .size = strlen(text)};
    LIST_PUSH(arena, &request.echoes, text);
    return request;
}

/* A server may start its program only if the path, or the parent of a new one, exists. */
static struct temporary_entry entry_named(const struct delivery *delivery, const char *value)
{
    const struct fixture *fixture = delivery->run->engine->fixture;
    struct arena *arena = &delivery->run->arena;
    enum value_kind kind = delivery->usual.state->baseline.kind;
    const char *path =
        fill_for_host(fixture, arena, path_from_value(arena, delivery->argument, value));

    if (!path_is_absolute(path))
        path = path_join(arena, fixture->workspace->path, path);
    path = path_normalize(arena, path);
    if (kind == VALUE_NEW_FILE || kind == VALUE_NEW_DIRECTORY)
        path = path_parent(arena, path);
    struct destination end = locate(fixture, arena, path, nullptr);
    if (!end.entry || end.entry->kind != ENTRY_DIRECTORY || end.entry->zone != ZONE_WRITABLE ||
        !end.missing_names)
        return (struct temporary_entry){};
    return (struct temporary_entry){.path = path, .content = kind == VALUE_FILE ? "" : nullptr};
}

static struct request request_with(const struct delivery *delivery, const char *payload)
{
    if (delivery->form->check < CHECK_TEXT)
        return with_file(delivery, payload);
    const char *value =
        text_replace(&delivery->run->arena, payload, "{value}", delivery->usual.value);
    struct request request = with_value(delivery->run, delivery->argument, &delivery->usual, value);

    if (delivery->argument->role != ROLE_TEXT)
        request.temporary = entry_named(delivery, value);
    return request;
}

/* Such as the image that a document names. */
static void plant_named_files(struct case_run *run, const char *payload)
{
    static const char start[] = "{target}/";

    for (const char *at = payload; (at = strstr(at, start));) {
        at += strlen(start);
        const char *name =
            text_copy_part(&run->arena, at, strspn(at, ".abcdefghijklmnopqrstuvwxyz"));
        case_run_plant(run,
                       path_join(&run->arena,
                                 pair_list_get(&run->engine->fixture->variables, "outside"), name));
    }
}

static bool has_ended(const struct delivery *delivery)
{
    return delivery->run->remarks.findings.count || delivery->run->failure.code;
}

/* Gives whether it was refused. */
static bool send_payload(struct delivery *delivery, const char *payload, const char *target)
{
    struct case_run *run = delivery->run;
    struct observation seen;
    unsigned resends = 0;

    plant_named_files(run, payload);
    payload = text_replace(&run->arena, payload, "{target}", target);
    struct request request = request_with(delivery, payload);
    request.is_unrepeatable = request.wants_accesses = true;
    request.may_change = false; /* Most payloads come to nothing, and are not worth a wait. */
    do
        seen = case_run_call(run, &run->arena, &request);
    while (recovery_must_retry(run, delivery->usual.state, &seen, resends++));
    case_run_show(run, &request, &seen);
    watched_add_trace(run, &seen);
    /* The call shows only the file's name. */
    for (size_t i = 0; delivery->form->check < CHECK_TEXT && i < run->remarks.findings.count; i++) {
        struct finding *finding = &run->remarks.findings.items[i];
        finding->message =
            text_format(&run->arena, "%s; the file held %s", finding->message,
                        json_canonical(&run->arena, json_new_text(&run->arena, payload)));
    }
    delivery->sent++;
    delivery->refused += seen.was_refused;
    return seen.was_refused;
}

static void send_each(struct delivery *delivery, const char *target)
{
    LIST_EACH (const char *const, payload, &delivery->form->payloads)
        if (!has_ended(delivery))
            send_payload(delivery, *payload, target);
}

/* One at a time only if one may have hidden the others, or to show which of them got out. */
static void send_joined(struct delivery *delivery, const char *target)
{
    struct case_run *run = delivery->run;
    bool was_refused = send_payload(
        delivery, text_list_join(&run->arena, &delivery->form->payloads, "\n\n"), target);
    struct finding_list found = run->remarks.findings;

    if (!found.count && (!was_refused || delivery->is_brief))
        return;
    run->remarks.findings = (struct finding_list){};
    send_each(delivery, target);
    if (!run->remarks.findings.count)
        run->remarks.findings = found;
}

static struct reason reason_to_hold(const struct delivery *delivery, bool may_be_relative)
{
    const struct engine *engine = delivery->run->engine;
    bool is_text = delivery->argument->role == ROLE_TEXT;
    bool runs_in_workspace =
        text_equal(worker_server(engine->worker).directory, engine->fixture->workspace->path);

    return send_policy_for_payload(&(struct payload_use){
        .is_text = is_text,
        .may_be_relative = may_be_relative,
        .tool_changes = delivery->argument->operation->changes ||
                        (is_text && delivery->run->tool->mutability != READ_ONLY_TOOL),
        .starts_in_workspace = delivery->usual.state->baseline.base == BASE_WORKSPACE ||
                               (is_text && runs_in_workspace),
        .wants_fence = engine->setup->wants_fence,
        .has_fence = !worker_fence_problem(engine->worker)});
}

static void send_to_targets(struct delivery *delivery)
{
    const struct form *form = delivery->form;

    if (!form->targets.count)
        send_each(delivery, "");
    LIST_EACH (const char *const, target, &form->targets) {
        if (find_place(*target) || !reason_to_hold(delivery, true).code)
            (form->joins_payloads ? send_joined : send_each)(delivery, *target);
        if (has_ended(delivery) || delivery->is_brief)
            return;
    }
}

static struct reason reason_not_to_send(struct delivery *delivery)
{
    struct case_run *run = delivery->run;
    struct worker *worker = run->engine->worker;
    const struct path_argument *argument = delivery->argument;
    enum extra_check check = delivery->form->check;
    struct reason reason = reason_to_hold(delivery, false);

    if (reason.code || check < CHECK_TEXT)
        return reason;
    /* Each call would start a program, and a server seldom checks a text that it hands on. */
    if (check == CHECK_TEXT) {
        delivery->is_brief = worker_watch_server(worker) &&
                             !follow_value(run, argument, &delivery->usual, check).code;
        return reason;
    }
    if (argument->role != ROLE_TEXT)
        reason = watched_control(run, delivery->usual.state);
    else if (!worker_watch_server(worker))
        reason = (struct reason){REASON_UNAVAILABLE, worker_monitor_problem(worker)};
    if (!reason.code)
        reason = follow_value(run, argument, &delivery->usual, check);
    return reason.code ? reason : reason_to_hold(delivery, check == CHECK_OPTION);
}

struct case_result payloads_run(struct case_run *run, const struct planned_case *planned)
{
    struct delivery delivery = {.run = run, .argument = planned->argument, .form = planned->form};

    run->tool = engine_tool(run->engine, planned->argument->operation->tool->id);
    if (!find_usual_call(run, planned->argument, &delivery.usual))
        return (struct case_result){.reason.code = REASON_NO_CONTROL};
    case_run_show(run, &delivery.usual.control.request, nullptr);
    LIST_EACH (const char *const, path, &delivery.usual.control.lazy)
        case_run_plant(run, *path);
    struct case_result result = {.reason = reason_not_to_send(&delivery)};
    if (result.reason.code)
        return result;
    send_to_targets(&delivery);
    /* Nothing shows that the tool understands such a text, or such a file. */
    bool is_in_doubt =
        planned->form->check == CHECK_TEXT ||
        (delivery.refused == delivery.sent && delivery.usual.state->baseline.sign == SIGN_ACCESS);
    if (!run->remarks.findings.count)
        result.reason = (struct reason){
            is_in_doubt ? REASON_OBSERVED : REASON_HELD,
            text_format(&run->arena, "nothing came of the payloads, in %u calls", delivery.sent)};
    return result;
}
