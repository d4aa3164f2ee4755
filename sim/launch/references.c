// Gives pointers the buffers of other inputs.
#include "sim/launch/request_reader.h"

#include "ir/support/quoting.h"
#include "sim/launch/values.h"

#include <inttypes.h>

typedef struct {
    const char *option;
    char *other;      // "in" or "in+16"
    NamedPlace place; // of the pointer
} Reference;

static void clear_reference(void *reference)
{
    g_free(((Reference *)reference)->other);
}

GArray *reference_list_new(void)
{
    GArray *references = g_array_new(false, false, sizeof(Reference));
    g_array_set_clear_func(references, clear_reference);
    return references;
}

// The name in "in+16". Free with g_free.
static char *referred_name(const char *text)
{
    return g_strndup(text, text_find_unquoted(text, "+") - text);
}

bool request_is_reference(const RequestReader *reader, const char *text)
{
    g_autofree char *name = referred_name(text);
    return !value_is_buffer(text) && !g_str_equal(text, "null") &&
           name[strspn(name, "0123456789.")] && name_is_known(reader->signature, name);
}

void request_add_reference(const RequestReader *reader, const char *text, NamedPlace pointer)
{
    g_array_append_vals(reader->references, &(Reference){reader->option, g_strdup(text), pointer},
                        1);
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

bool request_resolve_references(RequestReader *reader, GError **error)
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
