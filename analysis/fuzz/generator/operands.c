// The types and operands that the rows of the recipe tables ask for.
#include "analysis/fuzz/generator/builder.h"

#include <llvm-c/Core.h>

enum { TRIES = 8 };

static FuzzType any_integer(FuzzBuilder *builder)
{
    FuzzType type = ONE_OF(builder->random, builder->plan->integers);
    return fuzz_is_allowed(builder, type_traits(type)) ? type : TYPE_I32;
}

static FuzzType any_real(FuzzBuilder *builder)
{
    return builder->allowed & WITH(FLOAT) ? ONE_OF(builder->random, builder->plan->reals)
                                          : TYPE_VOID;
}

static FuzzType any_numbers(FuzzBuilder *builder)
{
    return builder->allowed & WITH(FLOAT) && chance(builder->random, 40) ? any_real(builder)
                                                                         : any_integer(builder);
}

static FuzzType only_if(bool fits, FuzzType type)
{
    return fits ? type : TYPE_VOID;
}

static FuzzType draw_type(FuzzBuilder *builder, RecipeOperand kind)
{
    Random *random = builder->random;
    FuzzType type = kind >= ANY_VECTOR ? any_numbers(builder)
                    : kind >= ANY_REAL ? any_real(builder)
                                       : any_integer(builder);
    FuzzType element = type_element(type);
    switch (kind) {
    case ANY_LOGICAL: return chance(random, 20) ? TYPE_I1 : type;
    case ANY_SCALAR_INTEGER: return element;
    case ANY_I32_OR_I64: return element == TYPE_I64 ? TYPE_I64 : TYPE_I32;
    case ANY_EVEN_BYTES: return only_if(type_width(type) % 16 == 0, type);
    case ANY_SCALAR_IEEE: return only_if(element != TYPE_BFLOAT, element);
    case ANY_HALF_OR_FLOAT: return only_if(element == TYPE_HALF || element == TYPE_FLOAT, element);
    case ANY_VECTOR: return only_if(type_count(type), type);
    case ANY_DATA:
        return builder->allowed & WITH(AGGREGATE) && chance(random, 30) ? TYPE_RECORD : type;
    case ANY_LANE_DATA:
        return only_if(type_width(type) >= 16 && !(type_traits(type) & WITH(ODD_WIDTHS)), type);
    case ANY_MASK: return builder->plan->kernel->wave_size == 32 ? TYPE_I32 : TYPE_I64;
    default: return type;
    }
}

FuzzType fuzz_choose_type(FuzzBuilder *builder, RecipeOperand kind)
{
    FuzzType type = only_if(kind < ANY_INTEGER, kind);
    for (unsigned i = 0; i < TRIES && !type; i++)
        type = draw_type(builder, kind);
    return type;
}

static FuzzType narrower_than(FuzzBuilder *builder, FuzzType main)
{
    for (unsigned i = 0; i < TRIES / 2; i++) {
        FuzzType other =
            type_element(type_is_real(main) ? any_real(builder) : any_integer(builder));
        if (type_width(other) < type_width(main) &&
            !(type_count(main) && type_traits(other) & WITH(ODD_WIDTHS)))
            return type_shaped_like(main, other);
    }
    return only_if(type_is_integer(main), type_shaped_like(main, TYPE_I1));
}

static FuzzType as_large_as(FuzzBuilder *builder, FuzzType main)
{
    static const FuzzType parts[] = {TYPE_I8, TYPE_I16, TYPE_I32};
    unsigned bits = type_bits(main);
    FuzzType element = chance(builder->random, 50) ? type_element(any_numbers(builder))
                                                   : ONE_OF(builder->random, parts);
    unsigned count = bits / type_width(element);
    if (chance(builder->random, 40) && bits <= 128)
        return only_if(INTEGER_OF(bits) != main, INTEGER_OF(bits));
    if (bits % type_width(element) || count > 8 || type_traits(element) & WITH(ODD_WIDTHS))
        return TYPE_VOID;
    FuzzType type = VECTOR_OF(count > 1 ? count : 0, element);
    return only_if(type != main, type);
}

