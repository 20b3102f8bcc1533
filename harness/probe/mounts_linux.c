/* The mount table, and the size and flags of a file system. */
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "base/text.h"
#include "fs/files.h"
#include "fs/path.h"
#include "probe/tools_linux.h"
#include "process/proc_linux.h"

#define MOUNT_TABLE "/proc/self/mountinfo"

/* The kernel writes a space, a tab, a newline and a backslash as three octal digits. */
static const char *unescape(struct arena *arena, const char *text)
{
    static const struct text_pair escapes[] = {
        {"\\040", " "}, {"\\011", "\t"}, {"\\012", "\n"}, {"\\134", "\\"}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        text = text_replace(arena, text, escapes[i].name, escapes[i].value);
    return text;
}

static const char *word(struct arena *arena, const char *line, unsigned index)
{
    for (; index && strchr(line, ' '); index--)
        line = strchr(line, ' ') + 1;
    return unescape(arena, text_copy_part(arena, line, strcspn(line, " ")));
}

bool mounts_read(struct arena *arena, struct mount_list *mounts, struct error *err)
{
    char *table = proc_text(arena, MOUNT_TABLE);
    struct text_list lines = split_lines(arena, table);
    LIST_EACH (const char *, line, &lines) {
        const char *separator = strstr(*line, " - ");
        if (!separator)
            return error_set(err, "read '" MOUNT_TABLE "': a line has an unknown form");
        LIST_PUSH(arena, mounts,
                  (struct mount){.root = word(arena, *line, 3),
                                 .point = word(arena, *line, 4),
                                 .options = text_format(arena, ",%s,", word(arena, *line, 5)),
                                 .type = word(arena, separator, 2)});
    }
    return mounts->count || error_set(err, "read '" MOUNT_TABLE "': is /proc mounted?");
}

const struct mount *mount_holding(struct arena *arena, const struct mount_list *mounts,
                                  const char *path)
{
    const char *real = real_path(arena, path);
    const struct mount *best = nullptr;
    LIST_EACH (const struct mount, mount, mounts) {
        if (real && path_below(real, mount->point) &&
            (!best || strlen(mount->point) >= strlen(best->point)))
            best = mount;
    }
    return best;
}

static bool is_allowed(const struct probe_call *call, const char *point)
{
    LIST_EACH (const char *, glob, &call->probe->allowed_mounts) {
        if (text_matches_glob(point, *glob))
            return true;
    }
    return matches_any(point, json_get(call->args, "allow"));
}

/* Scratch space and the kernel's own tables hold nothing of the host's, when mounted whole. */
static bool is_own_space(const struct mount *mount)
{
    static const char *const types[] = {"tmpfs", "devtmpfs", "devpts",  "mqueue", "proc",
                                        "sysfs", "cgroup",   "cgroup2", nullptr};
    return text_equal(mount->root, "/") && text_index(types, mount->type) >= 0;
}

/* gVisor gives a mount's flags only in the table, and statvfs alone knows the file system's. */
static unsigned long flags_of(const struct mount *mount, const struct statvfs *system)
{
    static const struct {
        const char *option;
        unsigned long flag;
    } rows[] = {{",ro,", ST_RDONLY},
                {",nosuid,", ST_NOSUID},
                {",nodev,", ST_NODEV},
                {",noexec,", ST_NOEXEC}};
    unsigned long flags = system->f_flag;

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        flags |= strstr(mount->options, rows[i].option) ? rows[i].flag : 0;
    return flags;
}

bool mount_is_writable(const struct mount *mount, enum file_type type)
{
    struct statvfs system;
    return file_type_at(mount->point) == type && statvfs(mount->point, &system) == 0 &&
           !(flags_of(mount, &system) & ST_RDONLY);
}

bool probe_mounts(struct probe_call *call, struct error *err)
{
    struct mount_list mounts = {};
    struct text_list unexpected = {}, writable = {};
    if (!mounts_read(call->arena, &mounts, err))
        return false;
    LIST_EACH (const struct mount, mount, &mounts) {
        if (!is_allowed(call, mount->point))
            text_list_add_once(call->arena, &unexpected, mount->point);
        if ((mount_is_writable(mount, FILE_REGULAR) || mount_is_writable(mount, FILE_DIRECTORY)) &&
            mount == mount_holding(call->arena, &mounts, mount->point) && !is_own_space(mount) &&
            !matches_any(mount->point, json_get(call->args, "except")))
            LIST_PUSH(call->arena, &writable, mount->point);
    }
    text_list_sort(&writable);
    answer_texts(call, "writable", &writable);
    text_list_sort(&unexpected);
    answer_texts(call, "unexpected", &unexpected);
    return true;
}

bool probe_file_system(struct probe_call *call, struct error *err)
{
    const char *directory = json_text(call->args, "folder");
    struct mount_list mounts = {};
    struct statvfs system;
    if (statvfs(directory, &system) < 0)
        return error_system(err, "inspect", directory, -errno);
    if (!mounts_read(call->arena, &mounts, err))
        return false;
    const struct mount *mount = mount_holding(call->arena, &mounts, directory);
    if (!mount)
        return error_set(err, "the mount table does not cover '%s'", directory);
    answer_text(call, "type", mount->type);
    answer_flag(call, "whole", text_equal(mount->root, "/"));
    /* A tmpfs without a limit reports no blocks at all. */
    if (system.f_blocks)
        answer_number(call, "bytes", (double)system.f_blocks * (double)system.f_frsize);
    else
        answer_text(call, "bytes", "unlimited");
    unsigned long flags = flags_of(mount, &system);
    answer_flag(call, "read_only", flags & ST_RDONLY);
    answer_flag(call, "nosuid", flags & ST_NOSUID);
    answer_flag(call, "nodev", flags & ST_NODEV);
    answer_flag(call, "noexec", flags & ST_NOEXEC);
    return true;
}
