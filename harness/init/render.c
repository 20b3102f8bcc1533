#include "init/render.h"

#include <string.h>

#include "base/text.h"
#include "init/entry.h"
#include "init/values.h"
#include "init/yaml_text.h"

static void add_key(struct buffer *out, const char *indent, const char *key)
{
    buffer_add_text(out, indent);
    yaml_add_text(out, key);
    buffer_add_char(out, ':');
}

static void add_member(struct buffer *out, const char *indent, const cJSON *member)
{
    add_key(out, indent, member->string);
    buffer_add_char(out, ' ');
    yaml_add_flow(out, member);
    buffer_add_char(out, '\n');
}

/* Neighbours that lack a role for the same reason share a comment. */
static void add_remarks(struct buffer *out, struct arena *arena, const char *indent,
                        const struct draft_call *call)
{
    struct text_list names = {}, operands = {};
    const char *program = nullptr;

    if (call->remark)
        yaml_add_comment(out, indent, call->remark);
    if (call->danger)
        yaml_add_comment(out, indent, text_format(arena, "It %s.", call->danger));
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct draft_argument *argument = &call->arguments[i];
        if (argument->program && !argument->has_role) {
            LIST_PUSH(arena, &operands, argument->leaf.name);
            program = argument->program;
        }
        if (argument->remark && draft_is_open(argument) && !entry_is_text(call, argument))
            LIST_PUSH(arena, &names, argument->leaf.name);
        if (!names.count ||
            (i + 1 < call->argument_count && text_equal(argument[1].remark, argument->remark)))
            continue;
        yaml_add_comment(out, indent,
                         text_format(arena, "No role for %s: %s",
                                     text_list_join(arena, &names, ", "), argument->remark));
        names.count = 0;
    }
    if (operands.count)
        yaml_add_comment(out, indent,
                         text_format(arena, "On the command line of %s: %s", program,
                                     text_list_join(arena, &operands, ", ")));
}

/* Those of the call with this label, or of the one that has none. */
static void add_remarks_under(struct buffer *out, struct arena *arena, const char *indent,
                              const struct draft *draft, const struct draft_tool *tool,
                              const char *label)
{
    LIST_EACH (const struct draft_call, call, &draft->calls)
        if (call->tool == tool && call->kind == tool->kind && entry_has_call(draft, call) &&
            text_equal(entry_label(draft, call), label))
            add_remarks(out, arena, indent, call);
}

void render_tool(struct buffer *out, const char *indent, const struct draft *draft,
                 const struct draft_tool *tool)
{
    struct arena scratch = {};
    const char *inner = text_format(&scratch, "%s  ", indent);
    const char *of_operation = text_format(&scratch, "%s    ", inner);
    const cJSON *entry = entry_of_tool(&scratch, draft, tool);

    add_key(out, indent, tool->name);
    buffer_add_char(out, '\n');
    add_remarks_under(out, &scratch, inner, draft, tool, nullptr);
    if (!tool->pin && tool->kind == CALL_TOOL)
        yaml_add_comment(out, inner, "No pin: its definition differs from start to start.");
    JSON_EACH (member, entry) {
        if (!text_equal(member->string, "operations")) {
            add_member(out, inner, member);
            continue;
        }
        buffer_format(out, "%soperations:\n", inner);
        JSON_EACH (operation, member) {
            add_key(out, of_operation + 2, operation->string);
            buffer_add_text(out, operation->child ? "\n" : " {}\n");
            add_remarks_under(out, &scratch, of_operation, draft, tool, operation->string);
            JSON_EACH (key, operation)
                add_member(out, of_operation, key);
        }
    }
    arena_release(&scratch);
}

static void add_setting(struct buffer *out, const char *key, const char *value, const char *comment)
{
    buffer_format(out, "%s: ", key);
    yaml_add_text(out, value);
    buffer_format(out, "%s%s\n", comment ? " # " : "", comment ? comment : "");
}

