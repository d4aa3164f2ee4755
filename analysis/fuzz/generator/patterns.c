// Reads a pattern and adds its instructions. Now and then one is swapped for its kin.
#include "analysis/fuzz/generator/patterns.h"

#include "analysis/fuzz/generator/builder.h"

enum { MAX_NAMES = 16, SWAP_PERCENT = 6 };

typedef struct {
    const char *name;
    size_t length;
    Term term;
} Binding;

typedef struct {
    FuzzBuilder *builder;
    const char *at;
    FuzzType own; // T
    Binding bindings[MAX_NAMES];
    unsigned binding_count;
    bool has_failed; // the kernel lacks one of its types or instructions
} PatternReader;

static FuzzType lettered_type(char letter, FuzzType own)
{
    unsigned width = type_width(own);
    switch (letter) {
    case 'h': return TYPE_HALF;
    case 'b': return TYPE_BFLOAT;
    case 'f': return TYPE_FLOAT;
    case 'd': return TYPE_DOUBLE;
    case 'N': return INTEGER_OF(width / 2);
    case 'W': return width <= 64 ? INTEGER_OF(2 * width) : TYPE_VOID;
    case 'I': return INTEGER_OF(width);
    default: return type_element(own);
    }
}

static FuzzType read_type(PatternReader *reader, FuzzType expected)
{
    if (*reader->at != ':')
        return expected;
    char *end;
    unsigned count = type_count(reader->own), number = strtoul(reader->at + 1, &end, 10);
    if (*end == 'x' && g_ascii_isalnum(end[1])) {
        count = number;
        number = strtoul(end + 1, &end, 10);
    } else if (*end == 'x') {
        count = 0;
        end++;
    }
    FuzzType element = number ? INTEGER_OF(number) : lettered_type(*end++, reader->own);
    FuzzType type = VECTOR_OF(count, element);
    reader->at = end;
    reader->has_failed |=
        !element || type_bits(type) > 8 * PLACE_BYTES ||
        (count && element != TYPE_I1 && type_width(type) != CLAMP(type_width(type), 8, 64));
    return reader->has_failed ? expected : type;
}

static Term make_leaf(FuzzBuilder *builder, char letter, FuzzType type)
{
    Random *random = builder->random;
    unsigned width = type_width(type), bits = MIN(width, 63);
    switch (letter) {
    case 'K': return term_draw_constant(random, type);
    case 'M': return term_draw_mask(random, type);
    case 'Y': return term_draw_byte_mask(random, type);
    case 'Q':
        return constant_term(
            type, (int64_t)low_bits(MIN(random_between(random, 1, 8) * (bits / 8 + 1), bits)));
    case 'P': return constant_term(type, (int64_t)1 << random_below(random, bits));
    case 'S': return constant_term(type, random_below(random, width));
    case 'B': return constant_term(type, random_below(random, width) & ~7U);
    case 'H': return constant_term(type, width / 2);
    case 'L': return constant_term(type, width - 1);
    default: return fuzz_pick_value(builder, type, WANT_SAFE | fuzz_random_want(builder));
    }
}

static Term read_leaf(PatternReader *reader, FuzzType expected)
{
    const char *name = reader->at;
    size_t length = strcspn(name, ": )");
    reader->at += length;
    FuzzType type = read_type(reader, expected);
    if (length > 2 || !g_ascii_isalpha(*name)) {
        double number = g_ascii_strtod(name, NULL);
        return type_is_real(type) ? real_term(type, number) : constant_term(type, (int64_t)number);
    }
    for (const Binding *bound = reader->bindings; bound < reader->bindings + reader->binding_count;
         bound++)
        if (bound->length == length && !strncmp(bound->name, name, length) &&
            bound->term.type == type)
            return bound->term;
    Term term = reader->has_failed ? NO_TERM : make_leaf(reader->builder, *name, type);
    reader->bindings[reader->binding_count++] = (Binding){name, length, term};
    return term;
}

