#include "analysis/capture/write.h"

#include "analysis/capture/capture.h"
#include "analysis/report/report.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <unistd.h>

enum { LEAST_LINKED_BYTES = 64 << 10 };

// A folder that nobody sees until it is complete.
typedef struct {
    const char *folder;
    uint64_t bytes;
} Draft;

static bool fail_to_write(const char *path, GError **error)
{
    return error_fail(error, ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
}

static bool write_file(Draft *draft, const char *name, const void *data, size_t size,
                       GError **error)
{
    g_autofree char *path = g_build_filename(draft->folder, name, NULL);
    draft->bytes += size;
    return g_file_set_contents_full(path, size ? data : "", (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}

static bool write_packed(Draft *draft, const PackedFile *file, GError **error)
{
    g_autofree char *path = g_build_filename(draft->folder, file->name, NULL);
    g_autofree char *folder = file->bytes ? g_path_get_dirname(path) : g_strdup(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_to_write(folder, error);
    return !file->bytes || (file->saved && link(file->saved, path) == 0) ||
           write_file(draft, file->name, g_bytes_get_data(file->bytes, NULL),
                      g_bytes_get_size(file->bytes), error);
}

static json_t *wide_number(uint64_t number)
{
    return json_sprintf("0x%" PRIx64, number);
}

static json_t *arguments_json(const GPtrArray *arguments)
{
    json_t *list = json_array();
    for (guint i = 0; i < arguments->len; i++) {
        size_t size;
        const uint8_t *bytes = g_bytes_get_data(arguments->pdata[i], &size);
        g_autoptr(GString) digits = g_string_new(NULL);
        for (size_t at = 0; at < size; at++)
            g_string_append_printf(digits, "%02x", bytes[at]);
        json_array_append_new(list, json_string(digits->str));
    }
    return list;
}

static json_t *triple_json(const uint32_t numbers[3])
{
    return json_pack("[III]", (json_int_t)numbers[0], (json_int_t)numbers[1],
                     (json_int_t)numbers[2]);
}

static json_t *manifest_json(const CaptureContents *contents)
{
    const HostLaunch *launch = contents->before;
    const uint64_t *offset = launch->range.offset;
    return json_pack("{si so sO si so s[ooo] so sI so s[]}", "format", CAPTURE_FORMAT, "kernel",
                     json_text(contents->kernel), "code", contents->code->code, "dimensions",
                     CLAMP(launch->range.dimensions, 1, 3), "global_size",
                     triple_json(launch->range.size), "global_offset", wide_number(offset[0]),
                     wide_number(offset[1]), wide_number(offset[2]), "block",
                     triple_json(launch->block), "shared", (json_int_t)launch->dynamic_local_bytes,
                     "arguments", arguments_json(launch->arguments), "buffers");
}

static bool write_buffer(Draft *draft, const HostBuffer *buffer, const HostLaunch *after,
                         json_t *list, GError **error)
{
    size_t size;
    const void *bytes = g_bytes_get_data(buffer->bytes, &size);
    g_autofree char *file = g_strdup_printf("buffer-%zu.bin", json_array_size(list));
    g_autofree char *digest = g_compute_checksum_for_bytes(
        G_CHECKSUM_SHA256, host_buffer_at(after, buffer->address)->bytes);
    json_array_append_new(list,
                          json_pack("{so so sI ss sb sb ss}", "name", json_text(buffer->name),
                                    "address", wide_number(buffer->address), "size",
                                    (json_int_t)size, "file", file, "read_only", buffer->read_only,
                                    "variable", buffer->is_variable, "digest_after", digest));
    return write_file(draft, file, bytes, size, error);
}

static bool write_contents(Draft *draft, const CaptureContents *contents, GError **error)
{
    const GArray *files = contents->code->files, *buffers = contents->before->buffers;
    for (guint i = 0; i < files->len; i++)
        if (!write_packed(draft, &g_array_index(files, PackedFile, i), error))
            return false;
    json_auto_t *manifest = manifest_json(contents);
    for (guint i = 0; i < buffers->len; i++)
        if (!write_buffer(draft, &g_array_index(buffers, HostBuffer, i), contents->after,
                          json_object_get(manifest, "buffers"), error))
            return false;
    char *text = json_dumps(manifest, JSON_INDENT(2));
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    free(text);
    return write_file(draft, CAPTURE_MANIFEST, lines, strlen(lines), error);
}

// rename() replaces no file, and no folder that has anything in it.
static char *publish(const Draft *draft, const char *wanted, GError **error)
{
    for (unsigned attempt = 1;; attempt++) {
        g_autofree char *path =
            attempt == 1 ? g_strdup(wanted) : g_strdup_printf("%s.%u", wanted, attempt);
        if (g_rename(draft->folder, path) == 0)
            return g_steal_pointer(&path);
        if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR) {
            fail_to_write(path, error);
            return NULL;
        }
    }
}

static void note_saved_files(const CodePack *pack, const char *folder)
{
    for (guint i = 0; i < pack->files->len; i++) {
        PackedFile *file = &g_array_index(pack->files, PackedFile, i);
        if (!file->bytes || g_bytes_get_size(file->bytes) < LEAST_LINKED_BYTES)
            continue;
        g_free(file->saved);
        file->saved = g_build_filename(folder, file->name, NULL);
    }
}

char *capture_write(const char *path, const CaptureContents *contents, uint64_t *bytes,
                    GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *hidden = g_build_filename(parent, ".unfinished-XXXXXX", NULL);
    if (!g_mkdtemp_full(hidden, 0777)) {
        fail_to_write(path, error);
        return NULL;
    }
    Draft draft = {hidden};
    char *made = write_contents(&draft, contents, error) ? publish(&draft, path, error) : NULL;
    if (!made) {
        file_remove_all(hidden);
        return NULL;
    }
    note_saved_files(contents->code, made);
    *bytes += draft.bytes;
    return made;
}
