#include "sim/memory/access.h"

#include "sim/lanewise/operation.h"
#include "sim/machine/handlers.h"

#include <inttypes.h>

bool pointer_is_movable(const Wave *wave, Word pointer, ScalarType type)
{
    Address address = address_of(pointer, type.space);
    uint64_t slot = slot_of(address);
    if (address.region != REGION_GLOBAL)
        return slot != 0;
    return slot == SLOT_FUNCTIONS || (slot >= SLOT_ARGUMENTS + wave->worker->launch->input_count &&
                                      find_object(wave, address));
}

static const char *verb(AccessKind kind)
{
    return kind == ACCESS_READ ? "load" : kind == ACCESS_WRITE ? "store" : "atomic";
}

// The object that an access out of bounds was most likely meant for, or NULL.
static const Object *nearest_object(const Wave *wave, Address address)
{
    // A negative offset lands at the end of the slot before.
    uint64_t quarter_slot = (uint64_t)1 << (slot_shift(address.region) - 2);
    const Object *object =
        find_object(wave, (Address){address.region, address.value + quarter_slot});
    return object ? object : find_object(wave, address);
}

static void fault_out_of_bounds(Wave *wave, const Op *op, unsigned lane, Address address,
                                uint64_t size, AccessKind kind)
{
    const Object *object = nearest_object(wave, address);
    if (object)
        wave_fault(
            wave, op, lane, FAULT_OUT_OF_BOUNDS,
            "%s of %" PRIu64 " bytes at offset %" PRId64 " of %s, which has %" PRIu64 " bytes",
            verb(kind), size, (int64_t)(address.value - object->base), object->name, object->limit);
    else
        wave_fault(wave, op, lane, FAULT_OUT_OF_BOUNDS,
                   "%s of %" PRIu64 " bytes at 0x%" PRIx64 ", which is in no object", verb(kind),
                   size, address.value);
    wave->worker->outcome->stop.in_last_word =
        object && address.value >= object->base &&
        address.value - object->base + size <= (object->limit + 3) / 4 * 4;
}

Location wave_locate(Wave *wave, const Op *op, Reg pointer, unsigned lane, uint64_t size,
                     AccessKind kind)
{
    Lane value = wave_read(wave, pointer, lane);
    Address address = address_of(value.bits, pointer.type.space);
    bool aligned = !op->alignment || address.value % op->alignment == 0;
    address.value += op->immediate;
    Object *object = find_object(wave, address);
    uint64_t offset = object ? address.value - object->base : 0;
    bool inside = object && offset <= object->limit && size <= object->limit - offset;
    const Location failed = {0};
    if (is_idle_lane(wave, lane) && !(inside && is_defined(value)))
        return failed;
    // An inbounds GEP that leaves its object gives poison, but the bounds are the better story.
    bool plain_overrun =
        !inside && (value.marks & MARKS_UNDEFINED) == MARK_POISON && nearest_object(wave, address);
    if (value.marks && !plain_overrun &&
        !wave_may_rely_on(wave, op, lane, value.marks, "an address"))
        return failed;
    if (!inside && value.marks & MARK_UNDEF)
        wave_fault(wave, op, lane, FAULT_UNINITIALISED,
                   "an address rests on an uninitialised value");
    else if (!inside)
        fault_out_of_bounds(wave, op, lane, address, size, kind);
    else if (!aligned)
        wave_fault(wave, op, lane, FAULT_UNDEFINED_BEHAVIOUR,
                   "%s at offset %" PRIu64 " of %s is not aligned to %u bytes", verb(kind),
                   offset - op->immediate, object->name, op->alignment);
    else if (kind & ACCESS_WRITE && object->read_only)
        wave_fault(wave, op, lane, FAULT_UNDEFINED_BEHAVIOUR, "%s to %s, which is constant",
                   verb(kind), object->name);
    else if (object_reach(object, offset + size))
        return (Location){object, offset};
    return failed;
}

static void observe(Wave *wave, const Op *op, Location at, unsigned lane, Access access)
{
    const Observer *observer = &wave->worker->observer;
    if (!observer->access || is_idle_lane(wave, lane))
        return;
    access.instruction = op->origin;
    access.object = at.object;
    access.offset = at.offset;
    access.size = size_in_memory(access.type);
    access.lane = lane;
    access.atomic = op->flags & FLAG_ATOMIC;
    observer->access(observer->context, wave, &access);
}

static Lane read_value(const Wave *wave, Location at, unsigned lane, ScalarType type)
{
    Lane value = object_read(at.object, at.offset, size_in_memory(type), lane,
                             wave->worker->launch->inventor.seed);
    value.bits &= low_bits(type.width);
    if (type.kind == KIND_POINTER)
        value.marks &= ~MARK_ADDRESS;
    return with_undefined_bits(value, value.undefined & low_bits(type.width));
}

static void write_value(const Wave *wave, Location at, unsigned lane, ScalarType type, Lane value)
{
    if (type.kind == KIND_POINTER && wave->worker->program->options.track_nondeterminism &&
        pointer_is_movable(wave, value.bits, type))
        value.marks |= MARK_ADDRESS;
    object_write(at.object, at.offset, size_in_memory(type), lane, value);
}

Lane load_element(Wave *wave, const Op *op, Location at, unsigned lane, ScalarType type)
{
    observe(wave, op, at, lane, (Access){.kind = ACCESS_READ, .type = type});
    return read_value(wave, at, lane, type);
}

static void store_lane(Wave *wave, const Op *op, Location at, unsigned lane, ScalarType type,
                       Lane value)
{
    observe(wave, op, at, lane, (Access){.kind = ACCESS_WRITE, .type = type, .value = value});
    write_value(wave, at, lane, type, value);
}

