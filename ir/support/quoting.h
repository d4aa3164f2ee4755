// Text with quotes in it, and text that must stay text.
#ifndef IR_SUPPORT_QUOTING_H
#define IR_SUPPORT_QUOTING_H

#include <stddef.h>

// The first of `characters` that is outside a quoted string, or the end of the text.
const char *text_find_unquoted(const char *text, const char *characters);

// Any text made safe for a terminal: control characters other than newline and tab, and bytes that
// are not UTF-8, become \XX. Free with g_free.
char *text_printable(const char *text);
// The same for bytes that may include NUL.
char *bytes_printable(const char *text, size_t size);
// text_printable with spaces for line breaks and tabs.
char *text_on_one_line(const char *text);

// Any text as one word of a shell command, on one printable line. Free with g_free.
char *text_shell_word(const char *text);

#endif
