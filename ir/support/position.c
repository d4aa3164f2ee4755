#include "ir/support/position.h"

#include "ir/support/files.h"

char *position_format(FilePosition position)
{
    if (!position.line)
        return g_strdup(position.file);
    return position.column
               ? g_strdup_printf("%s:%u:%u", position.file, position.line, position.column)
               : g_strdup_printf("%s:%u", position.file, position.line);
}

char *position_line_of(GBytes *text, uint32_t line)
{
    size_t size = 0;
    const char *at = text && line ? g_bytes_get_data(text, &size) : NULL;
    if (!size)
        return NULL;
    const char *end = at + size;
    while (--line) {
        at = memchr(at, '\n', end - at);
        if (!at)
            return NULL;
        at++;
    }
    const char *stop = memchr(at, '\n', end - at);
    return g_strchomp(g_strndup(at, (stop ? stop : end) - at));
}

char *position_path(FilePosition position)
{
    g_autofree char *directory = g_canonicalize_filename(position.directory, NULL);
    return g_canonicalize_filename(position.file, directory);
}

GBytes *position_read_file(FilePosition position)
{
    g_autofree char *path = position_path(position);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read(path, NULL) : NULL;
}

char *position_read_line(FilePosition position)
{
    g_autoptr(GBytes) text = position.line ? position_read_file(position) : NULL;
    return position_line_of(text, position.line);
}
