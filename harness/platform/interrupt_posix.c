#include "platform/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_bool is_requested;

static void request(int number)
{
    (void)number;
    is_requested = true;
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = request, .sa_flags = SA_RESTART}, hang_up;
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* nohup asks for the run to outlive its terminal. */
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

bool interrupt_is_requested(void)
{
    return is_requested;
}
