// The walk over the lanes of a lanewise op. A kernel gives the op's meaning for one chunk.
#ifndef SIM_LLVM_VECTOR_KERNEL_H
#define SIM_LLVM_VECTOR_KERNEL_H

#include "sim/llvm/vector/parts.h"

typedef struct {
    Chunk a, b, c;
    unsigned width, result_width; // `width` is that of `a`
    OpFlags flags;
    uint64_t immediate;
    Chunk doubt; // the kernel sets the top bit of each lane that it leaves to the reference
} Chunks;

typedef Chunk VectorKernel(Chunks *k);

// Bytes per lane: as the kernel sees all values, and as they lie in registers, where 0 is a mask.
typedef struct {
    unsigned work, result, operands, count;
} OperandLayout;

// An op's operands as a walk reads them. Those that it lacks repeat the first.
typedef struct {
    const Register *regs[3];
    size_t reach[3];
} Sources;

SPECIALIZED Sources sources_of(const Wave *wave, const Op *op, OperandLayout layout)
{
    const Register *a = wave_register(wave, op->operands[0]),
                   *b = layout.count > 1 ? wave_register(wave, op->operands[1]) : a,
                   *c = layout.count > 2 ? wave_register(wave, op->operands[2]) : b;
    return (Sources){{a, b, c}, {reach_of(a), reach_of(b), reach_of(c)}};
}

SPECIALIZED Chunks chunks_of(const Op *op, OpFlags flags)
{
    return (Chunks){.width = op->operands[0].type.width,
                    .result_width = op->result.type.width,
                    .flags = flags,
                    .immediate = op->immediate};
}

SPECIALIZED Chunk read_operand(Sources in, unsigned operand, size_t lane, OperandLayout layout)
{
    return layout.operands ? read_chunk(in.regs[operand]->lanes, in.reach[operand], lane,
                                        layout.operands, layout.work)
                           : expand_mask(in.regs[operand]->truth, lane, layout.work);
}

SPECIALIZED void read_operands(Chunks *k, Sources in, size_t lane, OperandLayout layout)
{
    k->a = read_operand(in, 0, lane, layout);
    k->b = read_operand(in, 1, lane, layout);
    k->c = read_operand(in, 2, lane, layout);
}

// Computes once for the wave what is equal in all lanes.
SPECIALIZED const Op *apply_once(Wave *wave, const Op *op, VectorKernel *kernel,
                                 OperandLayout layout, Chunks *k)
{
    Chunk result = kernel(k);
    if (G_UNLIKELY(sign_bits(k->doubt, layout.work)))
        return op->reference(wave, op);
    if (!layout.result)
        return finish_mask(wave, op, -(Mask)(sign_bits(result, layout.work) & 1), 0);
    return finish_uniform(wave, op, layout.result == layout.work ? result : splat(result[0], 4));
}

// What a walk has found so far.
typedef struct {
    Register *room;
    Mask redo, truth;
} Walk;

SPECIALIZED Walk start_walk(const Wave *wave, const Op *op, Sources in)
{
    return (Walk){result_room(wave, op),
                  in.regs[0]->marked | in.regs[1]->marked | in.regs[2]->marked};
}

SPECIALIZED void apply_at(Walk *walk, size_t lane, VectorKernel *kernel, OperandLayout layout,
                          Chunks *k)
{
    k->doubt = (Chunk){0};
    Chunk result = kernel(k);
    uint8_t *out = walk->room->lanes + lane * layout.result;
    walk->redo |= (Mask)sign_bits(k->doubt, layout.work) << lane;
    if (!layout.result)
        walk->truth |= (Mask)sign_bits(result, layout.work) << lane;
    else if (layout.result == layout.work)
        *(Chunk *)out = result;
    else
        *(HalfU32 *)out = narrow((U64)result);
}

SPECIALIZED const Op *end_walk(Wave *wave, const Op *op, Walk walk, OperandLayout layout)
{
    return layout.result ? finish_lanes(wave, op, walk.room, walk.redo & wave->exec)
                         : finish_mask(wave, op, walk.truth, walk.redo & wave->exec);
}

// The walk for any operands, in little code.
SPECIALIZED const Op *apply(Wave *wave, const Op *op, VectorKernel *kernel, OperandLayout layout)
{
    Sources in = sources_of(wave, op, layout);
    Chunks k = chunks_of(op, op->flags);
    if (layout.operands ? !(in.reach[0] | in.reach[1] | in.reach[2])
                        : register_is_plainly_uniform(in.regs[0], integer_type(1), wave->exec)) {
        read_operands(&k, in, 0, layout);
        k.a = layout.operands ? k.a : splat(in.regs[0]->truth & wave->exec ? -1 : 0, 4);
        return apply_once(wave, op, kernel, layout, &k);
    }
    Walk walk = start_walk(wave, op, in);
    LOOP_OVER_CHUNKS (lane, wave->exec, layout.work) {
        read_operands(&k, in, lane, layout);
        apply_at(&walk, lane, kernel, layout, &k);
    }
    return end_walk(wave, op, walk, layout);
}

// Defines the kernel `name`_kernel and the handler `name`_any. The last arguments are the
// OperandLayout.
#define KERNEL(name, body, ...)                                                                    \
    static const OperandLayout name##_layout = {__VA_ARGS__};                                      \
    SPECIALIZED Chunk name##_kernel(Chunks *k)                                                     \
    {                                                                                              \
        return body;                                                                               \
    }                                                                                              \
    static __attribute__((noinline)) const Op *name##_any(Wave *wave, const Op *op)                \
    {                                                                                              \
        return apply(wave, op, name##_kernel, name##_layout);                                      \
    }

// The top bit of each lane that is a float which the op's flags speak of.
SPECIALIZED Chunk screen_floats(const Chunks *k, Chunk bits, unsigned size)
{
    if (!k->flags)
        return (Chunk){0};
    bool flushes = k->flags & (size == 4 ? FLAGS_FLUSH_SINGLE : FLAGS_FLUSH_OTHERS);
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
