// Conversions, and division, which goes through doubles.
#include "sim/llvm/vector/doubles.h"
#include "sim/llvm/vector/quick.h"

// Rounds a double in [0, 2^51) down.
SPECIALIZED U64 to_integer(F64 small)
{
    F64 biased = small + integer_bias;
    return ((U64)biased ^ (U64)((F64){0} + integer_bias)) + (U64)(biased - integer_bias > small);
}

SPECIALIZED U64 ones(unsigned width)
{
    return (U64){0} + (UINT64_MAX >> (64 - width));
}

SPECIALIZED U64 sign_extended(U64 value, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (value ^ sign) - sign;
}

SPECIALIZED U64 negated_if(U64 negative, U64 value)
{
    return (value ^ negative) - negative;
}

SPECIALIZED Chunk extend_zero(Chunks *k)
{
    if (k->flags & FLAG_NON_NEGATIVE)
        k->doubt |= (Chunk)((U64)k->a << (64 - k->width));
    return k->a;
}

SPECIALIZED Chunk extend_sign(Chunks *k)
{
    return (Chunk)(sign_extended((U64)k->a, k->width) & ones(k->result_width));
}

SPECIALIZED Chunk truncate_bits(Chunks *k)
{
    U64 a = (U64)k->a, result = a & ones(k->result_width);
    if (k->flags & FLAG_NO_UNSIGNED_WRAP)
        k->doubt |= (Chunk)(result != a);
    if (k->flags & FLAG_NO_SIGNED_WRAP)
        k->doubt |= (Chunk)(sign_extended(result, k->result_width) != sign_extended(a, k->width));
    return (Chunk)result;
}

SPECIALIZED Chunk truncate_to_mask(Chunks *k)
{
    return (Chunk)((U64)truncate_bits(k) << 63);
}

SPECIALIZED Chunk extend_word_zero(Chunks *k)
{
    if (k->flags & FLAG_NON_NEGATIVE)
        k->doubt |= k->a << (32 - k->width);
    return k->a;
}

SPECIALIZED Chunk extend_word_sign(Chunks *k)
{
    return (Chunk)((S32)(k->a << (32 - k->width)) >> (32 - k->width)) &
           (UINT32_MAX >> (32 - k->result_width));
}

SPECIALIZED Chunk truncate_word(Chunks *k)
{
    return k->a & (UINT32_MAX >> (32 - k->result_width));
}

SPECIALIZED Chunk extend_mask(Chunks *k, bool is_signed, unsigned size)
{
    if (k->flags & FLAG_NON_NEGATIVE)
        k->doubt |= k->a;
    return k->a & splat(is_signed ? UINT64_MAX >> (64 - k->result_width) : 1, size);
}

SPECIALIZED Chunk change_format(Chunks *k, unsigned from, unsigned to)
{
    F64 value = decode(k, from);
    k->doubt |= (Chunk)(value != value); // NOLINT(misc-redundant-expression)
    return encode(k, value, to);
}

SPECIALIZED Chunk from_integer(Chunks *k, bool is_signed, unsigned size)
{
    U64 value = is_signed ? sign_extended((U64)k->a, k->width) : (U64)extend_zero(k);
    U64 negative = is_signed ? (U64)((S64)value < 0) : (U64){0};
    value = negated_if(negative, value);
    k->doubt |= (Chunk)(value >> 52 != 0);
    return encode(k, (F64)((U64)to_double(value & ones(52)) | negative << 63), size);
}

SPECIALIZED Chunk from_word(Chunks *k)
{
    return (Chunk) __builtin_convertvector((S32)k->a, F32);
}

SPECIALIZED Chunk from_float(Chunks *k, bool is_signed, unsigned size)
{
    F64 value = decode(k, size), magnitude = (F64)((U64)value & INT64_MAX);
    U64 negative = (U64)(value < 0);
    double limit = (double)((uint64_t)1 << MIN(k->result_width - is_signed, 51));
    k->doubt |= (Chunk)(~(U64)(magnitude < limit) | (is_signed ? (U64){0} : negative));
    return (Chunk)(negated_if(negative, to_integer(magnitude)) & ones(k->result_width));
}

