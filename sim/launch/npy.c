// The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
#include "sim/launch/npy.h"

#include "sim/value/floats.h"

#include <inttypes.h>

#define MAGIC "\x93NUMPY"

enum { MAGIC_BYTES = 6, ALIGNMENT = 64, MAX_RAW_ITEM_BYTES = 1 << 20 };

typedef struct {
    const char *path;
    const char *at; // in the header's text
    NpyHeader *header;
    char *type;
    bool is_fortran, has_order, has_shape, is_structured;
} HeaderReader;

bool npy_is_path(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && g_ascii_strcasecmp(extension, ".npy") == 0;
}

bool npy_has_magic(GBytes *file)
{
    return g_bytes_get_size(file) >= MAGIC_BYTES &&
           memcmp(g_bytes_get_data(file, NULL), MAGIC, MAGIC_BYTES) == 0;
}

static bool take(HeaderReader *reader, const char *token)
{
    while (g_ascii_isspace(*reader->at))
        reader->at++;
    bool is_next = strncmp(reader->at, token, strlen(token)) == 0;
    reader->at += is_next ? strlen(token) : 0;
    return is_next;
}

// NULL if none is next. Free with g_free.
static char *take_string(HeaderReader *reader)
{
    const char *start = take(reader, "'") || take(reader, "\"") ? reader->at : NULL;
    const char *end = start ? strchr(start, start[-1]) : NULL;
    if (!end)
        return NULL;
    reader->at = end + 1;
    return g_strndup(start, end - start);
}

static bool take_shape(HeaderReader *reader)
{
    NpyHeader *header = reader->header;
    header->dimension_count = 0;
    if (!take(reader, "("))
        return false;
    for (bool may_go_on = true; !take(reader, ")"); may_go_on = take(reader, ",")) {
        if (!may_go_on || !g_ascii_isdigit(*reader->at) ||
            header->dimension_count == NPY_MAX_DIMENSIONS)
            return false;
        char *end;
        header->shape[header->dimension_count++] = g_ascii_strtoull(reader->at, &end, 10);
        reader->at = end + (*end == 'L'); // of Python 2
    }
    return true;
}

static bool take_entry(HeaderReader *reader)
{
    g_autofree char *key = take_string(reader);
    if (!key || !take(reader, ":"))
        return false;
    if (g_str_equal(key, "shape"))
        return reader->has_shape = take_shape(reader);
    if (g_str_equal(key, "fortran_order"))
        return reader->has_order =
                   (reader->is_fortran = take(reader, "True")) || take(reader, "False");
    return g_str_equal(key, "descr") && !reader->type &&
           !(reader->is_structured = take(reader, "[")) && (reader->type = take_string(reader));
}

static bool take_dictionary(HeaderReader *reader)
{
    if (!take(reader, "{"))
        return false;
    for (bool may_go_on = true; !take(reader, "}"); may_go_on = take(reader, ","))
        if (!may_go_on || !take_entry(reader))
            return false;
    return take(reader, "") && !*reader->at && reader->type && reader->has_order &&
           reader->has_shape;
}

static bool is_supported(int kind, uint64_t size)
{
    switch (kind) {
    case NPY_BOOL: return size == 1;
    case NPY_SIGNED:
    case NPY_UNSIGNED: return size == 1 || size == 2 || size == 4 || size == 8;
    case NPY_FLOAT: return size == 2 || size == 4 || size == 8;
    case NPY_COMPLEX: return size == 8 || size == 16;
    case NPY_RAW: return true;
    default: return false;
    }
}

static bool read_type(const HeaderReader *reader, GError **error)
{
    const char *type = reader->type + (*reader->type && strchr("<>|=", *reader->type));
    guint64 size;
    if (!*type || !g_ascii_string_to_unsigned(type + 1, 10, 1, MAX_RAW_ITEM_BYTES, &size, NULL) ||
        !is_supported(*type, size))
        return error_fail(error, ERROR_INPUT,
                          "%s: a kernel cannot take NumPy's type '%.40s'; use bool, integers, "
                          "float16 to float64, complex64 or complex128",
                          reader->path, reader->type);
    reader->header->kind = (NpyKind)*type;
    reader->header->item_size = size;
    return true;
}

// Sets *start to where the items begin. Free the text with g_free.
static char *header_text(const char *path, GBytes *file, size_t *start, GError **error)
{
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    if (!npy_has_magic(file)) {
        error_fail(error, ERROR_INPUT, "%s: this is no NumPy array; write one with numpy.save",
                   path);
        return NULL;
    }
    const uint8_t *version = bytes + MAGIC_BYTES;
    if (size >= MAGIC_BYTES + 2 && (version[0] < 1 || version[0] > 3 || version[1])) {
        error_fail(error, ERROR_INPUT, "%s: version %u.%u of NumPy's format is not known", path,
                   version[0], version[1]);
        return NULL;
    }
    size_t length_bytes = size > MAGIC_BYTES && version[0] == 1 ? 2 : 4,
           first = MAGIC_BYTES + 2 + length_bytes;
    uint32_t length = 0;
    if (size >= first)
        memcpy(&length, version + 2, length_bytes);
    if (size < first + length) {
        error_fail(error, ERROR_INPUT, "%s: the file ends at byte %zu, within its header", path,
                   size);
        return NULL;
    }
    *start = first + length;
    return g_strndup((const char *)bytes + first, length);
}

// UINT64_MAX stands for any more.
uint64_t npy_size(const NpyHeader *header)
{
    uint64_t size = header->item_size;
    for (uint32_t i = 0; i < header->dimension_count; i++)
        if (!g_uint64_checked_mul(&size, size, header->shape[i]))
            size = UINT64_MAX;
    return size;
}

