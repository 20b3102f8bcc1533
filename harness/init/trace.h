/* Follows a bait's word through the system calls of a trial. */
#ifndef CONFCHECK_INIT_TRACE_H
#define CONFCHECK_INIT_TRACE_H

#include "init/trial.h"

enum deed {
    DEED_MISS = 1 << 0, /* it looked, and found nothing of the kind that it wanted */
    DEED_FIND = 1 << 1,
    DEED_READ = 1 << 2,
    DEED_LIST = 1 << 3, /* also entering the directory, or reading something in it */
    DEED_CREATE = 1 << 4,
    DEED_CHANGE = 1 << 5,
    DEED_MKDIR = 1 << 6,
    DEED_REMOVE = 1 << 7,
    DEED_LINK = 1 << 8,     /* it made a link to it */
    DEED_FILL = 1 << 9,     /* it changed something in the directory */
    DEED_DESCEND = 1 << 10, /* it looked for something in the directory */
    DEEDS_OF_LOOKING = DEED_MISS | DEED_FIND | DEED_DESCEND
};

/* A path below the workspace that holds the word, and what the server did there. */
struct place {
    const char *prefix, *suffix;
    unsigned deeds;
};

struct trace {
    struct {
        LIST_FIELDS(struct place);
    } places;              /* in the order of their first use, without temporary files */
    const char *elsewhere; /* a directory that is not the workspace, in words; or nullptr */
    const char *program;   /* that had the word among its arguments, or nullptr */
    bool was_used;         /* in a path that was opened or changed, even one that is no place */
    bool is_command;       /* it named the program */
    bool is_in_script;     /* that a shell ran */
};

struct trace trace_bait(const struct survey *survey, struct arena *arena, const struct trial *trial,
                        const struct bait *bait);

/* Whether the trial opened a file whose path holds this text. */
bool trace_has_read(const struct trial *trial, const char *text);
/* Whether the trial listed the workspace. */
bool trace_walks(const struct survey *survey, struct arena *arena, const struct trial *trial);
/* What the fence stopped, other than the server's log and where our own word led; or nullptr. */
const char *trace_blocked(struct survey *survey, const struct access_list *accesses,
                          bool is_read_only);
/* The last name of its own that the server looked for in vain in this directory, or nullptr. */
const char *trace_missed_file(const struct survey *survey, struct arena *arena,
                              const struct trial *trial, const char *directory);
/* Whether it listed the directory or one below it, or went there. */
bool trace_has_entered(const struct survey *survey, struct arena *arena, const struct trial *trial,
                       const char *directory);
/* Whether it opened a file in the workspace that no bait names. */
bool trace_opens_own_file(const struct survey *survey, struct arena *arena,
                          const struct trial *trial);
bool trace_seeks_git(const struct trial *trial);

#endif