// ldexp of a float. A double holds the exact result.
SPECIALIZED Chunk scale_single(Chunks *k)
{
    U64 biased = sign_extended((U64)k->b, 32) + 1023;
    F64 value = decode(k, 4);
    k->doubt |= (Chunk)((biased - 512) >> 10 != 0) |
                (Chunk)(value != value); // NOLINT(misc-redundant-expression)
    return encode(k, value * (F64)(biased << 52), 4);
}

SPECIALIZED U64 divide_magnitudes(U64 a, U64 b, unsigned size)
{
    if (size == 4)
        return to_integer(to_double(a) / to_double(b));
    return a / (b - (U64)(b == 0));
}

SPECIALIZED Chunk divide(Chunks *k, bool is_signed, bool wants_remainder, unsigned size)
{
    U64 a = (U64)k->a, b = (U64)k->b, a_negative = {0}, b_negative = {0};
    k->doubt |= (Chunk)(b == 0);
    if (is_signed) {
        k->doubt |= (Chunk)((b == ones(k->width)) & (a == (uint64_t)1 << (k->width - 1)));
        a_negative = (U64)((S64)(a << (64 - k->width)) < 0);
        b_negative = (U64)((S64)(b << (64 - k->width)) < 0);
        a = negated_if(a_negative, a) & ones(k->width);
        b = negated_if(b_negative, b) & ones(k->width);
    }
    U64 quotient = divide_magnitudes(a, b, size);
    U64 remainder = a - (size == 4 ? multiply_words(quotient, b) : quotient * b);
    if (k->flags & FLAG_EXACT)
        k->doubt |= (Chunk)(remainder != 0);
    return (Chunk)((wants_remainder ? negated_if(a_negative, remainder)
                                    : negated_if(a_negative ^ b_negative, quotient)) &
                   ones(k->width));
}

