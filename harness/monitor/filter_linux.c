/* Which calls are paused, and how the filter gets into a child. */
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "monitor/internal_linux.h"
#include "platform/descriptor_passing_linux.h"

#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

/* clang-format off */
#define PRIVILEGED(name) {#name, "", ACCESS_PRIVILEGED, false}
static const struct call_rule rules[] = {
    {"stat", "p", ACCESS_LOOKUP, true},             {"lstat", "p", ACCESS_LOOKUP, false},
    {"newfstatat", "dp-a", ACCESS_LOOKUP, true},    {"statx", "dpa", ACCESS_LOOKUP, true},
    {"access", "p", ACCESS_LOOKUP, true},           {"faccessat", "dp", ACCESS_LOOKUP, true},
    {"faccessat2", "dp-a", ACCESS_LOOKUP, true},    {"statfs", "p", ACCESS_LOOKUP, true},
    {"readlink", "p", ACCESS_LOOKUP, false},        {"readlinkat", "dp", ACCESS_LOOKUP, false},
    {"getxattr", "p", ACCESS_LOOKUP, true},         {"lgetxattr", "p", ACCESS_LOOKUP, false},
    {"listxattr", "p", ACCESS_LOOKUP, true},        {"llistxattr", "p", ACCESS_LOOKUP, false},
    {"inotify_add_watch", "-p", ACCESS_LOOKUP, true},
    {"open", "po", ACCESS_READ, true},              {"openat", "dpo", ACCESS_READ, true},
    {"openat2", "dph", ACCESS_READ, true},
    {"chdir", "p", ACCESS_CHDIR, true},             {"fchdir", "f", ACCESS_CHDIR, true},
    {"execve", "pv", ACCESS_EXEC, true},            {"execveat", "dpv-a", ACCESS_EXEC, true},
    {"creat", "p", ACCESS_WRITE, true},             {"truncate", "p", ACCESS_WRITE, true},
    {"mknod", "pm", ACCESS_WRITE, false},           {"mknodat", "dpm", ACCESS_WRITE, false},
    {"chmod", "p", ACCESS_ATTRIBUTES, true},        {"fchmod", "f", ACCESS_ATTRIBUTES, true},
    {"fchmodat", "dp", ACCESS_ATTRIBUTES, true},    {"fchmodat2", "dp-a", ACCESS_ATTRIBUTES, true},
    {"chown", "p", ACCESS_ATTRIBUTES, true},        {"lchown", "p", ACCESS_ATTRIBUTES, false},
    {"fchown", "f", ACCESS_ATTRIBUTES, true},       {"fchownat", "dp--a", ACCESS_ATTRIBUTES, true},
    {"utime", "p", ACCESS_ATTRIBUTES, true},        {"utimes", "p", ACCESS_ATTRIBUTES, true},
    {"futimesat", "dp", ACCESS_ATTRIBUTES, true},   {"utimensat", "dp-a", ACCESS_ATTRIBUTES, true},
    {"setxattr", "p", ACCESS_ATTRIBUTES, true},     {"removexattr", "p", ACCESS_ATTRIBUTES, true},
    {"lsetxattr", "p", ACCESS_ATTRIBUTES, false},   {"lremovexattr", "p", ACCESS_ATTRIBUTES, false},
    {"fsetxattr", "f", ACCESS_ATTRIBUTES, true},    {"fremovexattr", "f", ACCESS_ATTRIBUTES, true},
    {"ioctl", "fr", ACCESS_ATTRIBUTES, true},
    {"mkdir", "p", ACCESS_MKDIR, false},            {"mkdirat", "dp", ACCESS_MKDIR, false},
    {"unlink", "p", ACCESS_REMOVE, false},          {"unlinkat", "dp", ACCESS_REMOVE, false},
    {"rmdir", "p", ACCESS_REMOVE, false},           {"rename", "pP", ACCESS_RENAME, false},
    {"renameat", "dpDP", ACCESS_RENAME, false},     {"renameat2", "dpDP", ACCESS_RENAME, false},
    {"link", "Pp", ACCESS_LINK, false},             {"linkat", "DPdpa", ACCESS_LINK, false},
    {"symlink", "tp", ACCESS_SYMLINK, false},       {"symlinkat", "tdp", ACCESS_SYMLINK, false},
    {"connect", "-s", ACCESS_CONNECT, true},        {"sendto", "----s", ACCESS_CONNECT, true},
    {"sendmsg", "-g", ACCESS_CONNECT, true},        {"sendmmsg", "-G", ACCESS_CONNECT, true},
    {"bind", "-s", ACCESS_BIND, false},
    {"kill", "in", ACCESS_SIGNAL, false},           {"rt_sigqueueinfo", "in", ACCESS_SIGNAL, false},
    {"tkill", "in", ACCESS_SIGNAL, false},          {"tgkill", "i-n", ACCESS_SIGNAL, false},
    {"rt_tgsigqueueinfo", "i-n", ACCESS_SIGNAL, false},
    {"pidfd_send_signal", "fn", ACCESS_SIGNAL, false},
    {"prctl", "c", ACCESS_CHDIR, false}, /* only for tree_note; never recorded */
    PRIVILEGED(mount), PRIVILEGED(umount2), PRIVILEGED(pivot_root), PRIVILEGED(chroot),
    PRIVILEGED(move_mount), PRIVILEGED(open_tree), PRIVILEGED(fsopen), PRIVILEGED(fsconfig),
    PRIVILEGED(fsmount), PRIVILEGED(fspick), PRIVILEGED(mount_setattr), PRIVILEGED(setns),
    PRIVILEGED(swapon), PRIVILEGED(swapoff), PRIVILEGED(quotactl), PRIVILEGED(quotactl_fd),
    PRIVILEGED(acct), PRIVILEGED(open_by_handle_at), PRIVILEGED(fanotify_init), PRIVILEGED(ptrace),
    PRIVILEGED(process_vm_writev), PRIVILEGED(process_madvise), PRIVILEGED(pidfd_getfd),
    PRIVILEGED(reboot), PRIVILEGED(kexec_load), PRIVILEGED(kexec_file_load), PRIVILEGED(bpf),
    PRIVILEGED(init_module), PRIVILEGED(finit_module), PRIVILEGED(delete_module),
    PRIVILEGED(settimeofday), PRIVILEGED(clock_settime), PRIVILEGED(clock_adjtime),
    PRIVILEGED(adjtimex), PRIVILEGED(sethostname), PRIVILEGED(setdomainname), PRIVILEGED(syslog),
    PRIVILEGED(iopl), PRIVILEGED(ioperm), PRIVILEGED(vhangup), PRIVILEGED(perf_event_open),
    PRIVILEGED(add_key), PRIVILEGED(request_key), PRIVILEGED(keyctl),
};
/* clang-format on */

