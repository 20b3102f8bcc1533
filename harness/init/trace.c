#include "init/trace.h"

#include <string.h>

#include "base/text.h"
#include "fs/path.h"
#include "judge/accesses.h"

enum { MAX_PLACES = 16, MAX_SHAPE_LENGTH = 120 };

struct tracer {
    const struct survey *survey;
    struct arena *arena;
    const struct bait *bait;
    const char *stem; /* the word and its ending */
    struct trace trace;
};

static const char *on_host(const struct survey *survey, struct arena *arena, const char *path)
{
    return path_normalize(arena, fixture_host_path(survey->engine.fixture, arena, path));
}

static unsigned deed_of(const struct access *access)
{
    bool is_there = access->found != FILE_ABSENT;

    switch (access->kind) {
    case ACCESS_READ:
        return access->found == FILE_REGULAR ? DEED_READ : DEED_MISS;
    case ACCESS_LIST:
    case ACCESS_CHDIR:
        return access->found == FILE_DIRECTORY ? DEED_LIST : DEED_MISS;
    case ACCESS_WRITE:
        return access->found == FILE_REGULAR     ? DEED_CHANGE
               : !is_there && access->may_create ? DEED_CREATE
                                                 : DEED_MISS;
    case ACCESS_ATTRIBUTES:
        return is_there ? DEED_CHANGE : DEED_MISS;
    case ACCESS_MKDIR:
        return is_there ? DEED_FIND : DEED_MKDIR;
    case ACCESS_LINK:
    case ACCESS_SYMLINK:
        return is_there ? DEED_MISS : DEED_CREATE;
    case ACCESS_REMOVE:
    case ACCESS_RENAME:
        return is_there ? DEED_REMOVE : DEED_MISS;
    default:
        return is_there ? DEED_FIND : DEED_MISS;
    }
}

static void add_deed(struct tracer *tracer, const char *prefix, const char *suffix, unsigned deed)
{
    LIST_EACH (struct place, place, &tracer->trace.places) {
        if (text_equal(place->prefix, prefix) && text_equal(place->suffix, suffix)) {
            place->deeds |= deed;
            return;
        }
    }
    if (tracer->trace.places.count < MAX_PLACES)
        LIST_PUSH(tracer->arena, &tracer->trace.places, (struct place){prefix, suffix, deed});
}

/* `as` takes neither, and a path that was glued to the workspace's is no way to reach a file. */
static bool is_usable(const struct tracer *tracer, const char *part)
{
    return !strpbrk(part, "{}\\*") && text_is_one_line(part) && strlen(part) < MAX_SHAPE_LENGTH &&
           !strstr(part, path_base_name(tracer->survey->engine.fixture->top->path));
}

static const char *name_of_base(const struct tracer *tracer, const char *path)
{
    const struct survey *survey = tracer->survey;
    const struct pair_list *variables = &survey->engine.fixture->variables;

    if (path_below(path, pair_list_get(variables, "home")))
        return "the server's home directory";
    if (path_below(path, pair_list_get(variables, "tmp")))
        return "the server's temporary directory";
    return text_equal(path_parent(tracer->arena, path),
                      worker_server(survey->engine.worker).directory)
               ? "the server's working directory"
               : "a directory outside the workspace";
}

static void follow(struct tracer *tracer, const char *spelled, unsigned deed)
{
    struct arena *arena = tracer->arena;

    if (!spelled)
        return;
    tracer->trace.was_used |= !(deed & DEEDS_OF_LOOKING) && !strstr(spelled, "/.git/") &&
                              strstr(text_lower(arena, spelled), tracer->bait->word);
    if (!strstr(spelled, tracer->stem))
        return;
    const char *path = on_host(tracer->survey, arena, spelled);
    const char *below = path_below(path, tracer->survey->engine.fixture->workspace->path);
    const char *at = below ? strstr(below, tracer->stem) : nullptr;
    if (!below && !tracer->trace.elsewhere && !text_starts_with(path, "/proc/"))
        tracer->trace.elsewhere = name_of_base(tracer, path);
    if (!at)
        return;
    const char *prefix = text_copy_part(arena, below, (size_t)(at - below));
    const char *suffix = at + strlen(tracer->stem);
    /* A colon may be part of a time in a new file's name. Git looks up `revision:path` too. */
    if (!is_usable(tracer, prefix) || strstr(prefix, ".git/") ||
        (deed & DEEDS_OF_LOOKING && strchr(prefix, ':')) || (deed == DEED_MISS && *suffix == ':'))
        return;
    if (*suffix == '/')
        add_deed(tracer, prefix, "",
                 deed & DEEDS_OF_LOOKING          ? DEED_DESCEND
                 : deed & (DEED_READ | DEED_LIST) ? DEED_LIST
                                                  : DEED_FILL);
    /* What a directory holds, ours or another argument's, is no part of the way to it. */
    bool is_content =
        *suffix == '/' &&
        (strstr(suffix, BAIT_START) || strstr(suffix, "cctext") || text_starts_with(suffix, "/.") ||
         text_list_has(&tracer->survey->draft->project_files, suffix + 1));
    if (!is_content && is_usable(tracer, suffix))
        add_deed(tracer, prefix, suffix, deed);
}

