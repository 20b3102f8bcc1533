/* What identifies the machine and the user that a run happens on. */
#ifndef CONFCHECK_RUN_HOST_H
#define CONFCHECK_RUN_HOST_H

#include "judge/scan.h"

/* Adds the real home ("<home>"), the working directory ("{cwd}") and the user name ("<user>"). */
void host_add_secrets(struct arena *arena, struct secret_list *secrets);

#endif
