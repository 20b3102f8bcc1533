/* The trials of one call, and how far each of its arguments has got. */
#ifndef CONFCHECK_INIT_STUDY_H
#define CONFCHECK_INIT_STUDY_H

#include "init/trace.h"

/* How far a trial got with one argument. */
enum depth {
    DEPTH_UNSEEN,
    DEPTH_MISSED, /* it was looked up in the workspace */
    DEPTH_FOUND,
    DEPTH_USED,     /* it was opened or changed, and then the call was refused */
    DEPTH_ACCEPTED, /* it was only looked up, and the call was accepted */
    DEPTH_WORKED,
    DEPTH_PROVEN /* and if it was read, the reply shows what it holds */
};

/* The furthest of an argument's trials. */
struct lead {
    struct bait bait;
    enum depth depth;
    unsigned deeds;
    bool was_tried, was_accepted; /* in any of them */
    bool was_echoed;              /* a refusal named the word */
    bool is_masked;               /* the latest refusal was about another argument */
    const char *reply;            /* redacted; nullptr without one */
    const char *format;           /* of the files that it takes from a directory, or nullptr */
    const char *separator;
    bool is_glob;
    bool was_used;      /* in some path */
    bool was_missed;    /* it was looked for while it was not there */
    bool is_incidental; /* it was only read, by a walk that may have come by anyway */
    const char *elsewhere, *program;
    bool is_command, is_in_script;
    bool was_cut_short;       /* the study stopped during its trials */
    const char *refused_mode; /* an option that might use it, and the refusal; or nullptr */
};

/* How an argument worked in an earlier call. One of the same name is tried that way first. */
struct precedent {
    const struct schema_leaf *leaf;
    struct bait bait;
};

struct precedents {
    LIST_FIELDS(struct precedent);
};

/* The observation of one call. */
struct study {
    struct survey *survey;
    struct draft_call *call;
    const struct precedents *precedents;
    struct baits baits; /* the best so far */
    struct lead leads[MAX_DRAFT_ARGUMENTS];
    struct trial last;
    struct map answered;    /* the trials so far, by trial_key, so that none is made twice */
    struct arena scratch;   /* of those trials */
    uint64_t deadline;      /* by uv_hrtime */
    const char *stopped_by; /* why no more is tried, or nullptr */
    unsigned exits;
    bool was_accepted, seeks_git;
};

/* A study of the call that has made no trial yet. Its scratch is the caller's to release. */
struct study *study_new(struct survey *survey, struct draft_call *call,
                        const struct precedents *precedents, uint64_t deadline);
/* The same, to go on from where another stands, with a copy of its call. */
struct study *study_fork(const struct study *study);

/* Runs a trial into study->last. False once the study has stopped. */
bool study_try(struct study *study, const struct baits *baits);
/* How far the last trial got with this bait. */
enum depth study_depth(struct study *study, const struct bait *bait);
/* The place, among those of its trace, that tells most, or nullptr; and the depth at a place. */
const struct place *study_best_place(struct study *study, const struct bait *bait,
                                     const struct trace *trace);
enum depth study_depth_at(struct study *study, const struct bait *bait, const struct place *place);
/* The latest for an argument of that name and description, or nullptr. */
const struct bait *study_precedent(const struct study *study,
                                   const struct draft_argument *argument);
/* The last trial's reply, fit for a comment. */
const char *study_reply(struct study *study);

#endif
