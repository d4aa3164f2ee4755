// Faster walks for the commonest kernels, whose one or two operands fill their lanes. They are
// unrolled, write without a detour, and compute once what depends only on a uniform second operand.
#ifndef SIM_LLVM_VECTOR_QUICK_H
#define SIM_LLVM_VECTOR_QUICK_H

#include "sim/llvm/vector/kernel.h"

// Builds for tests need not spend the time to compile a walk for each kernel.
#ifdef NDEBUG
#define WALK SPECIALIZED
#else
#define WALK static __attribute__((noinline, unused))
#endif

// Runs an op for some of the active lanes, and leaves the others as they are.
typedef const Op *MaskedHandler(Wave *wave, const Op *op, Mask lanes);

// All of it is known at compile time.
typedef struct {
    VectorKernel *kernel;
    OperandLayout layout;
    bool commutes, has_flags;
    Handler *general;
    MaskedHandler *masked;
} QuickOp;

typedef struct {
    const Register *a, *b; // `a` varies
    Chunks k;
} QuickOperands;

SPECIALIZED Chunks quick_chunks(const Op *op, QuickOp quick)
{
    Chunks k = chunks_of(op, quick.has_flags ? op->flags : 0);
    k.width = 8 * quick.layout.operands;
    return k;
}

SPECIALIZED QuickOperands quick_operands(const Wave *wave, const Op *op, Sources in, QuickOp quick)
{
    const Register *a = in.regs[0], *b = in.regs[1];
    if (G_UNLIKELY(!register_varies(a)) && quick.commutes) {
        a = in.regs[1];
        b = in.regs[0];
    } else if (G_UNLIKELY(!register_varies(a))) {
        fill_lanes(ir_wave(wave)->scratch, *(const Chunk *)a->lanes, quick.layout.operands);
        a = ir_wave(wave)->scratch;
    }
    return (QuickOperands){a, b, quick_chunks(op, quick)};
}

enum { MOST_CHUNKS_IN_HALF = HALF_WAVE * 8 / CHUNK_BYTES };

// Half a wave's results. None is written before all doubts are known, so that the result's
// register may be an operand's.
typedef struct {
    Chunk results[MOST_CHUNKS_IN_HALF], doubts[MOST_CHUNKS_IN_HALF];
    bool has_doubts;
} HalfResults;

#define FOR_EACH_CHUNK_OF_HALF(i, layout)                                                          \
    UNROLLED for (size_t i = 0; i < HALF_WAVE * (layout).work / CHUNK_BYTES; i++) /* NOLINT */

SPECIALIZED void compute_half(HalfResults *half, QuickOperands *in, size_t first, QuickOp quick,
                              bool b_varies)
{
    const OperandLayout layout = quick.layout;
    Chunks *k = &in->k;
    Chunk any_doubt = {0};
    k->b = read_uniform(in->b, layout.operands, layout.work);
    FOR_EACH_CHUNK_OF_HALF (i, layout) {
        size_t lane = first + i * CHUNK_BYTES / layout.work;
        k->a = read_chunk(in->a->lanes, EVERY_LANE, lane, layout.operands, layout.work);
        if (b_varies)
            k->b = read_chunk(in->b->lanes, EVERY_LANE, lane, layout.operands, layout.work);
        k->doubt = (Chunk){0};
        half->results[i] = quick.kernel(k);
        any_doubt |= half->doubts[i] = k->doubt;
    }
    half->has_doubts = sign_bits(any_doubt, layout.work);
}

SPECIALIZED bool second_varies(const QuickOperands *in, QuickOp quick)
{
    return quick.layout.count > 1 && register_varies(in->b);
}

SPECIALIZED const Op *walk_masked(Wave *wave, const Op *op, QuickOperands *in, Mask lanes,
                                  QuickOp quick, bool b_varies)
{
    const OperandLayout layout = quick.layout;
    Register *result = wave_register(wave, op->result);
    Mask redo = (in->a->marked | in->b->marked) & lanes;
    _Pragma("GCC unroll 1") for (size_t first = 0; first < MAX_LANES; first += HALF_WAVE)
    {
        if (!(uint32_t)(lanes >> first))
            continue;
        HalfResults half;
        compute_half(&half, in, first, quick, b_varies);
        if (G_UNLIKELY(half.has_doubts))
            redo |= (Mask)sign_bits_of_half(half.doubts, layout.work) << first & lanes;
        Chunk *out = (Chunk *)(result->lanes + first * layout.work);
        FOR_EACH_CHUNK_OF_HALF (i, layout)
            out[i] = blend_by_mask((lanes & ~redo) >> first, i * CHUNK_BYTES / layout.work,
                                   layout.work, half.results[i], out[i]);
    }
    result->marked &= redo | ~lanes;
    result->form = FORM_LANES;
    return G_LIKELY(!redo) ? op + 1 : run_lanewise_in(wave, op, redo);
}