static bool check_size(const char *path, const NpyHeader *header, size_t size, GError **error)
{
    if (npy_size(header) == UINT64_MAX)
        return error_fail(error, ERROR_INPUT, "%s: the shape in its header is too large", path);
    return npy_size(header) == size ||
           error_fail(error, ERROR_INPUT,
                      "%s: its header calls for %" PRIu64 " bytes of data, but %zu follow; %s",
                      path, npy_size(header), size,
                      size < npy_size(header) ? "the file is cut short"
                                              : "a file must hold just one array");
}

// In Fortran order the first index runs fastest, and in C order the last.
static void copy_to_c_order(const NpyHeader *header, const uint8_t *items, uint8_t *out)
{
    uint64_t index[NPY_MAX_DIMENSIONS] = {0}, steps[NPY_MAX_DIMENSIONS], from = 0;
    for (uint32_t i = 0; i < header->dimension_count; i++)
        steps[i] = i ? steps[i - 1] * header->shape[i - 1] : header->item_size;
    for (uint64_t to = 0, size = npy_size(header); to < size; to += header->item_size) {
        memcpy(out + to, items + from, header->item_size);
        for (uint32_t i = header->dimension_count; i-- > 0;) {
            from += steps[i];
            if (++index[i] < header->shape[i])
                break;
            from -= steps[i] * index[i];
            index[i] = 0;
        }
    }
}

static void swap_bytes(uint8_t *bytes, size_t size, unsigned unit)
{
    for (uint8_t *at = bytes; unit > 1 && at < bytes + size; at += unit) {
        for (unsigned i = 0; i < unit / 2; i++) {
            uint8_t low = at[i];
            at[i] = at[unit - 1 - i];
            at[unit - 1 - i] = low;
        }
    }
}

static GBytes *arrange(const HeaderReader *reader, GBytes *stored)
{
    size_t size;
    const uint8_t *items = g_bytes_get_data(stored, &size);
    bool is_big_endian = *reader->type == '>';
    if (!size || !(reader->is_fortran || is_big_endian))
        return g_bytes_ref(stored);
    uint8_t *out = g_memdup2(items, size);
    if (reader->is_fortran)
        copy_to_c_order(reader->header, items, out);
    if (is_big_endian)
        swap_bytes(out, size, npy_scalar_type(reader->header).width / 8);
    return g_bytes_new_take(out, size);
}

GBytes *npy_read(const char *path, GBytes *file, NpyHeader *header, GError **error)
{
    size_t start;
    g_autofree char *text = header_text(path, file, &start, error);
    if (!text)
        return NULL;
    *header = (NpyHeader){0};
    HeaderReader reader = {path, text, header};
    bool is_read = take_dictionary(&reader);
    G_GNUC_UNUSED g_autofree char *type = reader.type;
    if (reader.is_structured)
        error_fail(error, ERROR_INPUT,
                   "%s: a structured array is not read; write its bytes with tofile()", path);
    else if (!is_read && header->dimension_count == NPY_MAX_DIMENSIONS &&
             g_ascii_isdigit(*reader.at))
        error_fail(error, ERROR_INPUT, "%s: it has more dimensions than the limit of %d", path,
                   NPY_MAX_DIMENSIONS);
    else if (!is_read)
        error_fail(error, ERROR_INPUT, "%s: NumPy's header is damaged at its character %td", path,
                   reader.at - text + 1);
    size_t size = g_bytes_get_size(file) - start;
    if (!is_read || !read_type(&reader, error) || !check_size(path, header, size, error))
        return NULL;
    g_autoptr(GBytes) stored = g_bytes_new_from_bytes(file, start, size);
    return arrange(&reader, stored);
}

GBytes *npy_write(const NpyHeader *header, const void *items)
{
    GString *file = g_string_new_len(MAGIC "\1\0\0\0", MAGIC_BYTES + 4);
    size_t first = file->len;
    g_string_append_printf(file, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (",
                           npy_scalar_type(header).width > 8 ? '<' : '|', header->kind,
                           header->item_size);
    for (uint32_t i = 0; i < header->dimension_count; i++)
        g_string_append_printf(file, "%s%" PRIu64, i ? ", " : "", header->shape[i]);
    g_string_append(file, header->dimension_count == 1 ? ",), }" : "), }");
    while ((file->len + 1) % ALIGNMENT)
        g_string_append_c(file, ' ');
    g_string_append_c(file, '\n');
    memcpy(file->str + first - 2, &(uint16_t){file->len - first}, 2);
    g_string_append_len(file, items, (gssize)npy_size(header));
    return g_string_free_to_bytes(file);
}

ScalarType npy_scalar_type(const NpyHeader *header)
{
    unsigned size = header->item_size / (header->kind == NPY_COMPLEX ? 2 : 1);
    if (header->kind == NPY_FLOAT || header->kind == NPY_COMPLEX)
        return size == 2 ? HALF_TYPE : size == 4 ? FLOAT_TYPE : DOUBLE_TYPE;
    return header->kind == NPY_RAW ? (ScalarType){0} : integer_type(8 * size);
}

NpyHeader npy_header_of(ScalarType type, bool is_signed, uint64_t count)
{
    unsigned size = size_in_memory(type);
    NpyKind kind = is_float(type) ? NPY_FLOAT : is_signed ? NPY_SIGNED : NPY_UNSIGNED;
    return (NpyHeader){
        type.kind != KIND_BFLOAT && is_supported(kind, size) ? kind : NPY_RAW, size, 1, {count}};
}
