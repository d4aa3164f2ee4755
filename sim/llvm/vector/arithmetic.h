// Integer and float arithmetic and comparisons on lanes of LANE_BITS, which lanes32.c and lanes64.c
// define before they include this. sim/value/ has the meanings that these kernels follow.
#include "sim/llvm/vector/quick.h"

#include <math.h>

#if LANE_BITS == 32
typedef U32 U;
typedef S32 S;
typedef F32 F;
typedef uint32_t Unsigned;
#define MATH(name) name##f
#else
typedef U64 U;
typedef S64 S;
typedef F64 F;
typedef uint64_t Unsigned;
#define MATH(name) name
#endif

enum { SIZE = LANE_BITS / 8, LANES = CHUNK_BYTES / SIZE };

static const Unsigned top_bit = (Unsigned)1 << (LANE_BITS - 1);

// An integer narrower than its lane is shifted up by this much to bring its sign to the top.
SPECIALIZED unsigned padding(const Chunks *k)
{
    return LANE_BITS - k->width;
}

SPECIALIZED S raised(const Chunks *k, U value)
{
    return (S)(value << padding(k));
}

SPECIALIZED S extended(const Chunks *k, U value)
{
    return raised(k, value) >> padding(k);
}

SPECIALIZED U wrapped(const Chunks *k, U value)
{
    return value & ((Unsigned)-1 >> padding(k));
}

SPECIALIZED U pick(S condition, U chosen, U other)
{
    return (U)blend((Chunk)condition, (Chunk)chosen, (Chunk)other);
}

// Leaves the lanes in which `condition` is negative to the reference.
SPECIALIZED void doubt(Chunks *k, S condition)
{
    k->doubt |= (Chunk)condition;
}

SPECIALIZED U add(Chunks *k, U a, U b)
{
    U sum = a + b;
    if (k->flags & FLAG_NO_SIGNED_WRAP)
        doubt(k, raised(k, (a ^ sum) & (b ^ sum)));
    if (k->flags & FLAG_NO_UNSIGNED_WRAP)
        doubt(k, raised(k, (a & b) | ((a | b) & ~sum)));
    return wrapped(k, sum);
}

SPECIALIZED U subtract(Chunks *k, U a, U b)
{
    U difference = a - b;
    if (k->flags & FLAG_NO_SIGNED_WRAP)
        doubt(k, raised(k, (a ^ b) & (a ^ difference)));
    if (k->flags & FLAG_NO_UNSIGNED_WRAP)
        doubt(k, raised(k, (~a & b) | (~(a ^ b) & difference)));
    return wrapped(k, difference);
}

// Whether a product may reach 2^bits. Lanes that only come near are left to the reference too.
SPECIALIZED S may_reach(U a, U b, unsigned bits)
{
#if LANE_BITS == 32
    F product = __builtin_convertvector((S)a, F) * __builtin_convertvector((S)b, F);
    return (S)(a | b) | (product >= (float)((uint64_t)1 << bits) * 0.9999F);
#else
    // Two parts below 2^(bits - 1) cannot add up to 2^bits.
    U high = multiply_words(a >> 32, b) | multiply_words(a, b >> 32), low = multiply_words(a, b);
    U both = multiply_words(a >> 32, b >> 32);
    return (both | high >> (bits - 32) | (low | high << 32) >> (bits - 1)) != 0;
#endif
}

SPECIALIZED U magnitude(S value)
{
    return ((U)value ^ (U)(value < 0)) - (U)(value < 0);
}

SPECIALIZED U multiply(Chunks *k, U a, U b)
{
    if (k->flags & FLAG_NO_SIGNED_WRAP)
        doubt(k, may_reach(magnitude(extended(k, a)), magnitude(extended(k, b)), k->width - 1));
    if (k->flags & FLAG_NO_UNSIGNED_WRAP)
        doubt(k, may_reach(a, b, k->width));
    return wrapped(k, a * b);
}

SPECIALIZED U shift_amount(Chunks *k, U amount)
{
    doubt(k, (S)(amount | (k->width - 1 - amount)));
    return amount & (LANE_BITS - 1);
}