static const char *swap_for_kin(Random *random, const char *name)
{
    static const char *const families[][6] = {
        {"add", "sub", "and", "or", "xor"}, {"shl", "lshr", "ashr"},  {"zext", "sext"},
        {"umin", "umax", "smin", "smax"},   {"fadd", "fsub", "fmul"}, {"eq", "ne", "ult", "slt"}};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (g_strv_contains(families[i], name))
            return families[i][random_below(random, g_strv_length((char **)families[i]))];
    return name;
}

static const Recipe *read_recipe(PatternReader *reader, FuzzType expected, bool may_swap)
{
    Random *random = reader->builder->random;
    char name[24] = "";
    unsigned seen = 0;
    do {
        size_t length = strcspn(++reader->at, "|: ");
        if (random_below(random, ++seen) == 0)
            g_strlcpy(name, reader->at, length + 1);
        reader->at += length;
    } while (*reader->at == '|');
    bool swaps = may_swap && type_element(expected) != TYPE_I1 && chance(random, SWAP_PERCENT);
    const Recipe *recipe = recipe_named(swaps ? swap_for_kin(random, name) : name);
    reader->has_failed |= !fuzz_is_available(reader->builder, recipe);
    return recipe;
}

// The type that an operand has unless it names its own.
static FuzzType expected_type(PatternReader *reader, const Recipe *recipe, unsigned position,
                              FuzzType result, const Term *earlier)
{
    RecipeOperand kind = recipe->operands[position];
    if (recipe->result != SAME)
        return position ? earlier[0].type : reader->own;
    return kind == NARROWER || kind == SOME_INTEGER || kind == SAME_SIZE
               ? reader->own
               : fuzz_derive_type(reader->builder, kind, result);
}

// The pattern's types may not suit a cast, as N does not for a width of 1.
static bool is_valid_cast(const Recipe *recipe, FuzzType from, FuzzType to)
{
    return recipe->operands[0] == NARROWER    ? type_width(from) < type_width(to)
           : recipe->result == NARROWER       ? type_width(from) > type_width(to)
           : recipe->operands[0] == SAME_SIZE ? type_bits(from) == type_bits(to)
                                              : true;
}

static Term read_expression(PatternReader *reader, FuzzType expected, bool may_swap)
{
    reader->at += *reader->at == ' ';
    if (*reader->at != '(')
        return read_leaf(reader, expected);
    const Recipe *recipe = read_recipe(reader, expected, may_swap);
    FuzzType result = read_type(reader, expected);
    Term operands[MAX_RECIPE_OPERANDS] = {0};
    unsigned count = 0;
    for (RecipeOperand kind; (kind = recipe->operands[count]); count++) {
        operands[count] = fuzz_immediate(reader->builder, kind, result, result);
        if (!operands[count].type)
            operands[count] =
                read_expression(reader, expected_type(reader, recipe, count, result, operands),
                                may_swap && (kind < SHIFT_AMOUNT || kind > LANE_ADDRESS));
    }
    // Of several choices, some take fewer operands.
    while (*reader->at != ')')
        reader->at += 1 + strcspn(reader->at + 1, " )");
    reader->at++;
    reader->has_failed |= !is_valid_cast(recipe, operands[0].type, result);
    if (reader->has_failed)
        return constant_term(result, 0);
    Term value = fuzz_add_flagged(reader->builder, recipe, result, operands, count);
    // A part that has a second use keeps many matchers from firing.
    return chance(reader->builder->random, 85) ? fuzz_hide(reader->builder, value) : value;
}

bool fuzz_add_pattern(FuzzBuilder *builder, FuzzTraits trait)
{
    const FuzzPattern *found = NULL;
    unsigned seen = 0;
    for (const FuzzPattern *pattern = fuzz_patterns; pattern->text; pattern++)
        if (pattern->trait == trait && random_below(builder->random, ++seen) == 0)
            found = pattern;
    FuzzType own = found ? fuzz_choose_type(builder, found->type) : TYPE_VOID;
    if (!own)
        return false;
    PatternReader reader = {builder, found->text, own};
    Term value = read_expression(&reader, own, true);
    if (reader.has_failed)
        return false;
    builder->facts[value.value].hidden = false;
    node_at(builder->routine, value.value)->traits = trait;
    return true;
}
