// Copies, selects and the logic of masks.
#include "sim/vector/parts.h"

SPECIALIZED void copy_lanes(uint8_t *to, const uint8_t *from, Mask lanes, unsigned size)
{
    FOR_EACH_HALF (half, lanes)
        FOR_EACH_CHUNK (lane, size)
            *(Chunk *)(to + (size_t)half * size + lane * size) =
                *(const Chunk *)(from + (size_t)half * size + lane * size);
}

// Gives `lanes` of `to` the values in `from`, and the others those in `other`.
SPECIALIZED void blend_lanes(uint8_t *to, const uint8_t *from, size_t from_step,
                             const uint8_t *other, size_t other_step, Mask lanes, Mask needed,
                             unsigned size)
{
    FOR_EACH_HALF (half, needed) {
        uint8_t *out = to + half * size;
        FOR_EACH_CHUNK (lane, size)
            *(Chunk *)(out + lane * size) =
                blend(expand_mask(lanes >> half, lane, size),
                      read_chunk(from, from_step, half, lane, size, size),
                      read_chunk(other, other_step, half, lane, size, size));
    }
}

// The details of marks, for lanes whose bits are copied.
static void copy_marks(Register *target, const Register *source, Mask marked, unsigned size)
{
    uint8_t *to = register_undefined_bits(target);
    if (target->marked & ~marked) {
        FOR_EACH_LANE (lane, marked) {
            register_marks(target)[lane] = register_marks(source)[lane];
            memcpy(to + lane * size, register_undefined_bits(source) + lane * size, size);
        }
    } else {
        memcpy(register_marks(target), register_marks(source), MAX_LANES);
        memcpy(to, register_undefined_bits(source), MAX_LANES * size);
    }
    target->marked |= marked;
}

SPECIALIZED void merge(Register *target, const Register *source, Mask lanes, unsigned size)
{
    if (!target->step) {
        Chunk old = *(const Chunk *)target->lanes;
        if (!source->step && is_zero(old ^ *(const Chunk *)source->lanes))
            return;
        UNROLLED for (unsigned at = VECTOR_BYTES; at < MAX_LANES * size; at += CHUNK_BYTES) *
            (Chunk *)(target->lanes + at) = old;
        target->step = VECTOR_BYTES;
    }
    target->marked &= ~lanes;
    blend_lanes(target->lanes, source->lanes, source->step, target->lanes, VECTOR_BYTES, lanes,
                lanes, size);
}

const Op *ENGINE(settle)(Wave *wave, const Op *op, Mask redo)
{
    Register *result = wave_register(wave, op->result);
    if (must_keep(wave, op) && op->result.type.width <= 32)
        merge(result, wave->worker->scratch, wave->exec, 4);
    else if (must_keep(wave, op))
        merge(result, wave->worker->scratch, wave->exec, 8);
    return redo ? run_lanewise_in(wave, op, redo) : op + 1;
}

SPECIALIZED const Op *copy(Wave *wave, const Op *op, const Register *source, unsigned size)
{
    Register *target = wave_register(wave, op->result);
    Mask exec = wave->exec, marked = source->marked & exec;
    if (must_keep(wave, op)) {
        merge(target, source, exec, size);
    } else if (source->step) {
        target->marked = 0;
        target->step = VECTOR_BYTES;
        copy_lanes(target->lanes, source->lanes, exec, size);
    } else {
        write_uniform(target, *(const Chunk *)source->lanes);
    }
    if (G_UNLIKELY(marked))
        copy_marks(target, source, marked, size);
    return op + 1;
}

static const Op *copy_32(Wave *wave, const Op *op, const Register *source)
{
    return copy(wave, op, source, 4);
}

static const Op *copy_64(Wave *wave, const Op *op, const Register *source)
{
    return copy(wave, op, source, 8);
}

static const Op *copy_mask(Wave *wave, const Op *op, const Register *source)
{
    Mask marked = source->marked & wave->exec;
    finish_mask(wave, op, source->truth, 0);
    if (G_UNLIKELY(marked))
        copy_marks(wave_register(wave, op->result), source, marked, 0);
    return op + 1;
}

