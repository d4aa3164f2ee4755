// The target's steps of longer sequences: division, and the reduction of a large angle.
#include "sim/value/operation.h"

#include <float.h>
#include <math.h>

static int biased_exponent(Word bits, ScalarType type)
{
    return (int)((bits & low_bits(type.width - 1)) >> float_fraction_bits(type));
}

// The power of two by which div.scale and div.fmas scale.
static int scaling(ScalarType type)
{
    return type.kind == KIND_DOUBLE ? 128 : 64;
}

// Scales the numerator `a` or, unless `c` is set, the denominator `b`, so that the iteration meets
// no subnormal. The second field says whether that scaled the quotient.
static Word scale_for_division(Evaluation *e)
{
    bool wide = e->source.kind == KIND_DOUBLE;
    long double top = fabs(float_a(e)), bottom = fabs(float_b(e)), least = wide ? DBL_MIN : FLT_MIN;
    int exponent = biased_exponent(e->a, e->source), top_by = 0, bottom_by = 0;
    // The hardware takes a quotient for subnormal by the exponents alone.
    int distance = exponent - biased_exponent(e->b, e->source);
    bool is_tiny = distance <= (wide ? -1022 : -126) || top / bottom < least;
    if (top == 0 || bottom == 0)
        return e->immediate ? true : float_result(e, NAN);
    if (distance >= (wide ? 768 : 96))
        bottom_by = 1;
    else if (bottom >= least && 1 / bottom < least)
        bottom_by = -1, top_by = is_tiny ? 0 : -1;
    else if (bottom >= least && is_tiny)
        top_by = 1;
    else if (bottom < least || exponent <= (wide ? 53 : 23))
        top_by = bottom_by = 1;
    if (e->immediate)
        return top_by != bottom_by;
    return float_result(e, e->c ? ldexp(float_a(e), top_by * scaling(e->type))
                                : ldexp(float_b(e), bottom_by * scaling(e->type)));
}

// a * b + c. If `d` is set, the scaling is undone before the one rounding: a quotient that was
// scaled down is still large, and one that was scaled up still small.
static Word finish_division(Evaluation *e)
{
    if (!e->d)
        return float_fused_multiply_add(float_a(e), float_b(e), float_c(e), e->type);
    double factor = ldexp(1, fabs(float_c(e)) >= 2 ? scaling(e->type) : -scaling(e->type));
    __float128 scaled = ((__float128)float_a(e) * float_b(e) + float_c(e)) * factor;
    return float_result(e, e->type.kind == KIND_FLOAT ? (float)scaled : (double)scaled);
}

// The quotient `a` of c / b, with the special cases put right.
static Word fix_up_division(Evaluation *e)
{
    double bottom = float_b(e), top = float_c(e), exact = top / bottom;
    int lowest = e->type.kind == KIND_DOUBLE ? -1075 : -150;
    if (!isfinite(top) || !isfinite(bottom) || top == 0 || bottom == 0)
        return float_result(e, exact);
    if (biased_exponent(e->c, e->type) - biased_exponent(e->b, e->type) < lowest)
        return float_result(e, copysign(0, exact));
    // An iteration that overflowed leaves a NaN.
    return float_result(e, copysign(isnan(float_a(e)) ? INFINITY : float_a(e), exact));
}

// The bits of 2/pi after the binary point.
static const uint32_t two_over_pi[] = {
    0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046,
};

// Piece `b` of 2/pi, 53 bits each, from where the bits start to matter for the angle `a`.
static Word piece_of_two_over_pi(Evaluation *e)
{
    int exponent = biased_exponent(e->a, e->source);
    int start = (int)(e->b & 31) * 53 + MAX(exponent - 1077, 0);
    Word window = 0;
    for (size_t i = start / 32; i < start / 32 + 3u; i++)
        window = window << 32 | (i < G_N_ELEMENTS(two_over_pi) ? two_over_pi[i] : 0);
    uint64_t piece = window >> (96 - 53 - start % 32) & low_bits(53);
    // LLVM's folder and the hardware differ on a NaN and on the table's last bits.
    e->marks |=
        isnan(float_a(e)) || start + 64 > 32 * (int)G_N_ELEMENTS(two_over_pi) ? MARK_FLOAT : 0;
    return float_result(e, ldexp((double)piece, (exponent >= 1968 ? 128 : 0) - 53 - start));
}

const Operation step_operations[] = {
    {"llvm.amdgcn.div.scale", scale_for_division, .id = OP_DIV_SCALE},
    {"llvm.amdgcn.div.fmas", finish_division},
    {"llvm.amdgcn.div.fixup", fix_up_division},
    {"llvm.amdgcn.trig.preop", piece_of_two_over_pi},
    {NULL},
};
