// The target's own arithmetic. Where the hardware approximates, the result here is the correctly
// rounded one, which lies within the hardware's error.
#include "sim/lanewise/operation.h"

#include <math.h>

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

// clang-format off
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
    {"llvm.amdgcn.rcp", reciprocal, .traits = TRAIT_APPROXIMATE},
    {"llvm.amdgcn.rsq", reciprocal_root, .traits = TRAIT_APPROXIMATE},
    {"llvm.amdgcn.sqrt", square_root, .traits = TRAIT_APPROXIMATE},
    {"llvm.amdgcn.fdiv.fast", divide, .traits = TRAIT_APPROXIMATE},
    {"llvm.amdgcn.exp2", exponential2, .traits = TRAIT_APPROXIMATE},
    {"llvm.amdgcn.log", logarithm2, .traits = TRAIT_APPROXIMATE},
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