void store_element(Wave *wave, const Op *op, Location at, unsigned lane, Reg value)
{
    store_lane(wave, op, at, lane, value.type, wave_read(wave, value, lane));
}

const Op *run_load(Wave *wave, const Op *op)
{
    ScalarType type = op->result.type;
    FOR_EACH_LANE (lane, wave->exec) {
        Location at =
            wave_locate(wave, op, op->operands[0], lane, size_in_memory(type), ACCESS_READ);
        if (!at.object && !is_idle_lane(wave, lane))
            return NULL;
        wave_write(wave, op->result, lane,
                   at.object ? load_element(wave, op, at, lane, type)
                             : wave_garbage(wave, op, lane, MARK_UNDEF));
    }
    return op + 1;
}

const Op *run_store(Wave *wave, const Op *op)
{
    for (Mask left = wave->exec; left;) {
        unsigned lane = take_lane(wave, &left);
        Location at = wave_locate(wave, op, op->operands[0], lane,
                                  size_in_memory(op->operands[1].type), ACCESS_WRITE);
        if (!at.object)
            return NULL;
        store_element(wave, op, at, lane, op->operands[1]);
    }
    return op + 1;
}

static Location locate_atomic(Wave *wave, const Op *op, unsigned lane)
{
    ScalarType type = op->operands[1].type;
    Location at = wave_locate(wave, op, op->operands[0], lane, size_in_memory(type), ACCESS_UPDATE);
    if (at.object)
        observe(wave, op, at, lane, (Access){.kind = ACCESS_UPDATE, .type = type});
    return at;
}

const Op *run_atomic_update(Wave *wave, const Op *op)
{
    ScalarType type = op->result.type;
    for (Mask left = wave->exec; left;) {
        unsigned lane = take_lane(wave, &left);
        Location at = locate_atomic(wave, op, lane);
        if (!at.object)
            return NULL;
        Lane old = read_value(wave, at, lane, type), value = wave_read(wave, op->operands[1], lane);
        if (op->detail)
            value = operation_combine(op->detail, type, op->flags, old, value);
        write_value(wave, at, lane, type, value);
        wave_write(wave, op->result, lane, old);
    }
    return op + 1;
}

const Op *run_compare_exchange(Wave *wave, const Op *op)
{
    ScalarType type = op->operands[1].type;
    for (Mask left = wave->exec; left;) {
        unsigned lane = take_lane(wave, &left);
        Location at = locate_atomic(wave, op, lane);
        if (!at.object)
            return NULL;
        Lane old = read_value(wave, at, lane, type),
             expected = wave_read(wave, op->operands[1], lane);
        Marks doubt = old.marks | expected.marks;
        bool equal = old.bits == expected.bits;
        write_value(
            wave, at, lane, type,
            with_marks(equal ? wave_read(wave, op->operands[2], lane) : old, doubt, type.width));
        wave_write(wave, op->outputs.regs[0], lane, old);
        wave_write(wave, op->outputs.regs[1], lane, with_marks(defined_lane(equal), doubt, 1));
    }
    return op + 1;
}

// The size of a memory intrinsic in one lane. False if that stops the run.
static bool read_size(Wave *wave, const Op *op, unsigned lane, uint64_t *size)
{
    Lane value = wave_read(wave, op->operands[2], lane);
    *size = MIN(value.bits, UINT64_MAX);
    wave->fuel -= (int64_t)(MIN(*size, MAX_BUFFER_BYTES) / BYTES_PER_STEP);
    return wave_may_rely_on(wave, op, lane, value.marks, "a size");
}

static Location advance(Location at, uint64_t bytes)
{
    return (Location){at.object, at.offset + bytes};
}

static bool move_bytes(Wave *wave, const Op *op, unsigned lane, uint64_t size)
{
    Location from = wave_locate(wave, op, op->operands[1], lane, size, ACCESS_READ);
    Location to =
        from.object ? wave_locate(wave, op, op->operands[0], lane, size, ACCESS_WRITE) : from;
    if (!to.object)
        return false;
    bool backwards = to.offset > from.offset;
    uint64_t distance = backwards ? to.offset - from.offset : from.offset - to.offset;
    if (op->detail && to.object == from.object && distance && distance < size)
        return wave_fault(wave, op, lane, FAULT_UNDEFINED_BEHAVIOUR,
                          "a memcpy's two ranges overlap");
    for (uint64_t i = 0; i < size; i++) {
        uint64_t at = backwards ? size - 1 - i : i;
        store_lane(wave, op, advance(to, at), lane, integer_type(8),
                   load_element(wave, op, advance(from, at), lane, integer_type(8)));
    }
    return true;
}

static bool set_bytes(Wave *wave, const Op *op, unsigned lane, uint64_t size)
{
    Location to = wave_locate(wave, op, op->operands[0], lane, size, ACCESS_WRITE);
    for (uint64_t i = 0; to.object && i < size; i++)
        store_element(wave, op, advance(to, i), lane, op->operands[1]);
    return to.object;
}

static const Op *for_each_range(Wave *wave, const Op *op,
                                bool (*action)(Wave *, const Op *, unsigned, uint64_t))
{
    for (Mask left = wave->exec; left;) {
        unsigned lane = take_lane(wave, &left);
        uint64_t size;
        if (!read_size(wave, op, lane, &size) || (size && !action(wave, op, lane, size)))
            return NULL;
    }
    return op + 1;
}

const Op *run_move_bytes(Wave *wave, const Op *op)
{
    return for_each_range(wave, op, move_bytes);
}

const Op *run_set_bytes(Wave *wave, const Op *op)
{
    return for_each_range(wave, op, set_bytes);
}
