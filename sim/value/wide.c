#include "sim/value/wide.h"

#include <math.h>
#include <string.h>

#define A (e->in[0])
#define B (e->in[1])

static Wide narrow(Word low)
{
    return (Wide){low};
}

static bool is_zero(Wide x)
{
    return !(x.low | x.high);
}

static bool is_equal(Wide x, Wide y)
{
    return x.low == y.low && x.high == y.high;
}

static bool is_below(Wide x, Wide y)
{
    return x.high != y.high ? x.high < y.high : x.low < y.low;
}

static Wide either(Wide x, Wide y)
{
    return (Wide){x.low | y.low, x.high | y.high};
}

static Wide plus(Wide x, Wide y)
{
    return (Wide){x.low + y.low, x.high + y.high + (x.low + y.low < x.low)};
}

static Wide complement(Wide x)
{
    return (Wide){~x.low, ~x.high};
}

static Wide negated(Wide x)
{
    return plus(complement(x), narrow(1));
}

static Wide left(Wide x, unsigned amount)
{
    if (amount >= WORD_BITS)
        return (Wide){0, amount < MAX_WIDE_BITS ? x.low << (amount - WORD_BITS) : 0};
    return (Wide){x.low << amount, x.high << amount | x.low >> 1 >> (WORD_BITS - 1 - amount)};
}

static Wide right(Wide x, unsigned amount)
{
    if (amount >= WORD_BITS)
        return narrow(amount < MAX_WIDE_BITS ? x.high >> (amount - WORD_BITS) : 0);
    return (Wide){x.low >> amount | x.high << 1 << (WORD_BITS - 1 - amount), x.high >> amount};
}

static bool bit_of(Wide x, unsigned position)
{
    return right(x, position).low & 1;
}

static Wide wrapped(Wide x, unsigned width)
{
    return right(left(x, MAX_WIDE_BITS - width), MAX_WIDE_BITS - width);
}

static Wide extended(Wide x, unsigned width)
{
    return bit_of(x, width - 1) ? complement(wrapped(complement(x), width)) : wrapped(x, width);
}

static Wide magnitude(Wide x, unsigned width)
{
    return bit_of(x, width - 1) ? negated(extended(x, width)) : x;
}

static unsigned length_of(Wide x)
{
    unsigned length = 0;
    while (!is_zero(right(x, length)))
        length++;
    return length;
}

static Wide times(Wide x, Wide y)
{
    Wide product = {0};
    for (; !is_zero(y); y = right(y, 1), x = left(x, 1))
        product = y.low & 1 ? plus(product, x) : product;
    return product;
}

static Wide quotient(Wide x, Wide y)
{
    Wide result = {0};
    for (unsigned shift = length_of(x); shift-- > 0;) {
        if (is_below(right(x, shift), y))
            continue;
        x = plus(x, negated(left(y, shift)));
        result = either(result, left(narrow(1), shift));
    }
    return result;
}

static bool is_negative(const WideEvaluation *e, Wide x)
{
    return bit_of(x, e->width - 1);
}

static Wide add(WideEvaluation *e)
{
    Wide sum = wrapped(plus(A, B), e->width);
    e->wraps_unsigned = is_below(sum, A);
    e->wraps_signed =
        is_negative(e, A) == is_negative(e, B) && is_negative(e, A) != is_negative(e, sum);
    return sum;
}

static Wide subtract(WideEvaluation *e)
{
    Wide difference = plus(A, negated(B));
    e->wraps_unsigned = is_below(A, B);
    e->wraps_signed =
        is_negative(e, A) != is_negative(e, B) && is_negative(e, A) != is_negative(e, difference);
    return difference;
}

static bool product_exceeds(Wide x, Wide y, Wide most)
{
    return !is_zero(y) && is_below(quotient(most, y), x);
}

static Wide multiply(WideEvaluation *e)
{
    Wide most = wrapped(complement(narrow(0)), e->width);
    e->wraps_unsigned = product_exceeds(A, B, most);
    e->wraps_signed =
        product_exceeds(magnitude(A, e->width), magnitude(B, e->width),
                        plus(right(most, 1), narrow(is_negative(e, A) != is_negative(e, B))));
    return times(A, B);
}

static Wide divide(WideEvaluation *e, bool is_signed)
{
    if (is_zero(B)) {
        e->undefined_behaviour = "division by zero";
        return B;
    }
    Wide result =
        is_signed ? quotient(magnitude(A, e->width), magnitude(B, e->width)) : quotient(A, B);
    if (is_signed && is_negative(e, A) != is_negative(e, B))
        result = negated(result);
    else if (is_signed && is_negative(e, result))
        e->undefined_behaviour = "signed division overflows";
    e->is_poison = e->flags & FLAG_EXACT && !is_equal(wrapped(times(result, B), e->width), A);
    return result;
}

