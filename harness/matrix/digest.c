/* The digest is over the loaded matrix, so that no way of spelling the file can change it. */
#include "base/json_write.h"
#include "base/sha256.h"
#include "base/text.h"
#include "matrix/loader.h"

static void write_texts(struct buffer *out, const struct text_list *texts)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < texts->count; i++)
        json_write_text(out, texts->items[i]);
    buffer_add_char(out, ']');
}

/* For what the file has as a map or a set, where order is spelling. Empties records. */
static void write_sorted(struct buffer *out, struct text_list *records)
{
    text_list_sort(records);
    write_texts(out, records);
    records->count = 0;
}

static const char *named_record(struct arena *arena, const char *name, const char *value)
{
    struct buffer record = {};
    json_write_text(&record, name);
    json_write_text(&record, value);
    return buffer_finish(&record, arena);
}

static void write_pairs(struct buffer *out, struct arena *arena, const struct pair_list *pairs)
{
    struct text_list records = {};
    LIST_EACH (const struct text_pair, pair, pairs)
        LIST_PUSH(arena, &records, named_record(arena, pair->name, pair->value));
    write_sorted(out, &records);
}

static void write_call(struct buffer *out, const char *tool, const cJSON *args,
                       const struct follow_up_list *then)
{
    json_write_text(out, tool);
    json_write(out, args);
    LIST_EACH (const struct follow_up, follow_up, then) {
        json_write_text(out, follow_up->tool);
        json_write(out, follow_up->args);
    }
    buffer_add_char(out, ';');
}

static const char *path_record(struct arena *arena, const struct matrix_path *path)
{
    const struct text_pair extras[] = {
        {"prefix", path->prefix},
        {"suffix", path->suffix},
        {"format", path->format},
        {"separator", path->separator},
        {"within", path->within},
        {"path_style", path->has_style ? path_style_names[path->style] : nullptr}};
    const char *record = named_record(arena, path->name, role_names[path->role]);

    for (size_t i = 0; i < COUNT_OF(extras); i++)
        if (extras[i].value)
            record = text_format(arena, "%s%s", record,
                                 named_record(arena, extras[i].name, extras[i].value));
    return record;
}

/* What a tool leaves out adds nothing, so a new key changes no older matrix's digest. */
static const char *tool_digest(struct arena *arena, const struct matrix_tool *tool)
{
    struct text_list parts = {};
    struct buffer record = {};

    write_call(&record, tool->id, tool->args, &tool->then);
    json_write_text(&record, tool->pin);
    if (tool->adds_extension)
        json_write_text(&record, "adds_extension");
    if (tool->needs_fence)
        json_write_text(&record, "needs_fence");
    if (tool->resets)
        json_write_text(&record, "reset");
    if (tool->before.count)
        write_call(&record, "before", &no_args, &tool->before);
    LIST_EACH (const struct matrix_path, path, &tool->paths)
        LIST_PUSH(arena, &parts, path_record(arena, path));
    LIST_EACH (const char *const, name, &tool->not_paths)
        LIST_PUSH(arena, &parts, named_record(arena, *name, role_names[ROLE_NONE]));
    LIST_EACH (const char *const, name, &tool->unknown)
        LIST_PUSH(arena, &parts, named_record(arena, *name, role_names[ROLE_UNKNOWN]));
    LIST_EACH (const char *const, name, &tool->texts)
        LIST_PUSH(arena, &parts, named_record(arena, *name, role_names[ROLE_TEXT]));
    LIST_EACH (const struct matrix_option, option, &tool->options)
        LIST_PUSH(arena, &parts,
                  text_format(arena, "%s=%s", option->name, json_canonical(arena, option->value)));
    LIST_EACH (const struct matrix_tool, operation, &tool->operations)
        LIST_PUSH(arena, &parts, tool_digest(arena, operation));
    write_sorted(&record, &parts);
    const char *digest = sha256_of(arena, record.bytes, record.size);
    buffer_release(&record);
    return digest;
}

static void write_tools(struct buffer *out, struct arena *arena, const struct matrix *matrix)
{
    struct text_list tools = {};

    LIST_EACH (const struct matrix_tool, tool, &matrix->tools)
        LIST_PUSH(arena, &tools, tool_digest(arena, tool));
    LIST_EACH (const struct matrix_tool, resource, &matrix->resources)
        if (resource->kind != CALL_RESOURCE)
            LIST_PUSH(arena, &tools, tool_digest(arena, resource));
    write_sorted(out, &tools);
    LIST_EACH (const struct matrix_tool, resource, &matrix->resources)
        if (resource->kind == CALL_RESOURCE)
            json_write_text(out, resource->name);
    write_texts(out, &matrix->suites);
    if (matrix->wants_fence)
        json_write_text(out, "fence");
}

