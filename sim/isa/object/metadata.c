#include "sim/isa/object/metadata.h"

#include "ir/support/symbols.h"
#include "sim/isa/object/descriptor.h"
#include "sim/isa/object/lines.h"
#include "sim/isa/object/unpack.h"
#include "sim/launch/source_types.h"

// Each parameter has a slot in local memory.
enum { MAX_PARAMETERS = 4000, MAX_SEGMENT_BYTES = 1 << 20 };

typedef struct {
    const CodeObject *object;
    GStringChunk *strings;
    GArray *variables;           // GlobalVariable
    GHashTable *parameter_names; // from debug info; HIP's metadata has none
} MetadataReader;

// These give nil, 0, "" or no elements for what is missing or of another type.
static msgpack_object member(msgpack_object map, const char *key)
{
    for (uint32_t i = 0; map.type == MSGPACK_OBJECT_MAP && i < map.via.map.size; i++) {
        msgpack_object name = map.via.map.ptr[i].key;
        if (name.type == MSGPACK_OBJECT_STR && name.via.str.size == strlen(key) &&
            memcmp(name.via.str.ptr, key, name.via.str.size) == 0)
            return map.via.map.ptr[i].val;
    }
    return (msgpack_object){MSGPACK_OBJECT_NIL};
}

static uint32_t as_number(msgpack_object value)
{
    return value.type == MSGPACK_OBJECT_POSITIVE_INTEGER ? MIN(value.via.u64, UINT32_MAX) : 0;
}

static const char *text_member(const MetadataReader *reader, msgpack_object map, const char *key)
{
    msgpack_object value = member(map, key);
    return value.type == MSGPACK_OBJECT_STR
               ? g_string_chunk_insert_len(reader->strings, value.via.str.ptr, value.via.str.size)
               : "";
}

static msgpack_object_array array_member(msgpack_object map, const char *key)
{
    msgpack_object value = member(map, key);
    return value.type == MSGPACK_OBJECT_ARRAY ? value.via.array : (msgpack_object_array){0};
}

// Takes `text`.
static const char *keep(const MetadataReader *reader, char *text)
{
    g_autofree char *owned = text;
    return g_string_chunk_insert(reader->strings, owned);
}

// The largest of words, halves and bytes that fill a size.
static ScalarType filling_type(uint64_t size)
{
    return integer_type(size % 4 == 0 ? 32 : size % 2 == 0 ? 16 : 8);
}

static Shape array_shape(ScalarType type, uint64_t size)
{
    uint64_t count = size / size_in_memory(type);
    if (count > MAX_ELEMENTS)
        return (Shape){0};
    Shape shape = {g_new(Element, count), count, size};
    for (uint32_t i = 0; i < count; i++)
        shape.elements[i] = (Element){type, i * size_in_memory(type)};
    return shape;
}

static void describe_pointer(Parameter *parameter, unsigned space, ScalarType element)
{
    parameter->is_pointer = true;
    parameter->shape =
        shape_of_scalar((ScalarType){KIND_POINTER, space == SPACE_LOCAL ? 32 : 64, space});
    parameter->pointee = shape_of_scalar(element.width ? element : integer_type(32));
    parameter->evidence = element.width ? TYPE_DECLARED : TYPE_UNKNOWN;
}

// What is larger than a scalar and has no known type is a struct, which is given as a buffer.
static void describe_value(Parameter *parameter, ScalarType element)
{
    uint64_t size = parameter->segment_size;
    parameter->is_untyped = !element.width;
    if (element.width || size == 1 || size == 2 || size == 4 || size == 8) {
        parameter->shape = array_shape(element.width ? element : integer_type(8 * size), size);
        return;
    }
    describe_pointer(parameter, SPACE_CONSTANT, filling_type(size));
    parameter->by_reference = parameter->no_alias = true;
    parameter->evidence = TYPE_UNKNOWN;
    parameter->fields = array_shape(filling_type(size), size);
}

