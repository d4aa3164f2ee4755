// The walk over the lanes of a lanewise op. A kernel gives the op's meaning for one chunk.
#ifndef SIM_VECTOR_KERNEL_H
#define SIM_VECTOR_KERNEL_H

#include "sim/vector/parts.h"

typedef struct {
    Chunk a, b, c;
    unsigned width, result_width; // `width` is that of `a`
    uint16_t flags;
    uint64_t immediate;
    Chunk doubt; // the kernel sets the top bit of each lane that it leaves to the reference
} Chunks;

typedef Chunk Kernel(Chunks *k);

// Bytes per lane: as the kernel sees all values, and as they lie in registers, where 0 is a mask.
typedef struct {
    unsigned work, result, operands, count;
} Layout;

SPECIALIZED Chunk read_operand(const Register *source, size_t step, unsigned half, unsigned lane,
                               Layout layout)
{
    return layout.operands
               ? read_chunk(source->lanes, step, half, lane, layout.operands, layout.work)
               : expand_mask(source->truth >> half, lane, layout.work);
}

SPECIALIZED const Op *apply_once(Wave *wave, const Op *op, Kernel *kernel, Layout layout, Chunks *k)
{
    Chunk result = kernel(k);
    if (G_UNLIKELY(sign_bits(k->doubt, layout.work)))
        return op->reference(wave, op);
    if (!layout.result)
        return finish_mask(wave, op, -(Mask)(sign_bits(result, layout.work) & 1), 0);
    return finish_uniform(wave, op, layout.result == layout.work ? result : splat(result[0], 4));
}

SPECIALIZED const Op *apply(Wave *wave, const Op *op, Kernel *kernel, Layout layout, bool checked)
{
    const Register *a = wave_register(wave, op->operands[0]),
                   *b = layout.count > 1 ? wave_register(wave, op->operands[1]) : a,
                   *c = layout.count > 2 ? wave_register(wave, op->operands[2]) : a;
    const size_t a_step = a->step, b_step = b->step, c_step = c->step;
    const Mask exec = wave->exec;
    Chunks k = {.width = op->operands[0].type.width,
                .result_width = op->result.type.width,
                .flags = checked ? op->flags : 0,
                .immediate = op->immediate};
    if (layout.operands ? !(a_step | b_step | c_step)
                        : register_is_plainly_uniform(a, integer_type(1), exec)) {
        k.a =
            layout.operands ? read_operand(a, 0, 0, 0, layout) : splat(a->truth & exec ? -1 : 0, 4);
        k.b = read_operand(b, 0, 0, 0, layout);
        k.c = read_operand(c, 0, 0, 0, layout);
        return apply_once(wave, op, kernel, layout, &k);
    }
    Register *room = result_room(wave, op);
    Mask redo = a->marked | b->marked | c->marked, truth = 0;
    FOR_EACH_HALF (half, exec) {
        uint32_t doubts = 0, truths = 0;
        uint8_t *out = room->lanes + half * layout.result;
        FOR_EACH_CHUNK (lane, layout.work) {
            k.a = read_operand(a, a_step, half, lane, layout);
            k.b = read_operand(b, b_step, half, lane, layout);
            k.c = read_operand(c, c_step, half, lane, layout);
            k.doubt = (Chunk){0};
            Chunk result = kernel(&k);
            doubts |= sign_bits(k.doubt, layout.work) << lane;
            if (!layout.result)
                truths |= sign_bits(result, layout.work) << lane;
            else if (layout.result == layout.work)
                *(Chunk *)(out + lane * layout.result) = result;
            else
                *(HalfU32 *)(out + lane * layout.result) = narrow((U64)result);
        }
        redo |= (Mask)doubts << half;
        truth |= (Mask)truths << half;
    }
    if (!layout.result)
        return finish_mask(wave, op, truth, redo & exec);
    room->marked = 0;
    room->step = VECTOR_BYTES;
    return finish(wave, op, room, redo & exec);
}

// Defines a handler. The last arguments are its Layout.
#define VECTOR_HANDLER(name, kernel, checked, ...)                                                 \
    static const Op *name(Wave *wave, const Op *op)                                                \
    {                                                                                              \
        return apply(wave, op, kernel, (Layout){__VA_ARGS__}, checked);                            \
    }

// The top bit of each lane that is a float which the op's flags speak of.
SPECIALIZED Chunk screen_floats(const Chunks *k, Chunk bits, unsigned size)
{
    if (!k->flags)
        return (Chunk){0};
    bool flushes = k->flags & (size == 4 ? FLAG_FLUSH_SINGLE : FLAG_FLUSH_OTHERS);
    bool finite = k->flags & FLAG_NO_INFINITIES;
    if (size == 4) {
        S32 magnitude = (S32)(bits & INT32_MAX);
        return (Chunk)((magnitude > 0x7f800000 - finite) |
                       ((magnitude > 0) & (magnitude < (flushes ? 1 << 23 : 0))));
    }
    S64 magnitude = (S64)bits & INT64_MAX;
    return (Chunk)((magnitude > 0x7ff0000000000000 - finite) |
                   ((magnitude > 0) & (magnitude < (flushes ? (int64_t)1 << 52 : 0))));
}

#endif
