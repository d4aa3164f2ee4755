// Reads the VALUE of --arg NAME=VALUE against what NAME is.
#include "sim/launch/request_reader.h"

#include "sim/launch/values.h"
#include "sim/value/floats.h"

#include <inttypes.h>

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

static bool check_promises(const Parameter *parameter, const char *text, Word bits, ScalarType type,
                           GError **error)
{
    return !parameter || parameter->by_reference || keeps_promises(parameter, bits, type) ||
           error_fail(error, ERROR_USAGE,
                      "%s breaks the range, nofpclass or nonnull attribute of %s", text,
                      parameter->name);
}

static const char *describe(const ObjectFacts *facts)
{
    return facts->parameter ? facts->parameter->declaration : facts->name;
}

static bool parse_number(const ObjectFacts *facts, const char *text, ScalarType type,
                         bool is_untyped, Word *bits, GError **error)
{
    const char *number = type.kind == KIND_POINTER && g_str_equal(text, "null") ? "0" : text;
    if (!value_parse_number(number, type, is_untyped, bits))
        return error_fail(error, ERROR_USAGE, "'%s' is not a number that fits %s%s", text,
                          describe(facts),
                          is_untyped && value_is_buffer(text)
                              ? "; give a pointer in it by its byte, as NAME@8=VALUE"
                              : "");
    return check_promises(
        facts->parameter && facts->contents == &facts->parameter->pointee ? NULL : facts->parameter,
        number, *bits, type, error);
}

static bool refuse_pointer(GError **error)
{
    return error_fail(error, ERROR_USAGE,
                      "a pointer takes TYPE:COUNT[:zero|iota|random], such as u32:64, @PATH, "
                      "null or the name of another pointer");
}

static bool add_patch(const RequestReader *reader, Patch patch, GError **error)
{
    ObjectFacts facts = object_facts(reader->signature, reader->request, patch.place.object);
    unsigned size = size_in_memory(patch.type);
    if (patch.place.offset + size > facts.size)
        return error_fail(error, ERROR_USAGE, "that is past the %" PRIu64 " bytes of %s",
                          facts.size, facts.name);
    bool is_element = object_is_in_memory(&facts);
    for (uint32_t i = 0; !is_element && i < facts.contents->count; i++)
        is_element = facts.contents->elements[i].offset == patch.place.offset &&
                     size_in_memory(facts.contents->elements[i].type) == size;
    if (!is_element)
        return error_fail(error, ERROR_USAGE, "%s has no element of %u bytes there",
                          describe(&facts), size);
    for (ObjectOffset at = patch.place; at.offset < patch.place.offset + size; at.offset++)
        if (patch_at(reader->request->patches, at))
            return error_fail(error, ERROR_USAGE, "byte %" PRIu64 " of %s is given twice",
                              at.offset, facts.name);
    g_array_append_val(reader->request->patches, patch);
    return true;
}

static bool add_buffer(const RequestReader *reader, const char *name, const Record *record,
                       const char *text, uint32_t *object, GError **error)
{
    GArray *objects = reader->request->objects;
    *object = reader->request->argument_count + objects->len;
    g_array_set_size(objects, objects->len + 1);
    GivenObject *given = &g_array_index(objects, GivenObject, objects->len - 1);
    *given =
        (GivenObject){g_strdup(name),
                      .contents = record ? record_shape(record) : shape_of_scalar(integer_type(32)),
                      record ? TYPE_DECLARED : TYPE_UNKNOWN, record};
    if (!value_parse_buffer(text, &given->contents, given->evidence, &given->spec, error))
        return false;
    if (given->spec.element.width) {
        shape_clear(&given->contents);
        given->contents = shape_of_scalar(given->spec.element);
    }
    return true;
}

// Hosts also keep addresses in integers.
static bool can_hold_address(const NamedPlace *named)
{
    return named->is_untyped || (named->type.width == 64 && !is_float(named->type));
}

bool request_give_part(const RequestReader *reader, const char *name, const NamedPlace *named,
                       const char *text, GError **error)
{
    Patch patch = {named->place, named->type};
    ObjectFacts facts = object_facts(reader->signature, reader->request, named->place.object);
    bool is_null = g_str_equal(text, "null") && can_hold_address(named);
    patch.is_pointer = value_is_buffer(text) || request_is_reference(reader, text);
    if (patch.is_pointer && !can_hold_address(named))
        return error_fail(error, ERROR_USAGE,
                          "%s is not a pointer to global memory, so it takes a number", name);
    if (patch.is_pointer || is_null)
        patch.type = integer_type(64);
    patch.target.object = UNRESOLVED_OBJECT;
    if (value_is_buffer(text)) {
        if (!add_buffer(reader, name, named->target, text, &patch.target.object, error))
            return false;
    } else if (patch.is_pointer) {
        request_add_reference(reader, text, *named);
    } else if (!is_null &&
               !parse_number(&facts, text, named->type, named->is_untyped, &patch.bits, error)) {
        return false;
    }
    return add_patch(reader, patch, error);
}