static Parameter describe_parameter(const MetadataReader *reader, msgpack_object argument,
                                    uint32_t position, const char *mangled_type,
                                    const char *source_name)
{
    const char *kind = text_member(reader, argument, ".value_kind"),
               *type = text_member(reader, argument, ".type_name"),
               *name = text_member(reader, argument, ".name");
    if (!*name && source_name)
        name = keep(reader, g_strdup(source_name));
    const char *label = *name ? keep(reader, g_strndup(name, strcspn(name, ".")))
                              : keep(reader, g_strdup_printf("%%%u", position));
    Parameter parameter = {label,
                           label,
                           {name},
                           .segment_offset = as_number(member(argument, ".offset")),
                           .segment_size = as_number(member(argument, ".size"))};
    parameter.declaration = keep(reader, *type ? g_strdup_printf("%s %s", type, label)
                                               : g_strdup_printf("argument %s (%u bytes)", label,
                                                                 (unsigned)parameter.segment_size));
    ScalarType element = source_scalar_type(*type || !mangled_type ? type : mangled_type);
    bool is_local = g_str_equal(kind, "dynamic_shared_pointer");
    if (parameter.segment_size == (is_local ? 4 : 8) &&
        (is_local || g_str_equal(kind, "global_buffer")))
        describe_pointer(&parameter, is_local ? SPACE_LOCAL : SPACE_GLOBAL, element);
    else
        describe_value(&parameter, element);
    return parameter;
}

static bool is_hidden(const MetadataReader *reader, msgpack_object argument)
{
    return g_str_has_prefix(text_member(reader, argument, ".value_kind"), "hidden_");
}

// Arguments may overlap, so their sizes are added up as well.
static bool check_limits(const MetadataReader *reader, msgpack_object kernel, const char *symbol,
                         GError **error)
{
    msgpack_object_array arguments = array_member(kernel, ".args");
    uint64_t count = 0, bytes = 0, end = 0;
    for (uint32_t i = 0; i < arguments.size; i++) {
        if (is_hidden(reader, arguments.ptr[i]))
            continue;
        uint64_t size = as_number(member(arguments.ptr[i], ".size"));
        count++;
        bytes += size;
        end = MAX(end, as_number(member(arguments.ptr[i], ".offset")) + size);
    }
    return (count <= MAX_PARAMETERS && MAX(bytes, end) <= MAX_SEGMENT_BYTES) ||
           error_fail(error, ERROR_INPUT,
                      "%s: the arguments of @%s are past the limit of %d, or of %d MiB",
                      reader->object->name, symbol, MAX_PARAMETERS, MAX_SEGMENT_BYTES >> 20);
}

// The parameters of a pack have one name.
static bool are_distinct(GStrv names)
{
    for (; *names; names++)
        if (**names && g_strv_contains((const char *const *)names + 1, *names))
            return false;
    return true;
}

static void describe_parameters(const MetadataReader *reader, msgpack_object_array arguments,
                                GStrv names, Signature *signature)
{
    signature->parameters = g_new(Parameter, arguments.size);
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments.size; i++)
        count += !is_hidden(reader, arguments.ptr[i]);
    bool are_named = names && g_strv_length(names) == count && are_distinct(names);
    for (uint32_t i = 0; i < arguments.size; i++) {
        if (is_hidden(reader, arguments.ptr[i]))
            continue;
        g_autofree char *type = symbol_parameter_type(signature->name.symbol, i, count);
        Parameter parameter =
            describe_parameter(reader, arguments.ptr[i], i, type,
                               are_named ? names[signature->parameter_count] : NULL);
        signature->parameters[signature->parameter_count++] = parameter;
        signature->segment_size =
            MAX(signature->segment_size, parameter.segment_offset + parameter.segment_size);
    }
    signature->has_hidden_in_segment = true;
    signature->hidden_offset = (signature->segment_size + 7) / 8 * 8;
}

