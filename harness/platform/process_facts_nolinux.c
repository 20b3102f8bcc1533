#include "platform/process_facts.h"

bool process_facts_read(struct arena *arena, int pid, struct process_facts *facts)
{
    (void)arena, (void)pid, (void)facts;
    return false;
}

bool process_children(struct arena *arena, const struct process_facts *process,
                      struct id_list *children)
{
    (void)arena, (void)process, (void)children;
    return false;
}

bool process_only_waits(struct arena *arena, const struct process_facts *process)
{
    (void)arena, (void)process;
    return false;
}

enum answer process_reaches(const struct process_facts *process, const char *path,
                            const char *host_path)
{
    (void)process, (void)path, (void)host_path;
    return ANSWER_UNKNOWN;
}

enum answer process_cannot_write(const struct process_facts *process, const char *path)
{
    (void)process, (void)path;
    return ANSWER_UNKNOWN;
}

enum answer process_lacks_variable(const struct process_facts *process, const char *variable)
{
    (void)process, (void)variable;
    return ANSWER_UNKNOWN;
}
