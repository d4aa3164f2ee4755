#include "sim/value/small_floats.h"

#include "sim/value/floats.h"

#include <math.h>

// The codes are those of positive values; 0 if there is no such value.
static const struct {
    int width, fraction_bits, bias;
    unsigned largest, infinity, nan;
} formats[] = {
    [SMALL_FP8] = {8, 3, 7, 0x7e, 0, 0x7f},
    [SMALL_BF8] = {8, 2, 15, 0x7b, 0x7c, 0x7e},
    [SMALL_FP6] = {6, 3, 1, 0x1f},
    [SMALL_BF6] = {6, 2, 3, 0x1f},
    [SMALL_FP4] = {4, 1, 1, 0x7},
    [SMALL_FP8_FNUZ] = {8, 3, 8, 0x7f, 0, 0x80},
    [SMALL_BF8_FNUZ] = {8, 2, 16, 0x7f, 0, 0x80},
};

SmallFloat small_float_on(unsigned gfx, SmallFloat format)
{
    return gfx >= 0x940 && gfx <= 0x942 && format <= SMALL_BF8 ? SMALL_FP8_FNUZ + format : format;
}

unsigned small_float_width(SmallFloat format)
{
    return formats[format].width;
}

double small_float_decode(unsigned bits, SmallFloat format)
{
    unsigned sign = sign_bit(formats[format].width), code = bits & (sign - 1);
    int fraction_bits = formats[format].fraction_bits, exponent = (int)code >> fraction_bits;
    if (bits & sign && !code && formats[format].nan == sign)
        return NAN;
    double magnitude =
        code > formats[format].largest
            ? (code == formats[format].infinity ? INFINITY : NAN)
            : ldexp((double)((code & low_bits(fraction_bits)) | (unsigned)(exponent != 0)
                                                                    << fraction_bits),
                    (exponent ? exponent : 1) - formats[format].bias - fraction_bits);
    return bits & sign ? -magnitude : magnitude;
}

// The hidden bit, and a carry out of the fraction, add to the exponent field.
static unsigned encode_magnitude(double magnitude, SmallFloat format)
{
    int fraction_bits = formats[format].fraction_bits, least = 1 - formats[format].bias;
    int exponent = magnitude < ldexp(1, least) ? least : ilogb(magnitude);
    return ((exponent - least) << fraction_bits) +
           (unsigned)nearbyint(ldexp(magnitude, fraction_bits - exponent));
}

unsigned small_float_encode(double value, SmallFloat format, bool saturates)
{
    unsigned sign = sign_bit(formats[format].width), nan = formats[format].nan,
             largest = formats[format].largest;
    unsigned code = isfinite(value) ? encode_magnitude(fabs(value), format) : largest + 1;
    if (code > largest)
        code = !nan || (saturates && isfinite(value))      ? largest
               : formats[format].infinity && !isnan(value) ? formats[format].infinity
                                                           : nan;
    // Where NaN has the code of -0, there is no -0.
    return signbit(value) && (code || nan != sign) ? code | sign : code;
}

double scale_of_exponent(uint8_t exponent)
{
    return exponent == UINT8_MAX ? NAN : ldexp(1, exponent - 127);
}

uint64_t small_floats_widen(uint32_t bits, SmallFloat format, unsigned count, ScalarType to,
                            uint32_t scale, bool saturates)
{
    uint64_t row = 0;
    for (unsigned i = 0; i < count; i++) {
        double value = small_float_decode(bits >> i * formats[format].width, format) *
                       scale_of_exponent(scale >> 23);
        Word wide = float_encode(value, to);
        row |=
            (saturates && to.kind == KIND_HALF ? float_saturate(wide, to, isfinite(value)) : wide)
            << i * to.width;
    }
    return row;
}

uint16_t small_floats_narrow(uint64_t pair, ScalarType from, SmallFloat format, uint32_t scale,
                             bool saturates)
{
    unsigned codes = 0;
    for (unsigned i = 0; i < 2; i++) {
        double value = float_decode(pair >> i * from.width & low_bits(from.width), from);
        codes |= small_float_encode(value / scale_of_exponent(scale >> 23), format, saturates)
                 << i * formats[format].width;
    }
    return codes;
}
