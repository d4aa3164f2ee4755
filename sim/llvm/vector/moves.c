// Copies, selects and the logic of masks.
#include "sim/llvm/vector/parts.h"

SPECIALIZED void copy_lanes(uint8_t *to, const uint8_t *from, Mask lanes, unsigned size)
{
    FOR_EACH_CHUNK (lane, lanes, size)
        *(Chunk *)(to + lane * size) = *(const Chunk *)(from + lane * size);
}

// The details of marks, for lanes whose bits are copied.
static void copy_marks(Register *target, const Register *source, Mask marked, unsigned size)
{
    uint8_t *to = register_undefined_bits(target);
    const uint8_t *from = register_undefined_bits(source);
    if (size)
        LOOP_OVER_CHUNKS (lane, marked, size)
            *(Chunk *)(to + lane * size) =
                blend(expand_mask(marked, lane, size), *(const Chunk *)(from + lane * size),
                      *(const Chunk *)(to + lane * size));
    uint64_t *to_marks = (uint64_t *)register_marks(target);
    const uint64_t *from_marks = (const uint64_t *)register_marks(source), ones = UINT64_MAX / 0xff;
    for (unsigned i = 0; i < MAX_LANES / 8; i++) {
        // Bit n of the mask's byte becomes all of byte n.
        uint64_t chosen =
            (((marked >> 8 * i & 0xff) * ones & 0x8040201008040201) + ones * 0x7f) >> 7 & ones;
        to_marks[i] ^= (to_marks[i] ^ from_marks[i]) & chosen * 0xff;
    }
    target->marked |= marked;
}

// Gives `lanes` of the target the source's bits, unmarked.
SPECIALIZED void merge(Register *target, const Register *source, Mask lanes, unsigned size)
{
    const size_t reach = reach_of(source);
    if (target->form == FORM_UNIFORM) {
        Chunk old = *(const Chunk *)target->lanes;
        if (!reach && is_zero(old ^ *(const Chunk *)source->lanes))
            return;
        fill_lanes(target, old, size);
    } else if (target->form == FORM_LINEAR_ONLY) {
        register_store_line(target, integer_type(8 * size));
    }
    target->form = FORM_LANES;
    target->marked &= ~lanes;
    FOR_EACH_CHUNK (lane, lanes, size) {
        Chunk *at = (Chunk *)(target->lanes + lane * size);
        *at = blend_by_mask(lanes, lane, size, read_chunk(source->lanes, reach, lane, size, size),
                            *at);
    }
}

const Op *ENGINE(settle)(Wave *wave, const Op *op, Mask redo)
{
    Register *result = wave_register(wave, op->result);
    if (holds_live_lanes(wave, op) && op->result.type.width <= 32)
        merge(result, ir_wave(wave)->scratch, wave->exec & ~redo, 4);
    else if (holds_live_lanes(wave, op))
        merge(result, ir_wave(wave)->scratch, wave->exec & ~redo, 8);
    return redo ? run_lanewise_in(wave, op, redo) : op + 1;
}

SPECIALIZED const Op *copy(Wave *wave, const Op *op, const Register *source, unsigned size)
{
    Register *target = wave_register(wave, op->result);
    Mask exec = wave->exec, marked = source->marked & exec;
    if (must_keep(wave, op)) {
        merge(target, source, exec, size);
    } else if (register_varies(source)) {
        target->marked = 0;
        target->form = FORM_LANES;
        copy_lanes(target->lanes, source->lanes, exec, size);
    } else {
        write_uniform(target, *(const Chunk *)source->lanes);
    }
    if (G_UNLIKELY(marked))
        copy_marks(target, source, marked, size);
    return op + 1;
}

static inline const Op *copy_32(Wave *wave, const Op *op, const Register *source)
{
    return copy(wave, op, source, 4);
}

static inline const Op *copy_64(Wave *wave, const Op *op, const Register *source)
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
    if (register_is_plainly_uniform(condition, integer_type(1), exec))
        return copy_operand(wave, op, truth & exec ? 1 : 2, size);
    Mask redo = condition->marked & exec;
    if (op->keep & KEEP_OPERAND && (a->marked | b->marked | redo) & exec)
        return op->reference(wave, op);
    if (size) {
        // No lane is left in doubt here, so an operand whose lanes are stored can be written over.
        Register *result = wave_register(wave, op->result),
                 *room = result->form == FORM_LANES && !must_keep(wave, op) ? result
                                                                            : result_room(wave, op);
        const size_t a_reach = reach_of(a), b_reach = reach_of(b);
        FOR_EACH_CHUNK (lane, exec, size)
            *(Chunk *)(room->lanes + lane * size) =
                blend_by_mask(truth, lane, size, read_chunk(a->lanes, a_reach, lane, size, size),
                              read_chunk(b->lanes, b_reach, lane, size, size));
        finish_lanes(wave, op, room, 0);
    } else {
        finish_mask(wave, op, (a->truth & truth) | (b->truth & ~truth), 0);
    }
    // Vectors are built by putting elements into poison, so marked operands are common here.
    if (a->marked & truth & exec)
        copy_marks(wave_register(wave, op->result), a, a->marked & truth & exec, size);
    if (b->marked & ~truth & exec)
        copy_marks(wave_register(wave, op->result), b, b->marked & ~truth & exec, size);
    return redo ? run_lanewise_in(wave, op, redo) : op + 1;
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
    static const HandlerRow logic_rows[] = {
        {OP_AND, mask_and}, {OP_OR, mask_or}, {OP_XOR, mask_xor}, {OP_NONE}};
    // Choosing neither flushes nor rounds.
    if (op->flags & (FLAG_NO_NANS | FLAG_NO_INFINITIES | FLAG_DISJOINT))
        return NULL;
    if (is_operation(op, OP_SELECT))
        return selects[size / 4];
    if (is_operation(op, OP_POISON_UNLESS))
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