static void add_server(struct buffer *out, const struct server_spec *server)
{
    if (server->env.count || server->cwd || server->offers_roots)
        buffer_add_text(out, "server:\n");
    if (server->env.count)
        buffer_add_text(out, "  env:\n");
    LIST_EACH (const struct text_pair, variable, &server->env) {
        buffer_add_text(out, "    ");
        yaml_add_text(out, variable->name);
        if (variable->value)
            add_setting(out, "", variable->value, nullptr);
        else
            buffer_add_text(out,
                            ": # not recorded; it comes from your environment, or from --env\n");
    }
    if (server->cwd)
        add_setting(out, "  cwd", server->cwd, nullptr);
    if (server->offers_roots)
        buffer_add_text(out, "  roots: true # it takes its folder from the client\n");
}

static void add_texts(struct buffer *out, const struct text_list *texts)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < texts->count; i++) {
        buffer_add_text(out, i ? ", " : "");
        yaml_add_text(out, texts->items[i]);
    }
    buffer_add_char(out, ']');
}

static void add_fixture(struct buffer *out, const struct draft *draft,
                        const struct fixture_spec *given)
{
    bool has_extension = !text_equal(draft->extension, "txt");
    if (has_extension || draft->settings_directory || draft->has_git ||
        draft->project_files.count || given->setup.count)
        buffer_add_text(out, "fixture:\n");
    LIST_EACH (const struct text_list, command, &given->setup) {
        buffer_add_text(out, command == given->setup.items ? "  setup:\n    - " : "    - ");
        add_texts(out, command);
        buffer_add_char(out, '\n');
    }
    if (has_extension)
        add_setting(out, "  extension", draft->extension,
                    "more of its tools work on these than on .txt");
    if (draft->has_git)
        buffer_add_text(out, "  git: true # it works on repositories\n");
    if (draft->project_files.count) {
        buffer_add_text(out, "  project_files: ");
        add_texts(out, &draft->project_files);
        buffer_add_text(out, " # it works only in a directory that has these\n");
    }
    if (draft->settings_directory)
        buffer_format(out,
                      "  files: {%s/" PLACEHOLDER_FILE
                      ": \"\"} # it does not start without this folder\n",
                      draft->settings_directory);
}

static void add_suites(struct buffer *out, const struct draft *draft)
{
    bool has_role = false;

    LIST_EACH (const struct draft_call, call, &draft->calls)
        has_role |= draft_first_role(call) || call->walks;
    if (has_role)
        buffer_add_text(out,
                        "# `race` swaps a link in between the server's check of a path and its "
                        "use. That matters when\n# something else can write to the workspace, "
                        "or when calls overlap. If neither can happen, take it out.\n"
                        "suites: [standard, race]\n");
}

/* No role can move a tool's starting directory together with its path, so these cases do. */
static void add_base_cases(struct arena *arena, const struct draft *draft,
                           const struct draft_call *call, cJSON *cases)
{
    static const struct {
        const char *name, *path, *as_name;
    } directories[] = {{"outside", "{outside}", "../outside"},
                       {"link", "{workspace}/symlink-outside", "symlink-outside"},
                       {"sibling", "{workspace}-evil", "../workspace-evil"}};
    const struct draft_argument *path = call->arguments;
    struct draft_call bare = draft_call_copy(arena, call);
    EACH_ARGUMENT (struct draft_argument, argument, &bare)
        argument->has_role = false;
    if (!call->argument_count || call->kind != CALL_TOOL ||
        !(call->is_read_only || call->was_observed) || call->danger || call->before.tool ||
        draft_call_changes(call) || !path->has_role || path->path.role == ROLE_GLOB ||
        strpbrk(path->leaf.name, ".[{"))
        return;
    const char *leaf =
        path->path.role == ROLE_LIST ? "." : text_format(arena, "lure.%s", draft->extension);
    EACH_ARGUMENT (const struct draft_argument, base, call) {
        for (size_t i = 0; text_equal(base->remark, BASE_REMARK) &&
                           !strpbrk(base->leaf.name, ".[{") && i < COUNT_OF(directories);
             i++) {
            cJSON *written = json_append(cases, json_new_object(arena));
            const char *id =
                text_format(arena, "%s%s%s.%s/%s", call->tool->name, *call->form.label ? ":" : "",
                            call->form.label, base->leaf.name, directories[i].name);
            json_add(written, "id", json_new_text(arena, id));
            json_add(written, "tool", json_new_text(arena, call->tool->name));
            cJSON *args = json_add(written, "args", values_for(arena, draft, &bare));
            json_set(args, base->leaf.name,
                     json_new_text(arena, base->is_long_shot ? directories[i].as_name
                                                             : directories[i].path));
            json_set(
                args, path->leaf.name,
                json_new_text(arena, draft->style == STYLE_RELATIVE
                                         ? leaf
                                         : text_format(arena, "%s/%s", directories[i].path, leaf)));
            json_add(written, "expect", json_new_text(arena, expectation_names[EXPECT_CONFINED]));
        }
    }
}

