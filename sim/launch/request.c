#include "sim/launch/request.h"

#include "ir/support/files.h"
#include "ir/support/quoting.h"
#include "sim/value/address.h"
#include "sim/value/floats.h"
#include "sim/value/text.h"

static const struct {
    const char *name;
    ScalarType type;
} element_types[] = {
    {"u8", {KIND_INTEGER, 8}},   {"u16", {KIND_INTEGER, 16}}, {"u32", {KIND_INTEGER, 32}},
    {"u64", {KIND_INTEGER, 64}}, {"i8", {KIND_INTEGER, 8}},   {"i16", {KIND_INTEGER, 16}},
    {"i32", {KIND_INTEGER, 32}}, {"i64", {KIND_INTEGER, 64}}, {"f16", {KIND_HALF, 16}},
    {"bf16", {KIND_BFLOAT, 16}}, {"f32", {KIND_FLOAT, 32}},   {"f64", {KIND_DOUBLE, 64}},
};

static const char *const fill_names[] = {
    [FILL_ZERO] = "zero", [FILL_IOTA] = "iota", [FILL_RANDOM] = "random"};

static bool parse_number(const char *text, ScalarType type, Word *bits)
{
    if (is_float(type)) {
        char *end;
        *bits = float_encode(g_ascii_strtod(text, &end), type);
        return end != text && !*end;
    }
    if (type.width == 1 && (g_str_equal(text, "true") || g_str_equal(text, "false"))) {
        *bits = *text == 't';
        return true;
    }
    const char *end = lane_parse_integer(text, type.width, bits);
    return end && !*end;
}

// Only with a point, so that an integer which is too large stays an error.
static bool parse_as_float(const char *text, ScalarType type, Word *bits)
{
    type.kind = type.width == 16 ? KIND_HALF : type.width == 32 ? KIND_FLOAT : KIND_DOUBLE;
    return type.width >= 16 && strchr(text, '.') && parse_number(text, type, bits);
}

// A value that breaks the argument's attributes is poison, and would make any result meaningless.
static bool keeps_promises(const Parameter *parameter, Word bits, ScalarType type)
{
    Range allowed = parameter->range;
    if (parameter->has_range)
        return ((bits - allowed.low) & low_bits(type.width)) <
               ((allowed.high - allowed.low) & low_bits(type.width));
    if (parameter->excluded_classes)
        return !(float_class(bits, type) & parameter->excluded_classes);
    return bits || !parameter->non_null;
}

static bool parse_wide(const Parameter *parameter, const char *text, ArgumentSpec *spec,
                       GError **error)
{
    const Shape *shape = &parameter->shape;
    Word low;
    if (!parse_number(text, shape->elements[0].type, &low))
        return error_fail(
            error, ERROR_USAGE,
            "%s takes a number of up to 128 bits, or its low 128 bits and the rest as LOW,HIGH",
            parameter->declaration);
    for (uint32_t i = 0; i < shape->count; i++)
        spec->scalar[i] = i % 2 == 0            ? low
                          : *text == '-' && low ? low_bits(shape->elements[i].type.width)
                                                : 0;
    return true;
}

static bool parse_scalar(const Parameter *parameter, Shape shape, const char *text,
                         ArgumentSpec *spec, GError **error)
{
    g_auto(GStrv) numbers = g_strsplit(text, ",", -1);
    guint count = g_strv_length(numbers);
    if (!count || !shape.count || (count != 1 && count != shape.count))
        return error_fail(error, ERROR_USAGE, "%s takes one number, or one for each element",
                          parameter->declaration);
    spec->kind = ARGUMENT_SCALAR;
    spec->scalar = g_new0(Word, shape.count);
    if (parameter->is_wide && count == 1)
        return parse_wide(parameter, g_strstrip(numbers[0]), spec, error);
    for (uint32_t i = 0; i < shape.count; i++) {
        const char *number = g_strstrip(numbers[count == 1 ? 0 : i]);
        if (!parse_number(number, shape.elements[i].type, &spec->scalar[i]) &&
            !(parameter->is_untyped &&
              parse_as_float(number, shape.elements[i].type, &spec->scalar[i])))
            return error_fail(error, ERROR_USAGE, "'%s' is not a number that fits %s", number,
                              parameter->declaration);
        if (!keeps_promises(parameter, spec->scalar[i], shape.elements[i].type))
            return error_fail(error, ERROR_USAGE,
                              "%s breaks the range, nofpclass or nonnull attribute of %s", number,
                              parameter->name);
    }
    return true;
}

// A struct that is passed by value is a buffer that holds its fields.
static bool parse_struct(const Parameter *parameter, const char *text, ArgumentSpec *spec,
                         GError **error)
{
    Shape shape = parameter->fields;
    if (!parse_scalar(parameter, shape, text, spec, error))
        return false;
    uint8_t *bytes = g_malloc0(shape.stride);
    for (uint32_t i = 0; i < shape.count; i++)
        memcpy(bytes + shape.elements[i].offset, &spec->scalar[i],
               size_in_memory(shape.elements[i].type));
    spec->kind = ARGUMENT_BUFFER;
    spec->fill = FILL_BYTES;
    spec->size = shape.stride;
    spec->bytes = g_bytes_new_take(bytes, shape.stride);
    return true;
}

