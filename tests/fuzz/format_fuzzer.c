// The input is a printf format and its arguments, as HIP's printf sends them.
#include "fuzzer.h"

#include "sim/runtime/host_message.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) message = g_string_new(NULL);
    host_message_append(message, 0);
    g_string_append_len(message, (const char *)data, (gssize)size);
    const char *format = message->str + HOST_MESSAGE_WORD;
    g_autoptr(GString) text = host_message_text(message);
    g_assert(size ? strncmp(text->str, format, strcspn(format, "%")) == 0 : !text);
    return 0;
}
