#include "ir/cache.h"

#include "ir/support/files.h"

#include <glib/gstdio.h>
#include <utime.h>

enum {
    MAX_CACHE_BYTES = 512 << 20,
    // Counting a small file as this large also bounds the number of files to look through.
    LEAST_FILE_BYTES = 64 << 10,
    // An entry starts with the MD5 digest of the rest in hex, which shows damage.
    HEADER_BYTES = 32,
};

typedef struct {
    char *path;
    time_t used;
    goffset size;
} CachedFile;

char *ir_cache_folder(void)
{
    const char *chosen = g_getenv("WAVESIM_CACHE");
    if (g_strcmp0(chosen, "off") == 0)
        return NULL;
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "wavesim", NULL);
    return g_canonicalize_filename(chosen && *chosen ? chosen : usual, NULL);
}

GVariant *ir_cache_load(const char *key, const GVariantType *type)
{
    g_autofree char *folder = ir_cache_folder();
    g_autofree char *path = folder ? g_build_filename(folder, "compiled", key, NULL) : NULL;
    g_autoptr(GBytes) file =
        path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read(path, NULL) : NULL;
    if (!file || g_bytes_get_size(file) < HEADER_BYTES)
        return NULL;
    g_autoptr(GBytes) body =
        g_bytes_new_from_bytes(file, HEADER_BYTES, g_bytes_get_size(file) - HEADER_BYTES);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, body);
    if (memcmp(digest, g_bytes_get_data(file, NULL), HEADER_BYTES) != 0)
        return NULL;
    g_utime(path, NULL);
    return g_variant_ref_sink(g_variant_new_from_bytes(type, body, false));
}

// WAVESIM_CACHE may name a folder that has the user's own files too.
static void list_files(GArray *files, const char *cache, const char *part, const GRegex *own_name)
{
    g_autofree char *path = g_build_filename(cache, part, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        GStatBuf status;
        if (!g_regex_match(own_name, name, 0, NULL) || g_lstat(file, &status) != 0)
            continue;
        CachedFile cached = {g_steal_pointer(&file), status.st_mtime,
                             MAX(status.st_size, LEAST_FILE_BYTES)};
        g_array_append_val(files, cached);
    }
}

static int latest_first(const void *left, const void *right)
{
    const CachedFile *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

static void evict(const char *cache)
{
    g_autoptr(GRegex) own_name = g_regex_new("[0-9a-f]{12}", G_REGEX_RAW, 0, NULL);
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(CachedFile));
    list_files(files, cache, "compiled", own_name);
    list_files(files, cache, "sources", own_name);
    g_array_sort(files, latest_first);
    goffset total = 0;
    for (guint i = 0; i < files->len; i++) {
        CachedFile *file = &g_array_index(files, CachedFile, i);
        total += file->size;
        if (total > MAX_CACHE_BYTES)
            file_remove_all(file->path);
        g_free(file->path);
    }
}

void ir_cache_store(const char *key, GVariant *value)
{
    g_autofree char *cache = ir_cache_folder();
    g_autofree char *folder = cache ? g_build_filename(cache, "compiled", NULL) : NULL;
    if (!folder || g_mkdir_with_parents(folder, 0700) != 0)
        return;
    g_autoptr(GBytes) body = g_variant_get_data_as_bytes(value);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, body);
    g_autoptr(GString) entry = g_string_new(digest);
    g_string_append_len(entry, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
    g_autofree char *path = g_build_filename(folder, key, NULL);
    g_file_set_contents_full(path, entry->str, (gssize)entry->len, G_FILE_SET_CONTENTS_CONSISTENT,
                             0644, NULL);
    evict(cache);
}