static unsigned shift_amount(WideEvaluation *e)
{
    e->is_poison = !is_below(B, narrow(e->width));
    return B.low % e->width;
}

static Wide right_signed(Wide x, unsigned amount, unsigned width)
{
    return extended(right(x, amount), width - amount);
}

static Wide shift_left(WideEvaluation *e)
{
    unsigned amount = shift_amount(e);
    Wide result = wrapped(left(A, amount), e->width);
    e->wraps_unsigned = !is_equal(right(result, amount), A);
    e->wraps_signed = !is_equal(right_signed(result, amount, e->width), extended(A, e->width));
    return result;
}

static Wide shift_right(WideEvaluation *e, bool is_signed)
{
    unsigned amount = shift_amount(e);
    e->is_poison |= e->flags & FLAG_EXACT && !is_zero(wrapped(A, amount));
    return is_signed ? right_signed(A, amount, e->width) : right(A, amount);
}

static Wide funnel(const WideEvaluation *e, bool goes_left)
{
    Wide turns = quotient(e->in[2], narrow(e->width));
    unsigned amount = e->in[2].low - turns.low * e->width;
    amount = goes_left ? amount : e->width - amount;
    return either(left(A, amount), right(B, e->width - amount));
}

static Wide bit_or(WideEvaluation *e)
{
    e->is_poison = e->flags & FLAG_DISJOINT && (A.low & B.low || A.high & B.high);
    return either(A, B);
}

// The high elements decide, unless they are equal.
static bool holds(const WideEvaluation *e, IntPredicate predicate)
{
    if (A.high != B.high)
        return compare_integers(predicate, A.high, B.high, e->width - WORD_BITS);
    return compare_integers(predicate, A.low > B.low, A.low < B.low, 2);
}

static Wide compare(WideEvaluation *e)
{
    e->is_poison = e->flags & FLAG_SAME_SIGN && is_negative(e, A) != is_negative(e, B);
    return narrow(holds(e, e->predicate));
}

static Wide absolute(WideEvaluation *e)
{
    Wide result = magnitude(A, e->width);
    e->is_poison = B.low && is_negative(e, result);
    return result;
}

static Wide population(WideEvaluation *e)
{
    unsigned count = 0;
    for (unsigned i = 0; i < e->width; i++)
        count += bit_of(A, i);
    return narrow(count);
}

static Wide reversed(const WideEvaluation *e, unsigned group)
{
    Wide result = {0};
    for (unsigned at = 0; at < e->width; at += group)
        result = either(left(result, group), wrapped(right(A, at), group));
    return result;
}

static Wide zeros_before(WideEvaluation *e, Wide x)
{
    e->is_poison = B.low && is_zero(x);
    return narrow(e->width - length_of(x));
}

static Wide truncate_bits(WideEvaluation *e)
{
    e->wraps_unsigned = !is_equal(wrapped(A, e->result_width), A);
    e->wraps_signed = !is_equal(extended(A, e->result_width), extended(A, e->width));
    return A;
}

static Wide extend_zero(WideEvaluation *e)
{
    e->is_poison = e->flags & FLAG_NON_NEGATIVE && is_negative(e, A);
    return A;
}

// The bits that do not fit in a word only keep the rounding from taking it for a tie.
static Wide to_float(const WideEvaluation *e, bool negative, Wide x)
{
    unsigned dropped = MAX(length_of(x), WORD_BITS) - WORD_BITS;
    Word top = right(x, dropped).low | !is_zero(wrapped(x, dropped));
    double value = float_decode(float_from_integer(negative, top, e->float_type), e->float_type);
    return narrow(float_encode(ldexp(value, (int)dropped), e->float_type));
}

static Wide from_float(WideEvaluation *e, bool is_signed)
{
    double value = trunc(float_decode(A.low, e->float_type)),
           limit = ldexp(1, (int)e->result_width - is_signed);
    e->is_poison = !(value >= (is_signed ? -limit : 0) && value < limit);
    if (e->is_poison)
        return narrow(0);
    Wide result = {(Word)fmod(fabs(value), 0x1p128), (Word)(fabs(value) * 0x1p-128)};
    return value < 0 ? negated(result) : result;
}

#define WIDE_MEANING(name, ...)                                                                    \
    static Wide name(WideEvaluation *e)                                                            \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

