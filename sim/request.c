#include "sim/request.h"

#include "ir/attributes.h"
#include "ir/names.h"
#include "ir/text.h"
#include "sim/floats.h"
#include "sim/memory/address.h"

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

const IrValue *find_argument(const IrFunction *function, const char *name)
{
    guint64 position;
    if (g_ascii_string_to_unsigned(name, 10, 0, UINT32_MAX, &position, NULL))
        return position < function->argument_count ? &function->values[position] : NULL;
    const IrValue *value = ir_function_find(function, name);
    if (value && !value->block)
        return value;
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (g_str_equal(ir_argument_label(&function->values[i]), name + (*name == '%')))
            return &function->values[i];
    return NULL;
}

bool is_struct_by_value(const IrValue *argument)
{
    return ir_argument_attribute(argument, "byref") &&
           ir_target(argument->function).convention == CONVENTION_KERNEL;
}

const char *argument_name(const IrValue *argument)
{
    IrModule *module = argument->function->module;
    return module->is_compiled ? ir_argument_label(argument) : ir_value_name(argument);
}

char *list_arguments(const IrFunction *function)
{
    GString *list = g_string_new(function->argument_count ? "" : "none");
    for (uint32_t i = 0; i < function->argument_count; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", argument_name(&function->values[i]));
    return g_string_free(list, false);
}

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
    const char *end = literal_parse_integer(text, type.width, bits);
    return end && !*end;
}

// A value that breaks the argument's attributes is poison, and would make any result meaningless.
static bool keeps_promises(const IrValue *argument, Word bits, ScalarType type)
{
    LLVMAttributeRef range = ir_argument_attribute(argument, "range");
    LLVMAttributeRef classes = ir_argument_attribute(argument, "nofpclass");
    if (range) {
        Range allowed = literal_range(range, LLVMTypeOf(argument->llvm));
        return ((bits - allowed.low) & low_bits(type.width)) <
               ((allowed.high - allowed.low) & low_bits(type.width));
    }
    if (classes)
        return !(float_class(bits, type) & LLVMGetEnumAttributeValue(classes));
    return bits || !ir_argument_attribute(argument, "nonnull");
}

static bool parse_scalar(const IrValue *argument, LLVMTypeRef type, const char *text,
                         ArgumentSpec *spec, GError **error)
{
    g_auto(GStrv) numbers = g_strsplit(text, ",", -1);
    guint count = g_strv_length(numbers);
    if (!count || shape_count(type) > MAX_ELEMENTS || (count != 1 && count != shape_count(type)))
        return error_fail(error, ERROR_USAGE, "%s takes one number, or one for each element",
                          ir_value_text(argument));
    g_auto(Shape) shape = shape_of(argument->function->module, type);
    spec->kind = ARGUMENT_SCALAR;
    spec->scalar = g_new0(Word, shape.count);
    for (uint32_t i = 0; i < shape.count; i++) {
        const char *number = g_strstrip(numbers[count == 1 ? 0 : i]);
        if (!parse_number(number, shape.elements[i].type, &spec->scalar[i]))
            return error_fail(error, ERROR_USAGE, "'%s' is not a number that fits %s", number,
                              ir_value_text(argument));
        if (!keeps_promises(argument, spec->scalar[i], shape.elements[i].type))
            return error_fail(error, ERROR_USAGE,
                              "%s breaks the range, nofpclass or nonnull attribute of %s", number,
                              ir_value_name(argument));
    }
    return true;
}

// A struct that is passed by value is a buffer that holds its fields.
static bool parse_struct(const IrValue *argument, const char *text, ArgumentSpec *spec,
                         GError **error)
{
    LLVMTypeRef type = LLVMGetTypeAttributeValue(ir_argument_attribute(argument, "byref"));
    if (!parse_scalar(argument, type, text, spec, error))
        return false;
    g_auto(Shape) shape = shape_of(argument->function->module, type);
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
    for (Fill fill = FILL_ZERO; parts[2] && fill <= FILL_RANDOM; fill++)
        if (g_str_equal(parts[2], fill_names[fill]))
            spec->fill = fill;
    return !parts[2] || spec->fill != FILL_UNSTATED ||
           error_fail(error, ERROR_USAGE, "unknown fill '%s'; use zero, iota or random", parts[2]);
}

