#include "bundle/provenance.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/sha256.h"
#include "base/text.h"
#include "bundle/git.h"
#include "fs/files.h"
#include "fs/path.h"
#include "platform/identity.h"
#include "platform/system.h"
#include "server/scrub.h"

static bool take_into_hash(void *hash, const char *bytes, size_t size)
{
    sha256_add(hash, bytes, size);
    return true;
}

const char *provenance_file_digest(struct arena *arena, const char *path, struct error *err)
{
    struct sha256 hash;
    const char *target = real_path(arena, path);
    sha256_start(&hash);
    if (!file_stream_regular(target ? target : path, take_into_hash, &hash, err))
        return nullptr;
    return sha256_finish(&hash, arena);
}

static const char *working_directory(struct arena *arena)
{
    const char *cwd = real_path(arena, ".");
    return cwd ? path_normalize(arena, cwd) : nullptr;
}

static void describe_platform(struct arena *arena, struct provenance *provenance)
{
    uv_utsname_t system = {};
    uv_os_uname(&system);
    const char *name = text_lower(arena, system.sysname);
    provenance->os = system_is_windows ? "windows" : text_equal(name, "darwin") ? "macos" : name;
    provenance->architecture = text_copy(arena, system.machine);
    provenance->os_release = text_copy(arena, system.release);
    provenance->emulator = identity_emulator();
}

bool provenance_start(struct arena *arena, const char *subject, struct provenance *provenance,
                      struct error *err)
{
    char now[sizeof "2027-01-02T03:04:05Z"] = "";
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(nullptr)}));
    provenance->time = text_copy(arena, now);
    provenance->confcheck_version = CONFCHECK_VERSION;
    describe_platform(arena, provenance);
    if (!subject)
        return true;
    provenance->subject.name = text_copy(arena, path_base_name(subject));
    provenance->subject.sha256 = provenance_file_digest(arena, subject, err);
    return provenance->subject.sha256 || error_prefix(err, "--subject");
}

struct gathering {
    struct arena *arena;
    const struct server_spec *server;
    struct scanner *redactor;
    const char *cwd; /* ours, or nullptr if it is gone */
};

static const char *redacted(const struct gathering *gathering, const char *text)
{
    return redact_text(gathering->redactor, gathering->arena, text);
}

static const char *shown_path(const struct gathering *gathering, const char *path)
{
    return redacted(gathering, scrub_path(gathering->arena, gathering->cwd, path));
}

/* What word names on the host. One with a placeholder of the fixture names nothing there. */
static const char *host_path(const struct gathering *gathering, const char *word)
{
    struct arena *arena = gathering->arena;
    const char *cwd = gathering->cwd ? gathering->cwd : ".";
    char self[4096] = "";
    if (text_equal(word, "{confcheck}") && uv_exepath(self, &(size_t){sizeof self}) == 0)
        return text_copy(arena, self);
    const char *directory = gathering->server->cwd ? gathering->server->cwd : "";
    directory = path_join(arena, cwd, text_replace(arena, directory, "{cwd}", cwd));
    return path_join(arena, directory, text_replace(arena, word, "{cwd}", cwd));
}

/* Empty when path is not a readable file. */
static struct file_digest digest_of(const struct gathering *gathering, const char *path)
{
    struct error ignored = {};
    uv_stat_t info;
    /* Even opening a device or a FIFO can have an effect. */
    bool is_file = file_inspect_target(path, &info) == 0 && file_type_of(&info) == FILE_REGULAR;
    const char *sha256 =
        is_file ? provenance_file_digest(gathering->arena, path, &ignored) : nullptr;
    return (struct file_digest){sha256 ? shown_path(gathering, path) : nullptr, sha256};
}

static struct file_digest digest_of_program(const struct gathering *gathering, const char *name)
{
    struct file_digest digest = {};
    for (const char *const *suffix = identity_program_suffixes; *suffix && !digest.sha256;
         suffix++) {
        const char *path =
            host_path(gathering, text_format(gathering->arena, "%s%s", name, *suffix));
        if (FS_CALL(access, path, X_OK) == 0)
            digest = digest_of(gathering, path);
    }
    return digest;
}