static bool parse_wide(const Parameter *parameter, const char *text, Word *numbers, GError **error)
{
    const Shape *shape = &parameter->shape;
    Word low;
    if (!value_parse_number(text, shape->elements[0].type, false, &low))
        return error_fail(
            error, ERROR_USAGE,
            "%s takes a number of up to 128 bits, or its low 128 bits and the rest as LOW,HIGH",
            parameter->declaration);
    for (uint32_t i = 0; i < shape->count; i++)
        numbers[i] = i % 2 == 0            ? low
                     : *text == '-' && low ? low_bits(shape->elements[i].type.width)
                                           : 0;
    return true;
}

// One element of a list. A pointer with a buffer becomes a patch, and leaves `bits` alone.
static bool parse_item(const RequestReader *reader, uint32_t object, const Shape *shape,
                       uint64_t index, const char *text, Word *bits, GError **error)
{
    ObjectFacts facts = object_facts(reader->signature, reader->request, object);
    NamedPlace named = {{object, shape_array_offset(shape, index)},
                        .type = shape_array_element(shape, index).type};
    if (named.type.kind != KIND_POINTER ||
        !(value_is_buffer(text) || request_is_reference(reader, text)))
        return parse_number(&facts, text, named.type, facts.evidence == TYPE_UNKNOWN, bits, error);
    g_autofree char *name =
        facts.size == shape->stride ? g_strdup_printf("%s.%" PRIu64, facts.name, index)
        : shape->count == 1 ? g_strdup_printf("%s[%" PRIu64 "]", facts.name, index)
                            : g_strdup_printf("%s@%" PRIu64, facts.name, named.place.offset);
    return request_give_part(reader, name, &named, text, error);
}

// Reads one value for each of `total` elements, or one for all; the result then has one record's.
// Sets *count to its length. Free it with g_free.
static Word *parse_list(const RequestReader *reader, uint32_t object, const Shape *shape,
                        uint64_t total, const char *text, uint64_t *count, GError **error)
{
    ObjectFacts facts = object_facts(reader->signature, reader->request, object);
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    guint given = g_strv_length(items);
    if (!given || !total || (given != 1 && given != total)) {
        error_fail(error, ERROR_USAGE,
                   "%s takes one number, or one for each element; it has %" PRIu64,
                   describe(&facts), total);
        return NULL;
    }
    *count = given == 1 ? shape->count : total;
    g_autofree Word *numbers = g_new0(Word, *count);
    if (given == 1 && facts.parameter && facts.parameter->is_wide)
        return parse_wide(facts.parameter, g_strstrip(items[0]), numbers, error)
                   ? g_steal_pointer(&numbers)
                   : NULL;
    for (uint64_t i = 0; i < *count; i++) {
        const char *item = g_strstrip(items[given == 1 ? 0 : i]);
        if (!(given == total ? parse_item(reader, object, shape, i, item, &numbers[i], error)
                             : parse_number(&facts, item, shape->elements[i].type,
                                            facts.evidence == TYPE_UNKNOWN, &numbers[i], error)))
            return NULL;
    }
    return g_steal_pointer(&numbers);
}

static bool is_list(const Shape *shape, const char *text)
{
    for (uint32_t i = 0; strchr(text, ',') && i < shape->count; i++)
        if (shape->elements[i].type.kind == KIND_POINTER)
            return true;
    return !value_is_buffer(text) || (*text != '@' && !strchr(text, '@') && strchr(text, ','));
}

// A struct that is passed by value, or a variable: a buffer that holds its elements.
static bool parse_contents(const RequestReader *reader, uint32_t object, const char *text,
                           ArgumentSpec *spec, GError **error)
{
    ObjectFacts facts = object_facts(reader->signature, reader->request, object);
    g_auto(Shape) shape = shape_copy(facts.contents);
    if (!is_list(&shape, text))
        return value_parse_buffer(text, &shape, facts.evidence, spec, error);
    uint64_t total = shape.stride ? facts.size / shape.stride * shape.count : 0, count;
    g_autofree Word *numbers = parse_list(reader, object, &shape, total, text, &count, error);
    if (!numbers)
        return false;
    uint8_t *bytes = g_malloc0(facts.size);
    for (uint64_t i = 0; i < total; i++)
        memcpy(bytes + shape_array_offset(&shape, i), &numbers[i % count],
               size_in_memory(shape_array_element(&shape, i).type));
    *spec = (ArgumentSpec){ARGUMENT_BUFFER, .is_signed = *text == '-' || strstr(text, ",-"),
                           .size = facts.size, .fill = FILL_BYTES,
                           .bytes = g_bytes_new_take(bytes, facts.size)};
    return true;
}

