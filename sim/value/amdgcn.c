// The target's own arithmetic. Where the hardware approximates, the result here is the correctly
// rounded one, which lies within the hardware's error.
#include "sim/value/operation.h"

#include <math.h>

#include "ir/gpu/names.h"

static double flushed(Word bits, ScalarType type)
{
    return float_decode(float_flush(bits, type), type);
}

// v_mad rounds the product, and flushes subnormals at every step.
static Word multiply_add_flushing(Evaluation *e)
{
    Word product = float_result(e, flushed(e->a, e->type) * flushed(e->b, e->type));
    return float_flush(float_result(e, flushed(product, e->type) + flushed(e->c, e->type)),
                       e->type);
}

static Word fraction(Evaluation *e)
{
    double value = float_a(e);
    Word result = float_result(e, value - floor(value)), one = float_result(e, 1);
    return result == one ? one - 1 : result;
}

static Word exponent(Evaluation *e)
{
    int power = 0;
    return isfinite(frexp(float_a(e), &power)) ? power : 0;
}

static Word product_unsigned24(Evaluation *e)
{
    return (e->a & low_bits(24)) * (e->b & low_bits(24));
}

static Word product_signed24(Evaluation *e)
{
    return sign_extend(e->a, 24) * sign_extend(e->b, 24);
}

// `b` is the field's offset and `c` its width, both modulo the type's width.
static Word extract_field(const Evaluation *e, bool is_signed)
{
    unsigned width = e->c % e->width, offset = e->b % e->width;
    if (!width)
        return 0;
    return is_signed ? (Word)sign_extend(sign_extend(e->a, e->width) >> offset, width)
                     : e->a >> offset & low_bits(width);
}

// The angle is in whole turns. Before gfx9 it must be within 256 of them.
static Word sine_of_turns(Evaluation *e, bool is_cosine)
{
    unsigned generation = gpu_generation(e->gfx);
    if (generation && generation < 9 && fabs(float_a(e)) > 256)
        e->marks |= MARK_UNDEF;
    double turns = remainder(float_a(e), 1);
    if (is_cosine)
        turns = 0.25 - fabs(turns);
    else if (fabs(turns) > 0.25)
        turns = copysign(0.5, turns) - turns;
    // The hardware does not keep the sign of a zero that it rounds to.
    e->marks |= turns == 0 && float_a(e) != 0 ? MARK_FLOAT : 0;
    return float_result(e, sin(2 * M_PI * turns));
}

// With a NaN it is the least of the others, though that depends on a mode.
static Word median(Evaluation *e)
{
    double a = float_a(e), b = float_b(e), c = float_c(e);
    bool has_nan = isnan(a) || isnan(b) || isnan(c);
    double result = has_nan ? fmin(fmin(a, b), c) : fmax(fmin(a, b), fmin(fmax(a, b), c));
    e->marks |= result == 0 && (a == 0) + (b == 0) + (c == 0) > 1 ? MARK_FLOAT : 0;
    return float_result(e, result);
}

// Zero times anything is zero.
static Word legacy_multiply_add(Evaluation *e)
{
    bool zero = float_a(e) == 0 || float_b(e) == 0;
    return float_fused_multiply_add(zero ? 0 : float_a(e), zero ? 0 : float_b(e), float_c(e),
                                    e->type);
}

// How many bits from the top the first one lies that differs from the sign; -1 if none does.
static Word first_bit_unlike_sign(Evaluation *e)
{
    int64_t value = (int64_t)sign_extend(e->a, e->width);
    return value == 0 || value == -1 ? ~(Word)0
                                     : (Word)__builtin_clrsbll(value) + 1 + e->width - 64;
}

// `d` is a truth table, indexed by the bits of a, b and c.
static Word any_logic(Evaluation *e)
{
    Word result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (e->d >> row & 1)
            result |=
                (row & 4 ? e->a : ~e->a) & (row & 2 ? e->b : ~e->b) & (row & 1 ? e->c : ~e->c);
    return result;
}

