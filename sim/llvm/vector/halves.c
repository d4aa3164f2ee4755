// Arithmetic on halves, done in floats. A float has more than twice their precision, so rounding
// twice does no harm, except after a fused multiply-add.
#include "sim/llvm/vector/kernel.h"

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_LEAST_NORMAL = 0x400,
    DROPPED_BITS = 13, // of a float's fraction
    REBIAS = (127 - 15) << 23,
};

// Doubts NaNs, and infinities, which MODE may clamp. With any flag it also doubts subnormals.
SPECIALIZED void screen_halves(Chunks *k, U32 bits)
{
    S32 magnitude = (S32)(bits & (HALF_SIGN - 1));
    k->doubt |= (Chunk)(magnitude >= HALF_INFINITY);
    if (k->flags & ~FLAGS_OPEN)
        k->doubt |= (Chunk)((magnitude > 0) & (magnitude < HALF_LEAST_NORMAL));
}

SPECIALIZED F32 decode(Chunks *k, U32 bits)
{
    screen_halves(k, bits);
    S32 magnitude = (S32)(bits & (HALF_SIGN - 1));
    U32 normal =
        ((U32)magnitude << DROPPED_BITS) + REBIAS + ((U32)(magnitude >= HALF_INFINITY) & REBIAS);
    F32 subnormal = __builtin_convertvector(magnitude, F32) * 0x1p-24F;
    return (F32)(blend((Chunk)(magnitude < HALF_LEAST_NORMAL), (Chunk)subnormal, normal) |
                 (bits & HALF_SIGN) << 16);
}

SPECIALIZED Chunk encode(Chunks *k, F32 value)
{
    U32 bits = (U32)value & INT32_MAX;
    F32 magnitude = (F32)bits;
    U32 normal = (bits - REBIAS + ((1 << (DROPPED_BITS - 1)) - 1) + (bits >> DROPPED_BITS & 1)) >>
                 DROPPED_BITS;
    // The last place of 0.5 is that of a subnormal half, so the addition rounds.
    U32 subnormal = (U32)(magnitude + 0.5F) - (U32)((F32){0} + 0.5F);
    U32 result = blend((Chunk)(magnitude < 0x1p-14F), subnormal,
                       blend((Chunk)(magnitude < 0x1p16F), normal, splat(HALF_INFINITY, 4)));
    k->doubt |= (Chunk)(bits > 0x7f800000);
    screen_halves(k, result);
    return result | ((U32)value >> 16 & HALF_SIGN);
}

SPECIALIZED Chunk fused(Chunks *k)
{
    F32 a = decode(k, k->a), b = decode(k, k->b), c = decode(k, k->c), sum = a * b + c;
    // The product is exact. The sum may have been rounded to just between two halves.
    U32 bits = (U32)sum & INT32_MAX;
    k->doubt |= (Chunk)(((bits & ((1 << DROPPED_BITS) - 1)) == 1 << (DROPPED_BITS - 1)) |
                        ((bits != 0) & ((F32)bits < 0x1p-14F)));
    return encode(k, sum);
}

SPECIALIZED Chunk from_float(Chunks *k)
{
    k->doubt |= screen_floats(k, k->a, 4);
    return encode(k, (F32)k->a);
}

// clang-format off
KERNEL(add, encode(k, decode(k, k->a) + decode(k, k->b)), 4, 4, 4, 2)
KERNEL(subtract, encode(k, decode(k, k->a) - decode(k, k->b)), 4, 4, 4, 2)
KERNEL(multiply, encode(k, decode(k, k->a) * decode(k, k->b)), 4, 4, 4, 2)
KERNEL(divide, encode(k, decode(k, k->a) / decode(k, k->b)), 4, 4, 4, 2)
KERNEL(fused, fused(k), 4, 4, 4, 3)
KERNEL(extend, (Chunk)decode(k, k->a), 4, 4, 4, 1)
KERNEL(shorten, from_float(k), 4, 4, 4, 1)
// clang-format on

Handler *ENGINE(choose_half)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    static const HandlerRow rows[] = {{OP_FADD, add_any},
                                      {OP_FSUB, subtract_any},
                                      {OP_FMUL, multiply_any},
                                      {OP_FDIV, divide_any},
                                      {OP_FMA, fused_any},
                                      {OP_FMULADD, fused_any},
                                      {OP_NONE}};
    ScalarKind from = op->operands[0].type.kind, to = op->result.type.kind;
    if (from == KIND_HALF && to == KIND_FLOAT && is_operation(op, OP_FPEXT))
        return extend_any;
    if (from == KIND_FLOAT && to == KIND_HALF && is_operation(op, OP_FPTRUNC))
        return shorten_any;
    return to == KIND_HALF ? ENGINE(find_row)(rows, op) : NULL;
}
