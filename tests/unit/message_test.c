#include "programs/protocol/message.h"

#include <criterion/criterion.h>
#include <sys/socket.h>
#include <unistd.h>

// The other side hangs up after the header, which is no failure of the message.
static bool refuses_header(uint64_t size)
{
    int ends[2];
    uint64_t header[] = {0, size};
    cr_assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
              write(ends[0], header, sizeof header) == sizeof header && close(ends[0]) == 0);
    Message message = {0};
    cr_expect_not(message_receive(ends[1], &message));
    bool has_failed = message.has_failed;
    message_clear(&message);
    close(ends[1]);
    return has_failed;
}

Test(message, it_has_up_to_1_gib)
{
    cr_expect_not(refuses_header(1 << 30));
    cr_expect(refuses_header((1 << 30) + 1));
}