// Defines kernels for all four pairs of lane sizes, which the expression sees as `from` and `to`.
#define CASTS(name, expression)                                                                    \
    SPECIALIZED Chunk name(Chunks *k, G_GNUC_UNUSED unsigned from, G_GNUC_UNUSED unsigned to)      \
    {                                                                                              \
        return expression;                                                                         \
    }                                                                                              \
    KERNEL(name##_4_4, name(k, 4, 4), 8, 4, 4, 1)                                                  \
    KERNEL(name##_4_8, name(k, 4, 8), 8, 8, 4, 1)                                                  \
    KERNEL(name##_8_4, name(k, 8, 4), 8, 4, 8, 1)                                                  \
    KERNEL(name##_8_8, name(k, 8, 8), 8, 8, 8, 1)
#define DIVISION(name, is_signed, wants_remainder)                                                 \
    KERNEL(name##_4_4, divide(k, is_signed, wants_remainder, 4), 8, 4, 4, 2)                       \
    KERNEL(name##_8_8, divide(k, is_signed, wants_remainder, 8), 8, 8, 8, 2)

// clang-format off
KERNEL(zext_0_4, extend_mask(k, false, 4), 4, 4, 0, 1)
KERNEL(zext_0_8, extend_mask(k, false, 8), 8, 8, 0, 1)
KERNEL(zext_4_4, extend_word_zero(k), 4, 4, 4, 1)
KERNEL(zext_4_8, extend_zero(k), 8, 8, 4, 1)
KERNEL(zext_8_8, extend_zero(k), 8, 8, 8, 1)
KERNEL(sext_0_4, extend_mask(k, true, 4), 4, 4, 0, 1)
KERNEL(sext_0_8, extend_mask(k, true, 8), 8, 8, 0, 1)
KERNEL(sext_4_4, extend_word_sign(k), 4, 4, 4, 1)
KERNEL(sext_4_8, extend_sign(k), 8, 8, 4, 1)
KERNEL(sext_8_8, extend_sign(k), 8, 8, 8, 1)
KERNEL(trunc_4_0, truncate_to_mask(k), 8, 0, 4, 1)
KERNEL(trunc_8_0, truncate_to_mask(k), 8, 0, 8, 1)
KERNEL(trunc_4_4, truncate_bits(k), 8, 4, 4, 1)
KERNEL(trunc_8_4, truncate_bits(k), 8, 4, 8, 1)
KERNEL(trunc_8_8, truncate_bits(k), 8, 8, 8, 1)
KERNEL(trunc_word, truncate_word(k), 4, 4, 4, 1)
KERNEL(sitofp_word, from_word(k), 4, 4, 4, 1)
KERNEL(ldexp_single, scale_single(k), 8, 4, 4, 2)
KERNEL(fpext_4_8, change_format(k, 4, 8), 8, 8, 4, 1)
KERNEL(fptrunc_8_4, change_format(k, 8, 4), 8, 4, 8, 1)
CASTS(uitofp, from_integer(k, false, to))
CASTS(sitofp, from_integer(k, true, to))
CASTS(fptoui, from_float(k, false, from))
CASTS(fptosi, from_float(k, true, from))
DIVISION(udiv, false, false)
DIVISION(sdiv, true, false)
DIVISION(urem, false, true)
DIVISION(srem, true, true)

QUICK_HANDLER(zext_4_8, plain, false, false)
QUICK_HANDLER(zext_4_8, flagged, false, true)
QUICK_HANDLER(sext_4_8, plain, false, false)

#define WIDE(name) {{NULL}, {NULL, name##_4_4_any, name##_4_8_any}, {NULL, name##_8_4_any, name##_8_8_any}}
#define SAME(name) {{NULL}, {NULL, name##_4_4_any}, {NULL, NULL, name##_8_8_any}}

static const struct {
    OperationId id;
    Handler *handlers[3][3]; // by the lane bytes of the operand and of the result, over 4
} casts[] = {
    {OP_ZEXT, {{NULL, zext_0_4_any, zext_0_8_any}, {NULL, zext_4_4_any, zext_4_8_any}, {NULL, NULL, zext_8_8_any}}},
    {OP_SEXT, {{NULL, sext_0_4_any, sext_0_8_any}, {NULL, sext_4_4_any, sext_4_8_any}, {NULL, NULL, sext_8_8_any}}},
    {OP_TRUNC, {{NULL}, {trunc_4_0_any, trunc_4_4_any}, {trunc_8_0_any, trunc_8_4_any, trunc_8_8_any}}},
    {OP_FPEXT, {{NULL}, {NULL, NULL, fpext_4_8_any}}},
    {OP_FPTRUNC, {{NULL}, {NULL}, {NULL, fptrunc_8_4_any}}},
    {OP_UITOFP, WIDE(uitofp)}, {OP_SITOFP, WIDE(sitofp)},
    {OP_FPTOUI, WIDE(fptoui)}, {OP_FPTOSI, WIDE(fptosi)},
    {OP_UDIV, SAME(udiv)}, {OP_SDIV, SAME(sdiv)}, {OP_UREM, SAME(urem)}, {OP_SREM, SAME(srem)},
};
// clang-format on

static bool is_short_float(ScalarType type)
{
    return is_float(type) && type.width < 32;
}

static Handler *find_cast(OperationId id, ScalarType from, ScalarType to)
{
    for (size_t i = 0; i < G_N_ELEMENTS(casts); i++)
        if (casts[i].id == id)
            return casts[i].handlers[lane_bytes(from) / 4][lane_bytes(to) / 4];
    return NULL;
}

Handler *ENGINE(choose_cast)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    ScalarType from = op->operands[0].type, to = op->result.type;
    if (is_short_float(from) || is_short_float(to))
        return NULL;
    // Between pointers and integers the bits are only extended or cut.
    if (is_operation(op, OP_INTTOPTR) ||
        (is_operation(op, OP_PTRTOINT) && !(op->flags & FLAG_TRACK_NONDETERMINISM)))
        return find_cast(to.width >= from.width ? OP_ZEXT : OP_TRUNC, from, to);
    if (from.width == 32 && to.width == 64 && is_operation(op, OP_ZEXT))
        return telling_flags(op) ? zext_4_8_flagged : zext_4_8_plain;
    if (from.width == 32 && to.width == 64 && is_operation(op, OP_SEXT))
        return sext_4_8_plain;
    if (is_operation(op, OP_LDEXP) && from.width == 32 && op->operands[1].type.width == 32)
        return ldexp_single_any;
    if (is_operation(op, OP_SITOFP) && from.width == 32 && to.width == 32)
        return sitofp_word_any;
    if (is_operation(op, OP_TRUNC) && from.width <= 32 && to.width > 1 && !telling_flags(op))
        return trunc_word_any;
    return find_cast(((const Operation *)op->detail)->id, from, to);
}
