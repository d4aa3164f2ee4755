// exp, log, sin and their kin on floats. The reference rounds the C library's double. Here a series
// comes within 2^-42 of the true value, which rounds the same unless it lies about halfway between
// two floats; those lanes are left to the reference.
#include "sim/llvm/vector/doubles.h"

#include <math.h>

SPECIALIZED F64 magnitude_of(F64 x)
{
    return (F64)((U64)x & INT64_MAX);
}

SPECIALIZED F64 either(S64 condition, F64 chosen, F64 other)
{
    return (F64)blend((Chunk)condition, (Chunk)chosen, (Chunk)other);
}

SPECIALIZED void doubt_unless(Chunks *k, S64 condition)
{
    k->doubt |= ~(Chunk)condition;
}

// The integer nearest to a number below 2^51, and its low bits.
typedef struct {
    F64 value;
    U64 bits;
} Nearest;

SPECIALIZED Nearest nearest_to(F64 x)
{
    F64 biased = x + 1.5 * integer_bias;
    return (Nearest){biased - 1.5 * integer_bias, (U64)biased};
}

// Subnormal floats have their halfway points elsewhere.
SPECIALIZED Chunk round_safely(Chunks *k, F64 value)
{
    const int64_t halfway = 1 << 28, margin = 1 << 12;
    S64 dropped = (S64)value & (2 * halfway - 1);
    doubt_unless(k, ((dropped < halfway - margin) | (dropped > halfway + margin)) &
                        ((magnitude_of(value) >= 0x1p-126) | (magnitude_of(value) < 0x1p-151)));
    return encode(k, value, 4);
}

SPECIALIZED F64 power_of_two(Chunks *k, F64 x)
{
    const F64 far = (F64){0} + 200; // beyond all floats
    doubt_unless(k, x == x);        // NOLINT(misc-redundant-expression)
    x = either(x > far, far, either(x < -far, -far, x));
    Nearest whole = nearest_to(x);
    F64 t = (x - whole.value) * M_LN2, sum = {0};
    double coefficient = 1.0 / 39916800; // of t^11
    UNROLLED for (int n = 11; n >= 0; coefficient *= n--) sum = sum * t + coefficient;
    return sum * (F64)((whole.bits + 1023) << 52);
}

// With x = m * 2^e and m near 1, log m is 2 artanh((m - 1) / (m + 1)).
SPECIALIZED F64 logarithm2(Chunks *k, F64 x)
{
    doubt_unless(k, (x > 0) & (x < INFINITY));
    U64 exponent = ((U64)(x * M_SQRT2)) >> 52;
    F64 m = (F64)((U64)x - ((exponent - 1023) << 52)), s = (m - 1) / (m + 1), sum = {0};
    UNROLLED for (int n = 17; n >= 1; n -= 2) sum = sum * (s * s) + 2 * M_LOG2E / n;
    return to_double(exponent) - 1023 + sum * s;
}

// For x within a quarter turn of zero. The sign changes if `half_turns` is odd.
SPECIALIZED F64 small_sine(F64 x, U64 half_turns)
{
    F64 sum = {0};
    double coefficient = -1.0 / 121645100408832000; // of x^19
    UNROLLED for (int n = 19; n >= 1; coefficient *= -n * (n - 1), n -= 2) sum =
        sum * (x * x) + coefficient;
    return (F64)((U64)(sum * x) ^ half_turns << 63);
}

// `phase` is in half turns: 0 for the sine, and 0.5 for the cosine.
SPECIALIZED F64 sine(Chunks *k, F64 x, double phase)
{
    const double pi_high = 0x1.921fb544p1, pi_low = 0x1.0b4611a626331p-33;
    Nearest whole = nearest_to(x * M_1_PI + phase);
    F64 times = whole.value - phase, rest = x - times * pi_high - times * pi_low;
    // Otherwise too few bits of the rest are right. The reference knows the sign of a zero.
    doubt_unless(k, (magnitude_of(x) < 0x1p16) & ((magnitude_of(rest) > 0x1p-20) |
                                                  ((times == 0) & ((x != 0) | ((U64)x == 0)))));
    return small_sine(rest, whole.bits);
}

// Before gfx9, a larger angle has no result.
SPECIALIZED F64 sine_of_turns(Chunks *k, F64 turns, double phase)
{
    Nearest whole = nearest_to(2 * turns + phase);
    F64 rest = 2 * turns - (whole.value - phase);
    doubt_unless(k, (magnitude_of(turns) <= 256) & ((rest != 0) | ((U64)turns == 0)));
    return small_sine(rest * M_PI, whole.bits);
}

// This takes the steps of the reference, so that it rounds alike.
SPECIALIZED Chunk reciprocal_root(Chunks *k)
{
    F64 x = decode(k, 4), root;
    doubt_unless(k, x >= 0);
    for (unsigned i = 0; i < WORDS / 2; i++)
        root[i] = sqrt(x[i]);
    return encode(k, 1 / root, 4);
}

#define FUNCTION(name, expression)                                                                 \
    KERNEL(name, ({                                                                                \
               const F64 x = decode(k, 4);                                                         \
               round_safely(k, expression);                                                        \
           }),                                                                                     \
           8, 4, 4, 1)

// clang-format off
FUNCTION(exp2, power_of_two(k, x))
FUNCTION(exp, power_of_two(k, x * M_LOG2E))
FUNCTION(log2, logarithm2(k, x))
FUNCTION(log, logarithm2(k, x) * M_LN2)
FUNCTION(sin, sine(k, x, 0))
FUNCTION(cos, sine(k, x, 0.5))
FUNCTION(sin_turns, sine_of_turns(k, x, 0))
FUNCTION(cos_turns, sine_of_turns(k, x, 0.5))
KERNEL(rsq, reciprocal_root(k), 8, 4, 4, 1)

static const HandlerRow rows[] = {
    {OP_EXP2, exp2_any}, {OP_EXP, exp_any}, {OP_LOG2, log2_any}, {OP_LOG, log_any},
    {OP_SIN, sin_any}, {OP_COS, cos_any},
    {OP_SIN_OF_TURNS, sin_turns_any}, {OP_COS_OF_TURNS, cos_turns_any}, {OP_RSQ, rsq_any},
    {OP_NONE},
};
// clang-format on

Handler *ENGINE(choose_function)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    return op->result.type.kind == KIND_FLOAT ? ENGINE(find_row)(rows, op) : NULL;
}