SPECIALIZED const Op *copy_operand(Wave *wave, const Op *op, unsigned operand, unsigned size)
{
    const Register *source = wave_register(wave, op->operands[operand]);
    return size == 4   ? copy_32(wave, op, source)
           : size == 8 ? copy_64(wave, op, source)
                       : copy_mask(wave, op, source);
}

SPECIALIZED const Op *choose(Wave *wave, const Op *op, unsigned size)
{
    const Register *condition = wave_register(wave, op->operands[0]),
                   *a = wave_register(wave, op->operands[1]),
                   *b = wave_register(wave, op->operands[2]);
    Mask exec = wave->exec, truth = condition->truth;
    Mask redo = (condition->marked | (a->marked & truth) | (b->marked & ~truth)) & exec;
    if (!size)
        return finish_mask(wave, op, (a->truth & truth) | (b->truth & ~truth), redo);
    if (register_is_plainly_uniform(condition, integer_type(1), exec))
        return copy_operand(wave, op, truth & exec ? 1 : 2, size);
    Register *room = result_room(wave, op);
    blend_lanes(room->lanes, a->lanes, a->step, b->lanes, b->step, truth, exec, size);
    room->marked = 0;
    room->step = VECTOR_BYTES;
    return finish(wave, op, room, redo);
}

SPECIALIZED const Op *freeze(Wave *wave, const Op *op, unsigned size)
{
    return wave_register(wave, op->operands[0])->marked & wave->exec
               ? op->reference(wave, op)
               : copy_operand(wave, op, 0, size);
}

SPECIALIZED const Op *poison_unless(Wave *wave, const Op *op, unsigned size)
{
    const Register *holds = wave_register(wave, op->operands[1]);
    return (holds->marked | ~holds->truth) & wave->exec ? op->reference(wave, op)
                                                        : freeze(wave, op, size);
}

// Defines `name`, the handlers for masks and for 4- and 8-byte lanes.
#define BY_SIZE(name, call)                                                                        \
    SIZED(name##_0, 0, call)                                                                       \
    SIZED(name##_4, 4, call)                                                                       \
    SIZED(name##_8, 8, call) static Handler *const name[] = {name##_0, name##_4, name##_8};
#define SIZED(name, bytes, call)                                                                   \
    static const Op *name(Wave *wave, const Op *op)                                                \
    {                                                                                              \
        const unsigned size = bytes;                                                               \
        return call;                                                                               \
    }

#define LOGIC(name, expression)                                                                    \
    static const Op *name(Wave *wave, const Op *op)                                                \
    {                                                                                              \
        const Register *a = wave_register(wave, op->operands[0]),                                  \
                       *b = wave_register(wave, op->operands[1]);                                  \
        return finish_mask(wave, op, expression, (a->marked | b->marked) & wave->exec);            \
    }

// clang-format off
BY_SIZE(copies, copy_operand(wave, op, 0, size))
BY_SIZE(selects, choose(wave, op, size))
BY_SIZE(freezes, freeze(wave, op, size))
BY_SIZE(promises, poison_unless(wave, op, size))
LOGIC(mask_and, a->truth & b->truth)
LOGIC(mask_or, a->truth | b->truth)
LOGIC(mask_xor, a->truth ^ b->truth)
// clang-format on

static Handler *choose_lanewise(const Op *op, unsigned size)
{
    static const Row logic_rows[] = {
        {"and", NULL, mask_and}, {"or", NULL, mask_or}, {"xor", NULL, mask_xor}, {NULL}};
    // Choosing neither flushes nor rounds.
    if (op->flags & (FLAG_NO_NANS | FLAG_NO_INFINITIES | FLAG_DISJOINT))
        return NULL;
    if (is_operation(op, "select"))
        return selects[size / 4];
    if (is_operation(op, "poison unless"))
        return promises[size / 4];
    return size ? NULL : ENGINE(find_row)(logic_rows, op);
}

Handler *ENGINE(choose_move)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    unsigned size = lane_bytes(op->result.type);
    if (op->reference == run_lanewise)
        return choose_lanewise(op, size);
    if (op->reference == run_copy)
        return copies[size / 4];
    return op->reference == run_freeze ? freezes[size / 4] : NULL;
}
