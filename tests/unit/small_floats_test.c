#include "fixture.h"

#include "sim/value/small_floats.h"

#include <math.h>

static const struct {
    SmallFloat format;
    unsigned largest_code;
    double largest, least;
} formats[] = {
    {SMALL_FP8, 0x7e, 448, 0x1p-9},
    {SMALL_BF8, 0x7b, 57344, 0x1p-16},
    {SMALL_FP6, 0x1f, 7.5, 0x1p-3},
    {SMALL_BF6, 0x1f, 28, 0x1p-4},
    {SMALL_FP4, 0x7, 6, 0.5},
    {SMALL_FP8_FNUZ, 0x7f, 240, 0x1p-10},
    {SMALL_BF8_FNUZ, 0x7f, 57344, 0x1p-17},
};

Test(small_floats, each_format_has_its_published_range)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        cr_expect_eq(small_float_decode(formats[i].largest_code, formats[i].format),
                     formats[i].largest);
        cr_expect_eq(small_float_decode(1, formats[i].format), formats[i].least);
        cr_expect_eq(small_float_encode(1e9, formats[i].format, true), formats[i].largest_code);
    }
}

Test(small_floats, rounding_goes_to_the_nearest_and_ties_to_even)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        SmallFloat format = formats[i].format;
        for (unsigned code = 0; code < formats[i].largest_code; code++) {
            double tie =
                (small_float_decode(code, format) + small_float_decode(code + 1, format)) / 2;
            cr_expect_eq(small_float_encode(nextafter(tie, 0), format, false), code);
            cr_expect_eq(small_float_encode(tie, format, false), code + code % 2);
            cr_expect_eq(small_float_encode(-nextafter(tie, INFINITY), format, false),
                         (code + 1) | 1U << (small_float_width(format) - 1));
        }
    }
}

Test(small_floats, overflow_and_the_sign_of_zero_differ_by_format)
{
    cr_expect(isnan(small_float_decode(small_float_encode(1e9, SMALL_FP8, false), SMALL_FP8)));
    cr_expect_eq(small_float_encode(1e9, SMALL_BF8, false), 0x7c);
    cr_expect_eq(small_float_encode(1e9, SMALL_BF8_FNUZ, false), 0x80);
    cr_expect_eq(small_float_encode(-0.0, SMALL_FP8, false), 0x80);
    cr_expect_eq(small_float_encode(-0.0, SMALL_FP8_FNUZ, false), 0);
}
