#include "ir/bundle.h"

#include <elf.h>

#define MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define TEXT_START "; " MAGIC "__START__ "
#define TEXT_END "; " MAGIC "__END__ "

enum { MAX_PARTS = 128, MAX_TARGET_BYTES = 127 };

typedef struct {
    char *target; // such as "hip-amdgcn-amd-amdhsa--gfx90a:xnack-"
    size_t start, size;
} BundlePart;

typedef struct {
    const char *path, *data;
    size_t size;
    GArray *parts;  // BundlePart: those for AMD GPUs
    unsigned count; // of all parts so far
} BundleReader;

static void clear_part(void *part)
{
    g_free(((BundlePart *)part)->target);
}

static bool add_part(BundleReader *reader, const char *target, size_t length, BundlePart part,
                     GError **error)
{
    if (++reader->count > MAX_PARTS)
        return error_fail(error, ERROR_INPUT,
                          "%s: this offload bundle has more parts than the limit of %d",
                          reader->path, MAX_PARTS);
    if (length > MAX_TARGET_BYTES)
        return error_fail(error, ERROR_INPUT,
                          "%s: the name of part %u of this offload bundle is past the limit of %d "
                          "bytes",
                          reader->path, reader->count, MAX_TARGET_BYTES);
    if (memmem(target, length, "-amdg", strlen("-amdg"))) {
        part.target = g_strndup(target, length);
        g_array_append_val(reader->parts, part);
    }
    return true;
}

static bool fail_damaged(const BundleReader *reader, GError **error)
{
    return error_fail(error, ERROR_INPUT,
                      "%s: this offload bundle is cut short or damaged at its part %u",
                      reader->path, reader->count + 1);
}

static bool list_text_parts(BundleReader *reader, GError **error)
{
    g_autofree char *text = g_strndup(reader->data, reader->size);
    for (const char *start = text, *end; (start = strstr(start, TEXT_START)); start = end) {
        if (!(end = strstr(start, TEXT_END)))
            return fail_damaged(reader, error);
        const char *target = start + strlen(TEXT_START);
        if (!add_part(reader, target, strcspn(target, "\r\n"),
                      (BundlePart){.start = start - text, end - start}, error))
            return false;
    }
    return true;
}

static bool take_number(const BundleReader *reader, size_t *at, guint64 *number)
{
    if (reader->size - *at < sizeof *number)
        return false;
    memcpy(number, reader->data + *at, sizeof *number);
    *number = GUINT64_FROM_LE(*number);
    *at += sizeof *number;
    return true;
}

// After the magic come the number of parts and, for each, its offset, its size and its target.
static bool list_binary_parts(BundleReader *reader, GError **error)
{
    size_t at = strlen(MAGIC), size = reader->size;
    guint64 count, start, bytes, length;
    if (!take_number(reader, &at, &count))
        return fail_damaged(reader, error);
    for (; count; count--, at += length) {
        if (!take_number(reader, &at, &start) || !take_number(reader, &at, &bytes) ||
            !take_number(reader, &at, &length) || length > size - at || start > size ||
            bytes > size - start)
            return fail_damaged(reader, error);
        if (!add_part(reader, reader->data + at, length, (BundlePart){.start = start, bytes},
                      error))
            return false;
    }
    return true;
}

// Free with g_free.
static char *cpu_of(const BundlePart *part)
{
    const char *name = strstr(part->target, "gfx");
    return name ? g_strndup(name, strcspn(name, ":")) : g_strdup(part->target);
}

static const BundlePart *choose_part(const char *path, const GArray *parts, const char *cpu,
                                     GError **error)
{
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    g_autoptr(GPtrArray) cpus = g_ptr_array_new_null_terminated(0, g_free, true);
    g_autoptr(GString) targets = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++) {
        BundlePart *part = &g_array_index(parts, BundlePart, i);
        g_autofree char *name = cpu_of(part);
        if (!cpu || g_str_equal(cpu, name)) {
            g_string_append_printf(targets, "%s%s", fitting->len ? ", " : "", part->target);
            g_ptr_array_add(fitting, part);
        }
        if (!g_ptr_array_find_with_equal_func(cpus, name, g_str_equal, NULL))
            g_ptr_array_add(cpus, g_steal_pointer(&name));
    }
    if (fitting->len == 1)
        return fitting->pdata[0];
    // Libraries hold code for both modes of a GPU. It starts with xnack off.
    for (guint i = 0; fitting->len == 2 && (cpu || cpus->len == 1) && i < 2; i++)
        if (strstr(((BundlePart *)fitting->pdata[i])->target, ":xnack-") &&
            strstr(((BundlePart *)fitting->pdata[!i])->target, ":xnack+"))
            return fitting->pdata[i];
    g_autofree char *names = parts->len ? g_strjoinv(", ", (char **)cpus->pdata) : NULL;
    if (!parts->len)
        error_fail(error, ERROR_OTHER_TARGET, "%s: this offload bundle has no part for an AMD GPU",
                   path);
    else if (fitting->len && (cpu || cpus->len == 1))
        error_fail(error, ERROR_USAGE,
                   "%s: this offload bundle has several parts for one GPU; take one out with "
                   "clang-offload-bundler --unbundle: %s",
                   path, targets->str);
    else
        error_fail(error, ERROR_USAGE,
                   "%s: this is an offload bundle; give --mcpu one of its GPUs: %s", path, names);
    return NULL;
}

static GBytes *text_of(const char *data, const BundlePart *part)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < part->start; i++)
        if (data[i] == '\n')
            g_string_append_c(text, '\n');
    return g_string_free_to_bytes(g_string_append_len(text, data + part->start, part->size));
}

// The marker opens a text bundle, after a blank line or the comments of a test.
static bool is_text_bundle(const char *data, size_t size)
{
    for (const char *line = data, *end = data + size; line < end && strchr(";\r\n", *line);) {
        if ((size_t)(end - line) > strlen(TEXT_START) &&
            memcmp(line, TEXT_START, strlen(TEXT_START)) == 0)
            return true;
        const char *newline = memchr(line, '\n', end - line);
        line = newline ? newline + 1 : end;
    }
    return false;
}

static bool is_binary_bundle(const char *data, size_t size)
{
    return size >= strlen(MAGIC) && memcmp(data, MAGIC, strlen(MAGIC)) == 0;
}

bool ir_bundle_holds_elf(GBytes *file)
{
    size_t size;
    const char *data = g_bytes_get_data(file, &size);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(BundlePart));
    g_array_set_clear_func(parts, clear_part);
    BundleReader reader = {"", data, size, parts};
    const BundlePart *first =
        is_binary_bundle(data, size) && list_binary_parts(&reader, NULL) && parts->len
            ? (void *)parts->data
            : NULL;
    return first && first->size >= SELFMAG && memcmp(data + first->start, ELFMAG, SELFMAG) == 0;
}

GBytes *ir_unbundle(const char *path, GBytes *file, const char *cpu, GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(file, &size);
    bool is_binary = is_binary_bundle(data, size);
    if (!size || (!is_binary && !is_text_bundle(data, size)))
        return g_bytes_ref(file);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(BundlePart));
    g_array_set_clear_func(parts, clear_part);
    BundleReader reader = {path, data, size, parts};
    if (!(is_binary ? list_binary_parts : list_text_parts)(&reader, error))
        return NULL;
    const BundlePart *part = choose_part(path, parts, cpu && *cpu ? cpu : NULL, error);
    return !part       ? NULL
           : is_binary ? g_bytes_new_from_bytes(file, part->start, part->size)
                       : text_of(data, part);
}