static bool read_buffer(const char *path, ArgumentSpec *spec, GError **error)
{
    spec->bytes = ir_read_file(path, error);
    spec->fill = FILL_BYTES;
    spec->size = spec->bytes ? g_bytes_get_size(spec->bytes) : 0;
    return spec->bytes;
}

static bool parse_spec(const IrValue *argument, const char *text, ArgumentSpec *spec,
                       GError **error)
{
    if (spec->kind != ARGUMENT_INVENTED)
        return error_fail(error, ERROR_USAGE, "%s is given twice", ir_value_name(argument));
    LLVMTypeRef type = LLVMTypeOf(argument->llvm);
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind)
        return parse_scalar(argument, type, text, spec, error);
    if (is_struct_by_value(argument) && *text != '@' && !strchr(text, ':'))
        return parse_struct(argument, text, spec, error);
    if (g_str_equal(text, "null") || g_str_equal(text, "0"))
        return parse_scalar(argument, type, "0", spec, error);
    spec->kind = ARGUMENT_BUFFER;
    if (!(*text == '@' ? read_buffer(text + 1, spec, error) : parse_buffer(text, spec, error)))
        return false;
    return region_of_space(LLVMGetPointerAddressSpace(type)) == REGION_GLOBAL ||
           spec->size <= MAX_NARROW_OBJECT_BYTES ||
           error_fail(error, ERROR_USAGE, "local and private buffers have a limit of %d KiB",
                      MAX_NARROW_OBJECT_BYTES >> 10);
}

// The argument that NAME=VALUE names. *value is set to the text after the "=".
static const IrValue *specified_argument(const IrFunction *function, const char *option,
                                         const char **value)
{
    const char *equals = ir_find_unquoted(option, "=");
    g_autofree char *name = g_strndup(option, equals - option);
    *value = equals + 1;
    return *equals ? find_argument(function, name) : NULL;
}

LaunchRequest *request_new(const IrFunction *function, const LaunchSpec *spec, GError **error)
{
    g_autoptr(LaunchRequest) request = g_new0(LaunchRequest, 1);
    memcpy(request->grid, spec->grid, sizeof request->grid);
    memcpy(request->block, spec->block, sizeof request->block);
    request->dynamic_local_bytes = spec->dynamic_local_bytes;
    request->argument_count = function->argument_count;
    request->arguments = g_new0(ArgumentSpec, function->argument_count);
    for (char **option = spec->arguments; option && *option; option++) {
        const char *value;
        const IrValue *argument = specified_argument(function, *option, &value);
        if (argument && !parse_spec(argument, value, &request->arguments[argument->index], error)) {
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

bool launch_spec_check_names(const LaunchSpec *spec, const GPtrArray *functions, GError **error)
{
    for (char **option = spec->arguments; option && *option && functions->len; option++) {
        if (!*ir_find_unquoted(*option, "="))
            return error_fail(error, ERROR_USAGE,
                              "--arg %s: expected NAME=VALUE, such as n=5 or out=u32:64", *option);
        bool found = false;
        const char *value;
        for (guint i = 0; i < functions->len; i++)
            found |= specified_argument(functions->pdata[i], *option, &value) != NULL;
        if (found)
            continue;
        const IrFunction *first = functions->pdata[0];
        g_autofree char *list = list_arguments(first);
        return error_fail(error, ERROR_USAGE,
                          "--arg %s: %s has no such argument; those of @%s are: %s", *option,
                          first->module->path, ir_function_label(first), list);
    }
    return true;
}
