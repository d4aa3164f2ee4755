// HIP's printf builds a message in several calls to the host. It has 64-bit words: a header, the
// format, then each argument, with strings in place and padded to whole words.
#ifndef SIM_RUNTIME_HOST_MESSAGE_H
#define SIM_RUNTIME_HOST_MESSAGE_H

#include "sim/runtime/format.h"

enum { HOST_MESSAGE_WORD = 8, HOST_CALL_WORDS = 7 };

// The first word of a call says whether it begins or ends a message, and how many words follow.
enum { HOST_CALL_BEGINS = 1, HOST_CALL_ENDS = 2 };

static inline unsigned host_call_word_count(uint64_t descriptor)
{
    return descriptor >> 5 & HOST_CALL_WORDS;
}

static inline void host_message_append(GString *message, uint64_t word)
{
    g_string_append_len(message, (const char *)&word, HOST_MESSAGE_WORD);
}

// What the message prints, or NULL if it has no format.
GString *host_message_text(const GString *message);

#endif