// If the result's register holds anything that matters, it is in FORM_LANES.
WALK const Op *apply_masked(Wave *wave, const Op *op, Mask lanes, QuickOp quick)
{
    QuickOperands in = quick_operands(wave, op, sources_of(wave, op, quick.layout), quick);
    return second_varies(&in, quick) ? walk_masked(wave, op, &in, lanes, quick, true)
                                     : walk_masked(wave, op, &in, lanes, quick, false);
}

// Writes all lanes, and hands a half with any doubt over to the masked walk.
SPECIALIZED const Op *walk_plainly(Wave *wave, const Op *op, QuickOperands *in, QuickOp quick,
                                   bool b_varies)
{
    const OperandLayout layout = quick.layout;
    const Mask exec = wave->exec;
    Register *result = wave_register(wave, op->result);
    Mask truth = 0;
    if (layout.result) {
        result->marked = 0;
        result->form = FORM_LANES;
    }
    UNROLLED for (size_t first = 0; first < MAX_LANES; first += HALF_WAVE)
    {
        if (G_UNLIKELY(first && !(exec >> first)))
            break;
        HalfResults half;
        compute_half(&half, in, first, quick, b_varies);
        if (G_UNLIKELY(half.has_doubts))
            return layout.result ? quick.masked(wave, op, exec >> first << first)
                                 : quick.general(wave, op);
        if (!layout.result)
            truth |= (Mask)sign_bits_of_half(half.results, layout.work) << first;
        else
            FOR_EACH_CHUNK_OF_HALF (i, layout)
                ((Chunk *)(result->lanes + first * layout.work))[i] = half.results[i];
    }
    return layout.result ? op + 1 : finish_mask(wave, op, truth, 0);
}

WALK const Op *apply_quickly(Wave *wave, const Op *op, QuickOp quick)
{
    const OperandLayout layout = quick.layout;
    Sources sources = sources_of(wave, op, layout);
    const Register *a = sources.regs[0], *b = sources.regs[1];
    if (!register_varies(a) && !register_varies(b)) {
        Chunks k = quick_chunks(op, quick);
        k.a = read_uniform(a, layout.operands, layout.work);
        k.b = read_uniform(b, layout.operands, layout.work);
        return apply_once(wave, op, quick.kernel, layout, &k);
    }
    if (layout.result && G_UNLIKELY(wave_register(wave, op->result)->form != FORM_LANES) &&
        holds_live_lanes(wave, op))
        return quick.general(wave, op);
    if (G_UNLIKELY((a->marked | b->marked) & wave->exec) || (layout.result && must_keep(wave, op)))
        return layout.result ? quick.masked(wave, op, wave->exec) : quick.general(wave, op);
    QuickOperands in = quick_operands(wave, op, sources, quick);
    return second_varies(&in, quick) ? walk_plainly(wave, op, &in, quick, true)
                                     : walk_plainly(wave, op, &in, quick, false);
}

// Defines the handler `name`_`variant` for a kernel.
#define QUICK_HANDLER(name, variant, commutes, has_flags)                                          \
    static __attribute__((noinline)) const Op *name##_##variant##_masked(Wave *wave, const Op *op, \
                                                                         Mask lanes)               \
    {                                                                                              \
        return apply_masked(wave, op, lanes,                                                       \
                            (QuickOp){name##_kernel, name##_layout, commutes, has_flags});         \
    }                                                                                              \
    static const Op *name##_##variant(Wave *wave, const Op *op)                                    \
    {                                                                                              \
        return apply_quickly(wave, op,                                                             \
                             (QuickOp){name##_kernel, name##_layout, commutes, has_flags,          \
                                       name##_any, name##_##variant##_masked});                    \
    }

#endif