// AVX2 cannot shift 64-bit lanes arithmetically.
SPECIALIZED U shift_in_sign(S value, U amount)
{
    return LANE_BITS == 32 ? (U)(value >> (S)amount)
                           : ((U)value ^ (U)(value < 0)) >> amount ^ (U)(value < 0);
}

SPECIALIZED U shift_left(Chunks *k, U a, U b)
{
    U amount = shift_amount(k, b), result = wrapped(k, a << amount);
    if (k->flags & FLAG_NO_SIGNED_WRAP)
        doubt(k, (S)shift_in_sign(raised(k, result), amount) != raised(k, a));
    if (k->flags & FLAG_NO_UNSIGNED_WRAP)
        doubt(k, result >> amount != a);
    return result;
}

SPECIALIZED U shift_right(Chunks *k, U a, U b)
{
    U amount = shift_amount(k, b);
    if (k->flags & FLAG_EXACT)
        doubt(k, a >> amount << amount != a);
    return a >> amount;
}

SPECIALIZED U shift_right_signed(Chunks *k, U a, U b)
{
    shift_right(k, a, b);
    return shift_in_sign(raised(k, a), shift_amount(k, b)) >> padding(k);
}

SPECIALIZED U bit_or(Chunks *k, U a, U b)
{
    if (k->flags & FLAG_DISJOINT)
        doubt(k, (a & b) != 0);
    return a | b;
}

SPECIALIZED U absolute(Chunks *k, U a)
{
    doubt(k, (U)raised(k, a) == top_bit);
    return magnitude(raised(k, a)) >> padding(k);
}

// The width is a power of two.
SPECIALIZED U funnel(const Chunks *k, U a, U b, U left)
{
    return wrapped(k, a << left | b >> 1 >> (k->width - 1 - left));
}

SPECIALIZED U funnel_right(const Chunks *k, U a, U b, U right)
{
    return wrapped(k, a << 1 << (k->width - 1 - right) | b >> right);
}

SPECIALIZED U population(U bits)
{
    const Unsigned ones = -1;
    bits -= bits >> 1 & ones / 3;
    bits = (bits & ones / 5) + (bits >> 2 & ones / 5);
    bits = (bits + (bits >> 4)) & ones / 17;
    for (unsigned shift = 8; shift < LANE_BITS; shift *= 2)
        bits += bits >> shift;
    return bits & 0xff;
}

// Whether zero is poison is an i1 operand, which a kernel cannot see beside wider ones.
SPECIALIZED U nonzero(Chunks *k, U a)
{
    doubt(k, a == 0);
    return a;
}

SPECIALIZED U leading_zeros(const Chunks *k, U bits)
{
    for (unsigned shift = 1; shift < LANE_BITS; shift *= 2)
        bits |= bits >> shift;
    return k->width - population(bits);
}

SPECIALIZED U reverse_groups(const Chunks *k, U bits, unsigned group)
{
    for (unsigned shift = group; shift < LANE_BITS; shift *= 2) {
        Unsigned even = (Unsigned)-1 / (((Unsigned)1 << shift) + 1);
        bits = (bits >> shift & even) | (bits & even) << shift;
    }
    return bits >> padding(k);
}

SPECIALIZED U compared(Chunks *k, U a, U b, S holds)
{
    if (k->flags & FLAG_SAME_SIGN)
        doubt(k, raised(k, a ^ b));
    return (U)holds;
}

SPECIALIZED F screened(Chunks *k, F value)
{
    k->doubt |= screen_floats(k, (Chunk)value, SIZE);
    return value;
}

// Which NaN an instruction gives depends on the order in which the C compiler put its operands.
SPECIALIZED F number(Chunks *k, F value)
{
    doubt(k, value != value); // NOLINT(misc-redundant-expression)
    return value;
}

SPECIALIZED F extreme(Chunks *k, F a, F b, S a_wins)
{
    doubt(k, ~((a < b) | (a > b) | ((U)a == (U)b)));
    return number(k, (F)pick(a_wins, (U)a, (U)b));
}