// clang-format off
WIDE_MEANING(divide_unsigned, divide(e, false))
WIDE_MEANING(divide_signed, divide(e, true))
WIDE_MEANING(remainder_unsigned, plus(A, negated(times(divide(e, false), B))))
WIDE_MEANING(remainder_signed, plus(A, negated(times(divide(e, true), B))))
WIDE_MEANING(shift_right_unsigned, shift_right(e, false))
WIDE_MEANING(shift_right_signed, shift_right(e, true))
WIDE_MEANING(funnel_left, funnel(e, true))
WIDE_MEANING(funnel_right, funnel(e, false))
WIDE_MEANING(bit_and, (Wide){A.low & B.low, A.high & B.high})
WIDE_MEANING(bit_xor, (Wide){A.low ^ B.low, A.high ^ B.high})
WIDE_MEANING(least_unsigned, holds(e, INT_ULT) ? A : B)
WIDE_MEANING(greatest_unsigned, holds(e, INT_UGT) ? A : B)
WIDE_MEANING(least_signed, holds(e, INT_SLT) ? A : B)
WIDE_MEANING(greatest_signed, holds(e, INT_SGT) ? A : B)
WIDE_MEANING(swap_bytes, reversed(e, 8))
WIDE_MEANING(reverse_bits, reversed(e, 1))
WIDE_MEANING(leading_zeros, zeros_before(e, A))
WIDE_MEANING(trailing_zeros, zeros_before(e, reversed(e, 1)))
WIDE_MEANING(extend_sign, extended(A, e->width))
WIDE_MEANING(unsigned_to_float, to_float(e, false, extend_zero(e)))
WIDE_MEANING(signed_to_float, to_float(e, is_negative(e, A), magnitude(A, e->width)))
WIDE_MEANING(float_to_unsigned, from_float(e, false))
WIDE_MEANING(float_to_signed, from_float(e, true))
// clang-format on

static const WideOperation operations[] = {
    {NULL, OP_ADD, add},
    {NULL, OP_SUB, subtract},
    {NULL, OP_MUL, multiply},
    {NULL, OP_UDIV, divide_unsigned},
    {NULL, OP_SDIV, divide_signed},
    {NULL, OP_UREM, remainder_unsigned},
    {NULL, OP_SREM, remainder_signed},
    {NULL, OP_SHL, shift_left},
    {NULL, OP_LSHR, shift_right_unsigned},
    {NULL, OP_ASHR, shift_right_signed},
    {NULL, OP_AND, bit_and},
    {NULL, OP_OR, bit_or},
    {NULL, OP_XOR, bit_xor},
    {NULL, OP_ICMP, compare},
    {NULL, OP_TRUNC, truncate_bits},
    {NULL, OP_ZEXT, extend_zero},
    {NULL, OP_SEXT, extend_sign},
    {NULL, OP_UITOFP, unsigned_to_float},
    {NULL, OP_SITOFP, signed_to_float},
    {NULL, OP_FPTOUI, float_to_unsigned},
    {NULL, OP_FPTOSI, float_to_signed},
    {"llvm.umin", .meaning = least_unsigned},
    {"llvm.umax", .meaning = greatest_unsigned},
    {"llvm.smin", .meaning = least_signed},
    {"llvm.smax", .meaning = greatest_signed},
    {"llvm.abs", .meaning = absolute},
    {"llvm.ctpop", .meaning = population},
    {"llvm.ctlz", .meaning = leading_zeros},
    {"llvm.cttz", .meaning = trailing_zeros},
    {"llvm.bswap", .meaning = swap_bytes},
    {"llvm.bitreverse", .meaning = reverse_bits},
    {"llvm.fshl", .meaning = funnel_left},
    {"llvm.fshr", .meaning = funnel_right},
    {"llvm.uadd.with.overflow", .meaning = add, OVERFLOW_UNSIGNED},
    {"llvm.usub.with.overflow", .meaning = subtract, OVERFLOW_UNSIGNED},
    {"llvm.umul.with.overflow", .meaning = multiply, OVERFLOW_UNSIGNED},
    {"llvm.sadd.with.overflow", .meaning = add, OVERFLOW_SIGNED},
    {"llvm.ssub.with.overflow", .meaning = subtract, OVERFLOW_SIGNED},
    {"llvm.smul.with.overflow", .meaning = multiply, OVERFLOW_SIGNED},
};

const WideOperation *wide_operation(const char *intrinsic, size_t length, OperationId id)
{
    for (const WideOperation *row = operations; row < operations + G_N_ELEMENTS(operations); row++)
        if (intrinsic ? is_named(row->intrinsic, intrinsic, length) : id && row->id == id)
            return row;
    return NULL;
}

Wide wide_evaluate(const WideOperation *operation, WideEvaluation *e)
{
    Wide result = wrapped(operation->meaning(e), e->result_width);
    e->is_poison |= (e->flags & FLAG_NO_UNSIGNED_WRAP && e->wraps_unsigned) ||
                    (e->flags & FLAG_NO_SIGNED_WRAP && e->wraps_signed);
    return result;
}

Wide wide_parse(const char *text)
{
    Wide value = {0};
    for (const char *at = text + (*text == '-'); g_ascii_isdigit(*at); at++)
        value = plus(times(value, narrow(10)), narrow(*at - '0'));
    return *text == '-' ? negated(value) : value;
}