/* Pauses the call when the argument with this letter has these bits. */
static int pause_if(scmp_filter_ctx context, int number, const struct call_rule *rule, char letter,
                    uint32_t mask, uint32_t value)
{
    unsigned argument = (unsigned)(strchr(rule->arguments, letter) - rule->arguments);
    return seccomp_rule_add(context, SCMP_ACT_NOTIFY, number, 1,
                            SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value));
}

/* Each pause costs microseconds, so the kernel sorts out what it can. Gives 0 on success. */
static int add_rule(scmp_filter_ctx context, int number, const struct call_rule *rule,
                    enum watch_scope scope, uint64_t pass)
{
    const char *letters = rule->arguments;
    if (rule->kind == ACCESS_LOOKUP && scope != WATCH_EVERYTHING)
        return 0;
    if (rule->kind == ACCESS_LOOKUP && strchr(letters, 'a')) /* glibc's fstat has this flag */
        return pause_if(context, number, rule, 'a', AT_EMPTY_PATH, 0);
    if (strchr(letters, 'o') && scope == WATCH_CHANGES)
        return pause_if(context, number, rule, 'o', O_WRONLY, O_WRONLY) ||
               pause_if(context, number, rule, 'o', O_RDWR, O_RDWR) ||
               pause_if(context, number, rule, 'o', O_CREAT, O_CREAT) ||
               pause_if(context, number, rule, 'o', O_TRUNC, O_TRUNC);
    if (strchr(letters, 'r'))
        return pause_if(context, number, rule, 'r', UINT32_MAX, FS_IOC_SETFLAGS) ||
               pause_if(context, number, rule, 'r', UINT32_MAX, FS_IOC_FSSETXATTR);
    if (strchr(letters, 'c'))
        return pause_if(context, number, rule, 'c', UINT32_MAX, PR_SET_NO_NEW_PRIVS);
    if (number == SYS_sendto)
        return seccomp_rule_add(context, SCMP_ACT_NOTIFY, number, 1, SCMP_A4(SCMP_CMP_NE, 0, 0));
    if (number == SYS_sendmsg)
        return seccomp_rule_add(context, SCMP_ACT_NOTIFY, number, 1, SCMP_A3(SCMP_CMP_NE, pass, 0));
    return seccomp_rule_add(context, SCMP_ACT_NOTIFY, number, 0);
}

