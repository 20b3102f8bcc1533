#include "platform/descriptor_passing_linux.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

union control_data {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(MAX_PASSED_DESCRIPTORS * sizeof(int))];
};

static struct msghdr message_of(struct iovec *body, union control_data *control, size_t count)
{
    return (struct msghdr){.msg_iov = body,
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = CMSG_SPACE(count * sizeof(int))};
}

int descriptors_send(int socket, const int *descriptors, size_t count, struct iovec body,
                     uint64_t tag)
{
    union control_data control = {.bytes = {}};
    struct msghdr message = message_of(&body, &control, count);
    size_t size = count * sizeof *descriptors;

    if (count > MAX_PASSED_DESCRIPTORS)
        return EINVAL;
    control.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(control.bytes + CMSG_LEN(0), descriptors, size);
    return syscall(SYS_sendmsg, socket, &message, MSG_NOSIGNAL, tag) < 0 ? errno : 0;
}

int descriptor_receive(int socket, struct iovec body)
{
    union control_data control;
    struct msghdr message = message_of(&body, &control, 1);
    int descriptor = -1;

    if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) > 0 && CMSG_FIRSTHDR(&message))
        memcpy(&descriptor, control.bytes + CMSG_LEN(0), sizeof descriptor);
    return descriptor;
}
