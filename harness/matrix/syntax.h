/* Where YAML reads something other than what its writer meant, and what to write instead. */
#ifndef CONFCHECK_MATRIX_SYNTAX_H
#define CONFCHECK_MATRIX_SYNTAX_H

#include <yaml.h>

#include "matrix/document.h"

#define FIX_QUOTES "put the whole value in quotes"

struct position syntax_position(yaml_mark_t start, yaml_mark_t end);

/* These set a located error and give false. */
bool syntax_error(struct error *err, const struct source *source, const yaml_parser_t *parser);
bool syntax_backslash_error(struct error *err, const struct source *source,
                            struct position position);

/* Refuses what a word processor or a web page leaves in pasted text. */
bool syntax_check_unquoted(struct error *err, const struct source *source,
                           const struct node *scalar);

enum backslashes { BACKSLASHES_MEANT, BACKSLASHES_DOUBTFUL, BACKSLASHES_OF_A_PATH };
/* quote points at the opening quote of a well-formed double-quoted scalar. */
enum backslashes syntax_judge_backslashes(const char *quote);

/*
 * The text for libyaml: the source's own or, for JSON with surrogate pairs (which YAML spells as
 * one escape), a copy in which every value keeps its place.
 */
const char *syntax_as_yaml(struct arena *arena, const struct source *source);

#endif