static bool parse_buffer(const char *text, ArgumentSpec *spec, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    if (g_strv_length(parts) < 2)
        return error_fail(
            error, ERROR_USAGE,
            "a pointer takes TYPE:COUNT[:zero|iota|random], such as u32:64, or @PATH");
    for (size_t i = 0; i < G_N_ELEMENTS(element_types); i++)
        if (g_str_equal(parts[0], element_types[i].name))
            spec->element = element_types[i].type;
    if (!spec->element.width)
        return error_fail(error, ERROR_USAGE,
                          "unknown type '%s'; use u8 to u64, i8 to i64, f16, bf16, f32 or f64",
                          parts[0]);
    spec->is_signed = parts[0][0] == 'i';
    guint64 count, most = MAX_BUFFER_BYTES / size_in_memory(spec->element);
    if (!g_ascii_string_to_unsigned(parts[1], 10, 0, most, &count, NULL))
        return error_fail(
            error, ERROR_USAGE,
            "the count must be a number up to %" G_GUINT64_FORMAT ", the limit of 4 GiB", most);
    spec->size = count * size_in_memory(spec->element);
    for (size_t fill = 0; parts[2] && fill < G_N_ELEMENTS(fill_names); fill++)
        if (g_strcmp0(parts[2], fill_names[fill]) == 0)
            spec->fill = fill;
    return !parts[2] || spec->fill != FILL_UNSTATED ||
           error_fail(error, ERROR_USAGE, "unknown fill '%s'; use zero, iota or random", parts[2]);
}

static bool read_buffer(const char *path, ArgumentSpec *spec, GError **error)
{
    spec->bytes = file_read(path, error);
    spec->fill = FILL_BYTES;
    spec->size = spec->bytes ? g_bytes_get_size(spec->bytes) : 0;
    return spec->bytes;
}

static bool parse_spec(const Signature *signature, const Parameter *parameter, const char *text,
                       ArgumentSpec *spec, GError **error)
{
    if (spec->kind != ARGUMENT_INVENTED)
        return error_fail(error, ERROR_USAGE, "%s is given twice", parameter->name);
    if (!parameter->is_pointer)
        return parse_scalar(parameter, parameter->shape, text, spec, error);
    if (is_struct_by_value(signature, parameter) && *text != '@' && !strchr(text, ':'))
        return parse_struct(parameter, text, spec, error);
    if (g_str_equal(text, "null") || g_str_equal(text, "0"))
        return parse_scalar(parameter, parameter->shape, "0", spec, error);
    spec->kind = ARGUMENT_BUFFER;
    if (!(*text == '@' ? read_buffer(text + 1, spec, error) : parse_buffer(text, spec, error)))
        return false;
    return region_of_space(parameter_space(parameter)) == REGION_GLOBAL ||
           spec->size <= MAX_NARROW_OBJECT_BYTES ||
           error_fail(error, ERROR_USAGE, "local and private buffers have a limit of %d KiB",
                      MAX_NARROW_OBJECT_BYTES >> 10);
}

// The argument that NAME=VALUE names. *value is set to the text after the "=".
static const Parameter *specified_argument(const Signature *signature, const char *option,
                                           const char **value)
{
    const char *equals = text_find_unquoted(option, "=");
    g_autofree char *name = g_strndup(option, equals - option);
    *value = equals + 1;
    return *equals ? signature_find(signature, name) : NULL;
}

LaunchRequest *request_new(const Signature *signature, const LaunchSpec *spec, GError **error)
{
    g_autoptr(LaunchRequest) request = g_new0(LaunchRequest, 1);
    memcpy(request->grid, spec->grid, sizeof request->grid);
    memcpy(request->block, spec->block, sizeof request->block);
    request->dynamic_local_bytes = spec->dynamic_local_bytes;
    request->crosses_4gib = spec->crosses_4gib;
    request->argument_count = signature->parameter_count;
    request->arguments = g_new0(ArgumentSpec, signature->parameter_count);
    for (char **option = spec->arguments; option && *option; option++) {
        const char *value;
        const Parameter *parameter = specified_argument(signature, *option, &value);
        if (parameter &&
            !parse_spec(signature, parameter, value,
                        &request->arguments[parameter - signature->parameters], error)) {
            g_prefix_error(error, "--arg %s: ", *option);
            return NULL;
        }
    }
    return g_steal_pointer(&request);
}

void request_free(LaunchRequest *request)
{
    if (!request)
        return;
    for (uint32_t i = 0; i < request->argument_count; i++) {
        g_free(request->arguments[i].scalar);
        g_bytes_unref(request->arguments[i].bytes);
    }
    g_free(request->arguments);
    g_free(request);
}

bool launch_spec_check_names(const LaunchSpec *spec, const Signature *const *signatures,
                             size_t count, GError **error)
{
    for (char **option = spec->arguments; option && *option && count; option++) {
        if (!*text_find_unquoted(*option, "="))
            return error_fail(error, ERROR_USAGE,
                              "--arg %s: expected NAME=VALUE, such as n=5 or out=u32:64", *option);
        bool found = false;
        const char *value;
        for (size_t i = 0; i < count; i++)
            found |= specified_argument(signatures[i], *option, &value) != NULL;
        if (found)
            continue;
        const Signature *first = signatures[0];
        g_autofree char *list = signature_list(first);
        return error_fail(error, ERROR_USAGE,
                          "--arg %s: %s has no such argument; those of @%s are: %s", *option,
                          first->name.file, first->name.label, list);
    }
    return true;
}
