#include "sim/value/floats.h"

#include <math.h>

typedef union {
    double value;
    uint64_t bits;
} Double;

typedef union {
    float value;
    uint32_t bits;
} Single;

unsigned float_fraction_bits(ScalarType type)
{
    switch (type.kind) {
    case KIND_HALF: return 10;
    case KIND_BFLOAT: return 7;
    case KIND_FLOAT: return 23;
    default: return 52;
    }
}

static int bias_of(ScalarType type)
{
    return (1 << (type.width - float_fraction_bits(type) - 2)) - 1;
}

static Word infinity_of(ScalarType type)
{
    return low_bits(type.width - 1) & ~low_bits(float_fraction_bits(type));
}

static double decode_half(unsigned bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexp(fraction + 1024, (int)exponent - 25)
                                      : ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

double float_decode(Word bits, ScalarType type)
{
    switch (type.kind) {
    case KIND_HALF: return decode_half(bits);
    case KIND_BFLOAT: return (Single){.bits = bits << 16}.value;
    case KIND_FLOAT: return (Single){.bits = bits}.value;
    default: return (Double){.bits = bits}.value;
    }
}

// Rounds magnitude * 2^exponent.
static Word pack(bool negative, Word magnitude, int exponent, ScalarType type)
{
    Word sign = negative ? sign_bit(type.width) : 0;
    if (!magnitude)
        return sign;
    int fraction_bits = (int)float_fraction_bits(type), least = 1 - bias_of(type);
    int top = magnitude >> 64 ? 64 + (int)last_lane(magnitude >> 64) : (int)last_lane(magnitude);
    int scale = top + exponent < least ? least : top + exponent;
    int drop = scale - fraction_bits - exponent;
    if (drop >= 128)
        return sign;
    Word kept = drop > 0 ? magnitude >> drop : magnitude << -drop;
    if (drop > 0) {
        Word rest = magnitude & low_bits(drop), half = sign_bit(drop);
        kept += rest > half || (rest == half && kept & 1);
    }
    // The hidden bit, and a carry out of the fraction, add to the exponent field.
    Word bits = ((Word)(scale - least) << fraction_bits) + kept;
    return sign | (bits < infinity_of(type) ? bits : infinity_of(type));
}

Word float_encode(double value, ScalarType type)
{
    if (type.kind == KIND_DOUBLE)
        return (Double){.value = value}.bits;
    if (type.kind == KIND_FLOAT)
        return (Single){.value = (float)value}.bits;
    if (!isfinite(value))
        return (signbit(value) ? sign_bit(type.width) : 0) | infinity_of(type) |
               (isnan(value) ? sign_bit(float_fraction_bits(type)) : 0);
    int exponent;
    uint64_t magnitude = (uint64_t)ldexp(frexp(fabs(value), &exponent), 53);
    return pack(signbit(value), magnitude, exponent - 53, type);
}

Word float_from_integer(bool negative, Word magnitude, ScalarType type)
{
    return pack(negative, magnitude, 0, type);
}

Word float_fused_multiply_add(double a, double b, double c, ScalarType type)
{
    if (type.kind == KIND_DOUBLE)
        return float_encode(fma(a, b, c), type);
    // The product is exact. Rounding the sum to odd keeps the second rounding from being a double
    // one; `error` is what the sum lost (Knuth's two-sum).
    double product = a * b, sum = product + c, part = sum - product;
    double error = (product - (sum - part)) + (c - part);
    if (isfinite(sum) && error != 0 && !((Double){.value = sum}.bits & 1))
        sum = nextafter(sum, error > 0 ? INFINITY : -INFINITY);
    return float_encode(sum, type);
}

FloatClass float_class(Word bits, ScalarType type)
{
    bool negative = bits & sign_bit(type.width);
    Word magnitude = bits & low_bits(type.width - 1);
    if (magnitude > infinity_of(type))
        return bits & sign_bit(float_fraction_bits(type)) ? CLASS_QUIET_NAN : CLASS_SIGNALLING_NAN;
    if (magnitude == infinity_of(type))
        return negative ? CLASS_NEGATIVE_INFINITY : CLASS_POSITIVE_INFINITY;
    if (magnitude & infinity_of(type))
        return negative ? CLASS_NEGATIVE_NORMAL : CLASS_POSITIVE_NORMAL;
    if (magnitude)
        return negative ? CLASS_NEGATIVE_SUBNORMAL : CLASS_POSITIVE_SUBNORMAL;
    return negative ? CLASS_NEGATIVE_ZERO : CLASS_POSITIVE_ZERO;
}

Word float_flush(Word bits, ScalarType type)
{
    return float_class(bits, type) & CLASS_SUBNORMAL ? bits & sign_bit(type.width) : bits;
}
