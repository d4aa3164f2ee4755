// The arguments and results of shaders and of called functions, which have no kernel's segment.
#include "sim/isa/execute/lane_access.h"
#include "sim/isa/parts.h"
#include "sim/runtime/access.h"

static ScalarType type_at(const Signature *signature, const ValuePlace *place)
{
    const Shape *shape = place->argument == RETURNED_VALUE
                             ? &signature->returned
                             : &signature->parameters[place->argument].shape;
    return shape->elements[place->element].type;
}

// The byte of a lane that is `index` bytes into a place.
static uint8_t *byte_at(MachineWave *wave, const ValuePlace *place, unsigned lane, unsigned index)
{
    unsigned offset = place->offset + index;
    if (place->kind == PLACE_SGPR)
        return (uint8_t *)wave->scalars + offset;
    if (place->kind == PLACE_VGPR)
        return (uint8_t *)&wave->vectors[offset / 4].lanes[lane] + offset % 4;
    Object *passed = &wave->wave.memory.privates[SLOT_PASSED];
    object_reach(passed, offset + 1);
    return passed->bytes + object_index(passed, offset, lane);
}

static void make_passed_memory(Wave *wave)
{
    if (wave->memory.private_count <= SLOT_PASSED)
        view_push_private(&wave->memory, 0);
    Object *passed = &wave->memory.privates[SLOT_PASSED];
    object_reuse(passed, REGION_PRIVATE, SLOT_PASSED, "the function's arguments",
                 MAX_NARROW_OBJECT_BYTES);
    passed->starts_as_garbage = true;
    passed->key = wave_seed(wave);
}

void place_arguments(MachineWave *wave)
{
    const GArray *places = wave->code->places;
    const Arguments *arguments = wave->wave.worker->arguments;
    make_passed_memory(&wave->wave);
    for (guint i = 0; i < places->len; i++) {
        const ValuePlace *place = &g_array_index(places, ValuePlace, i);
        ScalarType type = type_at(arguments->signature, place);
        Mask lanes = place->argument == RETURNED_VALUE ? 0
                     : place->kind == PLACE_SGPR       ? 1
                                                       : whole_quads(wave->wave.launched);
        FOR_EACH_LANE (lane, lanes) {
            uint64_t item = arguments->signature->parameters[place->argument].per_lane
                                ? wave->wave.place.first_item + lane
                                : 0;
            Word bits = arguments_value(arguments, place->argument, place->element, item).bits;
            bits = place->extends_sign ? (Word)sign_extend(bits, type.width) : bits;
            for (unsigned byte = 0; byte < MAX(size_in_memory(type), place->fills_word ? 4 : 0);
                 byte++)
                *byte_at(wave, place, lane, byte) = bits >> 8 * byte;
        }
    }
}

static void collect_element(MachineWave *wave, const ValuePlace *place, unsigned lane)
{
    const Signature *signature = wave->code->executable.signature;
    ScalarType type = type_at(signature, place);
    Word bits = 0;
    for (unsigned byte = 0; byte < size_in_memory(type); byte++)
        bits |= (Word)*byte_at(wave, place, lane, byte) << 8 * byte;
    AccessRange range = {{REGION_GLOBAL, slot_address(REGION_GLOBAL, SLOT_RETURNED)},
                         (wave->wave.place.first_item + lane) * signature->returned.stride +
                             signature->returned.elements[place->element].offset,
                         size_in_memory(type),
                         .kind = ACCESS_WRITE};
    bool is_called = wave->last_jump && signature->target.convention == CONVENTION_FUNCTION;
    machine_store(wave, is_called ? wave->last_jump : wave->next, lane, &range, type, bits);
}

void collect_returned(MachineWave *wave)
{
    const GArray *places = wave->code->places;
    for (guint i = 0; i < places->len; i++) {
        const ValuePlace *place = &g_array_index(places, ValuePlace, i);
        FOR_EACH_LANE (lane, place->argument == RETURNED_VALUE ? wave->wave.launched : 0)
            collect_element(wave, place, lane);
    }
}
