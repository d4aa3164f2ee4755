// For kernels that compute in doubles, whatever their operands and results are.
#ifndef SIM_LLVM_VECTOR_DOUBLES_H
#define SIM_LLVM_VECTOR_DOUBLES_H

#include "sim/llvm/vector/kernel.h"

// Adding this to a double in [0, 2^52) rounds it, and leaves the integer in the low bits.
static const double integer_bias = 0x1p52;

SPECIALIZED F64 to_double(U64 small)
{
    return (F64)(small | (U64)((F64){0} + integer_bias)) - integer_bias;
}

// A float of `size` bytes in the low bits of each lane.
SPECIALIZED F64 decode(Chunks *k, unsigned size)
{
    k->doubt |=
        size == 8 ? screen_floats(k, k->a, 8) : (Chunk)((U64)screen_floats(k, k->a, 4) << 32);
    return size == 8 ? (F64)k->a : __builtin_convertvector((HalfF32)narrow((U64)k->a), F64);
}

SPECIALIZED Chunk encode(Chunks *k, F64 value, unsigned size)
{
    Chunk bits =
        size == 8 ? (Chunk)value : (Chunk)widen((HalfU32) __builtin_convertvector(value, HalfF32));
    k->doubt |=
        size == 8 ? screen_floats(k, bits, 8) : (Chunk)((U64)screen_floats(k, bits, 4) << 32);
    return bits;
}

#endif