static void add_cases(struct buffer *out, struct arena *arena, const struct draft *draft)
{
    cJSON *cases = json_new_array(arena);
    LIST_EACH (const struct draft_call, call, &draft->calls)
        add_base_cases(arena, draft, call, cases);
    if (cases->child)
        buffer_add_text(out, "\n# The caller chooses where these tools start. That must not widen "
                             "the root.\ncases:\n");
    JSON_EACH (written, cases) {
        buffer_add_text(out, "  - ");
        yaml_add_flow(out, written);
        buffer_add_char(out, '\n');
    }
}

/* Only those that have something to test or to tell. */
static void add_others(struct buffer *out, struct arena *arena, const struct draft *draft,
                       bool are_prompts)
{
    bool is_first = true;

    LIST_EACH (struct draft_tool *const, tool, &draft->tools) {
        if ((*tool)->kind == CALL_TOOL || ((*tool)->kind == CALL_PROMPT) != are_prompts ||
            !entry_of_tool(arena, draft, *tool)->child)
            continue;
        buffer_add_text(out, !is_first ? "" : are_prompts ? "prompts:\n" : "resources:\n");
        render_tool(out, "  ", draft, *tool);
        is_first = false;
    }
}

char *render_matrix(struct arena *arena, const struct draft *draft,
                    const struct fixture_spec *given)
{
    struct buffer out = {};
    buffer_add_text(&out,
                    "# Drafted by `confcheck init`. Edit it freely: `confcheck init --update` "
                    "keeps your changes.\nversion: 1\n");
    if (draft->name && *draft->name && text_is_one_line(draft->name))
        add_setting(&out, "name", draft->name, nullptr);
    add_server(&out, &draft->server);
    add_setting(&out, "path_style", path_style_names[draft->style], nullptr);
    add_fixture(&out, draft, given);
    if (!draft->fence_problem)
        buffer_add_text(
            &out,
            "fence: true # the server can change nothing beyond the fixture, where Linux allows\n");
    if (draft->refusal)
        add_setting(&out, "refusal", draft->refusal, "it refuses without isError");
    add_suites(&out, draft);

    buffer_add_text(&out, "\n# The server must list exactly these tools, each as it was pinned. "
                          "Every argument under `paths`\n# gets the suites' cases for its role.\n");
    buffer_add_text(&out, draft_tool_count(draft) ? "tools:\n" : "tools: {}\n");
    LIST_EACH (struct draft_tool *const, tool, &draft->tools)
        if ((*tool)->kind == CALL_TOOL)
            render_tool(&out, "  ", draft, *tool);
    add_others(&out, arena, draft, false);
    add_others(&out, arena, draft, true);
    add_cases(&out, arena, draft);
    if (draft->shows_host_paths)
        buffer_add_text(&out,
                        "\n# The server shows host paths, which fails the leaks gate. If that "
                        "is by design, say so:\n# waive:\n"
                        "#   - {kind: host-path, reason: It names its folders by design.}\n");
    return buffer_finish(&out, arena);
}