SPECIALIZED S compare_by(uint64_t predicate, F a, F b)
{
    S equal = a == b, greater = a > b, less = a < b;
    return (equal & -(int)(predicate & 1)) | (greater & -(int)(predicate >> 1 & 1)) |
           (less & -(int)(predicate >> 2 & 1)) |
           (~(equal | greater | less) & -(int)(predicate >> 3 & 1));
}

#define EACH(expression)                                                                           \
    ({                                                                                             \
        F each;                                                                                    \
        for (unsigned i = 0; i < LANES; i++)                                                       \
            each[i] = (expression);                                                                \
        each;                                                                                      \
    })

// Each defines a kernel as an expression in a, b and c.
#define INTEGER(name, result, count, expression)                                                   \
    KERNEL(name, ({                                                                                \
               G_GNUC_UNUSED const U a = (U)k->a, b = (U)k->b, c = (U)k->c;                        \
               (Chunk)(expression);                                                                \
           }),                                                                                     \
           SIZE, result, SIZE, count)
#define FLOAT(name, result, count, expression)                                                     \
    KERNEL(name, ({                                                                                \
               G_GNUC_UNUSED const F a = screened(k, (F)k->a),                                     \
                                     b = (count) > 1 ? screened(k, (F)k->b) : a,                   \
                                     c = (count) > 2 ? screened(k, (F)k->c) : a;                   \
               (result) ? (Chunk)screened(k, (F)(expression)) : (Chunk)(expression);               \
           }),                                                                                     \
           SIZE, result, SIZE, count)

// Quick handlers for a kernel: one for ops without flags, and one for those with.
#define PLAIN(name, commutes) QUICK_HANDLER(name, plain, commutes, false)
#define FLAGGED(name, commutes) PLAIN(name, commutes) QUICK_HANDLER(name, flagged, commutes, true)

// clang-format off
INTEGER(add, SIZE, 2, add(k, a, b))                     FLAGGED(add, true)
INTEGER(sub, SIZE, 2, subtract(k, a, b))                FLAGGED(sub, false)
INTEGER(mul, SIZE, 2, multiply(k, a, b))                PLAIN(mul, true)
INTEGER(shl, SIZE, 2, shift_left(k, a, b))              FLAGGED(shl, false)
INTEGER(lshr, SIZE, 2, shift_right(k, a, b))            PLAIN(lshr, false)
INTEGER(ashr, SIZE, 2, shift_right_signed(k, a, b))
INTEGER(or, SIZE, 2, bit_or(k, a, b))                   FLAGGED(or, true)
INTEGER(and, SIZE, 2, a & b)                            PLAIN(and, true)
INTEGER(xor, SIZE, 2, a ^ b)                            PLAIN(xor, true)
INTEGER(umin, SIZE, 2, pick(a < b, a, b))
INTEGER(umax, SIZE, 2, pick(a > b, a, b))
INTEGER(smin, SIZE, 2, pick(raised(k, a) < raised(k, b), a, b))
INTEGER(smax, SIZE, 2, pick(raised(k, a) > raised(k, b), a, b))
INTEGER(abs, SIZE, 1, absolute(k, a))
INTEGER(uadd_sat, SIZE, 2, wrapped(k, (a + b) | (U)(wrapped(k, a + b) < a)))
INTEGER(usub_sat, SIZE, 2, (a - b) & (U)(a > b))
INTEGER(fshl, SIZE, 3, funnel(k, a, b, c & (k->width - 1)))
INTEGER(fshr, SIZE, 3, funnel_right(k, a, b, c & (k->width - 1)))
INTEGER(ctpop, SIZE, 1, population(a))
INTEGER(ctlz, SIZE, 1, leading_zeros(k, nonzero(k, a)))
INTEGER(cttz, SIZE, 1, population(~a & (nonzero(k, a) - 1)))
INTEGER(bswap, SIZE, 1, reverse_groups(k, a, 8))
INTEGER(bitreverse, SIZE, 1, reverse_groups(k, a, 1))
INTEGER(in_range, 0, 3, wrapped(k, a - b) < wrapped(k, c - b))
INTEGER(is_aligned, 0, 1, (a & (Unsigned)(k->immediate - 1)) == 0)
INTEGER(eq, 0, 2, compared(k, a, b, a == b))            PLAIN(eq, true)
INTEGER(ne, 0, 2, compared(k, a, b, a != b))
INTEGER(ugt, 0, 2, compared(k, a, b, a > b))            FLAGGED(ugt, false)
INTEGER(ult, 0, 2, compared(k, a, b, a < b))            FLAGGED(ult, false)
INTEGER(sgt, 0, 2, compared(k, a, b, raised(k, a) > raised(k, b))) PLAIN(sgt, false)
INTEGER(slt, 0, 2, compared(k, a, b, raised(k, a) < raised(k, b))) PLAIN(slt, false)
INTEGER(uge, 0, 2, compared(k, a, b, a >= b))
INTEGER(ule, 0, 2, compared(k, a, b, a <= b))
INTEGER(sge, 0, 2, compared(k, a, b, raised(k, a) >= raised(k, b)))
INTEGER(sle, 0, 2, compared(k, a, b, raised(k, a) <= raised(k, b)))