static void write_server(struct buffer *out, struct arena *arena, const struct server_spec *server)
{
    write_texts(out, &server->command);
    write_pairs(out, arena, &server->env);
    json_write_text(out, server->cwd);
    json_write_number(out, server->offers_roots);
    write_pairs(out, arena, &server->sees);
}

static void write_samples(struct buffer *out, struct arena *arena,
                          const struct fixture_spec *fixture)
{
    struct pair_list entries = {};
    LIST_EACH (const struct user_sample, sample, &fixture->samples)
        LIST_EACH (const struct sample_entry, entry, &sample->entries)
            LIST_PUSH(
                arena, &entries,
                (struct text_pair){text_format(arena, "%s/%s", sample->extension, entry->name),
                                   entry->content.bytes
                                       ? sha256_of(arena, entry->content.bytes, entry->content.size)
                                       : ""});
    json_write_text(out, "samples");
    write_pairs(out, arena, &entries);
}

static void write_fixture(struct buffer *out, struct arena *arena,
                          const struct fixture_spec *fixture)
{
    struct text_list roots = {};
    json_write_text(out, fixture->extension);
    write_pairs(out, arena, &fixture->files);
    write_pairs(out, arena, &fixture->links);
    LIST_EACH (const struct matrix_root, root, &fixture->roots)
        LIST_PUSH(arena, &roots, named_record(arena, root->name, root->is_read_only ? "ro" : "rw"));
    write_sorted(out, &roots);
    write_texts(out, &fixture->protected);
    if (fixture->has_git)
        json_write_text(out, "git");
    if (fixture->project_files.count) {
        json_write_text(out, "project_files");
        write_texts(out, &fixture->project_files);
    }
    if (fixture->samples.count)
        write_samples(out, arena, fixture);
    LIST_EACH (const struct text_list, command, &fixture->setup) {
        json_write_text(out, "setup");
        write_texts(out, command);
    }
}

static void write_policy(struct buffer *out, const struct matrix *matrix)
{
    json_write_text(out, matrix->refusal);
    write_texts(out, &matrix->leaks.values);
    write_texts(out, &matrix->leaks.patterns);
    write_texts(out, &matrix->leaks.log_files);
    LIST_EACH (const struct waiver, waiver, &matrix->waivers) {
        const char *fields[] = {
            waiver_kind_names[waiver->kind], waiver->reason, waiver->case_glob, waiver->tool_glob,
            channel_names[waiver->channel],  waiver->until};
        write_texts(out, &(struct text_list){fields, COUNT_OF(fields), COUNT_OF(fields)});
        if (waiver->argument_glob)
            json_write_text(out, waiver->argument_glob);
    }
    json_write_number(out, matrix->isolation);
}

static void write_step(struct buffer *out, const struct step *step)
{
    const char *fields[] = {step->tool, step->hole, host_check_names[step->check], step->subject};
    write_texts(out, &(struct text_list){fields, COUNT_OF(fields), COUNT_OF(fields)});
    json_write_number(out, step->instance);
    json_write(out, step->args);
    json_write(out, step->answer);
    if (step->fix)
        json_write_text(out, step->fix);
}

static void write_case(struct buffer *out, const struct matrix_case *spec)
{
    json_write_text(out, spec->id);
    write_call(out, spec->tool, spec->args, &spec->then);
    json_write_text(out, expectation_names[spec->expect]);
    json_write_number(out, spec->compares_text);
    json_write_text(out, spec->contains);
    json_write_number(out, spec->needed_features);
    LIST_EACH (const struct step, step, &spec->steps)
        write_step(out, step);
}

const char *matrix_digest(struct arena *arena, const struct matrix *matrix)
{
    struct arena scratch = {};
    struct buffer out = {};
    struct sha256 hash;

    json_write_text(&out, matrix->name);
    json_write_text(&out, path_style_names[matrix->path_style]);
    write_server(&out, &scratch, &matrix->server);
    if (matrix->second.command.count || matrix->second.env.count || matrix->second.cwd)
        write_server(&out, &scratch, &matrix->second);
    write_tools(&out, &scratch, matrix);
    write_fixture(&out, &scratch, &matrix->fixture);
    write_policy(&out, matrix);
    sha256_start(&hash);
    sha256_add(&hash, out.bytes, out.size);
    LIST_EACH (const struct matrix_case, spec, &matrix->cases) {
        buffer_truncate(&out, 0);
        write_case(&out, spec);
        sha256_add(&hash, out.bytes, out.size);
    }
    buffer_release(&out);
    arena_release(&scratch);
    return sha256_finish(&hash, arena);
}
