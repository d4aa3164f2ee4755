#include "sim/launch/contents.h"

#include "sim/memory/journal.h"
#include "sim/value/floats.h"

// The further buffers start at a multiple of this slot, past the variables. So they have the same
// addresses in two programs whose variables differ.
enum { SLOT_SPACING = 1024, LEAD_BYTES = 256 };

static uint64_t specified_element(const ArgumentSpec *spec, uint64_t key, uint64_t index)
{
    ScalarType type = spec->element;
    if (spec->fill == FILL_IOTA)
        return is_float(type) ? float_encode((double)index, type) : index;
    uint64_t draw = stir(key, index);
    return is_float(type) ? float_encode((double)(draw >> 11) * 0x1p-53, type) : draw;
}

static void write_specified(const void *context, uint64_t key, uint64_t from, uint64_t to,
                            uint8_t *out)
{
    const ArgumentSpec *spec = context;
    unsigned size = size_in_memory(spec->element);
    if (spec->fill == FILL_UNSTATED || spec->fill == FILL_ZERO) {
        memset(out + from, 0, to - from);
    } else if (spec->fill == FILL_BYTES) {
        memcpy(out + from, (const uint8_t *)g_bytes_get_data(spec->bytes, NULL) + from, to - from);
    } else if (spec->fill == FILL_IOTA && size == 4 && (from | to) % 4 == 0 &&
               to / 4 <= INT32_MAX) {
        bool floats = is_float(spec->element);
        for (int32_t i = (int32_t)(from / 4); i < (int32_t)(to / 4); i++)
            memcpy(out + 4 * (size_t)i, floats ? (void *)&(float){(float)i} : &(int32_t){i}, 4);
    } else {
        for (uint64_t at = from, count; at < to; at += count) {
            Word element = specified_element(spec, key, at / size) >> at % size * 8;
            count = MIN(size - at % size, to - at);
            memcpy(out + at, &element, count);
        }
    }
}

ByteSource contents_source(const ArgumentSpec *spec, uint64_t key)
{
    return (ByteSource){write_specified, spec, key};
}

void contents_fill(Object *object, const ArgumentSpec *spec, uint64_t key)
{
    object_clear(object);
    object_reset(object);
    object_make_zero(object);
    if (spec->fill == FILL_UNSTATED || spec->fill == FILL_ZERO || !object->size)
        return;
    if (object->region != REGION_PRIVATE) {
        write_specified(spec, key, 0, object->size, object->bytes);
        return;
    }
    g_autofree uint8_t *bytes = g_malloc0(object->size);
    write_specified(spec, key, 0, object->size, bytes);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        for (uint64_t i = 0; i < object->size; i++)
            object->bytes[object_index(object, i, lane)] = bytes[i];
}

const Patch *patch_at(const GArray *patches, ObjectOffset place)
{
    for (guint i = 0; patches && i < patches->len; i++) {
        const Patch *patch = &g_array_index(patches, Patch, i);
        if (patch->place.object == place.object && place.offset >= patch->place.offset &&
            place.offset - patch->place.offset < size_in_memory(patch->type))
            return patch;
    }
    return NULL;
}

Word patch_bits(const Patch *patch, const Arguments *arguments)
{
    return patch->is_pointer ? arguments->addresses[patch->target.object] + patch->target.offset
                             : patch->bits;
}

bool request_relies_on(const LaunchRequest *request, uint32_t argument)
{
    for (uint32_t i = 0; i < request->argument_count; i++)
        if (request->arguments[i].kind == ARGUMENT_SHARED &&
            request->arguments[i].target.object == argument)
            return true;
    for (guint i = 0; request->patches && i < request->patches->len; i++) {
        const Patch *patch = &g_array_index(request->patches, Patch, i);
        if (patch->place.object == argument ||
            (patch->is_pointer && patch->target.object == argument))
            return true;
    }
    return false;
}

static Object *find_variable(const Memory *memory, const char *symbol)
{
    for (uint32_t slot = 0; slot < memory->slot_count; slot++) {
        Object *object = memory->objects[slot];
        if (object && object->is_variable && *object->name == '@' &&
            g_str_equal(object->name + 1, symbol))
            return object;
    }
    return NULL;
}

// Like a copy from the host, it may leave the rest of the variable as it is.
static Object *fill_variable(const Memory *memory, const GivenObject *given, uint64_t key)
{
    Object *object = find_variable(memory, given->variable->symbol);
    uint64_t size = object ? MIN(given->spec.size, object->limit) : 0;
    if (!size)
        return object;
    object_reach(object, size);
    object_will_write(object, 0, size);
    if (object->marks)
        object_unmark(object, 0, size);
    write_specified(&given->spec, key, 0, size, object->bytes);
    return object;
}

static Object *make_buffer(const Arguments *arguments, const GivenObject *given, uint32_t slot,
                           uint64_t key)
{
    Object *object = memory_place(arguments->memory, slot,
                                  &(Object){.name = given->name,
                                            .limit = given->spec.size,
                                            .is_output = true,
                                            .record = &given->contents});
    if (arguments->launch->crosses_4gib)
        object->base += (uint32_t)-(object->base + LEAD_BYTES);
    contents_fill(object, &given->spec, key);
    return object;
}

static void place_objects(Arguments *arguments)
{
    const Launch *launch = arguments->launch;
    uint32_t slot = (arguments->memory->slot_count / SLOT_SPACING + 1) * SLOT_SPACING;
    for (guint i = 0; launch->objects && i < launch->objects->len; i++) {
        const GivenObject *given = &g_array_index(launch->objects, GivenObject, i);
        uint64_t key = stir(launch->inventor.seed, g_str_hash(given->name));
        const Object *object = given->variable ? fill_variable(arguments->memory, given, key)
                                               : make_buffer(arguments, given, slot++, key);
        arguments->addresses[launch->input_count + i] = object ? object->base : 0;
    }
}

// An argument in registers has no object; arguments_value looks its patches up.
static void apply_patch(const Arguments *arguments, const Patch *patch)
{
    uint64_t address = arguments->addresses[patch->place.object];
    Object *object = address ? arguments_buffer(arguments, patch->place.object) : NULL;
    if (!object)
        return;
    unsigned size = size_in_memory(patch->type);
    uint64_t offset = address - object->base + patch->place.offset;
    if (!object_reach_range(object, offset, offset + size))
        return;
    object_will_write(object, offset, offset + size);
    object_write(object, offset, size, 0, defined_lane(patch_bits(patch, arguments)));
}

void arguments_give_contents(Arguments *arguments)
{
    const Launch *launch = arguments->launch;
    place_objects(arguments);
    for (uint32_t i = 0; i < launch->input_count; i++) {
        const ArgumentSpec *spec = &launch->inputs[i].spec;
        if (spec->kind == ARGUMENT_SHARED)
            arguments->addresses[i] =
                arguments->addresses[spec->target.object] + spec->target.offset;
    }
    for (guint i = 0; launch->patches && i < launch->patches->len; i++)
        apply_patch(arguments, &g_array_index(launch->patches, Patch, i));
}
