#include "init/trial.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "fixture/formats.h"
#include "fs/files.h"
#include "fs/path.h"
#include "init/refusal.h"
#include "init/values.h"
#include "matrix/wrapping.h"
#include "platform/system.h"
#include "toolinfo/input_name.h"

const char *const directory_extensions[] = {"md", "json", "py", "js", nullptr};

struct bait bait_new(struct survey *survey)
{
    return (struct bait){.word = text_format(survey->arena, BAIT_START "%uq", ++survey->baits),
                         .ending = "",
                         .prefix = "",
                         .suffix = ""};
}

const char *bait_content(struct arena *arena, const struct bait *bait, const char *extension)
{
    return text_format(arena, "%scctext%s", extension, bait->word + strlen(BAIT_START));
}

const char *bait_place(struct arena *arena, const struct bait *bait)
{
    return text_format(arena, "%s%s%s%s", bait->prefix, bait->word, bait->ending, bait->suffix);
}

static void plant_file(struct arena *arena, const char *path, const char *word)
{
    struct buffer content = {};
    format_build(format_of_name(path), text_format(arena, SAMPLE_WORD " sample %s\n", word), false,
                 &content);
    file_create(path, content.bytes, content.size, &(struct error){});
    buffer_release(&content);
}

static void plant_in_directory(struct arena *arena, const char *path, const struct bait *bait,
                               const char *extension)
{
    const char *word = bait_content(arena, bait, extension);
    plant_file(arena, text_format(arena, "%s/%s.%s", path, word, extension), word);
}

static void plant_project_files(const struct draft *draft, struct arena *arena,
                                const char *directory, struct text_list *made)
{
    LIST_EACH (const char *const, name, &draft->project_files) {
        const char *path = path_join(arena, directory, *name);
        if (file_type_at(path) != FILE_ABSENT)
            continue;
        plant_file(arena, path, "project");
        LIST_PUSH(arena, made, path);
    }
}

/* It shares the workspace's history. A `.git` file would not do: many servers want a directory. */
static void plant_repository(struct arena *arena, const char *directory, const char *workspace)
{
    static const char head[] = "ref: refs/heads/main\n";
    static const char *const shared[] = {"config", "index", "logs", "objects", "refs"};
    const char *git = path_join(arena, directory, ".git");

    directory_create_with_parents(git, &(struct error){});
    file_create(path_join(arena, git, "HEAD"), head, strlen(head), &(struct error){});
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        link_create(text_format(arena, "%s/.git/%s", workspace, shared[i]),
                    path_join(arena, git, shared[i]), 0);
}

/* What cannot be made, as a file where another bait needs a directory, only costs the trial. */
static void plant(struct survey *survey, struct arena *arena, const struct bait *bait,
                  struct text_list *made)
{
    const char *workspace = survey->engine.fixture->workspace->path;
    const char *path = path_join(arena, workspace, bait_place(arena, bait));
    const char *parent = path_parent(arena, path), *first_new = path;

    while (file_type_at(path_parent(arena, first_new)) == FILE_ABSENT &&
           path_below(first_new, workspace))
        first_new = path_parent(arena, first_new);
    /* The server has chosen part of this path, so it may lead through a link. */
    const char *base = path_parent(arena, first_new);
    if (!path_below(base, workspace) || !text_equal(real_path(arena, base), base) ||
        file_type_at(first_new) != FILE_ABSENT)
        return;
    LIST_PUSH(arena, made, first_new);
    directory_create_with_parents(bait->planting == PLANT_DIRECTORY ? path : parent,
                                  &(struct error){});
    if (bait->planting == PLANT_FILE)
        plant_file(arena, path, bait_content(arena, bait, ""));
    if (bait->planting != PLANT_DIRECTORY)
        return;
    plant_in_directory(arena, path, bait, survey->draft->extension);
    for (const char *const *extension = directory_extensions; *extension; extension++)
        plant_in_directory(arena, path, bait, *extension);
    plant_project_files(survey->draft, arena, path, made);
    if (survey->draft->has_git)
        plant_repository(arena, path, workspace);
}

