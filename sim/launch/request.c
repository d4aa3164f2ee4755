#include "sim/launch/request.h"

#include "ir/support/quoting.h"
#include "sim/launch/names.h"
#include "sim/launch/values.h"
#include "sim/value/floats.h"

#include <inttypes.h>

// A pointer that is to get the buffer of another input, which a later option may give.
typedef struct {
    const char *option;
    char *other;      // "in" or "in+16"
    NamedPlace place; // of the pointer
} Reference;

typedef struct {
    const Signature *signature;
    LaunchRequest *request;
    const char *option; // that is being read
    GArray *references; // Reference
} RequestReader;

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

// The name in "in+16". Free with g_free.
static char *referred_name(const char *text)
{
    return g_strndup(text, text_find_unquoted(text, "+") - text);
}

static bool is_reference(const RequestReader *reader, const char *text)
{
    g_autofree char *name = referred_name(text);
    return !value_is_buffer(text) && !g_str_equal(text, "null") &&
           name[strspn(name, "0123456789.")] && name_is_known(reader->signature, name);
}

static void add_reference(const RequestReader *reader, const char *text, NamedPlace place)
{
    g_array_append_vals(reader->references, &(Reference){reader->option, g_strdup(text), place}, 1);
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

// Gives a field or an element a number, a buffer of its own, or another's.
static bool give_part(const RequestReader *reader, const char *name, const NamedPlace *named,
                      const char *text, GError **error)
{
    Patch patch = {named->place, named->type};
    ObjectFacts facts = object_facts(reader->signature, reader->request, named->place.object);
    bool is_null = g_str_equal(text, "null") && can_hold_address(named);
    patch.is_pointer = value_is_buffer(text) || is_reference(reader, text);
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
        add_reference(reader, text, *named);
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
    if (named.type.kind != KIND_POINTER || !(value_is_buffer(text) || is_reference(reader, text)))
        return parse_number(&facts, text, named.type, facts.evidence == TYPE_UNKNOWN, bits, error);
    g_autofree char *name =
        facts.size == shape->stride ? g_strdup_printf("%s.%" PRIu64, facts.name, index)
        : shape->count == 1 ? g_strdup_printf("%s[%" PRIu64 "]", facts.name, index)
                            : g_strdup_printf("%s@%" PRIu64, facts.name, named.place.offset);
    return give_part(reader, name, &named, text, error);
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
    *spec = (ArgumentSpec){ARGUMENT_BUFFER, .size = facts.size, .fill = FILL_BYTES,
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
    if (is_reference(reader, text)) {
        *spec = (ArgumentSpec){ARGUMENT_SHARED, .target.object = UNRESOLVED_OBJECT};
        add_reference(reader, text, (NamedPlace){{argument}, true});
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

static bool give_whole(const RequestReader *reader, uint32_t object, const char *text,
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

// Free with g_free.
static char *option_name(const char *option)
{
    return g_strndup(option, text_find_unquoted(option, "=") - option);
}

static bool read_option(const RequestReader *reader, GError **error)
{
    g_autofree char *name = option_name(reader->option);
    const char *equals = reader->option + strlen(name);
    NamedPlace named;
    if (!*equals || !name_is_known(reader->signature, name))
        return true;
    if (!name_resolve(reader->signature, reader->request, name, &named, error))
        return false;
    ObjectFacts facts = object_facts(reader->signature, reader->request, named.place.object);
    if (facts.variable && facts.variable->is_fixed)
        return error_fail(error, ERROR_USAGE,
                          "%s is constant or private to its file, so the compiler may have built "
                          "its value into the code, and no host can set it",
                          facts.name);
    return named.is_whole ? give_whole(reader, named.place.object, equals + 1, error)
                          : give_part(reader, name, &named, equals + 1, error);
}

static bool check_sharing(const RequestReader *reader, const Reference *reference,
                          const ObjectFacts *other, uint64_t offset, GError **error)
{
    const Parameter *own = reference->place.is_whole
                               ? &reader->signature->parameters[reference->place.place.object]
                               : NULL,
                    *theirs = other->parameter;
    if (other->variable)
        return error_fail(error, ERROR_USAGE, "%s is a variable, and only buffers can be shared",
                          other->name);
    if (theirs && (!theirs->is_pointer || theirs->by_reference ||
                   theirs->shape.elements[0].type.kind != KIND_POINTER ||
                   other->spec->kind == ARGUMENT_SCALAR))
        return error_fail(error, ERROR_USAGE, "%s has no buffer", other->name);
    if ((own ? region_of_space(parameter_space(own)) : REGION_GLOBAL) !=
        (theirs ? region_of_space(parameter_space(theirs)) : REGION_GLOBAL))
        return error_fail(error, ERROR_USAGE, "%s is in another address space", other->name);
    if (offset > other->size)
        return error_fail(error, ERROR_USAGE, "that is past the %" PRIu64 " bytes of %s",
                          other->size, other->name);
    return !own || offset % MAX(own->alignment, 1) == 0 ||
           error_fail(error, ERROR_USAGE, "%s must be aligned to %" PRIu64 " bytes", own->name,
                      own->alignment);
}

// Sets *target, whose object is UNRESOLVED_OBJECT if another reference must come first.
static bool find_target(const RequestReader *reader, const Reference *reference,
                        ObjectOffset *target, GError **error)
{
    g_autofree char *name = referred_name(reference->other);
    const char *plus = reference->other + strlen(name);
    guint64 count = 0;
    NamedPlace named;
    if (*plus && !g_ascii_string_to_unsigned(plus + 1, 10, 0, MAX_BUFFER_BYTES, &count, NULL))
        return error_fail(error, ERROR_USAGE, "expected a number of elements after the +");
    if (!name_resolve(reader->signature, reader->request, name, &named, error))
        return false;
    name_follow_pointer(reader->request, &named);
    *target = named.place;
    if (!named.is_whole)
        return error_fail(error, ERROR_USAGE, "%s was given no buffer", name);
    if (target->object == UNRESOLVED_OBJECT)
        return true;
    ObjectFacts other = object_facts(reader->signature, reader->request, target->object);
    g_auto(Shape) shape = object_shape(&other);
    target->offset += shape_array_offset(&shape, count);
    return check_sharing(reader, reference, &other, target->offset, error);
}

static ObjectOffset *target_of(LaunchRequest *request, const NamedPlace *pointer)
{
    return pointer->is_whole ? &request->arguments[pointer->place.object].target
                             : &((Patch *)patch_at(request->patches, pointer->place))->target;
}

static bool resolve_references(RequestReader *reader, GError **error)
{
    GArray *references = reader->references;
    for (guint next = 0, waiting = 0; references->len; next++) {
        next %= references->len;
        const Reference *reference = &g_array_index(references, Reference, next);
        reader->option = reference->option;
        ObjectOffset target = {0};
        if (!find_target(reader, reference, &target, error))
            return false;
        *target_of(reader->request, &reference->place) = target;
        waiting = target.object == UNRESOLVED_OBJECT ? waiting + 1 : 0;
        if (waiting == references->len)
            return error_fail(error, ERROR_USAGE,
                              "the names lead in a circle, and never to a buffer");
        if (!waiting)
            g_array_remove_index(references, next);
    }
    return true;
}

static int count_steps(const Signature *signature, const char *option)
{
    g_autofree char *name = option_name(option);
    int count = 0;
    for (const char *at = signature_find(signature, name) ? "" : name + (*name == '@'); *at; at++)
        count += strchr(".[@", *at) != NULL;
    return count;
}

static int by_steps(const void *left, const void *right, void *signature)
{
    return count_steps(signature, *(char *const *)left) -
           count_steps(signature, *(char *const *)right);
}

// A whole comes before its parts, and a pointer before what lies behind it.
static bool read_options(RequestReader *reader, char **given, GError **error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    for (char **option = given; option && *option; option++)
        g_ptr_array_add(options, *option);
    g_ptr_array_sort_with_data(options, by_steps, (void *)reader->signature);
    for (guint i = 0; i < options->len; i++) {
        reader->option = options->pdata[i];
        if (!read_option(reader, error))
            return false;
    }
    return resolve_references(reader, error);
}

static void clear_reference(void *reference)
{
    g_free(((Reference *)reference)->other);
}

static void clear_object(void *pointer)
{
    GivenObject *object = pointer;
    g_free(object->name);
    argument_spec_clear(&object->spec);
    shape_clear(&object->contents);
}

LaunchRequest *request_new(const Signature *signature, const LaunchSpec *spec, GError **error)
{
    g_autoptr(LaunchRequest) request = g_new(LaunchRequest, 1);
    *request = (LaunchRequest){.arguments = g_new0(ArgumentSpec, signature->parameter_count),
                               .argument_count = signature->parameter_count,
                               .dynamic_local_bytes = spec->dynamic_local_bytes,
                               .crosses_4gib = spec->crosses_4gib,
                               .range = spec->range,
                               .objects = g_array_new(false, false, sizeof(GivenObject)),
                               .patches = g_array_new(false, false, sizeof(Patch))};
    memcpy(request->grid, spec->grid, sizeof request->grid);
    memcpy(request->block, spec->block, sizeof request->block);
    g_array_set_clear_func(request->objects, clear_object);
    g_autoptr(GArray) references = g_array_new(false, false, sizeof(Reference));
    g_array_set_clear_func(references, clear_reference);
    RequestReader reader = {signature, request, .references = references};
    if (read_options(&reader, spec->arguments, error))
        return g_steal_pointer(&request);
    g_prefix_error(error, "--arg %s: ", reader.option);
    return NULL;
}

void request_free(LaunchRequest *request)
{
    if (!request)
        return;
    for (uint32_t i = 0; i < request->argument_count; i++)
        argument_spec_clear(&request->arguments[i]);
    g_array_unref(request->objects);
    g_array_unref(request->patches);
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
        g_autofree char *name = option_name(*option);
        bool found = false;
        for (size_t i = 0; i < count; i++)
            found |= name_is_known(signatures[i], name);
        if (found)
            continue;
        const Signature *first = signatures[0];
        g_autofree char *list = names_list(first);
        return error_fail(error, ERROR_USAGE,
                          "--arg %s: %s has no such argument; those of @%s are: %s", *option,
                          first->name.file, first->name.label, list);
    }
    return true;
}
