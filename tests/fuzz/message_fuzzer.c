// The input is what arrives on a socket. Each two bits of a message's code say what is read from it
// next. What could be read must give the same bytes when it is written again.
#include "fuzzer.h"

#include "programs/protocol/message.h"

#include <sys/socket.h>
#include <unistd.h>

static void copy_field(unsigned kind, Message *from, Message *to)
{
    size_t size;
    uint32_t word;
    if (kind == 0) {
        message_put_number(to, message_get_number(from));
    } else if (kind == 1) {
        size = message_get_count(from);
        g_assert(size <= from->size);
        message_put_number(to, size);
    } else if (kind == 2) {
        const char *bytes = message_get_bytes(from, &size);
        g_assert(bytes[size] == '\0');
        message_put_bytes(to, bytes, size);
    } else {
        message_get_struct(from, &word, sizeof word);
        message_put_bytes(to, &word, sizeof word);
    }
}

static void read_fields(Message *message)
{
    Message copy = {0};
    for (unsigned shift = 0; shift < 32; shift += 2) {
        copy_field(message->code >> shift & 3, message, &copy);
        g_assert(message->has_failed || (copy.size == message->position &&
                                         memcmp(copy.data, message->data, copy.size) == 0));
    }
    message_clear(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0 ||
        send(ends[0], data, size, MSG_DONTWAIT) < 0)
        g_error("cannot send the input");
    close(ends[0]);
    Message message = {0};
    while (message_receive(ends[1], &message))
        read_fields(&message);
    message_clear(&message);
    close(ends[1]);
    return 0;
}
