// Private objects, which live until their function returns.
#include "sim/llvm/machine/access.h"
#include "sim/llvm/machine/handlers.h"

const Op *run_alloca(Wave *wave, const Op *op)
{
    Reg count = op->operands[0];
    bool uniform = register_is_plainly_uniform(wave_register(wave, count), count.type, wave->exec);
    Word most = 0;
    FOR_EACH_LANE (lane, uniform ? lane_bit(first_lane(wave->exec)) : wave->exec) {
        Lane value = wave_read(wave, count, lane);
        if (!wave_may_rely_on(wave, op_site(op), lane, value.marks, "the size of an alloca"))
            return NULL;
        most = MAX(most, value.bits);
    }
    uint64_t used = wave->memory.privates[wave->memory.private_count - 1].stack_top;
    if (op->immediate && most > (MAX_NARROW_OBJECT_BYTES - used) / op->immediate)
        return wave_fault(wave, op_site(op), NO_LANE, FAULT_LIMIT,
                          "private memory is past the limit of %d KiB for a work-item",
                          MAX_NARROW_OBJECT_BYTES >> 10);
    Object *object = view_push_private(&wave->memory, most * op->immediate);
    if (!object)
        return wave_fault(wave, op_site(op), NO_LANE, FAULT_LIMIT,
                          "more live allocas than the limit of %d", MAX_NARROW_SLOTS);
    object->name = op->detail;
    object->stack_top = used + object->limit;
    wave_fill(wave, op, defined_lane(object->base));
    return op + 1;
}

static void forget_word(Object *object, uint64_t offset, Mask lanes)
{
    uint8_t *row = object->marks + object_index(object, offset, 0);
    uint64_t newly_marked = 0;
    FOR_EACH_LANE (lane, lanes) {
        uint32_t marks;
        memcpy(&marks, row + lane * PRIVATE_WORD, sizeof marks);
        newly_marked += PRIVATE_WORD - count_marked_bytes(marks);
        memset(row + lane * PRIVATE_WORD, MARK_UNWRITTEN, PRIVATE_WORD);
    }
    object_count_marks(object, newly_marked);
}

const Op *run_forget(Wave *wave, const Op *op)
{
    Reg pointer = op->operands[0];
    Object *object =
        view_find(&wave->memory, address_of(wave_read(wave, pointer, first_lane(wave->exec)).bits,
                                            pointer.type.space));
    if (!object || object->region != REGION_PRIVATE)
        return op + 1;
    if (wave->exec == wave->launched) {
        object_reset(object);
        return op + 1;
    }
    uint64_t whole = object->marks ? object->size - object->size % PRIVATE_WORD : 0;
    for (uint64_t offset = 0; offset < whole; offset += PRIVATE_WORD)
        forget_word(object, offset, wave->exec);
    FOR_EACH_LANE (lane, whole < object->size ? wave->exec : 0)
        for (uint64_t offset = whole; offset < object->size; offset++)
            object_write(object, offset, 1, lane, (Lane){.marks = MARK_UNWRITTEN});
    return op + 1;
}

const Op *run_stack_save(Wave *wave, const Op *op)
{
    wave_fill(wave, op, defined_lane(slot_address(REGION_PRIVATE, wave->memory.private_count)));
    return op + 1;
}

const Op *run_stack_restore(Wave *wave, const Op *op)
{
    Lane saved = wave_read(wave, op->operands[0], first_lane(wave->exec));
    uint64_t count = slot_of((Address){REGION_PRIVATE, (uint32_t)saved.bits});
    // Lanes that are elsewhere may still use the later objects.
    if (is_defined(saved) && wave->exec == ir_wave(wave)->frame->live &&
        count >= ir_wave(wave)->frame->private_count)
        wave->memory.private_count = MIN(count, wave->memory.private_count);
    return op + 1;
}