// No vector outgrows a place.
static FuzzType some_integer(FuzzBuilder *builder, FuzzType main)
{
    FuzzType element = type_element(any_integer(builder)), type = type_shaped_like(main, element);
    bool fits = !type_count(main) ||
                (!(type_traits(element) & WITH(ODD_WIDTHS)) && type_bits(type) <= 8 * PLACE_BYTES);
    return fits ? type : type_shaped_like(main, TYPE_I32);
}

FuzzType fuzz_derive_type(FuzzBuilder *builder, RecipeOperand kind, FuzzType main)
{
    switch (kind) {
    case SAME:
    case SHIFT_AMOUNT:
    case ELEMENT_INDEX:
    case DIVISOR:
    case SIGNED_DIVIDEND:
    case SIGNED_DIVISOR: return main;
    case ELEMENT: return only_if(type_count(main), type_element(main));
    case SAME_SIZE: return as_large_as(builder, main);
    case OTHER_LENGTH: return VECTOR_OF(random_between(builder->random, 2, 4), type_element(main));
    case CONDITION: return type_shaped_like(main, TYPE_I1);
    case WORDS: return type_shaped_like(main, TYPE_I32);
    case SOME_INTEGER: return some_integer(builder, main);
    case NARROWER: return narrower_than(builder, main);
    default: return kind < ANY_INTEGER ? kind : TYPE_I32;
    }
}

static int32_t dpp_control(FuzzBuilder *builder)
{
    static const int32_t rows[] = {0x101, 0x103, 0x111, 0x112, 0x118, 0x121, 0x140, 0x141};
    static const int32_t before_gfx10[] = {0x130, 0x134, 0x138, 0x13c, 0x142, 0x143};
    Random *random = builder->random;
    if (chance(random, 70))
        return chance(random, 30) ? (int32_t)random_below(random, 0x100) : ONE_OF(random, rows);
    return builder->plan->kernel->gpu.generation < 10
               ? ONE_OF(random, before_gfx10)
               : (int32_t)random_between(random, 0x150, 0x16f);
}

// `count` bytes, each below `limit`.
static int64_t draw_bytes(Random *random, unsigned count, unsigned limit)
{
    int64_t bytes = 0;
    while (count--)
        bytes = bytes << 8 | random_below(random, limit);
    return bytes;
}

static Term word_below(Random *random, uint32_t limit)
{
    return word((int32_t)random_below(random, limit));
}

Term fuzz_immediate(FuzzBuilder *builder, RecipeOperand kind, FuzzType main, FuzzType result)
{
    static const int32_t float_predicates[] = {1, 2, 4, 5, 11, 14};
    Random *random = builder->random;
    switch (kind) {
    case IMM_ZERO: return word(0);
    case IMM_BIT: return word_below(random, 2);
    case IMM_BYTE: return word_below(random, 256);
    case IMM_BYTE_INDEX: return word_below(random, 4);
    case IMM_FALSE:
    case IMM_TRUE: return constant_term(TYPE_I1, kind == IMM_TRUE);
    case IMM_BOOL: return constant_term(TYPE_I1, chance(random, 50));
    case IMM_SMALL: return word((int32_t)random_below(random, 9) - 3);
    case IMM_SHUFFLE:
        return (Term){.elements = ELEMENTS_BYTES,
                      .type = type_shaped_like(result, TYPE_I32),
                      .value = draw_bytes(random, type_count(result), 2 * type_count(main))};
    case IMM_SELECTORS: return constant_term(TYPE_I32, draw_bytes(random, 4, 14));
    case IMM_CLASSES: return word_below(random, 1024);
    case IMM_ROW_MASK: return chance(random, 70) ? word(15) : word_below(random, 16);
    case IMM_DPP: return word(dpp_control(builder));
    case IMM_DPP8: return word_below(random, 1 << 24);
    case IMM_SWIZZLE: return word_below(random, 0x8100);
    case IMM_INT_PREDICATE: return word((int32_t)random_between(random, LLVMIntEQ, LLVMIntSLE));
    case IMM_FLOAT_PREDICATE: return word(ONE_OF(random, float_predicates));
    default: return NO_TERM;
    }
}

