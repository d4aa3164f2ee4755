#include "sim/runtime/host_message.h"

typedef struct {
    const GString *message;
    size_t at;
} MessageCursor;

static bool next_number(void *context, G_GNUC_UNUSED WantedNumber wanted, uint64_t *bits)
{
    MessageCursor *cursor = context;
    if (cursor->at + HOST_MESSAGE_WORD > cursor->message->len)
        return false;
    memcpy(bits, cursor->message->str + cursor->at, HOST_MESSAGE_WORD);
    cursor->at += HOST_MESSAGE_WORD;
    return true;
}

static char *next_string(void *context)
{
    MessageCursor *cursor = context;
    if (cursor->at >= cursor->message->len)
        return NULL;
    const char *string = cursor->message->str + cursor->at;
    cursor->at += (strlen(string) / HOST_MESSAGE_WORD + 1) * HOST_MESSAGE_WORD;
    return g_strdup(string);
}

GString *host_message_text(const GString *message)
{
    MessageCursor cursor = {message, HOST_MESSAGE_WORD};
    g_autofree char *format = next_string(&cursor);
    return format ? format_message(format, &(FormatArguments){&cursor, next_number, next_string})
                  : NULL;
}
