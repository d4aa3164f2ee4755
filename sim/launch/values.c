#include "sim/launch/values.h"

#include "ir/support/files.h"
#include "ir/support/quoting.h"
#include "sim/launch/npy.h"
#include "sim/value/floats.h"
#include "sim/value/text.h"

#include <inttypes.h>

typedef struct {
    const char *name, *in_numpy;
    ScalarType type;
} ElementType;

static const ElementType element_types[] = {
    {"u8", "uint8", {KIND_INTEGER, 8}},    {"u16", "uint16", {KIND_INTEGER, 16}},
    {"u32", "uint32", {KIND_INTEGER, 32}}, {"u64", "uint64", {KIND_INTEGER, 64}},
    {"i8", "int8", {KIND_INTEGER, 8}},     {"i16", "int16", {KIND_INTEGER, 16}},
    {"i32", "int32", {KIND_INTEGER, 32}},  {"i64", "int64", {KIND_INTEGER, 64}},
    {"f16", "float16", {KIND_HALF, 16}},   {"bf16", "bfloat16", {KIND_BFLOAT, 16}},
    {"f32", "float32", {KIND_FLOAT, 32}},  {"f64", "float64", {KIND_DOUBLE, 64}},
};

static const char *const fill_names[] = {
    [FILL_ZERO] = "zero", [FILL_IOTA] = "iota", [FILL_RANDOM] = "random"};

static bool same_type(ScalarType left, ScalarType right)
{
    return left.kind == right.kind && left.width == right.width;
}

static const ElementType *find_type(ScalarType type, bool is_signed)
{
    for (const ElementType *at = element_types; at < element_types + G_N_ELEMENTS(element_types);
         at++)
        if (same_type(at->type, type) && (is_float(type) || is_signed == (*at->name == 'i')))
            return at;
    return NULL;
}

// The one that the text starts with, before a colon.
static const ElementType *stated_type(const char *text)
{
    for (const ElementType *at = element_types; at < element_types + G_N_ELEMENTS(element_types);
         at++)
        if (g_str_has_prefix(text, at->name) && text[strlen(at->name)] == ':')
            return at;
    return NULL;
}

bool value_states_type(const char *text)
{
    return stated_type(text);
}

const char *value_type_name(ScalarType type, bool is_signed)
{
    const ElementType *found = find_type(type, is_signed);
    return found ? found->name : NULL;
}

ScalarType shape_common_type(const Shape *shape)
{
    for (uint32_t i = 1; i < shape->count; i++)
        if (!same_type(shape->elements[i].type, shape->elements[0].type))
            return (ScalarType){0};
    return shape->count ? shape->elements[0].type : (ScalarType){0};
}

// Only "inf" gives an infinity: a number that would round to one does not fit.
static bool parse_float(const char *text, ScalarType type, Word *bits)
{
    char *end;
    *bits = float_encode(g_ascii_strtod(text, &end), type);
    bool overflows = float_class(*bits, type) & CLASS_INFINITY && !strpbrk(text, "iI");
    return end != text && !*end && !overflows;
}

static bool parse_typed(const char *text, ScalarType type, Word *bits)
{
    if (is_float(type))
        return parse_float(text, type, bits);
    if (type.width == 1 && (g_str_equal(text, "true") || g_str_equal(text, "false"))) {
        *bits = *text == 't';
        return true;
    }
    const char *end = lane_parse_integer(text, type.width, bits);
    return end && !*end;
}

// A float needs its point, so that an integer which is too large stays an error.
bool value_parse_number(const char *text, ScalarType type, bool is_untyped, Word *bits)
{
    if (parse_typed(text, type, bits))
        return true;
    type.kind = type.width == 16 ? KIND_HALF : type.width == 32 ? KIND_FLOAT : KIND_DOUBLE;
    return is_untyped && type.width >= 16 && strchr(text, '.') && parse_typed(text, type, bits);
}

bool value_is_buffer(const char *text)
{
    const char *colon = text_find_unquoted(text, ":");
    return *text == '@' || (*colon && colon[1] != ':');
}

