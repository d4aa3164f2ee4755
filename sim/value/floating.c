// Float instructions and intrinsics. A double has more than twice the precision of the narrower
// formats, so computing +, -, *, / and sqrt in it and rounding again gives the correct result.
#include "sim/value/operation.h"

#include <math.h>

bool compare_floats(unsigned predicate, double a, double b)
{
    return predicate >> (a == b ? 0 : a > b ? 1 : a < b ? 2 : 3) & 1;
}

// The lesser or greater of two numbers, where -0 is less than +0. A NaN wins only if `nan_wins`.
static Word extreme(Evaluation *e, bool greatest, bool nan_wins)
{
    double a = float_a(e), b = float_b(e);
    if (isnan(a) || isnan(b))
        return float_result(e, nan_wins ? a + b : isnan(a) && isnan(b) ? NAN : isnan(a) ? b : a);
    bool a_is_less = a == b ? signbit(a) : a < b;
    return a_is_less != greatest ? e->a : e->b;
}

// minnum and maxnum may return either zero.
static Word extreme_number(Evaluation *e, bool greatest)
{
    if (float_a(e) == float_b(e) && e->a != e->b)
        e->marks |= MARK_FLOAT;
    return extreme(e, greatest, false);
}

static Word scale_by_power_of_two(Evaluation *e)
{
    SignedWord exponent = sign_extend(e->b, e->second.width);
    return float_result(e, ldexp(float_a(e), (int)CLAMP(exponent, -4096, 4096)));
}

static Word split_exponent(Evaluation *e)
{
    int exponent = 0;
    double fraction = frexp(float_a(e), &exponent);
    if (!e->immediate)
        return float_result(e, fraction);
    e->marks |= isfinite(fraction) || e->as_on_gpu ? 0 : MARK_UNDEF;
    return isfinite(fraction) ? exponent : 0;
}

static Word split_fraction(Evaluation *e)
{
    double whole, fraction = modf(float_a(e), &whole);
    return float_result(e, e->immediate ? whole : fraction);
}

// lrint and lround give an unspecified value where the result does not fit.
static Word to_integer(Evaluation *e, double rounded)
{
    double limit = ldexp(1, e->type.width - 1);
    bool fits = rounded >= -limit && rounded < limit;
    e->marks |= fits ? 0 : MARK_UNDEF;
    return fits ? (Word)(SignedWord)rounded : 0;
}

// clang-format off
FLOAT_MEANING(add, a + b)
FLOAT_MEANING(subtract, a - b)
FLOAT_MEANING(multiply, a * b)
FLOAT_MEANING(divide, a / b)
FLOAT_MEANING(modulo, fmod(a, b))
FLOAT_MEANING(square_root, sqrt(a))
FLOAT_MEANING(make_canonical, isnan(a) ? a + a : a)
FLOAT_MEANING(round_down, floor(a))
FLOAT_MEANING(round_up, ceil(a))
FLOAT_MEANING(round_inwards, trunc(a))
FLOAT_MEANING(round_to_even, nearbyint(a))
FLOAT_MEANING(round_outwards, round(a))
FLOAT_MEANING(power, pow(a, b))
FLOAT_MEANING(integer_power, pow(a, (double)sign_extend(e->b, e->second.width)))
FLOAT_MEANING(exponential, exp(a))
FLOAT_MEANING(exponential2, exp2(a))
FLOAT_MEANING(exponential10, pow(10, a))
FLOAT_MEANING(logarithm, log(a))
FLOAT_MEANING(logarithm2, log2(a))
FLOAT_MEANING(logarithm10, log10(a))
FLOAT_MEANING(sine, sin(a))
FLOAT_MEANING(cosine, cos(a))
FLOAT_MEANING(sine_and_cosine, e->immediate ? cos(a) : sin(a))
FLOAT_MEANING(tangent, tan(a))
FLOAT_MEANING(arc_sine, asin(a))
FLOAT_MEANING(arc_cosine, acos(a))
FLOAT_MEANING(arc_tangent, atan(a))
FLOAT_MEANING(arc_tangent2, atan2(a, b))
FLOAT_MEANING(hyperbolic_sine, sinh(a))
FLOAT_MEANING(hyperbolic_cosine, cosh(a))
FLOAT_MEANING(hyperbolic_tangent, tanh(a))
MEANING(fused, float_fused_multiply_add(float_a(e), float_b(e), float_c(e), e->type))
MEANING(negate, e->a ^ sign_bit(e->width))
MEANING(absolute, e->a & ~sign_bit(e->width))
MEANING(copy_sign, absolute(e) | (e->b & sign_bit(e->width)))
MEANING(compare, compare_floats(e->immediate, float_a(e), float_b(e)))
MEANING(has_class, (float_class(e->a, e->source) & e->b) != 0)
MEANING(min_number, extreme_number(e, false))
MEANING(max_number, extreme_number(e, true))
MEANING(minimum, extreme(e, false, true))
MEANING(maximum, extreme(e, true, true))
MEANING(minimum_number, extreme(e, false, false))
MEANING(maximum_number, extreme(e, true, false))
MEANING(nearest_integer, to_integer(e, nearbyint(float_a(e))))
MEANING(rounded_integer, to_integer(e, round(float_a(e))))
// clang-format on

