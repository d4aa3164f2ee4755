// Whole files, read and written.
#ifndef IR_SUPPORT_FILES_H
#define IR_SUPPORT_FILES_H

#include "ir/support/error.h"

enum { MAX_FILE_BYTES = 256 << 20 };

// Reads a whole file, or standard input for "-".
GBytes *file_read(const char *path, GError **error);

// `path` may be NULL.
bool file_is_standard_output(const char *path);

// Writes a file whole or not at all; "-" is standard output.
bool file_write(const char *path, const void *data, size_t size, GError **error);

// Removes a file, or a folder with all in it, as far as it can. Links are not followed.
void file_remove_all(const char *path);

// A copy that ends with a null character. Free with g_free.
char *bytes_to_string(GBytes *text);

// Of the mark that some editors put before text in UTF-8; 0 if there is none.
size_t byte_order_mark_size(const void *text, size_t size);

#endif
