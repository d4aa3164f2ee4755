// A place in a user's file.
#ifndef IR_SUPPORT_POSITION_H
#define IR_SUPPORT_POSITION_H

#include <glib.h>
#include <stdint.h>

typedef struct {
    const char *file;      // NULL if there is no position; borrowed
    const char *directory; // what a relative `file` is relative to; may be empty
    uint32_t line, column; // 0 if unknown
} FilePosition;

// "file:line:column", as far as those are known. Free with g_free.
char *position_format(FilePosition position);
// A line of a text, counted from 1, or NULL. Free with g_free.
char *position_line_of(GBytes *text, uint32_t line);
// The absolute path of the position's file. Free with g_free.
char *position_path(FilePosition position);
// The position's file, or NULL if that cannot be read.
GBytes *position_read_file(FilePosition position);
// The position's line of its file, or NULL if that cannot be read. Free with g_free.
char *position_read_line(FilePosition position);

#endif
