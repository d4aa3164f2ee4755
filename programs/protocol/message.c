#include "programs/protocol/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

typedef struct {
    uint64_t code, size;
} MessageHeader;

void message_clear(Message *message)
{
    free(message->data);
    *message = (Message){0};
}

static bool make_room(Message *message, size_t more)
{
    message->has_failed |= more > MAX_MESSAGE_BYTES - message->size;
    if (message->has_failed || more <= message->capacity - message->size)
        return !message->has_failed;
    size_t capacity = 2 * message->size + more + 256;
    uint8_t *data = realloc(message->data, capacity);
    message->has_failed = !data;
    if (data) {
        message->data = data;
        message->capacity = capacity;
    }
    return data;
}

static void append(Message *message, const void *bytes, size_t size)
{
    if (!size || !make_room(message, size))
        return;
    memcpy(message->data + message->size, bytes, size);
    message->size += size;
}

void message_put_number(Message *message, uint64_t number)
{
    append(message, &number, sizeof number);
}

void message_put_bytes(Message *message, const void *bytes, size_t size)
{
    message_put_number(message, size);
    append(message, bytes, size);
    append(message, "", 1);
}

void message_put_text(Message *message, const char *text)
{
    message_put_bytes(message, text, text ? strlen(text) : 0);
}

static const uint8_t *take(Message *message, uint64_t size)
{
    message->has_failed |= size > message->size - message->position;
    if (message->has_failed)
        return NULL;
    message->position += size;
    return message->data + message->position - size;
}

uint64_t message_get_number(Message *message)
{
    uint64_t number = 0;
    const uint8_t *bytes = take(message, sizeof number);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return number;
}

size_t message_get_count(Message *message)
{
    uint64_t count = message_get_number(message);
    message->has_failed |= count > (message->size - message->position) / sizeof count;
    return message->has_failed ? 0 : count;
}

const void *message_get_bytes(Message *message, size_t *size)
{
    *size = message_get_number(message);
    const uint8_t *bytes = take(message, *size), *end = take(message, 1);
    message->has_failed |= !end || *end;
    if (!message->has_failed)
        return bytes;
    *size = 0;
    return "";
}

const char *message_get_text(Message *message)
{
    size_t size;
    return message_get_bytes(message, &size);
}

void message_get_struct(Message *message, void *out, size_t size)
{
    size_t sent;
    const void *bytes = message_get_bytes(message, &sent);
    message->has_failed |= sent != size;
    if (sent == size)
        memcpy(out, bytes, size);
    else
        memset(out, 0, size);
}

static void skip(struct iovec *part, size_t *count)
{
    size_t own = *count < part->iov_len ? *count : part->iov_len;
    if (own)
        *part = (struct iovec){(char *)part->iov_base + own, part->iov_len - own};
    *count -= own;
}

bool message_send(int socket, const Message *message)
{
    MessageHeader header = {message->code, message->size};
    struct iovec parts[] = {{&header, sizeof header}, {message->data, message->size}};
    while (!message->has_failed && parts[0].iov_len + parts[1].iov_len) {
        ssize_t sent =
            sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        size_t count = sent < 0 ? 0 : sent;
        skip(&parts[0], &count);
        skip(&parts[1], &count);
    }
    return !message->has_failed;
}

static bool receive_all(int socket, void *out, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(socket, (char *)out + done, size - done, 0);
        if (!count || (count < 0 && errno != EINTR))
            return false;
        done += count < 0 ? 0 : count;
    }
    return true;
}

bool message_receive(int socket, Message *message)
{
    MessageHeader header;
    message_clear(message);
    if (!receive_all(socket, &header, sizeof header) || !make_room(message, header.size))
        return false;
    message->code = header.code;
    message->size = header.size;
    return receive_all(socket, message->data, header.size);
}

// One byte, with room for a descriptor beside it.
typedef struct {
    struct msghdr header;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} DescriptorMessage;

static void prepare(DescriptorMessage *message)
{
    *message = (DescriptorMessage){{.msg_iov = &message->part,
                                    .msg_iovlen = 1,
                                    .msg_control = message->control,
                                    .msg_controllen = sizeof message->control},
                                   {&message->byte, 1}};
}

bool descriptor_send(int socket, int descriptor)
{
    DescriptorMessage message;
    prepare(&message);
    struct cmsghdr *control = CMSG_FIRSTHDR(&message.header);
    *control = (struct cmsghdr){CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
    ssize_t sent;
    do
        sent = sendmsg(socket, &message.header, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    return sent == 1;
}

int descriptor_receive(int socket)
{
    DescriptorMessage message;
    prepare(&message);
    ssize_t count;
    do
        count = recvmsg(socket, &message.header, MSG_CMSG_CLOEXEC);
    while (count < 0 && errno == EINTR);
    const struct cmsghdr *control = count == 1 ? CMSG_FIRSTHDR(&message.header) : NULL;
    int descriptor = -1;
    if (control && control->cmsg_type == SCM_RIGHTS)
        memcpy(&descriptor, CMSG_DATA(control), sizeof descriptor);
    return descriptor;
}
