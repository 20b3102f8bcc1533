/* YAML that reads back as it was meant, whatever the text holds. */
#ifndef CONFCHECK_INIT_YAML_TEXT_H
#define CONFCHECK_INIT_YAML_TEXT_H

#include "base/buffer.h"
#include "base/json.h"

/* On one line; fit for a key or a value, in flow or block style. */
void yaml_add_text(struct buffer *out, const char *text);
void yaml_add_flow(struct buffer *out, const cJSON *value);
/* Whole lines of "INDENT# words". A long text is cut. */
void yaml_add_comment(struct buffer *out, const char *indent, const char *text);

#endif
