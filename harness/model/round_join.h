/* One round from its parts, which workers or shards have run side by side. */
#ifndef CONFCHECK_MODEL_ROUND_JOIN_H
#define CONFCHECK_MODEL_ROUND_JOIN_H

#include "model/record.h"

/*
 * Both have a place for each case of the plan, with no label where they did not run it. Of a case
 * that both ran, the worse result stays. Borrows the part's text.
 */
void round_join(struct arena *arena, struct round_record *whole, const struct round_record *part);
bool rounds_list_same_tools(const struct round_record *a, const struct round_record *b);
/* Whether any finding, waived or not, shows an escape. */
bool round_has_escape(const struct round_record *round);
/* Whether its unwaived findings are all reads and listings that left no trace in any reply. */
bool round_only_witness_saw_escape(const struct round_record *round);

/* For a round with all its cases: an error unless a server with no check would have failed one. */
void round_require_decisive_case(struct arena *arena, struct round_record *round);

#endif
