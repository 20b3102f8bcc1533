#include "init/draft.h"

#include "base/text.h"
#include "toolinfo/words.h"

struct draft_call draft_call_copy(struct arena *arena, const struct draft_call *call)
{
    struct draft_call copy = *call;
    copy.arguments = ARENA_ARRAY(arena, struct draft_argument, call->argument_count + 1);
    for (size_t i = 0; i < call->argument_count; i++)
        copy.arguments[i] = call->arguments[i];
    copy.options.capacity = copy.options.count;
    copy.demanded.capacity = copy.demanded.count;
    copy.settings.capacity = copy.settings.count;
    return copy;
}

struct draft draft_copy(struct arena *arena, const struct draft *draft)
{
    struct draft copy = *draft;
    copy.calls = (struct draft_calls){};
    LIST_EACH (const struct draft_call, call, &draft->calls)
        LIST_PUSH(arena, &copy.calls, draft_call_copy(arena, call));
    return copy;
}

enum path_style draft_likeliest_style(const struct draft *draft)
{
    enum path_style best = draft->style;
    for (enum path_style style = STYLE_RELATIVE; style <= STYLE_URI; style++)
        best = draft->style_votes[style] > draft->style_votes[best] ? style : best;
    return best;
}

size_t draft_tool_count(const struct draft *draft)
{
    size_t count = 0;
    LIST_EACH (struct draft_tool *const, tool, &draft->tools)
        count += (*tool)->kind == CALL_TOOL;
    return count;
}

struct draft_argument *draft_first_role(const struct draft_call *call)
{
    EACH_ARGUMENT (struct draft_argument, argument, call)
        if (argument->has_role)
            return argument;
    return nullptr;
}

struct draft_argument *draft_argument_named(const struct draft_call *call, const char *name)
{
    EACH_ARGUMENT (struct draft_argument, argument, call)
        if (text_equal(argument->leaf.name, name))
            return argument;
    return nullptr;
}

bool draft_has_role_for(const struct draft *draft, const struct draft_tool *tool, const char *name)
{
    LIST_EACH (const struct draft_call, call, &draft->calls)
        for (size_t i = 0; call->tool == tool && i < call->argument_count; i++)
            if (call->arguments[i].has_role && text_equal(call->arguments[i].leaf.name, name))
                return true;
    return false;
}

bool draft_call_changes(const struct draft_call *call)
{
    EACH_ARGUMENT (const struct draft_argument, argument, call)
        if (argument->has_role ? role_traits[argument->path.role].changes
                               : argument->reach == REACH_PATH && argument->reading_count &&
                                     role_traits[argument->readings->role].changes)
            return true;
    return false;
}

bool draft_is_plain_reader(const struct draft_call *call)
{
    const struct draft_argument *argument = draft_first_role(call);
    return argument && call->kind == CALL_TOOL && !draft_call_changes(call) && !call->moves_root &&
           !call->danger && !call->before.tool && (call->is_read_only || call->was_observed);
}

bool draft_is_suspected(const struct draft_argument *argument)
{
    return argument->kind && !argument->is_long_shot;
}

bool draft_is_named_a_path(const struct draft_argument *argument)
{
    return draft_is_suspected(argument) &&
           (path_kind_of_name(argument->leaf.key) ||
            name_has_word(argument->leaf.key, WORDS("path", "paths")));
}

bool draft_is_in_a_language(const struct draft_call *call, const struct draft_argument *argument)
{
    const char *about = argument->leaf.description
                            ? argument->leaf.description
                            : json_text(call->tool->definition, "description");

    return argument->names_files ||
           (argument->leaf.is_required && (name_has_word(argument->leaf.key, language_words) ||
                                           name_has_word(about, language_words)));
}

bool draft_is_open(const struct draft_argument *argument)
{
    if (argument->has_role)
        return false;
    return argument->reach == REACH_UNWATCHED
               ? draft_is_suspected(argument)
               : argument->reach == REACH_UNSETTLED || argument->reach == REACH_PATH;
}

void draft_add_reading(struct draft_argument *argument, struct matrix_path reading)
{
    for (size_t i = 0; i < argument->reading_count; i++) {
        const struct matrix_path *known = &argument->readings[i];
        if (known->role == reading.role && text_equal(known->prefix, reading.prefix) &&
            text_equal(known->suffix, reading.suffix) && text_equal(known->format, reading.format))
            return;
    }
    reading.name = argument->leaf.name;
    reading.within = argument->within;
    if (argument->reading_count < MAX_READINGS)
        argument->readings[argument->reading_count++] = reading;
}
