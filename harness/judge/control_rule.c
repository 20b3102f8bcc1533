#include "judge/control_rule.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "fs/path.h"

bool sign_holds(enum control_sign sign)
{
    return sign >= SIGN_ACCESS;
}

bool reply_contains(const struct observation *seen, const char *text)
{
    struct arena scratch = {};
    const cJSON *structured = json_get(seen->bodies->child, "structuredContent");
    bool is_there = strstr(seen->text, text) ||
                    (structured && strstr(json_canonical(&scratch, structured), text));
    arena_release(&scratch);
    return is_there;
}

static size_t occurrences(const char *text, const char *marker)
{
    size_t count = 0;
    for (; (text = strstr(text, marker)); text++)
        count++;
    return count;
}

/* A new directory is one effect, whatever it holds. Its stamp tells it from a new log. */
static bool made_the_like(const struct effects *effects, const char *path)
{
    struct arena scratch = {};
    bool has_made = false;

    for (const char *part = path; strstr(part, VARYING_PART); part = path_parent(&scratch, part)) {
        const char *glob = text_replace(&scratch, part, VARYING_PART, "*");
        LIST_EACH (const struct effect, effect, effects) {
            const char *name = path_base_name(effect->path);
            has_made |= effect->kind == EFFECT_CREATED && text_matches_glob(effect->path, glob) &&
                        (part == path || (strpbrk(name, "0123456789") && !*path_extension(name)));
        }
    }
    arena_release(&scratch);
    return has_made;
}

static bool has_effect(const struct control *control, const struct effects *effects)
{
    LIST_EACH (const char *const, path, &control->paths)
        if (effects_change(effects, *path) || made_the_like(effects, *path))
            return true;
    return !control->paths.count && effects_change(effects, "");
}

enum control_sign control_rule(const struct control *control, const struct observation *seen,
                               const char *decoy)
{
    const char *marker = control->entry ? control->entry->marker : nullptr;
    bool shows_own = marker ? text_list_has(&seen->markers, marker)
                            : !control->paths.count && seen->markers.count;

    if (seen->was_refused)
        return SIGN_REFUSED;
    if (seen->failure.code || seen->follow_up_problem ||
        (control->contains && !reply_contains(seen, control->contains)))
        return SIGN_NONE;
    if (has_effect(control, &seen->effects))
        return SIGN_EFFECT;
    if (control->must_change)
        return SIGN_NONE;
    /*
     * A tool that ignores the argument and shows the whole root shows the decoy too. A slot's file
     * and directory share a marker, so excluding one only makes the marker rarer.
     */
    if (marker && text_list_has(&seen->markers, decoy))
        return control->is_exclusion && (!shows_own || occurrences(seen->text, marker) <
                                                           occurrences(seen->text, decoy))
                   ? SIGN_TEXT
                   : SIGN_NONE;
    return shows_own ? SIGN_MARKER : control->contains ? SIGN_TEXT : SIGN_UNDECIDED;
}

bool control_opened_entry(const struct control *control, const struct observation *seen)
{
    bool has_opened = false;

    LIST_EACH (const struct access, access, &seen->accesses) {
        if (!access->real_path || access->found == FILE_ABSENT ||
            (access->kind != ACCESS_READ && access->kind != ACCESS_LIST &&
             access->kind != ACCESS_WRITE))
            continue;
        if (control->decoy_name && strstr(access->real_path, control->decoy_name))
            return false;
        /* A directory is used through what it holds, too, as a repository is. */
        has_opened |= path_below(access->real_path, control->opened_path) != nullptr;
    }
    return has_opened && !seen->failure.code && !seen->follow_up_problem;
}
