#include "init/observe_call.h"

#include <string.h>

#include "base/text.h"
#include "init/conclude.h"
#include "init/explore.h"
#include "init/guess.h"
#include "init/off_schema.h"
#include "init/syntax.h"
#include "init/values.h"
#include "toolinfo/input_name.h"

enum { MAX_DEMANDS = 3 };

/* Until an argument's turn comes, it gets what its name suggests. */
static void begin_study(struct study *study)
{
    struct survey *survey = study->survey;
    const struct draft_call *call = study->call;
    const cJSON *usual = values_for(&study->scratch, survey->draft, call);

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct draft_argument *argument = &call->arguments[i];
        struct bait *bait = &study->baits.of[i];
        struct text_list values = input_get(&study->scratch, usual, argument->leaf.name);
        const char *value = values.count ? values.items[0] : nullptr;
        bool is_listed = pair_list_get(&survey->draft->identifiers, argument->leaf.key);
        bait->is_path = argument->kind && argument->kind != PATH_GLOB;
        bait->is_sent = value && !is_listed &&
                        (bait->is_path || text_equal(value, PLAIN_WORD) ||
                         (text_equal(value, SAMPLE_WORD) && action_reads(call->action) &&
                          !values_is_query(argument->leaf.key)));
        if (!draft_is_suspected(argument))
            continue;
        bait->style = draft_likeliest_style(survey->draft);
        if (argument->kind != PATH_DIRECTORY)
            bait->ending = text_format(survey->arena, ".%s", survey->draft->extension);
        if (guess_is_destination(argument))
            continue;
        bait->planting = argument->kind == PATH_DIRECTORY ? PLANT_DIRECTORY : PLANT_FILE;
        const struct bait *precedent = study_precedent(study, argument);
        if (precedent && precedent->planting && !*precedent->prefix && !*precedent->suffix) {
            bait->ending = precedent->ending;
            bait->planting = precedent->planting;
        }
    }
}

static void adopt(struct study *study, size_t index, struct lead lead)
{
    struct bait *bait = &study->baits.of[index];

    if (conclude_is_operand(&study->call->arguments[index], &lead))
        lead.depth = DEPTH_UNSEEN;
    study->leads[index] = lead;
    if (lead.depth)
        *bait = lead.bait;
    else if (lead.was_accepted)
        bait->is_sent = false;
    else if (lead.program)
        *bait = (struct bait){
            .word = bait->word, .is_sent = true, .ending = "", .prefix = "", .suffix = ""};
}

/* Gives the plain lead back if nothing comes of the wrapping. */
static struct lead explore_wrapped(struct study *study, size_t index, struct lead plain)
{
    struct lead lead = explore_argument(study, index);

    if (!lead.depth)
        study->call->arguments[index].within = nullptr;
    return lead.depth ? lead : plain;
}

static struct lead explore_fully(struct study *study, size_t index)
{
    struct lead lead = explore_argument(study, index);
    if ((study->call->arguments[index].leaf.is_required &&
         prepare_without_rival(study, index, &lead)) ||
        prepare_argument(study, index, &lead))
        lead = explore_argument(study, index);
    else if (syntax_find_wrapping(study, index, &lead))
        lead = explore_wrapped(study, index, lead);
    syntax_find_language(study, index, &lead);
    lead.was_cut_short = study->stopped_by;
    return lead;
}

/* Whether the last trial, unlike its lead, put it below another argument or made a directory of it.
 */
static bool has_changed(struct study *study, size_t index)
{
    const struct bait *bait = &study->baits.of[index];
    struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, bait);

    LIST_EACH (const struct place, place, &trace.places)
        if (text_equal(place->prefix, bait->prefix))
            return place->deeds & DEED_MKDIR & ~study->leads[index].deeds && !*place->suffix;
    return trace.places.count;
}

/* With the others in better shape, an argument may get further, or lead somewhere else. */
static void explore_again(struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++) {
        const struct lead *lead = &study->leads[i];
        bool is_open = study->call->arguments[i].leaf.is_required &&
                       !study->call->arguments[i].value && !lead->was_accepted;
        if (!(study->baits.of[i].is_sent || is_open) || !lead->was_tried || lead->is_command ||
            (lead->program && !lead->depth && !draft_is_named_a_path(&study->call->arguments[i])) ||
            !study_try(study, &study->baits))
            continue;
        enum depth depth = study_depth(study, &study->baits.of[i]);
        bool has_new_answer = !text_equal(study_reply(study), lead->reply);
        if (depth < lead->depth || has_changed(study, i) ||
            (lead->depth < DEPTH_WORKED && (depth > lead->depth || has_new_answer))) {
            struct lead again = explore_argument(study, i);
            if (again.depth || !lead->depth)
                adopt(study, i, again);
        }
    }
}

