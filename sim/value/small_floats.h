// Floats of 8, 6 and 4 bits, which lie packed in words.
#ifndef SIM_VALUE_SMALL_FLOATS_H
#define SIM_VALUE_SMALL_FLOATS_H

#include "sim/value/lane.h"

// The first five are numbered as the scaled matrix instructions number them.
typedef enum {
    SMALL_FP8, // OCP's e4m3
    SMALL_BF8, // OCP's e5m2
    SMALL_FP6, // e2m3
    SMALL_BF6, // e3m2
    SMALL_FP4, // e2m1
    SMALL_FP8_FNUZ,
    SMALL_BF8_FNUZ,
} SmallFloat;

// What an instruction on fp8 or bf8 means on a GPU: FNUZ on gfx940 to gfx942.
SmallFloat small_float_on(unsigned gfx, SmallFloat format);

unsigned small_float_width(SmallFloat format);
double small_float_decode(unsigned bits, SmallFloat format);

// Rounds to nearest, ties to even. A finite value that is too large gives the largest if
// `saturates`; otherwise infinity, or failing that NaN, or failing that the largest.
unsigned small_float_encode(double value, SmallFloat format, bool saturates);

// The power of two that a byte of exponent stands for; 255 is NaN.
double scale_of_exponent(uint8_t exponent);

// The first `count` floats of `bits`, each times the power of two in the float `scale`, as a row of
// wider ones. `saturates` is MODE.FP16_OVFL.
uint64_t small_floats_widen(uint32_t bits, SmallFloat format, unsigned count, ScalarType to,
                            uint32_t scale, bool saturates);

// The two floats of a pair, each divided by that power, as two small ones.
uint16_t small_floats_narrow(uint64_t pair, ScalarType from, SmallFloat format, uint32_t scale,
                             bool saturates);

enum { SCALE_OF_ONE = 0x3f800000 };

#endif
