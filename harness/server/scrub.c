#include "server/scrub.h"

#include <string.h>

#include "base/text.h"
#include "fs/files.h"
#include "fs/path.h"
#include "platform/system.h"

/* What separates the pieces of a word. */
static const char breaks[] = " \t\n=,:;'\"<>|&()";

bool scrub_is_credential_name(struct arena *arena, const char *name)
{
    static const char *const endings[] = {
        "token",      "secret",      "password",      "passwd", "passphrase", "key",   "auth",
        "credential", "credentials", "authorization", "bearer", "cookie",     "-pass", "-pat"};
    const char *plain = text_lower(arena, text_replace(arena, name, "_", "-"));
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(plain, endings[i]))
            return !text_starts_with(plain, "--no-");
    return false;
}

const char *scrub_path(struct arena *arena, const char *cwd, const char *path)
{
    if (!path_is_absolute(path))
        return path;
    path = path_normalize(arena, path);
    const char *below = cwd && cwd[system_root_length(cwd)] ? path_below(path, cwd) : nullptr;
    if (below)
        return *below ? below : ".";
    return *path_base_name(path) ? path_base_name(path) : path;
}

struct scrubbing {
    struct arena *arena;
    const char *cwd;
    struct buffer out;
    struct text_list credentials;
    bool expects_credential, keeps_paths;
};

/* These add one piece from the start of text, and give its length. */
static size_t add_credential(struct scrubbing *scrubbing, const char *text, const char *word)
{
    const char *ends = " \t\n'\"";
    if (text > word && strchr("'\"", text[-1]))
        ends = text[-1] == '"' ? "\"" : "'";
    else if (text == word || *word == '-' || !strpbrk(word, " \t\n"))
        ends = ""; /* The word is no command line, so all its rest is the value. */
    size_t length = strcspn(text, ends);
    /* In "Authorization: Bearer X" the credential is yet to come. */
    scrubbing->expects_credential = text[length] == ' ' && (text_starts_with(text, "Bearer ") ||
                                                            text_starts_with(text, "Basic "));
    buffer_add_text(&scrubbing->out, SCRUBBED);
    LIST_PUSH(scrubbing->arena, &scrubbing->credentials,
              text_copy_part(scrubbing->arena, text, length));
    return length;
}

static size_t add_path(struct scrubbing *scrubbing, const char *text)
{
    size_t root = system_root_length(text);
    /* A path may hold spaces and commas, which only the disk can tell. */
    size_t length =
        file_type_at(text) != FILE_ABSENT ? strlen(text) : root + strcspn(text + root, breaks);
    const char *path = text_copy_part(scrubbing->arena, text, length);
    buffer_add_text(&scrubbing->out, scrubbing->keeps_paths
                                         ? path
                                         : scrub_path(scrubbing->arena, scrubbing->cwd, path));
    return length;
}

/* text starts with "://". A file URI goes on with a path; any other with a host. */
static size_t add_authority(struct scrubbing *scrubbing, const char *text)
{
    size_t start = strlen("://"), end = start + strcspn(text + start, "/ \t\n'\""), host = end;
    while (host > start && text[host - 1] != '@')
        host--;
    buffer_add_text(&scrubbing->out, host > start ? "://" SCRUBBED "@" : "://");
    if (end == start)
        return end;
    end += strcspn(text + end, "? \t\n'\"");
    buffer_add(&scrubbing->out, text + host, end - host);
    return end;
}

static size_t add_name(struct scrubbing *scrubbing, const char *text)
{
    size_t length = strcspn(text, breaks);
    const char *name = text_copy_part(scrubbing->arena, text, length);
    bool takes_value = *name == '-' || text[length] == '=' || text[length] == ':' ||
                       (text[length] == '"' && text[length + 1] == ':') ||
                       text_equal(name, "Bearer");
    scrubbing->expects_credential = takes_value && scrub_is_credential_name(scrubbing->arena, name);
    if (*name == '-' && length > 2 && path_is_absolute(name + 2)) { /* -I/a/b */
        buffer_add(&scrubbing->out, name, 2);
        return 2;
    }
    buffer_add_text(&scrubbing->out, name);
    return length;
}

static const char *scrub_word(struct scrubbing *scrubbing, const char *word)
{
    if (text_starts_with(word, "--"))
        scrubbing->expects_credential = false; /* The option before it was a flag. */
    for (const char *at = word; *at;) {
        if (scrubbing->expects_credential && (at == word || !strchr(" \t\n=:'\"", *at)))
            at += add_credential(scrubbing, at, word);
        else if (text_starts_with(at, "://"))
            at += add_authority(scrubbing, at);
        else if (strchr(breaks, *at))
            buffer_add_char(&scrubbing->out, *at++);
        else
            at += path_is_absolute(at) ? add_path(scrubbing, at) : add_name(scrubbing, at);
    }
    return buffer_finish(&scrubbing->out, scrubbing->arena);
}

static struct text_list scrub_all(struct scrubbing *scrubbing, const struct text_list *words)
{
    struct text_list scrubbed = {};
    LIST_EACH (const char *const, word, words)
        LIST_PUSH(scrubbing->arena, &scrubbed, scrub_word(scrubbing, *word));
    return scrubbed;
}

struct text_list scrub_credentials(struct arena *arena, const struct text_list *words)
{
    struct scrubbing scrubbing = {.arena = arena};
    scrub_all(&scrubbing, words);
    return scrubbing.credentials;
}

struct text_list scrub_words(struct arena *arena, const char *cwd, const struct text_list *words)
{
    return scrub_all(&(struct scrubbing){.arena = arena, .cwd = cwd}, words);
}

struct text_list scrub_only_credentials(struct arena *arena, const struct text_list *words)
{
    return scrub_all(&(struct scrubbing){.arena = arena, .keeps_paths = true}, words);
}
