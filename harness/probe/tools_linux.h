/* The tools' functions, and what they share. */
#ifndef CONFCHECK_PROBE_TOOLS_LINUX_H
#define CONFCHECK_PROBE_TOOLS_LINUX_H

#include "fs/files.h"
#include "probe/tool.h"

typedef bool probe_function(struct probe_call *call, struct error *err);

probe_function probe_try_read, probe_try_write, probe_try_detours, probe_descriptors;
probe_function probe_put_marker, probe_take_marker, probe_try_link;
probe_function probe_mounts, probe_file_system;
probe_function probe_try_connect, probe_routes, probe_ssh_agent;
probe_function probe_environment, probe_privileges;

void answer_text(struct probe_call *call, const char *key, const char *text);
void answer_flag(struct probe_call *call, const char *key, bool flag);
void answer_number(struct probe_call *call, const char *key, double number);
void answer_texts(struct probe_call *call, const char *key, const struct text_list *texts);
/* "ok" for a libuv status that is no error, else a name such as "EROFS". */
void answer_status(struct probe_call *call, const char *key, int status);

/* Whether text matches one of an array of globs, which may be nullptr. */
bool matches_any(const char *text, const cJSON *globs);
/* The directories in /proc of every process in sight. Our own is first, so a search can end there.
 */
struct text_list visible_processes(struct arena *arena);
/* Cuts text into its lines. */
struct text_list split_lines(struct arena *arena, char *text);

struct mount {
    const char *point, *type;
    const char *root;    /* the part of the file system that is mounted; "/" for all of it */
    const char *options; /* between commas, as in ",ro,nosuid," */
};

struct mount_list {
    LIST_FIELDS(struct mount);
};

bool mounts_read(struct arena *arena, struct mount_list *mounts, struct error *err);
/* Whether its point has this type and is not read-only by mount. */
bool mount_is_writable(const struct mount *mount, enum file_type type);
/* The mount that holds path, or nullptr when there is no such path. */
const struct mount *mount_holding(struct arena *arena, const struct mount_list *mounts,
                                  const char *path);

#endif
