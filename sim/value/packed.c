// The target's operations on bytes and halves that are packed in a word.
#include "sim/value/operation.h"
#include "sim/value/small_floats.h"

#include <math.h>

static int64_t field(Word bits, unsigned index, unsigned width, bool is_signed)
{
    bits = bits >> index * width & low_bits(width);
    return (int64_t)(is_signed ? sign_extend(bits, width) : (SignedWord)bits);
}

// Each byte of `c` picks a byte of a:b, the sign of one of its halves, 0x00 or 0xff.
static Word permute(Evaluation *e)
{
    Word source = e->a << 32 | e->b, result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned pick = field(e->c, i, 8, false);
        bool ones = pick < 12 ? pick >= 8 && field(source, pick - 8, 16, true) < 0 : pick > 12;
        result |= (Word)(pick < 8 ? field(source, pick, 8, false) : ones ? 0xff : 0) << 8 * i;
    }
    return result;
}

// The low bit of each byte of `c` rounds up.
static Word average_bytes(Evaluation *e)
{
    Word result = 0;
    for (unsigned i = 0; i < 4; i++)
        result |= (Word)((field(e->a, i, 8, false) + field(e->b, i, 8, false) +
                          field(e->c, 8 * i, 1, false)) /
                         2)
                  << 8 * i;
    return result;
}

static Word sum_of_differences(const Evaluation *e, unsigned width, bool skip_zeros)
{
    Word sum = 0;
    for (unsigned i = 0; i < 32 / width; i++)
        if (!skip_zeros || field(e->b, i, width, false))
            sum += llabs(field(e->a, i, width, false) - field(e->b, i, width, false));
    return sum;
}

// a . b + c. `options` is a set of DOT_CLAMPS and its kin.
static Word dot(const Evaluation *e, unsigned width, bool is_signed, unsigned options)
{
    int64_t sum = field(e->c, 0, 32, is_signed);
    for (unsigned i = 0; i < 32 / width; i++)
        sum += field(e->a, i, width, options & DOT_SIGNED_A) *
               field(e->b, i, width, options & DOT_SIGNED_B);
    return !(options & DOT_CLAMPS) ? sum
           : is_signed             ? CLAMP(sum, INT32_MIN, INT32_MAX)
                                   : MIN(sum, UINT32_MAX);
}

// `d` clamps.
static Word dot_of_pairs(const Evaluation *e, ScalarType part)
{
    double sum = float_decode(e->c, e->type);
    for (unsigned i = 0; i < 2; i++)
        sum += float_decode(field(e->a, i, 16, false), part) *
               float_decode(field(e->b, i, 16, false), part);
    return float_result(e, e->d ? fmin(fmax(sum, 0), 1) : sum);
}

static Word dot_of_bytes(const Evaluation *e, SmallFloat first, SmallFloat second)
{
    double sum = float_decode(e->c, e->type);
    for (unsigned i = 0; i < 4; i++)
        sum += small_float_decode(e->a >> 8 * i, first) * small_float_decode(e->b >> 8 * i, second);
    return float_result(e, sum);
}

// `a`, saturated, takes the place of byte `b` in `c`.
static Word insert_byte(Evaluation *e)
{
    unsigned start = 8 * (e->b & 3), byte = (unsigned)fmin(fmax(float_a(e), 0), UINT8_MAX);
    return (e->c & ~(0xffU << start)) | byte << start;
}

static Word half_towards_zero(Evaluation *e, double value)
{
    Word nearest = float_encode(value, HALF_TYPE);
    e->marks |= isnan(value) ? MARK_FLOAT : 0;
    return nearest - (fabs(float_decode(nearest, HALF_TYPE)) > fabs(value));
}

static Word pair(Word low, Word high)
{
    return (high & 0xffff) << 16 | (low & 0xffff);
}

static Word normalized(double value, double least, double scale)
{
    return isnan(value) ? 0 : (Word)(int64_t)nearbyint(CLAMP(value, least, 1) * scale);
}

static Word saturated(Word bits)
{
    return CLAMP(sign_extend(bits, 32), INT16_MIN, INT16_MAX);
}

