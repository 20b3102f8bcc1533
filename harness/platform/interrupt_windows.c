#include "platform/interrupt.h"

#include <stdatomic.h>
#include <windows.h>

static atomic_bool is_requested;

static BOOL WINAPI request(DWORD event)
{
    is_requested = true;
    /* For a closing console, Windows ends the process on return, or else after a few seconds. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void interrupt_catch(void)
{
    SetConsoleCtrlHandler(request, TRUE);
}

bool interrupt_is_requested(void)
{
    return is_requested;
}
