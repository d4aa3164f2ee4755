#include "ir/support/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

// Reads in pieces, so that an endless pipe or device meets the size limit.
static GBytes *read_stream(FILE *stream, const char *path, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint8 piece[1 << 16];
    size_t count;
    while (bytes->len <= MAX_FILE_BYTES && (count = fread(piece, 1, sizeof piece, stream)) > 0)
        g_byte_array_append(bytes, piece, count);
    if (ferror(stream))
        error_fail(error, ERROR_INPUT, "%s: cannot read: %s", path, g_strerror(errno));
    else if (bytes->len > MAX_FILE_BYTES)
        error_fail(error, ERROR_INPUT, "%s: larger than the limit of %d MiB", path,
                   MAX_FILE_BYTES >> 20);
    else
        return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    return NULL;
}

GBytes *file_read(const char *path, GError **error)
{
    if (g_str_equal(path, "-"))
        return read_stream(stdin, "<stdin>", error);
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        error_fail(error, ERROR_INPUT, "%s: cannot open: %s", path, g_strerror(errno));
        return NULL;
    }
    GBytes *bytes = read_stream(stream, path, error);
    fclose(stream);
    return bytes;
}

bool file_is_standard_output(const char *path)
{
    return path && (g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout"));
}

bool file_write(const char *path, const void *data, size_t size, GError **error)
{
    // Renaming over a device or a pipe would replace it.
    bool is_stdout = file_is_standard_output(path);
    if (is_stdout ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        FILE *stream = is_stdout ? stdout : fopen(path, "wb");
        bool written =
            stream && (!size || fwrite(data, size, 1, stream) == 1) && fflush(stream) == 0;
        int cause = errno;
        if (stream && !is_stdout)
            fclose(stream);
        return written ||
               error_fail(error, ERROR_USAGE, "cannot write %s: %s", path, g_strerror(cause));
    }
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents(path, size ? data : "", (gssize)size, &cause))
        return true;
    // GLib's message names its temporary file; only the cause at its end is of use.
    const char *reason = g_strrstr(cause->message, ": ");
    return error_fail(error, ERROR_USAGE,
                      "cannot write %s%s; choose a path in a folder that exists and is writable",
                      path, reason ? reason : "");
}

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *status,
                      G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void file_remove_all(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

char *bytes_to_string(GBytes *text)
{
    size_t size;
    const char *data = g_bytes_get_data(text, &size);
    return g_strndup(size ? data : "", size);
}

size_t byte_order_mark_size(const void *text, size_t size)
{
    static const guint8 mark[] = {0xef, 0xbb, 0xbf};
    return size >= sizeof mark && memcmp(text, mark, sizeof mark) == 0 ? sizeof mark : 0;
}