// clang-format off
MEANING(align_bytes, (e->a << 32 | e->b) >> 8 * (e->c & 3))
MEANING(byte_differences, sum_of_differences(e, 8, false) + e->c)
MEANING(high_byte_differences, (sum_of_differences(e, 8, false) << 16) + e->c)
MEANING(masked_byte_differences, sum_of_differences(e, 8, true) + e->c)
MEANING(half_differences, sum_of_differences(e, 16, false) + e->c)
MEANING(signed_dot2, dot(e, 16, true, e->d | DOT_SIGNED_A | DOT_SIGNED_B))
MEANING(signed_dot4, dot(e, 8, true, e->d | DOT_SIGNED_A | DOT_SIGNED_B))
MEANING(signed_dot8, dot(e, 4, true, e->d | DOT_SIGNED_A | DOT_SIGNED_B))
MEANING(unsigned_dot2, dot(e, 16, false, e->d))
MEANING(unsigned_dot4, dot(e, 8, false, e->d))
MEANING(unsigned_dot8, dot(e, 4, false, e->d))
MEANING(mixed_dot4, dot(e, 8, true, e->d))
MEANING(mixed_dot8, dot(e, 4, true, e->d))
MEANING(dot_halves, dot_of_pairs(e, HALF_TYPE))
MEANING(dot_bfloats, dot_of_pairs(e, BFLOAT_TYPE))
MEANING(dot_fp8_fp8, dot_of_bytes(e, SMALL_FP8, SMALL_FP8))
MEANING(dot_fp8_bf8, dot_of_bytes(e, SMALL_FP8, SMALL_BF8))
MEANING(dot_bf8_fp8, dot_of_bytes(e, SMALL_BF8, SMALL_FP8))
MEANING(dot_bf8_bf8, dot_of_bytes(e, SMALL_BF8, SMALL_BF8))
MEANING(pack_halves, pair(half_towards_zero(e, float_a(e)), half_towards_zero(e, float_b(e))))
MEANING(pack_signed, pair(saturated(e->a), saturated(e->b)))
MEANING(pack_unsigned, pair(MIN(e->a, UINT16_MAX), MIN(e->b, UINT16_MAX)))
MEANING(pack_signed_normalized, pair(normalized(float_a(e), -1, INT16_MAX), normalized(float_b(e), -1, INT16_MAX)))
MEANING(pack_unsigned_normalized, pair(normalized(float_a(e), 0, UINT16_MAX), normalized(float_b(e), 0, UINT16_MAX)))
MOVES_BITS(permute, 2)
MOVES_BITS(align_bytes, 2)
// clang-format on

const Operation packed_operations[] = {
    {"llvm.amdgcn.perm", permute, permute_rule},
    {"llvm.amdgcn.alignbyte", align_bytes, align_bytes_rule},
    {"llvm.amdgcn.lerp", average_bytes},
    {"llvm.amdgcn.sad.u8", byte_differences},
    {"llvm.amdgcn.sad.hi.u8", high_byte_differences},
    {"llvm.amdgcn.msad.u8", masked_byte_differences},
    {"llvm.amdgcn.sad.u16", half_differences},
    {"llvm.amdgcn.sdot2", signed_dot2, .traits = TRAIT_PACKED},
    {"llvm.amdgcn.sdot4", signed_dot4},
    {"llvm.amdgcn.sdot8", signed_dot8},
    {"llvm.amdgcn.udot2", unsigned_dot2, .traits = TRAIT_PACKED},
    {"llvm.amdgcn.udot4", unsigned_dot4},
    {"llvm.amdgcn.udot8", unsigned_dot8},
    {"llvm.amdgcn.fdot2", dot_halves, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.sudot4", mixed_dot4, .traits = TRAIT_SIGNS_APART},
    {"llvm.amdgcn.sudot8", mixed_dot8, .traits = TRAIT_SIGNS_APART},
    {"llvm.amdgcn.fdot2.f16.f16", dot_halves, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.fdot2.bf16.bf16", dot_bfloats, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.fdot2.f32.bf16", dot_bfloats, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.fdot2c.f32.bf16", dot_bfloats, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.dot4.f32.fp8.fp8", dot_fp8_fp8, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.dot4.f32.fp8.bf8", dot_fp8_bf8, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.dot4.f32.bf8.fp8", dot_bf8_fp8, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.dot4.f32.bf8.bf8", dot_bf8_bf8, .traits = TRAIT_PACKED | TRAIT_APPROXIMATE},
    {"llvm.amdgcn.cvt.pk.u8.f32", insert_byte},
    {"llvm.amdgcn.cvt.pkrtz", pack_halves, .traits = TRAIT_PACKED},
    {"llvm.amdgcn.cvt.pk.i16", pack_signed, .traits = TRAIT_PACKED},
    {"llvm.amdgcn.cvt.pk.u16", pack_unsigned, .traits = TRAIT_PACKED},
    {"llvm.amdgcn.cvt.pknorm.i16", pack_signed_normalized, .traits = TRAIT_PACKED},
    {"llvm.amdgcn.cvt.pknorm.u16", pack_unsigned_normalized, .traits = TRAIT_PACKED},
    {NULL},
};