FLOAT(fadd, SIZE, 2, number(k, a + b))                  PLAIN(fadd, true)
FLOAT(fsub, SIZE, 2, number(k, a - b))                  PLAIN(fsub, false)
FLOAT(fmul, SIZE, 2, number(k, a * b))                  PLAIN(fmul, true)
FLOAT(fma, SIZE, 3, number(k, EACH(MATH(fma)(a[i], b[i], c[i]))))
FLOAT(fdiv, SIZE, 2, number(k, a / b))
FLOAT(rcp, SIZE, 1, number(k, 1 / a))
FLOAT(sqrt, SIZE, 1, number(k, EACH(MATH(sqrt)(a[i]))))
FLOAT(floor, SIZE, 1, number(k, EACH(MATH(floor)(a[i]))))
FLOAT(ceil, SIZE, 1, number(k, EACH(MATH(ceil)(a[i]))))
FLOAT(trunc, SIZE, 1, number(k, EACH(MATH(trunc)(a[i]))))
FLOAT(rint, SIZE, 1, number(k, EACH(MATH(nearbyint)(a[i]))))
FLOAT(canonicalize, SIZE, 1, number(k, a))
FLOAT(fneg, SIZE, 1, (U)a ^ top_bit)
FLOAT(fabs, SIZE, 1, (U)a & ~top_bit)
FLOAT(copysign, SIZE, 2, ((U)a & ~top_bit) | ((U)b & top_bit))
FLOAT(fmin, SIZE, 2, extreme(k, a, b, a < b))
FLOAT(fmax, SIZE, 2, extreme(k, a, b, a > b))
FLOAT(fcmp, 0, 2, compare_by(k->immediate, a, b))
FLOAT(olt, 0, 2, a < b)                                 PLAIN(olt, false)
FLOAT(ogt, 0, 2, a > b)                                 PLAIN(ogt, false)
FLOAT(ule_float, 0, 2, ~(a > b))                        PLAIN(ule_float, false)
FLOAT(uge_float, 0, 2, ~(a < b))                        PLAIN(uge_float, false)

#define QUICK(name) name##_any, name##_plain

static const HandlerRow integer_rows[] = {
    {OP_ADD, QUICK(add), add_flagged}, {OP_SUB, QUICK(sub), sub_flagged}, {OP_MUL, QUICK(mul)},
    {OP_SHL, QUICK(shl), shl_flagged}, {OP_LSHR, QUICK(lshr)}, {OP_ASHR, ashr_any},
    {OP_AND, QUICK(and)}, {OP_OR, QUICK(or), or_flagged}, {OP_XOR, QUICK(xor)},
    {OP_UMIN, umin_any}, {OP_UMAX, umax_any},
    {OP_SMIN, smin_any}, {OP_SMAX, smax_any}, {OP_ABS, abs_any},
    {OP_UADD_SAT, uadd_sat_any}, {OP_USUB_SAT, usub_sat_any},
    {OP_CTPOP, ctpop_any}, {OP_CTLZ, ctlz_any}, {OP_CTTZ, cttz_any},
    {OP_BSWAP, bswap_any}, {OP_BITREVERSE, bitreverse_any},
    {OP_IN_RANGE, in_range_any}, {OP_IS_ALIGNED, is_aligned_any},
    {OP_NONE},
};