static bool parse_variable(const RequestReader *reader, uint32_t object, const char *text,
                           ArgumentSpec *spec, GError **error)
{
    if (!parse_contents(reader, object, text, spec, error))
        return false;
    ObjectFacts facts = object_facts(reader->signature, reader->request, object);
    return spec->size <= facts.size ||
           error_fail(error, ERROR_USAGE, "that is %" PRIu64 " bytes, but %s has %" PRIu64 "%s",
                      spec->size, facts.name, facts.size,
                      facts.evidence == TYPE_UNKNOWN ? "; give a pointer as NAME@0=VALUE" : "");
}

// A file gives an argument in registers the value that its bytes are.
static bool read_scalar(const ObjectFacts *facts, const char *text, ArgumentSpec *spec,
                        GError **error)
{
    const Shape *shape = facts->contents;
    g_auto(ArgumentSpec) file = {0};
    if (!value_parse_buffer(text, shape, facts->evidence, &file, error))
        return false;
    if (file.size != shape->stride || shape->bit_packed)
        return error_fail(error, ERROR_USAGE, "that is %" PRIu64 " bytes, which do not make %s",
                          file.size, describe(facts));
    spec->scalar = g_new0(Word, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        Element element = shape->elements[i];
        memcpy(&spec->scalar[i],
               (const uint8_t *)g_bytes_get_data(file.bytes, NULL) + element.offset,
               size_in_memory(element.type));
        spec->scalar[i] &= low_bits(element.type.width);
        if (!check_promises(facts->parameter, text, spec->scalar[i], element.type, error))
            return false;
    }
    return true;
}

static bool parse_scalar(const RequestReader *reader, uint32_t argument, const char *text,
                         ArgumentSpec *spec, GError **error)
{
    ObjectFacts facts = object_facts(reader->signature, reader->request, argument);
    const Shape *shape = facts.contents;
    spec->kind = ARGUMENT_SCALAR;
    if (!is_list(shape, text) && strchr(text, '@') && shape->stride)
        return read_scalar(&facts, text, spec, error);
    spec->scalar = parse_list(reader, argument, shape, shape->count, text, &(uint64_t){0}, error);
    return spec->scalar;
}

static bool parse_pointer(const RequestReader *reader, uint32_t argument, const char *text,
                          ArgumentSpec *spec, GError **error)
{
    const Parameter *parameter = &reader->signature->parameters[argument];
    if (g_str_equal(text, "null") || g_str_equal(text, "0")) {
        *spec = (ArgumentSpec){ARGUMENT_SCALAR, g_new0(Word, parameter->shape.count)};
        return check_promises(parameter, "0", 0, parameter->shape.elements[0].type, error);
    }
    if (request_is_reference(reader, text)) {
        *spec = (ArgumentSpec){ARGUMENT_SHARED, .target.object = UNRESOLVED_OBJECT};
        request_add_reference(reader, text, (NamedPlace){{argument}, true});
        return true;
    }
    if (!value_is_buffer(text))
        return refuse_pointer(error);
    if (!value_parse_buffer(text, &parameter->pointee, parameter->evidence, spec, error))
        return false;
    return region_of_space(parameter_space(parameter)) == REGION_GLOBAL ||
           spec->size <= MAX_NARROW_OBJECT_BYTES ||
           error_fail(error, ERROR_USAGE, "local and private buffers have a limit of %d KiB",
                      MAX_NARROW_OBJECT_BYTES >> 10);
}

bool request_give_whole(const RequestReader *reader, uint32_t object, const char *text,
                        GError **error)
{
    LaunchRequest *request = reader->request;
    ObjectFacts facts = object_facts(reader->signature, request, object);
    const Parameter *parameter = facts.parameter;
    if (facts.spec->kind != ARGUMENT_INVENTED)
        return error_fail(error, ERROR_USAGE, "%s is given twice",
                          parameter ? parameter->name : facts.name);
    ArgumentSpec spec = {0};
    bool parsed = (!parameter               ? parse_variable
                   : !parameter->is_pointer ? parse_scalar
                   : is_struct_by_value(reader->signature, parameter)
                       ? parse_contents
                       : parse_pointer)(reader, object, text, &spec, error);
    // Parsing may have moved the objects.
    *(parameter
          ? &request->arguments[object]
          : &g_array_index(request->objects, GivenObject, object - request->argument_count).spec) =
        spec;
    return parsed;
}
