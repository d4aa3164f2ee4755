// Integer instructions and intrinsics, and select.
#include "sim/value/operation.h"

#include "sim/value/address.h"

static SignedWord signed_a(const Evaluation *e)
{
    return sign_extend(e->a, e->width);
}

static SignedWord signed_b(const Evaluation *e)
{
    return sign_extend(e->b, e->width);
}

// For add, sub and mul: whether they overflow, the instruction, and its two intrinsics.
#define WRAPPING(name, builtin, operator)                                                          \
    static bool name##_wraps_unsigned(const Evaluation *e)                                         \
    {                                                                                              \
        Word exact;                                                                                \
        return builtin(e->a, e->b, &exact) || exact > low_bits(e->width);                          \
    }                                                                                              \
    static bool name##_wraps_signed(const Evaluation *e)                                           \
    {                                                                                              \
        SignedWord exact;                                                                          \
        return builtin(signed_a(e), signed_b(e), &exact) || exact != sign_extend(exact, e->width); \
    }                                                                                              \
    static Word name(Evaluation *e)                                                                \
    {                                                                                              \
        return poison_if(e,                                                                        \
                         (e->flags & FLAG_NO_UNSIGNED_WRAP && name##_wraps_unsigned(e)) ||         \
                             (e->flags & FLAG_NO_SIGNED_WRAP && name##_wraps_signed(e)),           \
                         e->a operator e->b);                                                      \
    }                                                                                              \
    static Word name##_unsigned_with_overflow(Evaluation *e)                                       \
    {                                                                                              \
        return e->immediate ? name##_wraps_unsigned(e) : name(e);                                  \
    }                                                                                              \
    static Word name##_signed_with_overflow(Evaluation *e)                                         \
    {                                                                                              \
        return e->immediate ? name##_wraps_signed(e) : name(e);                                    \
    }
WRAPPING(add, __builtin_add_overflow, +)
WRAPPING(subtract, __builtin_sub_overflow, -)
WRAPPING(multiply, __builtin_mul_overflow, *)

static bool may_divide(Evaluation *e, bool is_signed)
{
    if (!e->b)
        e->undefined_behaviour = "division by zero";
    // A poison dividend may be the least integer.
    else if (is_signed && signed_b(e) == -1 &&
             (e->a == sign_bit(e->width) || e->in[0].marks & MARK_POISON))
        e->undefined_behaviour = "signed division overflows";
    return !e->undefined_behaviour;
}

static Word remainder_unsigned(Evaluation *e)
{
    return may_divide(e, false) ? e->a % e->b : 0;
}

static Word remainder_signed(Evaluation *e)
{
    return may_divide(e, true) ? signed_a(e) % signed_b(e) : 0;
}

static Word divide_unsigned(Evaluation *e)
{
    return may_divide(e, false) ? poison_if(e, e->flags & FLAG_EXACT && e->a % e->b, e->a / e->b)
                                : 0;
}

static Word divide_signed(Evaluation *e)
{
    return may_divide(e, true) ? poison_if(e, e->flags & FLAG_EXACT && signed_a(e) % signed_b(e),
                                           signed_a(e) / signed_b(e))
                               : 0;
}

static unsigned shift_amount(Evaluation *e)
{
    return poison_if(e, e->b >= e->width, e->b % e->width);
}

static bool shift_wraps_unsigned(Evaluation *e)
{
    unsigned amount = shift_amount(e);
    return (e->a << amount & low_bits(e->width)) >> amount != e->a;
}

static bool shift_wraps_signed(Evaluation *e)
{
    unsigned amount = shift_amount(e);
    return sign_extend(e->a << amount, e->width) >> amount != signed_a(e);
}

static Word shift_left(Evaluation *e)
{
    return poison_if(e,
                     (e->flags & FLAG_NO_UNSIGNED_WRAP && shift_wraps_unsigned(e)) ||
                         (e->flags & FLAG_NO_SIGNED_WRAP && shift_wraps_signed(e)),
                     e->a << shift_amount(e));
}

static unsigned exact_shift_amount(Evaluation *e)
{
    unsigned amount = shift_amount(e);
    return poison_if(e, e->flags & FLAG_EXACT && e->a & low_bits(amount), amount);
}

static Word saturate_signed(const Evaluation *e)
{
    return signed_a(e) < 0 ? sign_bit(e->width) : sign_bit(e->width) - 1;
}

static unsigned count_ones(Word bits)
{
    return count_lanes(bits) + count_lanes(bits >> 64);
}

static Word leading_zeros(Evaluation *e)
{
    unsigned used = e->a >> 64 ? 65 + last_lane(e->a >> 64) : e->a ? 1 + last_lane(e->a) : 0;
    return poison_if(e, e->b && !e->a, e->width - used);
}

static Word reverse_groups(Word bits, unsigned width, unsigned group)
{
    Word reversed = 0;
    for (unsigned at = 0; at < width; at += group)
        reversed = reversed << group | (bits >> at & low_bits(group));
    return reversed;
}

static Word funnel_left(Evaluation *e)
{
    unsigned amount = e->c % e->width;
    return amount ? e->a << amount | e->b >> (e->width - amount) : e->a;
}

static Word funnel_right(Evaluation *e)
{
    unsigned amount = e->c % e->width;
    return amount ? e->a << (e->width - amount) | e->b >> amount : e->b;
}

bool compare_integers(IntPredicate predicate, Word a, Word b, unsigned width)
{
    SignedWord x = sign_extend(a, width), y = sign_extend(b, width);
    switch (predicate) {
    case INT_EQ: return a == b;
    case INT_NE: return a != b;
    case INT_UGT: return a > b;
    case INT_UGE: return a >= b;
    case INT_ULT: return a < b;
    case INT_ULE: return a <= b;
    case INT_SGT: return x > y;
    case INT_SGE: return x >= y;
    case INT_SLT: return x < y;
    case INT_SLE: return x <= y;
    }
    return false;
}

static Word compare(Evaluation *e)
{
    // In local and private memory an object may lie at 0.
    bool is_placed =
        !is_equality(e->immediate) ||
        ((!e->a || !e->b) && (e->source.space == SPACE_LOCAL || e->source.space == SPACE_PRIVATE));
    if (e->source.kind == KIND_POINTER && is_placed &&
        slot_of(address_of(e->a, e->source.space)) != slot_of(address_of(e->b, e->source.space)))
        e->marks |= MARK_ADDRESS;
    Word holds = compare_integers(e->immediate, e->a, e->b, e->width);
    return poison_if(e, e->flags & FLAG_SAME_SIGN && (e->a ^ e->b) & sign_bit(e->width), holds);
}

// clang-format off
MEANING(shift_right, e->a >> exact_shift_amount(e))
MEANING(shift_right_signed, signed_a(e) >> exact_shift_amount(e))
MEANING(bit_and, e->a & e->b)
MEANING(bit_or, poison_if(e, e->flags & FLAG_DISJOINT && e->a & e->b, e->a | e->b))
MEANING(bit_xor, e->a ^ e->b)
MEANING(choose, e->a ? e->b : e->c)
MEANING(least_unsigned, MIN(e->a, e->b))
MEANING(greatest_unsigned, MAX(e->a, e->b))
MEANING(least_signed, MIN(signed_a(e), signed_b(e)))
MEANING(greatest_signed, MAX(signed_a(e), signed_b(e)))
MEANING(absolute, poison_if(e, e->b && e->a == sign_bit(e->width), signed_a(e) < 0 ? -e->a : e->a))
MEANING(order_unsigned, (e->a > e->b) - (e->a < e->b))
MEANING(order_signed, (signed_a(e) > signed_b(e)) - (signed_a(e) < signed_b(e)))
MEANING(add_saturating, add_wraps_unsigned(e) ? ~(Word)0 : add(e))
MEANING(subtract_saturating, subtract_wraps_unsigned(e) ? 0 : subtract(e))
MEANING(shift_saturating, shift_wraps_unsigned(e) ? ~(Word)0 : shift_left(e))
MEANING(add_saturating_signed, add_wraps_signed(e) ? saturate_signed(e) : add(e))
MEANING(subtract_saturating_signed, subtract_wraps_signed(e) ? saturate_signed(e) : subtract(e))
MEANING(shift_saturating_signed, shift_wraps_signed(e) ? saturate_signed(e) : shift_left(e))
MEANING(population, count_ones(e->a))
MEANING(trailing_zeros, poison_if(e, e->b && !e->a, count_ones(~e->a & (e->a - 1) & low_bits(e->width))))
MEANING(swap_bytes, reverse_groups(e->a, e->width, 8))
MEANING(reverse_bits, reverse_groups(e->a, e->width, 1))
MEANING(bit_nand, ~(e->a & e->b))
MEANING(increment_wrapping, e->a >= e->b ? 0 : e->a + 1)
MEANING(decrement_wrapping, !e->a || e->a > e->b ? e->b : e->a - 1)
MEANING(subtract_if_no_borrow, e->a >= e->b ? e->a - e->b : e->a)
MEANING(in_range, ((e->a - e->b) & low_bits(e->width)) < ((e->c - e->b) & low_bits(e->width)))
MEANING(first_operand, e->a)
MEANING(poison_unless, poison_if(e, !e->b, e->a))
// clang-format on

// A defined 0 decides an `and`, and a defined 1 an `or`, whatever the other bit is.
static Lane and_rule(const Evaluation *e, Lane result, G_GNUC_UNUSED Marks own)
{
    Word a = e->in[0].undefined, b = e->in[1].undefined;
    return with_undefined_bits(result, (a | b) & (a | e->a) & (b | e->b));
}

static Lane or_rule(const Evaluation *e, Lane result, G_GNUC_UNUSED Marks own)
{
    Word a = e->in[0].undefined, b = e->in[1].undefined;
    if (e->flags & FLAG_DISJOINT && (a | b) & (a | e->a) & (b | e->b))
        return result;
    return with_undefined_bits(result, (a | b) & (a | ~e->a) & (b | ~e->b));
}

static Lane xor_rule(const Evaluation *e, Lane result, G_GNUC_UNUSED Marks own)
{
    return with_undefined_bits(result, e->in[0].undefined | e->in[1].undefined);
}

// A carry only goes up, and a defined 0 decides a product. With a wrap flag the undef bits might
// give poison, so this holds only for what a GPU computes.
static Lane carry_rule(const Evaluation *e, Lane result, G_GNUC_UNUSED Marks own)
{
    Word undefined = e->in[0].undefined | e->in[1].undefined;
    return e->as_on_gpu && undefined
               ? with_undefined_bits(result, (undefined | -undefined) & low_bits(e->width))
               : result;
}

static Lane product_rule(const Evaluation *e, Lane result, Marks own)
{
    bool has_zero = (!e->a && is_defined(e->in[0])) || (!e->b && is_defined(e->in[1]));
    return e->as_on_gpu && has_zero ? with_undefined_bits(result, 0) : carry_rule(e, result, own);
}

// Only the chosen operand counts, unless the choice itself is undef.
static Lane choose_rule(const Evaluation *e, Lane result, Marks own)
{
    const Lane *condition = &e->in[0], *chosen = &e->in[e->a ? 1 : 2];
    if (condition->marks & MARK_UNDEF) {
        result.marks = (result.marks & ~MARK_POISON) |
                       ((condition->marks | chosen->marks | own) & MARK_POISON);
        return result;
    }
    result.marks = condition->marks | chosen->marks | own;
    return with_undefined_bits(result, chosen->undefined);
}

// Two values that differ in a defined bit are unequal.
static Lane compare_rule(const Evaluation *e, Lane result, G_GNUC_UNUSED Marks own)
{
    bool equality = is_equality(e->immediate);
    bool decided = (e->a ^ e->b) & ~(e->in[0].undefined | e->in[1].undefined);
    return equality && decided && !(e->flags & FLAG_SAME_SIGN) ? with_undefined_bits(result, 0)
                                                               : result;
}

static Lane share_poison_rule(const Evaluation *e, G_GNUC_UNUSED Lane result,
                              G_GNUC_UNUSED Marks own)
{
    return with_marks(e->in[0], e->in[1].marks & MARK_POISON, e->width);
}

MOVES_BITS(shift_left, 1)
MOVES_BITS(shift_right, 1)
MOVES_BITS(shift_right_signed, 1)
MOVES_BITS(swap_bytes, 1)
MOVES_BITS(reverse_bits, 1)
MOVES_BITS(funnel_left, 2)
MOVES_BITS(funnel_right, 2)

const Operation integer_operations[] = {
    {NULL, add, carry_rule, .id = OP_ADD},
    {NULL, subtract, carry_rule, .id = OP_SUB},
    {NULL, multiply, product_rule, .id = OP_MUL},
    {NULL, divide_unsigned, .traits = TRAIT_DIVIDES, .id = OP_UDIV},
    {NULL, divide_signed, .traits = TRAIT_DIVIDES, .id = OP_SDIV},
    {NULL, remainder_unsigned, .traits = TRAIT_DIVIDES, .id = OP_UREM},
    {NULL, remainder_signed, .traits = TRAIT_DIVIDES, .id = OP_SREM},
    {NULL, shift_left, shift_left_rule, .id = OP_SHL},
    {NULL, shift_right, shift_right_rule, .id = OP_LSHR},
    {NULL, shift_right_signed, shift_right_signed_rule, .id = OP_ASHR},
    {NULL, bit_and, and_rule, TRAIT_BITWISE, .id = OP_AND},
    {NULL, bit_or, or_rule, TRAIT_BITWISE, .id = OP_OR},
    {NULL, bit_xor, xor_rule, TRAIT_BITWISE, .id = OP_XOR},
    {NULL, compare, compare_rule, .id = OP_ICMP},
    {NULL, choose, choose_rule, TRAIT_BITWISE | TRAIT_CHOOSES, .id = OP_SELECT},
    {"llvm.umin", least_unsigned, .id = OP_UMIN},
    {"llvm.umax", greatest_unsigned, .id = OP_UMAX},
    {"llvm.smin", least_signed, .id = OP_SMIN},
    {"llvm.smax", greatest_signed, .id = OP_SMAX},
    {"llvm.abs", absolute, .id = OP_ABS},
    {"llvm.ucmp", order_unsigned},
    {"llvm.scmp", order_signed},
    {"llvm.uadd.sat", add_saturating, .id = OP_UADD_SAT},
    {"llvm.usub.sat", subtract_saturating, .id = OP_USUB_SAT},
    {"llvm.ushl.sat", shift_saturating},
    {"llvm.sadd.sat", add_saturating_signed},
    {"llvm.ssub.sat", subtract_saturating_signed},
    {"llvm.sshl.sat", shift_saturating_signed},
    {"llvm.uadd.with.overflow", add_unsigned_with_overflow},
    {"llvm.usub.with.overflow", subtract_unsigned_with_overflow},
    {"llvm.umul.with.overflow", multiply_unsigned_with_overflow},
    {"llvm.sadd.with.overflow", add_signed_with_overflow},
    {"llvm.ssub.with.overflow", subtract_signed_with_overflow},
    {"llvm.smul.with.overflow", multiply_signed_with_overflow},
    {"llvm.ctpop", population, .id = OP_CTPOP},
    {"llvm.ctlz", leading_zeros, .id = OP_CTLZ},
    {"llvm.cttz", trailing_zeros, .id = OP_CTTZ},
    {"llvm.bswap", swap_bytes, swap_bytes_rule, .id = OP_BSWAP},
    {"llvm.bitreverse", reverse_bits, reverse_bits_rule, .id = OP_BITREVERSE},
    {"llvm.fshl", funnel_left, funnel_left_rule, .id = OP_FSHL},
    {"llvm.fshr", funnel_right, funnel_right_rule, .id = OP_FSHR},
    {NULL, bit_nand, .id = OP_ATOMIC_NAND},
    {NULL, increment_wrapping, .id = OP_ATOMIC_UINC_WRAP},
    {NULL, decrement_wrapping, .id = OP_ATOMIC_UDEC_WRAP},
    {NULL, subtract_if_no_borrow, .id = OP_ATOMIC_USUB_COND},
    {NULL, first_operand, share_poison_rule, .id = OP_SHARE_POISON},
    {NULL, in_range, .id = OP_IN_RANGE},
    {NULL, poison_unless, .traits = TRAIT_BITWISE, .id = OP_POISON_UNLESS},
    {NULL},
};