const Operation floating_operations[] = {
    {NULL, add, .id = OP_FADD},
    {NULL, subtract, .id = OP_FSUB},
    {NULL, multiply, .id = OP_FMUL},
    {NULL, divide, .id = OP_FDIV},
    {NULL, modulo, .id = OP_FREM},
    {NULL, negate, .traits = TRAIT_BITWISE, .id = OP_FNEG},
    {NULL, compare, .id = OP_FCMP},
    {"llvm.fabs", absolute, .traits = TRAIT_BITWISE, .id = OP_FABS},
    {"llvm.copysign", copy_sign, .traits = TRAIT_BITWISE, .id = OP_COPYSIGN},
    {"llvm.is.fpclass", has_class, .traits = TRAIT_BITWISE, .id = OP_IS_FPCLASS},
    {"llvm.amdgcn.class", has_class, .traits = TRAIT_BITWISE},
    {"llvm.fma", fused, .id = OP_FMA},
    {"llvm.fmuladd", fused, .traits = TRAIT_APPROXIMATE, .id = OP_FMULADD},
    {"llvm.sqrt", square_root, .id = OP_SQRT},
    {"llvm.canonicalize", make_canonical, .id = OP_CANONICALIZE},
    {"llvm.floor", round_down, .id = OP_FLOOR},
    {"llvm.ceil", round_up, .id = OP_CEIL},
    {"llvm.trunc", round_inwards, .id = OP_FTRUNC},
    {"llvm.rint", round_to_even, .id = OP_RINT},
    {"llvm.nearbyint", round_to_even, .id = OP_NEARBYINT},
    {"llvm.roundeven", round_to_even, .id = OP_ROUNDEVEN},
    {"llvm.round", round_outwards},
    {"llvm.lrint", nearest_integer},
    {"llvm.llrint", nearest_integer},
    {"llvm.lround", rounded_integer},
    {"llvm.llround", rounded_integer},
    {"llvm.minnum", min_number, .id = OP_MINNUM},
    {"llvm.maxnum", max_number, .id = OP_MAXNUM},
    {"llvm.minimum", minimum, .id = OP_MINIMUM},
    {"llvm.maximum", maximum, .id = OP_MAXIMUM},
    {"llvm.minimumnum", minimum_number, .id = OP_MINIMUMNUM},
    {"llvm.maximumnum", maximum_number, .id = OP_MAXIMUMNUM},
    {"llvm.ldexp", scale_by_power_of_two, .id = OP_LDEXP},
    {"llvm.frexp", split_exponent},
    {"llvm.modf", split_fraction},
    {"llvm.pow", power, .id = OP_POWER, .traits = TRAIT_APPROXIMATE},
    {"llvm.powi", integer_power, .id = OP_POWER, .traits = TRAIT_APPROXIMATE},
    {"llvm.exp", exponential, .traits = TRAIT_APPROXIMATE, .id = OP_EXP},
    {"llvm.exp2", exponential2, .traits = TRAIT_APPROXIMATE, .id = OP_EXP2},
    {"llvm.exp10", exponential10, .traits = TRAIT_APPROXIMATE},
    {"llvm.log", logarithm, .traits = TRAIT_APPROXIMATE, .id = OP_LOG},
    {"llvm.log2", logarithm2, .traits = TRAIT_APPROXIMATE, .id = OP_LOG2},
    {"llvm.log10", logarithm10, .traits = TRAIT_APPROXIMATE},
    {"llvm.sin", sine, .traits = TRAIT_APPROXIMATE, .id = OP_SIN},
    {"llvm.cos", cosine, .traits = TRAIT_APPROXIMATE, .id = OP_COS},
    {"llvm.sincos", sine_and_cosine, .traits = TRAIT_APPROXIMATE},
    {"llvm.tan", tangent, .traits = TRAIT_APPROXIMATE},
    {"llvm.asin", arc_sine, .traits = TRAIT_APPROXIMATE},
    {"llvm.acos", arc_cosine, .traits = TRAIT_APPROXIMATE},
    {"llvm.atan", arc_tangent, .traits = TRAIT_APPROXIMATE},
    {"llvm.atan2", arc_tangent2, .traits = TRAIT_APPROXIMATE},
    {"llvm.sinh", hyperbolic_sine, .traits = TRAIT_APPROXIMATE},
    {"llvm.cosh", hyperbolic_cosine, .traits = TRAIT_APPROXIMATE},
    {"llvm.tanh", hyperbolic_tangent, .traits = TRAIT_APPROXIMATE},
    {NULL},
};
