// The four float formats as bits. A double holds each of their values exactly.
#ifndef SIM_VALUE_FLOATS_H
#define SIM_VALUE_FLOATS_H

#include "sim/value/lane.h"

#define HALF_TYPE ((ScalarType){KIND_HALF, 16})
#define BFLOAT_TYPE ((ScalarType){KIND_BFLOAT, 16})
#define FLOAT_TYPE ((ScalarType){KIND_FLOAT, 32})
#define DOUBLE_TYPE ((ScalarType){KIND_DOUBLE, 64})

unsigned float_fraction_bits(ScalarType type);
double float_decode(Word bits, ScalarType type);

// These round to nearest, ties to even, once.
Word float_encode(double value, ScalarType type);
Word float_from_integer(bool negative, Word magnitude, ScalarType type);
Word float_fused_multiply_add(double a, double b, double c, ScalarType type);

// The bit of llvm.is.fpclass's mask that a value belongs to.
typedef enum {
    CLASS_SIGNALLING_NAN = 1 << 0,
    CLASS_QUIET_NAN = 1 << 1,
    CLASS_NEGATIVE_INFINITY = 1 << 2,
    CLASS_NEGATIVE_NORMAL = 1 << 3,
    CLASS_NEGATIVE_SUBNORMAL = 1 << 4,
    CLASS_NEGATIVE_ZERO = 1 << 5,
    CLASS_POSITIVE_ZERO = 1 << 6,
    CLASS_POSITIVE_SUBNORMAL = 1 << 7,
    CLASS_POSITIVE_NORMAL = 1 << 8,
    CLASS_POSITIVE_INFINITY = 1 << 9,
    CLASS_NAN = CLASS_SIGNALLING_NAN | CLASS_QUIET_NAN,
    CLASS_INFINITY = CLASS_NEGATIVE_INFINITY | CLASS_POSITIVE_INFINITY,
    CLASS_ZERO = CLASS_NEGATIVE_ZERO | CLASS_POSITIVE_ZERO,
    CLASS_SUBNORMAL = CLASS_NEGATIVE_SUBNORMAL | CLASS_POSITIVE_SUBNORMAL,
} FloatClass;
FloatClass float_class(Word bits, ScalarType type);

// A subnormal becomes the zero of its sign.
Word float_flush(Word bits, ScalarType type);

// An infinity that only rounding has made becomes the largest finite value of its sign.
static inline Word float_saturate(Word bits, ScalarType type, bool was_finite)
{
    return bits - (was_finite && float_class(bits, type) & CLASS_INFINITY);
}

#endif
