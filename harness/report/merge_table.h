/* A merge as a table of case by platform. */
#ifndef CONFCHECK_REPORT_MERGE_TABLE_H
#define CONFCHECK_REPORT_MERGE_TABLE_H

#include "evidence/merge.h"

/* A long table keeps the rows that most need attention; SIZE_MAX keeps them all. */
void merge_table_for_terminal(struct buffer *out, const struct merged *merged, size_t most_rows);
/* report.md, of a size that suits a job summary. */
void merge_table_for_markdown(struct buffer *out, const struct merged *merged);

#endif
