/* Turns the guesses about read-only tools into roles, where calls bear them out. */
#ifndef CONFCHECK_INIT_CONFIRM_H
#define CONFCHECK_INIT_CONFIRM_H

#include "init/survey.h"

/* Gives roles or remarks to the arguments of a tool that may be called, in the draft's style. */
void confirm_tool(struct survey *survey, struct draft_tool *tool);

/* Adds the server's resource templates that read files to the draft. */
void confirm_resources(struct survey *survey);

/* Asks the confirmed tools for paths that they should refuse, and sets the draft's `refusal`. */
void confirm_refusals(struct survey *survey);

#endif