static bool parse_count_and_fill(const char *text, ArgumentSpec *spec, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    guint64 count, most = MAX_BUFFER_BYTES / size_in_memory(spec->element);
    if (!parts[0] || !g_ascii_string_to_unsigned(parts[0], 10, 0, most, &count, NULL))
        return error_fail(error, ERROR_USAGE,
                          "the count must be a number up to %" PRIu64
                          ", the limit of 4 GiB; or give a file as TYPE:@PATH",
                          most);
    spec->size = count * size_in_memory(spec->element);
    for (size_t fill = 0; parts[1] && fill < G_N_ELEMENTS(fill_names); fill++)
        if (g_strcmp0(parts[1], fill_names[fill]) == 0)
            spec->fill = fill;
    return !parts[1] || spec->fill != FILL_UNSTATED ||
           error_fail(error, ERROR_USAGE, "unknown fill '%s'; use zero, iota or random", parts[1]);
}

// Bytes stand for anything. Code that only moves data may do so as integers of any width, but
// hardly as narrower ones.
static bool plainly_differs(ScalarType given, ScalarType wanted, TypeEvidence evidence)
{
    if (evidence == TYPE_UNKNOWN || given.width <= 8 || wanted.width <= 8 ||
        !find_type(wanted, true) || same_type(given, wanted) ||
        (wanted.kind == KIND_BFLOAT && same_type(given, integer_type(16))))
        return false;
    return evidence == TYPE_DECLARED || is_float(wanted) || given.width > wanted.width;
}

static bool take_array_type(const char *path, const Shape *wanted, TypeEvidence evidence,
                            ArgumentSpec *spec, GError **error)
{
    ScalarType own = npy_scalar_type(spec->array), common = shape_common_type(wanted);
    bool is_signed = spec->array->kind == NPY_SIGNED;
    const ElementType *has = find_type(own, is_signed);
    if (spec->element.width) {
        bool is_bits =
            !has || (!is_float(own) && (own.width == 8 || own.width == spec->element.width));
        return is_bits || same_type(own, spec->element) ||
               error_fail(error, ERROR_USAGE,
                          "%s holds %s, and a stated type does not convert it; use astype()", path,
                          has->in_numpy);
    }
    if (plainly_differs(own, common, evidence))
        return error_fail(error, ERROR_USAGE,
                          "%s holds %s, but the kernel takes %s; convert it with astype(), or "
                          "write %s:@%s to pass it as it is",
                          path, has->in_numpy, find_type(common, true)->in_numpy, has->name, path);
    spec->element = common.kind == KIND_BFLOAT && own.width == 16 && !is_float(own) ? common : own;
    spec->is_signed = is_signed;
    return true;
}

static bool read_file(const char *path, const Shape *wanted, TypeEvidence evidence,
                      ArgumentSpec *spec, GError **error)
{
    if (g_regex_match_simple("\\.npz$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return error_fail(error, ERROR_USAGE,
                          "%s: an archive of arrays is not read; write one with numpy.save", path);
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file)
        return false;
    spec->fill = FILL_BYTES;
    spec->array = npy_is_path(path) || npy_has_magic(file) ? g_new(NpyHeader, 1) : NULL;
    spec->bytes = spec->array ? npy_read(path, file, spec->array, error) : g_bytes_ref(file);
    if (!spec->bytes || (spec->array && !take_array_type(path, wanted, evidence, spec, error)))
        return false;
    spec->size = g_bytes_get_size(spec->bytes);
    return !spec->element.width || spec->size % size_in_memory(spec->element) == 0 ||
           error_fail(error, ERROR_USAGE,
                      "%s has %" PRIu64 " bytes, which is no whole number of %s", path, spec->size,
                      value_type_name(spec->element, spec->is_signed));
}

bool value_parse_buffer(const char *text, const Shape *wanted, TypeEvidence evidence,
                        ArgumentSpec *spec, GError **error)
{
    spec->kind = ARGUMENT_BUFFER;
    if (*text != '@') {
        const ElementType *stated = stated_type(text);
        if (!stated)
            return error_fail(
                error, ERROR_USAGE,
                "unknown type '%.*s'; use u8 to u64, i8 to i64, f16, bf16, f32 or f64",
                (int)strcspn(text, ":"), text);
        spec->element = stated->type;
        spec->is_signed = *stated->name == 'i';
        text += strlen(stated->name) + 1;
    }
    return *text == '@' ? read_file(text + 1, wanted, evidence, spec, error)
                        : parse_count_and_fill(text, spec, error);
}

void argument_spec_clear(ArgumentSpec *spec)
{
    g_clear_pointer(&spec->scalar, g_free);
    g_clear_pointer(&spec->bytes, g_bytes_unref);
    g_clear_pointer(&spec->array, g_free);
}