// clang-format off
MEANING(sine, sine_of_turns(e, false))
MEANING(cosine, sine_of_turns(e, true))
MEANING(replicate_bits, regroup_bits(e->a, 1, 2, 32))
MEANING(quad_mask, regroup_bits(e->a, 4, 1, 16))
MEANING(fill_quads, whole_quads(e->a))
// The face of a cube map that (a, b, c) points to, and where on it.
#define BY_AXIS(x, y, z) (fabs(c) >= fabs(a) && fabs(c) >= fabs(b) ? (z) : fabs(b) >= fabs(a) ? (y) : (x))
FLOAT_MEANING(cube_face, BY_AXIS(a < 0, 2 + (b < 0), 4 + (c < 0)))
FLOAT_MEANING(cube_s, BY_AXIS(a < 0 ? c : -c, a, c < 0 ? -a : a))
FLOAT_MEANING(cube_t, BY_AXIS(-b, b < 0 ? -c : c, -b))
FLOAT_MEANING(cube_major_axis, 2 * BY_AXIS(a, b, c))
MEANING(sixteenths, float_result(e, (double)sign_extend(e->a, 4) / 16))
MEANING(same, e->a)
FLOAT_MEANING(hyperbolic_tangent, tanh(a))
FLOAT_MEANING(legacy_multiply, a == 0 || b == 0 ? 0 : a * b)
FLOAT_MEANING(reciprocal, 1 / a)
FLOAT_MEANING(reciprocal_root, 1 / sqrt(a))
FLOAT_MEANING(square_root, sqrt(a))
FLOAT_MEANING(divide, a / b)
FLOAT_MEANING(exponential2, exp2(a))
FLOAT_MEANING(logarithm2, log2(a))
FLOAT_MEANING(mantissa, frexp(a, &(int){0}))
MEANING(high_product_unsigned24, product_unsigned24(e) >> 32)
MEANING(high_product_signed24, product_signed24(e) >> 32)
MEANING(unsigned_field, extract_field(e, false))
MEANING(signed_field, extract_field(e, true))
// clang-format on

const Operation amdgcn_operations[] = {
    {"llvm.amdgcn.rcp", reciprocal, .traits = TRAIT_APPROXIMATE | TRAIT_FLUSHES, .id = OP_RCP},
    {"llvm.amdgcn.rsq", reciprocal_root, .traits = TRAIT_APPROXIMATE | TRAIT_FLUSHES, .id = OP_RSQ},
    {"llvm.amdgcn.sqrt", square_root, .traits = TRAIT_APPROXIMATE | TRAIT_FLUSHES,
     .id = OP_ROUGH_SQRT},
    {"llvm.amdgcn.fdiv.fast", divide, .traits = TRAIT_APPROXIMATE},
    {"llvm.amdgcn.exp2", exponential2, .traits = TRAIT_APPROXIMATE | TRAIT_FLUSHES, .id = OP_EXP2},
    {"llvm.amdgcn.log", logarithm2, .traits = TRAIT_APPROXIMATE | TRAIT_FLUSHES, .id = OP_LOG2},
    {"llvm.amdgcn.sin", sine, .traits = TRAIT_APPROXIMATE, .id = OP_SIN_OF_TURNS},
    {"llvm.amdgcn.cos", cosine, .traits = TRAIT_APPROXIMATE, .id = OP_COS_OF_TURNS},
    {"llvm.amdgcn.tanh", hyperbolic_tangent, .traits = TRAIT_APPROXIMATE},
    {NULL, same, .traits = TRAIT_APPROXIMATE | TRAIT_BITWISE, .id = OP_LIBRARY_RESULT},
    {"llvm.amdgcn.s.bitreplicate", replicate_bits},
    {"llvm.amdgcn.s.quadmask", quad_mask},
    {"llvm.amdgcn.s.wqm", fill_quads},
    {"llvm.amdgcn.cubeid", cube_face},
    {"llvm.amdgcn.cubesc", cube_s},
    {"llvm.amdgcn.cubetc", cube_t},
    {"llvm.amdgcn.cubema", cube_major_axis},
    {"llvm.amdgcn.cvt.off.f32.i4", sixteenths},
    {"llvm.amdgcn.fmed3", median},
    {"llvm.amdgcn.fmul.legacy", legacy_multiply},
    {"llvm.amdgcn.fma.legacy", legacy_multiply_add},
    {"llvm.amdgcn.sffbh", first_bit_unlike_sign},
    {"llvm.amdgcn.bitop3", any_logic},
    {"llvm.amdgcn.fmad.ftz", multiply_add_flushing},
    {"llvm.amdgcn.fract", fraction},
    {"llvm.amdgcn.frexp.mant", mantissa},
    {"llvm.amdgcn.frexp.exp", exponent},
    {"llvm.amdgcn.mul.u24", product_unsigned24},
    {"llvm.amdgcn.mul.i24", product_signed24},
    {"llvm.amdgcn.mulhi.u24", high_product_unsigned24},
    {"llvm.amdgcn.mulhi.i24", high_product_signed24},
    {"llvm.amdgcn.ubfe", unsigned_field},
    {"llvm.amdgcn.sbfe", signed_field},
    {NULL},
};
