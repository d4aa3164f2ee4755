// Private objects, which live until their function returns.
#include "sim/machine/handlers.h"
#include "sim/memory/access.h"
#include "sim/memory/setup.h"

Object *push_private_object(Wave *wave, uint64_t size)
{
    if (wave->private_count == MAX_NARROW_SLOTS)
        return NULL;
    if (wave->private_count == wave->private_capacity) {
        uint32_t more = wave->private_capacity + 4;
        wave->privates = g_renew(Object, wave->privates, wave->private_capacity + more);
        memset(wave->privates + wave->private_capacity, 0, more * sizeof(Object));
        wave->private_capacity += more;
    }
    Object *object = &wave->privates[wave->private_count];
    object_reset(object);
    object->base = slot_address(REGION_PRIVATE, wave->private_count++);
    object->region = REGION_PRIVATE;
    object->limit = size;
    object->name = NULL;
    object->stack_top = 0;
    object->inventor = NULL;
    return object;
}

const Op *run_alloca(Wave *wave, const Op *op)
{
    Reg count = op->operands[0];
    bool uniform = register_is_plainly_uniform(wave_register(wave, count), count.type, wave->exec);
    Word most = 0;
    FOR_EACH_LANE (lane, uniform ? lane_bit(first_lane(wave->exec)) : wave->exec) {
        Lane value = wave_read(wave, count, lane);
        if (!wave_may_rely_on(wave, op, lane, value.marks, "the size of an alloca"))
            return NULL;
        most = MAX(most, value.bits);
    }
    uint64_t used = wave->privates[wave->private_count - 1].stack_top;
    if (op->immediate && most > (MAX_NARROW_OBJECT_BYTES - used) / op->immediate)
        return wave_fault(wave, op, NO_LANE, FAULT_LIMIT,
                          "private memory is past the limit of %d KiB for a work-item",
                          MAX_NARROW_OBJECT_BYTES >> 10);
    Object *object = push_private_object(wave, most * op->immediate);
    if (!object)
        return wave_fault(wave, op, NO_LANE, FAULT_LIMIT, "more live allocas than the limit of %d",
                          MAX_NARROW_SLOTS);
    object->name = op->detail;
    object->stack_top = used + object->limit;
    wave_fill(wave, op, defined_lane(object->base));
    return op + 1;
}

const Op *run_forget(Wave *wave, const Op *op)
{
    Reg pointer = op->operands[0];
    Object *object =
        find_object(wave, address_of(wave_read(wave, pointer, first_lane(wave->exec)).bits,
                                     pointer.type.space));
    if (!object || object->region != REGION_PRIVATE)
        return op + 1;
    if (wave->exec == wave->launched) {
        object_reset(object);
        return op + 1;
    }
    FOR_EACH_LANE (lane, wave->exec)
        for (uint64_t offset = 0; offset < object->size; offset++)
            object_write(object, offset, 1, lane, (Lane){.marks = MARK_UNWRITTEN});
    return op + 1;
}

const Op *run_stack_save(Wave *wave, const Op *op)
{
    wave_fill(wave, op, defined_lane(slot_address(REGION_PRIVATE, wave->private_count)));
    return op + 1;
}

const Op *run_stack_restore(Wave *wave, const Op *op)
{
    Lane saved = wave_read(wave, op->operands[0], first_lane(wave->exec));
    uint64_t count = slot_of((Address){REGION_PRIVATE, (uint32_t)saved.bits});
    // Lanes that are elsewhere may still use the later objects.
    if (is_defined(saved) && wave->exec == wave->frame->live && count >= wave->frame->private_count)
        wave->private_count = MIN(count, wave->private_count);
    return op + 1;
}