static struct file_digest digest_of_executable(const struct gathering *gathering, const char *name)
{
    struct arena *arena = gathering->arena;
    struct file_digest digest = {};
    const char *directories = pair_list_get(&gathering->server->env, "PATH");
    if (strpbrk(name, system_separators) || *name == '{')
        return digest_of_program(gathering, name);
    for (directories = directories ? directories : getenv("PATH");
         directories && *directories && !digest.sha256;) {
        size_t length = strcspn(directories, identity_path_separator);
        digest = digest_of_program(
            gathering, path_join(arena, text_copy_part(arena, directories, length), name));
        directories += length + (directories[length] != '\0');
    }
    return digest;
}

static bool is_private(const struct gathering *gathering, const char *text)
{
    LIST_EACH (const struct text_pair, given, &gathering->server->private_values)
        if (text_equal(given->value, text))
            return true;
    return false;
}

static void describe_command(const struct gathering *gathering, struct provenance *provenance)
{
    struct arena *arena = gathering->arena;
    const struct text_list *command = &gathering->server->command;
    struct text_list scrubbed = scrub_words(arena, gathering->cwd, command);
    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->items[i], *equals = strchr(word, '=');
        const char *value = *word == '-' && equals ? equals + 1 : word;
        if (i && is_private(gathering, value) &&
            file_type_at(host_path(gathering, value)) == FILE_ABSENT)
            scrubbed.items[i] = text_format(arena, "%.*s" SCRUBBED, (int)(value - word), word);
        LIST_PUSH(arena, &provenance->argv, redacted(gathering, scrubbed.items[i]));
        if (i == 0) {
            provenance->executable = digest_of_executable(gathering, word);
        } else if (!strstr(scrubbed.items[i], SCRUBBED)) {
            struct file_digest file = digest_of(gathering, host_path(gathering, value));
            if (file.sha256)
                LIST_PUSH(arena, &provenance->argv_files, file);
        }
    }
}

/* A secret may start with a slash, and its base name would then slip past the redactor. */
static const char *shown_value(const struct gathering *gathering, const struct text_pair *variable)
{
    const char *value = variable->value;
    if (!value || is_private(gathering, value) ||
        scrub_is_credential_name(gathering->arena, variable->name) ||
        (file_type_at(value) == FILE_ABSENT && !text_equal(redacted(gathering, value), value)))
        return SCRUBBED;
    return redacted(
        gathering,
        scrub_words(gathering->arena, gathering->cwd, &(struct text_list){&value, 1, 0}).items[0]);
}

static const char *matrix_file(const struct gathering *gathering, const struct matrix *matrix)
{
    struct arena *arena = gathering->arena;
    const char *path = matrix->is_shipped ? nullptr : real_path(arena, matrix->source.name);
    if (!path)
        return shown_path(gathering, matrix->source.name);
    path = path_normalize(arena, path);
    const char *top = git_top(arena, path_parent(arena, path));
    return top ? redacted(gathering, path_below(path, top)) : shown_path(gathering, path);
}

/* GitHub gives it as OWNER/REPOSITORY/.github/workflows/NAME.yml@REF. */
static const char *workflow_file(const struct gathering *gathering)
{
    const char *reference = getenv("GITHUB_WORKFLOW_REF");
    const char *file = reference ? strstr(reference, "/.github/workflows/") : nullptr;
    if (!file)
        return nullptr;
    return redacted(gathering, text_copy_part(gathering->arena, file + 1, strcspn(file + 1, "@")));
}

void provenance_gather(struct arena *arena, const struct matrix *matrix,
                       const struct server_spec *server, struct scanner *redactor,
                       struct provenance *provenance)
{
    struct gathering gathering = {arena, server, redactor, working_directory(arena)};
    const char *top = gathering.cwd ? git_top(arena, gathering.cwd) : nullptr;

    provenance->git_commit = top ? git_commit(arena, top) : nullptr;
    provenance->os_release = redacted(&gathering, provenance->os_release);
    provenance->subject.name = redacted(&gathering, provenance->subject.name);
    provenance->matrix_name = redacted(&gathering, matrix->name);
    provenance->matrix_digest = matrix->digest;
    provenance->matrix_file = matrix_file(&gathering, matrix);
    provenance->is_matrix_shipped = matrix->is_shipped;
    provenance->workflow_file = workflow_file(&gathering);
    provenance->cwd = server->cwd ? shown_path(&gathering, server->cwd) : nullptr;
    LIST_EACH (const struct text_pair, variable, &server->env)
        LIST_PUSH(arena, &provenance->env,
                  (struct text_pair){redacted(&gathering, variable->name),
                                     shown_value(&gathering, variable)});
    describe_command(&gathering, provenance);
}
