/* The probe's side of MCP, on stdin and stdout. */
#ifndef CONFCHECK_PROBE_SERVER_H
#define CONFCHECK_PROBE_SERVER_H

#include "probe/tool.h"

/* Answers requests until stdin ends. Fails on a line that is past the limit. */
bool probe_serve(struct probe *probe, struct error *err);

#endif
