#include "init/syntax.h"

#include <string.h>

#include "base/text.h"

/* One call tells them apart: the first path that the server tries ends where it has cut the text.
 */
static const char *find_separator(struct study *study, size_t index)
{
    static const char *const separators[] = {",", ";", "|", "\n"};
    struct baits baits = study->baits;
    struct bait *bait = &baits.of[index];
    const char *tail = ",cca;ccb|ccc\nccd";

    bait->tail = tail;
    if (!study_try(study, &baits))
        return nullptr;
    const char *stem = text_format(&study->scratch, "%s%s", bait->word, bait->ending);
    const char *longest = nullptr;
    LIST_EACH (const struct access, access, &study->last.accesses) {
        const char *at = strstr(access->path, stem);
        if (at && (!longest || strlen(at) > strlen(longest)))
            longest = at;
    }
    for (size_t i = 0; longest && i < COUNT_OF(separators); i++) {
        const char *cut = text_format(&study->scratch, "%s%.*s%s", stem,
                                      (int)strcspn(tail, separators[i]), tail, bait->suffix);
        if (text_equal(longest, cut))
            return separators[i];
    }
    return nullptr;
}

void syntax_find(struct study *study, size_t index)
{
    struct lead *lead = &study->leads[index];
    struct baits baits = study->baits;
    struct bait *bait = &baits.of[index];

    if (lead->is_incidental || study->call->moves_root ||
        (study->call->kind != CALL_TOOL && study->call->kind != CALL_PROMPT))
        return;
    lead->separator = find_separator(study, index);
    if (lead->deeds & ~(unsigned)DEEDS_OF_LOOKING || *bait->suffix ||
        study->call->arguments[index].kind == PATH_FILE)
        return;
    *bait = (struct bait){bait->word, true,         true, bait->style,    "",
                          "/*",       bait->prefix, "",   PLANT_DIRECTORY};
    lead->is_glob = study_try(study, &baits) && study_depth(study, bait) == DEPTH_PROVEN;
}