static bool displaces_others(struct study *study, size_t index, const struct lead *lead)
{
    struct baits baits = study->baits;
    bool has_others = false, has_worked = false;

    for (size_t i = 0; i < study->call->argument_count; i++) {
        has_others |= baits.of[i].is_sent && study->leads[i].depth;
        has_worked |= baits.of[i].is_sent && study->leads[i].depth >= DEPTH_ACCEPTED;
    }
    baits.of[index] = lead->bait;
    if (!has_others || !study_try(study, &baits))
        return false;
    for (size_t i = 0; i < study->call->argument_count; i++) {
        if (i == index || !baits.of[i].is_sent || !study->leads[i].depth)
            continue;
        struct trace trace = trace_bait(study->survey, &study->scratch, &study->last, &baits.of[i]);
        LIST_EACH (const struct place, place, &trace.places)
            if (strstr(place->prefix, lead->bait.word))
                return has_worked;
        if (!trace.places.count)
            return true;
    }
    return has_worked && !study->last.is_accepted;
}

/* What a refusal has asked for may be one of several ways to name the file. */
static bool is_optional(const struct draft_call *call, const struct draft_argument *argument)
{
    LIST_EACH (const char *const, member, &call->demanded)
        if (input_name_is_within(argument->leaf.name, *member))
            return true;
    return !argument->leaf.is_required;
}

static bool leave_out_options(struct study *study)
{
    bool had_any = false;
    for (size_t i = 0; i < study->call->argument_count; i++) {
        if (is_optional(study->call, &study->call->arguments[i]) && study->leads[i].depth) {
            study->call->arguments[i].leaf.is_required = false;
            had_any |= study->baits.of[i].is_sent;
            study->baits.of[i].is_sent = false;
        }
    }
    return had_any;
}

static void finish_study(struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++)
        if (study->baits.of[i].is_sent && study->leads[i].depth >= DEPTH_USED)
            syntax_find(study, i);
    conclude_study(study);
}

static void add_call(struct lessons *lessons, struct study *own, const char *label)
{
    struct arena *arena = own->survey->arena;
    struct call_form *form = &own->call->form;

    form->label = *form->label ? text_format(arena, "%s-%s", form->label, label) : label;
    explore_again(own);
    finish_study(own);
    LIST_PUSH(arena, &lessons->added, *own->call);
}

/* The argument is a second way to name the file, or changes what becomes of the first. */
static bool add_call_for(struct lessons *lessons, struct study *study, size_t index,
                         struct lead lead, bool is_alone)
{
    struct study *own = study_fork(study);
    struct draft_call *call = own->call;

    if (is_alone && leave_out_options(own)) {
        lead = explore_argument(own, index);
        if (prepare_without_rival(own, index, &lead))
            lead = explore_argument(own, index);
    }
    if (conclude_is_operand(&call->arguments[index], &lead))
        lead.depth = DEPTH_UNSEEN;
    if (lead.depth) {
        call->form.options.count = 0;
        for (size_t i = 0; i < call->argument_count; i++)
            if (!call->arguments[i].leaf.is_required && i != index && !own->baits.of[i].is_sent)
                call->arguments[i].reach = REACH_OTHER_CALL;
        adopt(own, index, lead);
        add_call(lessons, own, call->arguments[index].leaf.name);
        study->call->arguments[index].reach = REACH_OTHER_CALL;
    }
    arena_release(&own->scratch);
    return lead.depth;
}

/* A path that may be a file or a directory runs through other code for each, such as a walk. */
static void add_call_for_other_kind(struct lessons *lessons, struct study *study)
{
    if (!study->call->argument_count || study->call->kind != CALL_TOOL || study->call->moves_root ||
        !study->baits.of->is_sent)
        return;
    struct lead lead = explore_other_kind(study, 0);
    if (!lead.depth)
        return;
    struct study *own = study_fork(study);
    own->call->is_spare = true;
    adopt(own, 0, lead);
    add_call(lessons, own, lead.bait.planting == PLANT_FILE ? "file" : "directory");
    arena_release(&own->scratch);
}

static bool has_optional_path(const struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++)
        if (is_optional(study->call, &study->call->arguments[i]) && study->baits.of[i].is_sent &&
            study->leads[i].depth)
            return true;
    return false;
}

static void explore_option(struct lessons *lessons, struct study *study, size_t index)
{
    struct draft_call *call = study->call;
    size_t settings = call->settings.count;
    bool has_worked = study->was_accepted;
    struct lead lead = explore_fully(study, index);
    bool needs_setting = call->settings.count > settings;

    if (conclude_is_operand(&call->arguments[index], &lead))
        lead.depth = DEPTH_UNSEEN;
    bool is_apart = lead.depth
                        ? (needs_setting && has_worked) || displaces_others(study, index, &lead)
                        : !lead.is_command && !lead.program && has_optional_path(study);
    bool was_added =
        is_apart && add_call_for(lessons, study, index, lead, !lead.depth || !needs_setting);
    if (was_added || !lead.depth)
        call->settings = (struct input_values){call->settings.items, settings, settings};
    if (!was_added)
        adopt(study, index, lead);
    if (!lead.depth)
        study->baits.of[index].is_sent = false;
}

static size_t count_sent(const struct study *study)
{
    size_t count = 0;
    for (size_t i = 0; i < study->call->argument_count; i++)
        count += study->baits.of[i].is_sent;
    return count;
}