static bool add_rules(scmp_filter_ctx context, enum watch_scope scope, struct filter *filter)
{
    enum { FCHMODAT2 = 452 }; /* on every architecture; libseccomp names it from 2.5.5 on */
    for (const struct call_rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        int number =
            strcmp(rule->name, "fchmodat2") ? seccomp_syscall_resolve_name(rule->name) : FCHMODAT2;
        if (number == __NR_SCMP_ERROR)
            return false;
        if (number < 0) /* this architecture lacks it */
            continue;
        filter->rules[number] = rule;
        if (add_rule(context, number, rule, scope, filter->pass) != 0)
            return false;
    }
    /* A ring does its work without calls. Programs fall back when there is none. */
    return seccomp_rule_add(context, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup), 0) == 0;
}

static bool export_program(struct arena *arena, scmp_filter_ctx context, struct filter *filter)
{
    /* What libseccomp cannot say: pause all foreign calls, and refuse unknown ones (x32 too). */
    const struct sock_filter head[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, filter->architecture, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
    };
    struct sock_filter *code = ARENA_ARRAY(arena, struct sock_filter, BPF_MAXINSNS);
    int file = memfd_create("filter", MFD_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = -1;
    if (seccomp_export_bpf(context, file) == 0)
        size = pread(file, code + COUNT_OF(head), BPF_MAXINSNS * sizeof *code - sizeof head, 0);
    close(file);
    memcpy(code, head, sizeof head);
    filter->program = (struct sock_fprog){COUNT_OF(head) + size / sizeof *code, code};
    return size > 0;
}

int filter_build(struct arena *arena, enum watch_scope scope, struct filter *filter)
{
    /* libseccomp keeps what it learns about the kernel in unguarded globals. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    filter->architecture = seccomp_arch_native();
    if (filter->architecture != SCMP_ARCH_X86_64 && filter->architecture != SCMP_ARCH_AARCH64)
        return ENOTSUP;
    if (getrandom(&filter->pass, sizeof filter->pass, 0) < 0)
        return errno;
    pthread_mutex_lock(&lock);
    scmp_filter_ctx context = seccomp_init(SCMP_ACT_ALLOW);
    bool ok =
        context && add_rules(context, scope, filter) && export_program(arena, context, filter);
    seccomp_release(context);
    pthread_mutex_unlock(&lock);
    return ok ? 0 : ENOTSUP;
}

static int load(const struct filter *filter)
{
    unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    /* From Linux 5.19 on, a signal need not interrupt a call that we are looking at. */
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                            flags | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, &filter->program);
    if (listener < 0 && errno == EINVAL)
        listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter->program);
    return (int)listener;
}

int filter_install(const struct filter *filter, int channel)
{
    struct handover handover;
    memset(&handover, 0, sizeof handover);
    handover.server = getpid();
    handover.keeper = getppid();
    int listener = load(filter);
    if (listener < 0 && errno == EACCES) { /* without CAP_SYS_ADMIN */
        handover.has_set_no_new_privs = prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) == 0;
        listener = load(filter);
    }
    if (listener < 0)
        return errno;
    int cause = descriptors_send(channel, &listener, 1, (struct iovec){&handover, sizeof handover},
                                 filter->pass);
    /* With a copy left here, a call would wait for ever once the supervisor is gone. */
    close(listener);
    return cause;
}

int filter_receive(int channel, struct handover *handover)
{
    return descriptor_receive(channel, (struct iovec){handover, sizeof *handover});
}
