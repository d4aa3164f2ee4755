// The intrinsics that convert to and from small floats. A last operand picks the part of a word.
#include "sim/value/operation.h"
#include "sim/value/small_floats.h"

#include <math.h>

static unsigned field_start(Word select, unsigned width)
{
    return select * width % 32;
}

static Word widen(Evaluation *e, Word word, Word select, SmallFloat format, unsigned count,
                  ScalarType to, Word scale)
{
    unsigned start = field_start(select, count * small_float_width(format));
    Word row = small_floats_widen(word >> start, small_float_on(e->gfx, format), count, to, scale,
                                  e->saturates);
    for (unsigned i = 0; i < count; i++)
        e->marks |=
            float_class(row >> i * to.width & low_bits(to.width), to) & CLASS_NAN ? MARK_FLOAT : 0;
    return row;
}

static Word insert(Word old, Word field, Word select, unsigned width)
{
    unsigned start = field_start(select, width);
    return (old & ~(low_bits(width) << start)) | field << start;
}

static Word narrow(Evaluation *e, Word pair, ScalarType from, SmallFloat format, Word scale)
{
    if (format == SMALL_FP4 &&
        (isnan(scale_of_exponent(scale >> 23)) ||
         (float_class(pair & low_bits(from.width), from) | float_class(pair >> from.width, from)) &
             CLASS_NAN))
        e->marks |= MARK_UNDEF;
    return small_floats_narrow(pair, from, small_float_on(e->gfx, format), scale, e->saturates);
}

// The field is as defined as the other operands are, and the rest as the old value, which is often
// undef or poison.
static Lane keep_old(const Evaluation *e, Lane result, Marks own, unsigned old, Word select,
                     unsigned width)
{
    for (unsigned i = 0; i < e->count; i++)
        own |= i == old ? 0 : e->in[i].marks;
    Word undefined = e->in[old].marks & MARK_POISON ? UINT32_MAX : e->in[old].undefined;
    result.marks = own | (e->in[old].marks & ~MARK_POISON);
    return with_undefined_bits(
        result, insert(undefined, own & MARK_UNDEF ? low_bits(width) : 0, select, width));
}

// Defines a meaning that puts a field into operand `old`, and its rule.
#define INSERTING(name, old, select, width, field)                                                 \
    MEANING(name, insert(e->in[old].bits, field, select, width))                                   \
    static Lane name##_rule(const Evaluation *e, Lane result, Marks own)                           \
    {                                                                                              \
        return keep_old(e, result, own, old, select, width);                                       \
    }

// clang-format off
#define SCALED(name, format, width) \
    MEANING(name##_scaled_to_floats, widen(e, e->a, e->c, format, 2, FLOAT_TYPE, e->b)) \
    MEANING(name##_scaled_to_halves, widen(e, e->a, e->c, format, 2, HALF_TYPE, e->b)) \
    MEANING(name##_scaled_to_bfloats, widen(e, e->a, e->c, format, 2, BFLOAT_TYPE, e->b)) \
    INSERTING(name##_scaled_from_floats, 0, e->immediate, width, narrow(e, e->c << 32 | e->b, FLOAT_TYPE, format, e->d)) \
    INSERTING(name##_scaled_from_halves, 0, e->d, width, narrow(e, e->b, HALF_TYPE, format, e->c)) \
    INSERTING(name##_scaled_from_bfloats, 0, e->d, width, narrow(e, e->b, BFLOAT_TYPE, format, e->c))
#define OF_BYTES(name, format) \
    SCALED(name, format, 16) \
    MEANING(name##_to_float, widen(e, e->a, e->b, format, 1, FLOAT_TYPE, SCALE_OF_ONE)) \
    MEANING(name##_to_floats, widen(e, e->a, e->b, format, 2, FLOAT_TYPE, SCALE_OF_ONE)) \
    MEANING(name##_to_half, widen(e, e->a, e->b, format, 1, HALF_TYPE, SCALE_OF_ONE)) \
    MEANING(name##_to_halves, widen(e, e->a, 0, format, 2, HALF_TYPE, SCALE_OF_ONE)) \
    MEANING(name##_from_halves, narrow(e, e->a, HALF_TYPE, format, SCALE_OF_ONE)) \
    MEANING(name##_scaled_to_float, widen(e, e->a, e->c, format, 1, FLOAT_TYPE, e->b)) \
    INSERTING(name##_scaled_to_half, 0, e->immediate, 16, widen(e, e->b, e->d, format, 1, HALF_TYPE, e->c)) \
    INSERTING(name##_from_floats, 2, e->d, 16, narrow(e, e->b << 32 | e->a, FLOAT_TYPE, format, SCALE_OF_ONE))

OF_BYTES(fp8, SMALL_FP8)
OF_BYTES(bf8, SMALL_BF8)
SCALED(fp4, SMALL_FP4, 8)

#define ROW(name, meaning) {"llvm.amdgcn.cvt." name, meaning, NULL, TRAIT_PACKED}
#define INSERTING_ROW(name, meaning) {"llvm.amdgcn.cvt." name, meaning, meaning##_rule, TRAIT_PACKED}
#define SCALED_ROWS(name) \
    ROW("scalef32.pk.f32." #name, name##_scaled_to_floats), \
    ROW("scalef32.pk.f16." #name, name##_scaled_to_halves), \
    ROW("scalef32.pk.bf16." #name, name##_scaled_to_bfloats), \
    INSERTING_ROW("scalef32.pk." #name ".f32", name##_scaled_from_floats), \
    INSERTING_ROW("scalef32.pk." #name ".f16", name##_scaled_from_halves), \
    INSERTING_ROW("scalef32.pk." #name ".bf16", name##_scaled_from_bfloats)
#define ROWS_OF_BYTES(name) \
    SCALED_ROWS(name), \
    ROW("f32." #name, name##_to_float), \
    ROW("pk.f32." #name, name##_to_floats), \
    ROW("f16." #name, name##_to_half), \
    ROW("pk.f16." #name, name##_to_halves), \
    ROW("pk." #name ".f16", name##_from_halves), \
    ROW("scalef32.f32." #name, name##_scaled_to_float), \
    INSERTING_ROW("scalef32.f16." #name, name##_scaled_to_half), \
    INSERTING_ROW("pk." #name ".f32", name##_from_floats)

const Operation conversion_operations[] = {ROWS_OF_BYTES(fp8), ROWS_OF_BYTES(bf8), SCALED_ROWS(fp4), {NULL}};
// clang-format on
