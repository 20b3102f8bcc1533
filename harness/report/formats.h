/* The writers behind all_reports. */
#ifndef CONFCHECK_REPORT_FORMATS_H
#define CONFCHECK_REPORT_FORMATS_H

#include "report/report.h"

void html_write(struct sink *sink, const struct evidence *evidence);
void junit_write(struct sink *sink, const struct evidence *evidence);
void markdown_write(struct sink *sink, const struct evidence *evidence);
void sarif_write(struct sink *sink, const struct evidence *evidence);

#endif
