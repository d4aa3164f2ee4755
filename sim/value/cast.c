// Conversions between integers and floats.
#include "sim/value/operation.h"

#include <math.h>

static Word truncate_bits(Evaluation *e)
{
    unsigned width = e->type.width;
    return poison_if(e,
                     (e->flags & FLAG_NO_UNSIGNED_WRAP && e->a > low_bits(width)) ||
                         (e->flags & FLAG_NO_SIGNED_WRAP &&
                          sign_extend(e->a, width) != sign_extend(e->a, e->width)),
                     e->a);
}

static Word extend_zero(Evaluation *e)
{
    return poison_if(e, e->flags & FLAG_NON_NEGATIVE && e->a & sign_bit(e->width), e->a);
}

// Rounds towards zero and saturates; a NaN gives 0.
static Word to_integer(const Evaluation *e, bool is_signed, bool *fits)
{
    double value = trunc(float_a(e)), limit = ldexp(1, e->type.width - is_signed);
    *fits = value >= (is_signed ? -limit : 0) && value < limit;
    if (*fits)
        return value < 0 ? -(Word)-value : (Word)value;
    if (value >= limit)
        return low_bits(e->type.width - is_signed);
    return is_signed && !isnan(value) ? sign_bit(e->type.width) : 0;
}

static Word to_integer_or_poison(Evaluation *e, bool is_signed)
{
    bool fits;
    Word result = to_integer(e, is_signed, &fits);
    return poison_if(e, !fits && !e->as_on_gpu, result);
}

static Word from_signed(Evaluation *e)
{
    bool negative = e->a & sign_bit(e->width);
    return float_from_integer(negative, negative ? -e->a & low_bits(e->width) : e->a, e->type);
}

MEANING(extend_sign, sign_extend(e->a, e->width))
MEANING(to_unsigned, to_integer_or_poison(e, false))
MEANING(to_signed, to_integer_or_poison(e, true))
MEANING(to_unsigned_saturating, to_integer(e, false, &(bool){false}))
MEANING(to_signed_saturating, to_integer(e, true, &(bool){false}))
MEANING(from_unsigned, float_from_integer(false, extend_zero(e), e->type))
FLOAT_MEANING(change_format, a)
MOVES_BITS(truncate_bits, 1)
MOVES_BITS(extend_zero, 1)
MOVES_BITS(extend_sign, 1)

const Operation cast_operations[] = {
    {NULL, truncate_bits, truncate_bits_rule, TRAIT_BITWISE, .id = OP_TRUNC},
    {NULL, extend_zero, extend_zero_rule, TRAIT_BITWISE, .id = OP_ZEXT},
    {NULL, extend_sign, extend_sign_rule, .id = OP_SEXT},
    {NULL, extend_zero, extend_zero_rule, .id = OP_INTTOPTR},
    {NULL, to_unsigned, .id = OP_FPTOUI},
    {NULL, to_signed, .id = OP_FPTOSI},
    {NULL, from_unsigned, .id = OP_UITOFP},
    {NULL, from_signed, .id = OP_SITOFP},
    {NULL, change_format, .id = OP_FPTRUNC},
    {NULL, change_format, .id = OP_FPEXT},
    {"llvm.fptoui.sat", to_unsigned_saturating},
    {"llvm.fptosi.sat", to_signed_saturating},
    {NULL},
};