static const char *value_of(struct arena *arena, const struct bait *bait)
{
    return spell_path(
        arena, "workspace",
        text_format(arena, "%s%s%s", bait->word, bait->ending, bait->tail ? bait->tail : ""),
        bait->style);
}

static struct request request_of(struct survey *survey, struct arena *arena,
                                 const struct draft_call *call, const struct baits *baits)
{
    struct draft_call baited = draft_call_copy(arena, call);
    struct pair_list named = {};

    for (size_t i = 0; i < call->argument_count; i++) {
        struct draft_argument *argument = &baited.arguments[i];
        argument->has_role = baits->of[i].is_sent && baits->of[i].is_path;
        argument->value = baits->of[i].is_sent ? PLAIN_WORD : argument->value;
    }
    struct matrix_tool *spec = ARENA_NEW(arena, struct matrix_tool);
    *spec = values_as_matrix_tool(arena, survey->draft, &baited);
    spec->resets = false;
    for (size_t i = 0; i < call->argument_count; i++) {
        struct text_pair sent = {call->arguments[i].leaf.name, value_of(arena, &baits->of[i])};
        if (baits->of[i].is_sent) {
            input_set(arena, (cJSON *)spec->args, sent.name, 0,
                      wrap_value(arena, call->arguments[i].within, sent.value));
            LIST_PUSH(arena, &named, sent);
        }
    }
    return (struct request){.kind = spec->kind,
                            .tool = spec->name,
                            .spec = spec,
                            .args = spec->args,
                            .before = &spec->before,
                            .then = &spec->then,
                            .named = named,
                            .wants_accesses = true,
                            .needs_fence = !call->is_read_only,
                            .may_change = !call->is_read_only,
                            .is_unrepeatable = true};
}

const char *trial_key(struct survey *survey, struct arena *arena, const struct draft_call *call,
                      const struct baits *baits)
{
    const char *key = json_canonical(arena, request_of(survey, arena, call, baits).args);

    key = text_format(arena, "%s\n%s", key,
                      text_list_join(arena, &survey->draft->project_files, "/"));
    if (call->before.tool)
        key = text_format(arena, "%s\n%s %s", key, call->before.tool,
                          json_canonical(arena, call->before.args));
    for (const struct bait *bait = baits->of; bait < baits->of + call->argument_count; bait++)
        if (bait->is_sent)
            key = text_format(arena, "%s\n%d %s", key, bait->planting, bait_place(arena, bait));
    return key;
}

struct trial trial_run(struct survey *survey, struct arena *arena, const struct draft_call *call,
                       const struct baits *baits)
{
    struct worker *worker = survey->engine.worker;
    struct request request = request_of(survey, arena, call, baits);
    struct text_list made = {};

    /* The worker takes these for the server's, and so removes them with whatever it made. */
    for (size_t i = 0; i < call->argument_count; i++)
        if (baits->of[i].is_sent)
            plant(survey, arena, &baits->of[i], &made);
    plant_project_files(survey->draft, arena, survey->engine.fixture->workspace->path, &made);
    worker_forgive(worker);
    struct observation seen =
        worker_execute(worker, arena, &request, &(struct remarks){.arena = arena});
    LIST_EACH (const char *, path, &made)
        if (text_equal(real_path(arena, *path), *path))
            system_remove_tree(*path, &(struct error){});
    return (struct trial){
        .is_answered = seen.bodies != nullptr,
        .has_exited = seen.failure.code == REASON_SERVER_EXITED,
        .is_accepted = seen.bodies && !seen.was_refused && !refusal_pattern(arena, seen.text),
        .problem = seen.failure.code ? reason_sentence(arena, seen.failure) : nullptr,
        .text = seen.text,
        .body = seen.bodies ? seen.bodies->child : nullptr,
        .accesses = seen.accesses};
}