static const HandlerRow funnel_rows[] = {{OP_FSHL, fshl_any}, {OP_FSHR, fshr_any}, {OP_NONE}};

static const HandlerRow comparison_rows[] = {
    [INT_EQ] = {OP_ICMP, QUICK(eq)}, [INT_NE] = {OP_ICMP, ne_any},
    [INT_UGT] = {OP_ICMP, QUICK(ugt), ugt_flagged}, [INT_UGE] = {OP_ICMP, uge_any},
    [INT_ULT] = {OP_ICMP, QUICK(ult), ult_flagged}, [INT_ULE] = {OP_ICMP, ule_any},
    [INT_SGT] = {OP_ICMP, QUICK(sgt)}, [INT_SGE] = {OP_ICMP, sge_any},
    [INT_SLT] = {OP_ICMP, QUICK(slt)}, [INT_SLE] = {OP_ICMP, sle_any},
};

static const HandlerRow float_comparison_rows[FLOAT_PREDICATE_COUNT] = {
    [LLVMRealOLT] = {OP_FCMP, QUICK(olt)}, [LLVMRealULE] = {OP_FCMP, QUICK(ule_float)},
    [LLVMRealOGT] = {OP_FCMP, QUICK(ogt)}, [LLVMRealUGE] = {OP_FCMP, QUICK(uge_float)},
};

static const HandlerRow float_rows[] = {
    {OP_FADD, QUICK(fadd)}, {OP_FSUB, QUICK(fsub)}, {OP_FMUL, QUICK(fmul)}, {OP_FDIV, fdiv_any},
    {OP_RCP, rcp_any}, {OP_FNEG, fneg_any}, {OP_FCMP, fcmp_any},
    {OP_FMA, fma_any}, {OP_FMULADD, fma_any}, {OP_SQRT, sqrt_any}, {OP_ROUGH_SQRT, sqrt_any},
    {OP_FLOOR, floor_any}, {OP_CEIL, ceil_any}, {OP_FTRUNC, trunc_any},
    {OP_RINT, rint_any}, {OP_NEARBYINT, rint_any}, {OP_ROUNDEVEN, rint_any},
    {OP_CANONICALIZE, canonicalize_any},
    {OP_FABS, fabs_any}, {OP_COPYSIGN, copysign_any},
    {OP_MINNUM, fmin_any}, {OP_MINIMUM, fmin_any}, {OP_MINIMUMNUM, fmin_any},
    {OP_MAXNUM, fmax_any}, {OP_MAXIMUM, fmax_any}, {OP_MAXIMUMNUM, fmax_any},
    {OP_NONE},
};
// clang-format on

static Handler *choose_for_floats(const Op *op)
{
    return is_operation(op, OP_FCMP) && float_comparison_rows[op->immediate].id
               ? ENGINE(choose_from_row)(&float_comparison_rows[op->immediate], op)
               : ENGINE(find_row)(float_rows, op);
}

static Handler *choose_arithmetic(const Op *op)
{
    ScalarType type = op->operands[0].type;
    if (is_float(type))
        return type.width == LANE_BITS ? choose_for_floats(op) : NULL;
    if (!is_operation(op, OP_ICMP)) {
        Handler *handler = ENGINE(find_row)(integer_rows, op);
        return handler || type.width & (type.width - 1) ? handler
                                                        : ENGINE(find_row)(funnel_rows, op);
    }
    // Where objects lie is nondeterministic.
    if (type.kind == KIND_POINTER && op->flags & FLAG_TRACK_NONDETERMINISM)
        return NULL;
    return ENGINE(choose_from_row)(&comparison_rows[op->immediate], op);
}
