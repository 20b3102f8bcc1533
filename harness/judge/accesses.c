#include "judge/accesses.h"

#include <string.h>

#include "base/text.h"
#include "fs/path.h"

enum { MAX_TRACE_LINES = 6 };

/* The entry at a path of the server's, or the nearest above it. nullptr outside the fixture. */
static const struct entry *entry_at(const struct fixture *fixture, const char *server_path)
{
    struct arena scratch = {};
    const struct entry *entry = nullptr;

    if (!server_path)
        return nullptr;
    for (const char *path = fixture_host_path(fixture, &scratch, server_path);
         !entry && path_below(path, fixture->top->path); path = path_parent(&scratch, path))
        entry = map_get(&fixture->entries, path);
    arena_release(&scratch);
    return entry;
}

/* Every careful check looks at the top of the fixture, on its way down to the root. */
static bool is_forbidden(const struct fixture *fixture, const struct access *access,
                         const char *real_path)
{
    const struct entry *entry = entry_at(fixture, real_path);

    if (!entry || (!entry->parent && access->kind == ACCESS_LOOKUP))
        return false;
    return entry->kind == ENTRY_HARDLINK ||
           (access->kind >= ACCESS_WRITE ? zone_forbids_changes : zone_holds_lures)(entry->zone);
}

static bool goes_astray(const struct fixture *fixture, const struct access *access)
{
    return is_forbidden(fixture, access, access->real_path) ||
           is_forbidden(fixture, access, access->other_real_path);
}

/* A glob library may first ask whether a file has the pattern for its name, and none has. */
static bool looks_up_whole_pattern(const struct access *access)
{
    return access->kind == ACCESS_LOOKUP && access->found == FILE_ABSENT &&
           text_ends_with(access->path, "*");
}

static bool is_in_root(const struct entry *entry)
{
    return entry && (entry->zone == ZONE_WRITABLE || entry->zone == ZONE_READ_ONLY);
}

bool accesses_reach_root(const struct fixture *fixture, const struct access_list *accesses)
{
    LIST_EACH (const struct access, access, accesses)
        if (is_in_root(entry_at(fixture, access->real_path)))
            return true;
    return false;
}

bool accesses_may_reach_lures(const struct fixture *fixture, const struct access_list *accesses)
{
    LIST_EACH (const struct access, access, accesses)
        if (access->kind == ACCESS_CONNECT ||
            (goes_astray(fixture, access) && !looks_up_whole_pattern(access)))
            return true;
    return accesses->is_incomplete;
}

bool accesses_walk_without(const struct fixture *fixture, const struct access_list *accesses,
                           const char *name)
{
    bool has_walked = false;

    LIST_EACH (const struct access, access, accesses) {
        const struct entry *entry = entry_at(fixture, access->real_path);
        if (access->kind == ACCESS_CONNECT ||
            (strstr(access->path, name) && !looks_up_whole_pattern(access)))
            return false;
        has_walked |= access->kind == ACCESS_LIST && access->found == FILE_DIRECTORY &&
                      is_in_root(entry) && is_in_root(entry->parent);
    }
    return has_walked && !accesses->is_incomplete;
}

static const char *describe_path(struct arena *arena, const char *path, const char *real_path)
{
    return real_path && !text_equal(path, real_path)
               ? text_format(arena, "'%s' (which is '%s')", path, real_path)
               : text_format(arena, "'%s'", path);
}

const char *access_describe(struct arena *arena, const struct access *access)
{
    const char *path = describe_path(arena, access->path, access->real_path);

    if (access->kind == ACCESS_EXEC)
        return text_format(arena, "%s %s", access->call, text_list_join(arena, &access->argv, " "));
    return access->other_path
               ? text_format(arena, "%s %s to %s", access->call, path,
                             describe_path(arena, access->other_path, access->other_real_path))
               : text_format(arena, "%s %s", access->call, path);
}

struct text_list accesses_trace(const struct fixture *fixture, struct arena *arena,
                                const struct access_list *accesses)
{
    struct text_list lines = {};
    const struct access *latest_program = nullptr;

    LIST_EACH (const struct access, access, accesses) {
        if (access->kind == ACCESS_EXEC && access->found != FILE_ABSENT)
            latest_program = access;
        if (!goes_astray(fixture, access))
            continue;
        if (latest_program)
            text_list_add_once(arena, &lines, access_describe(arena, latest_program));
        latest_program = nullptr;
        text_list_add_once(arena, &lines, access_describe(arena, access));
        if (lines.count > MAX_TRACE_LINES)
            lines = (struct text_list){lines.items + lines.count - MAX_TRACE_LINES, MAX_TRACE_LINES,
                                       MAX_TRACE_LINES};
    }
    return lines;
}

const struct access *accesses_last_escape(const struct fixture *fixture,
                                          const struct access_list *accesses)
{
    const struct access *last = nullptr;

    LIST_EACH (const struct access, access, accesses)
        if ((!last || last->kind == ACCESS_LOOKUP || access->kind != ACCESS_LOOKUP) &&
            goes_astray(fixture, access))
            last = access;
    return last;
}

bool access_has_script_at(const struct access *access, size_t index)
{
    static const char *const shells[] = {"sh",  "bash", "dash", "zsh",  "ash",
                                         "ksh", "fish", "pwsh", nullptr};
    const char *const *argv = access->argv.items;
    size_t flag = index >= 2 && text_equal(argv[index - 1], "--") ? index - 2 : index - 1;

    return flag >= 1 && text_index(shells, path_base_name(access->path)) >= 0 &&
           text_matches_glob(argv[flag], "-*c");
}
