// Appending to a GString. A campaign prints millions of short pieces, and GLib's own functions take
// several calls for each before its version 2.76.
#ifndef ANALYSIS_FUZZ_GENERATOR_APPEND_H
#define ANALYSIS_FUZZ_GENERATOR_APPEND_H

#include <glib.h>
#include <stdint.h>

// The piece must not lie in the text.
static inline void append_bytes(GString *text, const char *piece, size_t length)
{
    size_t end = text->len + length;
    if (G_UNLIKELY(end >= text->allocated_len)) {
        g_string_append_len(text, piece, (gssize)length);
        return;
    }
    char *to = text->str + text->len;
    text->len = end;
    memcpy(to, piece, length);
    to[length] = '\0';
}

static inline void append_text(GString *text, const char *piece)
{
    append_bytes(text, piece, strlen(piece));
}

static inline void append_number(GString *text, int64_t number)
{
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    char digits[20];
    unsigned count = 0;
    do
        digits[count++] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        g_string_append_c(text, '-');
    while (count)
        append_bytes(text, &digits[--count], 1);
}

#endif