static Signature *describe_kernel(const MetadataReader *reader, msgpack_object kernel,
                                  GError **error)
{
    const CodeObject *object = reader->object;
    const char *stored = text_member(reader, kernel, ".symbol");
    const char *symbol =
        keep(reader, g_strndup(stored, strlen(stored) - (g_str_has_suffix(stored, DESCRIPTOR_SUFFIX)
                                                             ? strlen(DESCRIPTOR_SUFFIX)
                                                             : 0)));
    KernelDescriptor descriptor;
    if (!descriptor_read(object, symbol, &descriptor, error) ||
        !check_limits(reader, kernel, symbol, error))
        return NULL;
    uint32_t most = as_number(member(kernel, ".max_flat_workgroup_size"));
    Signature *signature = g_new(Signature, 1);
    *signature = (Signature){
        {object->name, symbol, keep(reader, symbol_label(symbol))},
        {object->gfx, gpu_generation(object->gfx), descriptor.wave_size, CONVENTION_KERNEL, 1,
         most && most < GPU_MAX_WORKGROUP_SIZE ? most : GPU_MAX_WORKGROUP_SIZE},
        .code_object = object->version,
        .has_uniform_workgroups = as_number(member(kernel, ".uniform_work_group_size")),
        .variables = g_array_ref(reader->variables)};
    msgpack_object_array required = array_member(kernel, ".reqd_workgroup_size");
    for (uint32_t i = 0; required.size == 3 && i < 3; i++)
        signature->target.required_size[i] = MAX(as_number(required.ptr[i]), 1);
    describe_parameters(
        reader, array_member(kernel, ".args"),
        g_hash_table_lookup(reader->parameter_names, GSIZE_TO_POINTER(descriptor.entry)),
        signature);
    return signature;
}

static bool describe_kernels(const MetadataReader *reader, msgpack_object_array kernels,
                             GPtrArray *signatures, GError **error)
{
    for (uint32_t i = 0; i < kernels.size; i++) {
        // LLVM leaves the name of a nameless kernel out here.
        if (g_str_equal(text_member(reader, kernels.ptr[i], ".symbol"), DESCRIPTOR_SUFFIX))
            continue;
        Signature *signature = describe_kernel(reader, kernels.ptr[i], error);
        if (!signature)
            return false;
        g_ptr_array_add(signatures, signature);
    }
    return true;
}

static bool is_all_zeros(const uint8_t *bytes, uint64_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

// Nothing tells a constant that was built into the code from one that a host may set.
static GArray *describe_variables(const CodeObject *object)
{
    GArray *variables = global_variable_list_new();
    for (guint i = 0; i < object->symbols->len; i++) {
        const CodeSymbol *symbol = &g_array_index(object->symbols, CodeSymbol, i);
        const CodeSection *section = code_object_section_at(object, symbol->address);
        if (!symbol->is_variable || !symbol->size || !section || section->is_code ||
            symbol->size > section->address + section->size - symbol->address ||
            g_str_has_suffix(symbol->name, DESCRIPTOR_SUFFIX) || is_reserved_name(symbol->name))
            continue;
        GlobalVariable variable = {
            symbol->name, symbol->size, shape_of_scalar(filling_type(symbol->size)),
            .is_fixed = !symbol->is_global,
            .awaits_host = symbol->is_global &&
                           is_all_zeros(code_object_bytes(object, symbol->address), symbol->size)};
        g_array_append_val(variables, variable);
    }
    return variables;
}

GPtrArray *metadata_signatures(const CodeObject *object, GStringChunk *strings, GError **error)
{
    g_autoptr(GPtrArray) signatures = signature_list_new();
    g_autoptr(GArray) variables = describe_variables(object);
    CodeLines *lines = code_lines_new(object);
    g_autoptr(GHashTable) names = code_lines_parameters(lines);
    code_lines_free(lines);
    msgpack_unpacked note;
    msgpack_unpacked_init(&note);
    bool read = unpack_metadata(object, &note, error) &&
                describe_kernels(&(MetadataReader){object, strings, variables, names},
                                 array_member(note.data, "amdhsa.kernels"), signatures, error);
    msgpack_unpacked_destroy(&note);
    return read ? g_steal_pointer(&signatures) : NULL;
}