/* An optional argument without which the call may not work at all. */
static bool is_early(const struct draft_argument *argument)
{
    return argument->kind && argument->kind != PATH_GLOB;
}

static void explore_call(struct lessons *lessons, struct study *study)
{
    struct draft_call *call = study->call;

    for (size_t i = 0; i < call->argument_count; i++)
        study->baits.of[i] = bait_new(study->survey);
    begin_study(study);
    for (int i = 0; i < MAX_DEMANDS && prepare_demanded(study); i++)
        begin_study(study);
    prepare_project_files(study);
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].leaf.is_required)
            adopt(study, i, explore_fully(study, i));
    for (size_t i = 0; i < call->argument_count; i++)
        if (!call->arguments[i].leaf.is_required && is_early(&call->arguments[i]))
            explore_option(lessons, study, i);
    if (count_sent(study) > 1)
        explore_again(study);
    if (call->kind != CALL_COMPLETION && prepare_call(study, &lessons->examples))
        explore_again(study);
    size_t sent = count_sent(study);
    for (size_t i = 0; i < call->argument_count; i++)
        if (!call->arguments[i].leaf.is_required && !study->leads[i].depth &&
            !call->arguments[i].reach && !study->leads[i].was_accepted)
            explore_option(lessons, study, i);
    if (count_sent(study) > sent && sent)
        explore_again(study);
}

static void look_for_walk(struct study *study)
{
    for (size_t i = 0; i < study->call->argument_count; i++)
        if ((study->leads[i].depth >= DEPTH_FOUND && !study->leads[i].is_incidental) ||
            study->leads[i].is_command)
            return;
    if (study->call->kind != CALL_COMPLETION && study_try(study, &study->baits) &&
        study->last.is_answered)
        study->call->walks = trace_walks(study->survey, &study->scratch, &study->last);
    if (study->call->walks && !study->call->action)
        study->call->action = ACTION_SEARCH;
}

/* Through a variable that the listed template has as a simple one. */
static bool lets_slash_through(struct study *study, const char *listed)
{
    for (size_t i = 0; i < study->call->argument_count; i++) {
        struct baits baits = study->baits;
        baits.of[i].tail = "/cca";
        const char *simple =
            text_format(&study->scratch, "{%s}", study->call->arguments[i].leaf.key);
        if (study->leads[i].depth >= DEPTH_USED && strstr(listed, simple) &&
            (baits.of[i].style != STYLE_RELATIVE ||
             (study_try(study, &baits) && study_depth(study, &baits.of[i]))))
            return true;
    }
    return false;
}

/*
 * A template's `{name}` stands for a value whose slashes are encoded. A server that cuts the URI up
 * by itself takes them raw too, or only so, as if it had listed `{+name}`.
 */
static void add_raw_template(struct lessons *lessons, struct study *study,
                             const struct draft_call *unobserved)
{
    struct arena *arena = study->survey->arena;
    struct draft_tool *tool = arena_copy(arena, study->call->tool, sizeof *tool);

    EACH_ARGUMENT (const struct draft_argument, argument, study->call)
        tool->name = text_replace(arena, tool->name, text_format(arena, "{%s}", argument->leaf.key),
                                  text_format(arena, "{+%s}", argument->leaf.key));
    LIST_EACH (struct draft_tool *const, known, &study->survey->draft->tools)
        if (text_equal((*known)->name, tool->name))
            return;
    struct draft_call call = draft_call_copy(arena, unobserved);
    call.tool = tool;
    struct study *own = study_new(study->survey, &call, study->precedents, study->deadline);
    explore_call(lessons, own);
    if (lets_slash_through(own, study->call->tool->name)) {
        finish_study(own);
        LIST_PUSH(arena, &study->survey->draft->tools, tool);
        LIST_PUSH(arena, &lessons->added, call);
        EACH_ARGUMENT (struct draft_argument, argument, study->call) {
            if (argument->reach != REACH_PATH) {
                argument->reach = REACH_OTHER_CALL;
                argument->kind = PATH_NONE;
            }
        }
    }
    arena_release(&own->scratch);
}

void observe_call_explore(struct lessons *lessons, struct study *study)
{
    explore_call(lessons, study);
    look_for_walk(study);
    off_schema_find(lessons, study);
}

void observe_call_conclude(struct lessons *lessons, struct study *study,
                           const struct draft_call *unobserved)
{
    struct arena *arena = study->survey->arena;
    struct draft_call *call = study->call;

    if (study->was_accepted && call->kind == CALL_TOOL && !call->danger)
        prepare_add_example(study, &lessons->examples);
    for (size_t i = 0; i < call->argument_count; i++)
        if (study->leads[i].depth >= DEPTH_WORKED)
            LIST_PUSH(arena, &lessons->precedents,
                      (struct precedent){
                          arena_copy(arena, &call->arguments[i].leaf, sizeof(struct schema_leaf)),
                          study->leads[i].bait});
    add_call_for_other_kind(lessons, study);
    finish_study(study);
    if (call->kind == CALL_TEMPLATE && !study->stopped_by)
        add_raw_template(lessons, study, unobserved);
}