Term fuzz_pick_scalar(FuzzBuilder *builder, FuzzType type)
{
    Random *random = builder->random;
    Term value = fuzz_find_value(builder, builder->block, TYPE_I32, WANT_SAFE);
    unsigned way = random_below(random, 4);
    if (way == 0 && fuzz_is_allowed(builder, WITH(READFIRSTLANE))) {
        Term any = fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | fuzz_random_want(builder));
        value = EMIT(builder, "first", TYPE_I32, any);
    } else if (way == 1) {
        // Zero, though no uniformity analysis sees that.
        Term zero =
            fuzz_hide(builder, EMIT(builder, "sub", TYPE_I32, builder->lane, builder->lane));
        value = fuzz_hide(builder, EMIT(builder, "or", TYPE_I32, zero, word_below(random, 32)));
    } else if (!fuzz_facts_of(builder, value).scalar) {
        return fuzz_random_constant(builder, type);
    }
    return fuzz_convert(builder, value, type);
}

// A number below `limit`: a constant in `percent` of the cases.
static Term make_below(FuzzBuilder *builder, FuzzType type, unsigned limit, unsigned percent,
                       ValueDemand want)
{
    Random *random = builder->random;
    if (chance(random, percent)) {
        unsigned way = random_below(random, 3), number = random_below(random, limit);
        return constant_term(type, way == 0 ? number : way == 1 ? number % 7 : number & ~7U);
    }
    Term amount = fuzz_pick_value(builder, type, want | WANT_SAFE);
    return fuzz_hide(builder, EMIT(builder, "and", type, amount, constant_term(type, limit - 1)));
}

// A dividend that was shifted right cannot be the most negative number, so no division overflows.
static Term make_halved(FuzzBuilder *builder, FuzzType type, ValueDemand want)
{
    Term value = fuzz_pick_value(builder, type, want | WANT_SAFE);
    Term amount = constant_term(type, random_between(builder->random, 1, type_width(type) - 1));
    return fuzz_hide(builder, EMIT(builder, "ashr", type, value, amount));
}

static Term make_divisor(FuzzBuilder *builder, FuzzType type, bool is_signed, ValueDemand want)
{
    static const int16_t constants[] = {2, 3, 4, 5, 6, 7, -3, 10, 100, 255, -1, -4, 1023};
    if (chance(builder->random, 35))
        return constant_term(type, ONE_OF(builder->random, constants));
    Term value = is_signed ? make_halved(builder, type, want)
                           : fuzz_pick_value(builder, type, want | WANT_SAFE);
    return fuzz_hide(builder, EMIT(builder, "or", type, value, constant_term(type, 1)));
}

Term fuzz_make_operand(FuzzBuilder *builder, RecipeOperand kind, FuzzType type, ValueDemand want)
{
    Random *random = builder->random;
    switch (kind) {
    case SHIFT_AMOUNT: return make_below(builder, type, type_width(type), 70, want);
    case ELEMENT_INDEX: return make_below(builder, TYPE_I32, type_count(type), 75, want);
    case FIELD_NUMBER: return make_below(builder, type, 32, 75, want);
    case DIVISOR:
    case SIGNED_DIVISOR: return make_divisor(builder, type, kind == SIGNED_DIVISOR, want);
    case SIGNED_DIVIDEND: return make_halved(builder, type, want);
    case LANE_ADDRESS:
        return chance(random, 50) ? word(4 * (int32_t)random_below(random, 64))
                                  : fuzz_pick_value(builder, TYPE_I32, want);
    default:
        return chance(random, 20) ? fuzz_random_constant(builder, type)
                                  : fuzz_pick_value(builder, type, want);
    }
}