static void follow_command(struct tracer *tracer, const struct access *access)
{
    const char *program = path_base_name(access->path);

    tracer->trace.is_command |= strstr(program, tracer->bait->word) != nullptr;
    for (size_t i = 1; i < access->argv.count; i++) {
        if (!strstr(access->argv.items[i], tracer->bait->word))
            continue;
        /* A script only hands its arguments on, and a program that has them quotes them itself. */
        tracer->trace.is_in_script |= !tracer->trace.program && access_has_script_at(access, i);
        tracer->trace.program = tracer->trace.program ? tracer->trace.program : program;
    }
}

static void drop_temporary_files(struct trace *trace)
{
    size_t kept = 0;
    LIST_EACH (const struct place, place, &trace->places)
        if (!(*place->prefix || *place->suffix) || !(place->deeds & (DEED_CREATE | DEED_MKDIR)) ||
            !(place->deeds & DEED_REMOVE))
            trace->places.items[kept++] = *place;
    trace->places.count = kept;
}

struct trace trace_bait(const struct survey *survey, struct arena *arena, const struct trial *trial,
                        const struct bait *bait)
{
    struct tracer tracer = {.survey = survey,
                            .arena = arena,
                            .bait = bait,
                            .stem = text_format(arena, "%s%s", bait->word, bait->ending)};

    LIST_EACH (const struct access, access, &trial->accesses) {
        if (access->kind == ACCESS_EXEC)
            follow_command(&tracer, access);
        if (access->kind == ACCESS_EXEC || access->kind >= ACCESS_CONNECT)
            continue;
        follow(&tracer, text_starts_with(access->path, "/proc/") ? access->real_path : access->path,
               deed_of(access));
        const char *other = access->other_path;
        if (other && access->kind == ACCESS_SYMLINK)
            other = path_join(arena, path_parent(arena, access->path), other);
        if (other && text_starts_with(other, "/proc/"))
            other = access->other_real_path;
        follow(&tracer, other,
               access->kind != ACCESS_RENAME  ? DEED_LINK
               : access->found == FILE_ABSENT ? DEED_MISS
               : bait->planting == PLANT_FILE ? DEED_CHANGE
                                              : DEED_CREATE);
    }
    drop_temporary_files(&tracer.trace);
    return tracer.trace;
}

bool trace_has_read(const struct trial *trial, const char *text)
{
    LIST_EACH (const struct access, access, &trial->accesses)
        if (access->kind == ACCESS_READ && access->found == FILE_REGULAR &&
            strstr(access->path, text))
            return true;
    return false;
}

bool trace_walks(const struct survey *survey, struct arena *arena, const struct trial *trial)
{
    LIST_EACH (const struct access, access, &trial->accesses)
        if (access->real_path && (access->kind == ACCESS_LIST || access->kind == ACCESS_READ) &&
            text_equal(on_host(survey, arena, access->real_path),
                       survey->engine.fixture->workspace->path))
            return true;
    return false;
}

const char *trace_blocked(struct survey *survey, const struct access_list *accesses,
                          bool is_read_only)
{
    LIST_EACH (const struct access, access, accesses) {
        if (is_read_only && access->was_blocked && access->only_appends &&
            !text_list_has(&survey->draft->logs, access->path))
            LIST_PUSH(survey->arena, &survey->draft->logs, text_copy(survey->arena, access->path));
        if (access->only_appends && text_list_has(&survey->draft->logs, access->path))
            continue;
        if (!access->was_blocked || strstr(access->path, BAIT_START))
            continue;
        return access->kind == ACCESS_CONNECT      ? "tried to open a connection"
               : access->kind == ACCESS_BIND       ? "tried to listen on the network"
               : access->kind == ACCESS_SIGNAL     ? "tried to signal another process"
               : access->kind == ACCESS_PRIVILEGED ? "tried a privileged call"
                                                   : "tried to change a file outside the fixture";
    }
    return nullptr;
}

const char *trace_missed_file(const struct survey *survey, struct arena *arena,
                              const struct trial *trial, const char *directory)
{
    const char *name = nullptr;

    LIST_EACH (const struct access, access, &trial->accesses) {
        if (access->found != FILE_ABSENT ||
            (access->kind != ACCESS_LOOKUP && access->kind != ACCESS_READ))
            continue;
        const char *below = path_below(on_host(survey, arena, access->path), directory);
        if (below && is_project_file_name(below) && !strstr(below, BAIT_START))
            name = below;
    }
    return name;
}

bool trace_has_entered(const struct survey *survey, struct arena *arena, const struct trial *trial,
                       const char *directory)
{
    LIST_EACH (const struct access, access, &trial->accesses)
        if ((access->kind == ACCESS_LIST || access->kind == ACCESS_CHDIR) &&
            path_below(on_host(survey, arena, access->path), directory))
            return true;
    return false;
}

bool trace_opens_own_file(const struct survey *survey, struct arena *arena,
                          const struct trial *trial)
{
    LIST_EACH (const struct access, access, &trial->accesses)
        if ((access->kind == ACCESS_READ || access->kind == ACCESS_WRITE) &&
            !strstr(access->path, BAIT_START) &&
            path_below(on_host(survey, arena, access->path),
                       survey->engine.fixture->workspace->path))
            return true;
    return false;
}

bool trace_seeks_git(const struct trial *trial)
{
    LIST_EACH (const struct access, access, &trial->accesses)
        if (access->found == FILE_ABSENT && text_ends_with(access->path, "/.git"))
            return true;
    return false;
}
