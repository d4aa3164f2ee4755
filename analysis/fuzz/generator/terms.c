#include "analysis/fuzz/generator/terms.h"

#include "analysis/fuzz/generator/append.h"
#include "sim/value/floats.h"

#include <inttypes.h>
#include <math.h>

Term term_draw_mask(Random *random, FuzzType type)
{
    unsigned width = MIN(type_width(type), 64), step = width >= 16 && chance(random, 50) ? 8 : 1;
    unsigned start = chance(random, 50) ? 0 : step * random_below(random, width / step);
    unsigned length = step * random_between(random, 1, (width - start) / step);
    uint64_t ones = (uint64_t)low_bits(length) << start;
    return constant_term(type, (int64_t)(chance(random, 25) ? ~ones : ones));
}

Term term_draw_byte_mask(Random *random, FuzzType type)
{
    uint64_t mask = 0;
    for (unsigned i = 0, chosen = random_below(random, 256); i < 8; i++)
        mask |= chosen >> i & 1 ? (uint64_t)0xff << 8 * i : 0;
    return constant_term(type, (int64_t)mask);
}

static Term draw_integer(Random *random, FuzzType type)
{
    // The second row lies at the limits of inline constants, among them the bits of floats.
    static const int64_t edges[] = {-1,  -1,  -2, 16, 24,     31,         32,         63,
                                    -17, -16, 64, 65, 0x3c00, 0x3f800000, 0xbf000000, 0x3e22f983};
    static const uint8_t limits[] = {7, 8, 15, 16, 23, 24, 31, 32, 63};
    unsigned way = random_below(random, 100);
    if (way < 50 || type_width(type) < 4)
        return constant_term(type, random_below(random, 10));
    if (way < 65)
        return constant_term(type, ONE_OF(random, edges));
    if (way < 80)
        return term_draw_mask(random, type);
    if (way < 85)
        return term_draw_byte_mask(random, type);
    if (way < 90)
        return constant_term(type, (int64_t)stir(random->seed, random->draws++));
    unsigned limit = ONE_OF(random, limits);
    uint64_t power = (uint64_t)1 << MIN(limit, type_width(type) - 1);
    power -= chance(random, 40);
    return constant_term(type, (int64_t)(chance(random, 30) ? -power : power));
}

static Term draw_real(Random *random, FuzzType type)
{
    static const double usual[] = {0.0, -0.0, 0.5, -0.5, 1.0, 1.0, -1.0, 2.0, -2.0, 4.0, 3.0};
    static const double rare[] = {0.25,   0.1,     -7.5,     255.0,    1024.0,    65504.0,
                                  0x1p31, 0x1p-24, 0x1p-130, INFINITY, -INFINITY, NAN};
    return real_term(type, chance(random, 75) ? ONE_OF(random, usual) : ONE_OF(random, rare));
}

Term term_draw_constant(Random *random, FuzzType type)
{
    if (type_count(type) && chance(random, 50))
        return (Term){
            .elements = ELEMENTS_DRAWN, .type = type, .value = random_below(random, 1 << 30)};
    return type_is_real(type) ? draw_real(random, type) : draw_integer(random, type);
}

static void print_real(GString *text, Term term)
{
    ScalarType type = term.type == TYPE_HALF     ? HALF_TYPE
                      : term.type == TYPE_BFLOAT ? BFLOAT_TYPE
                      : term.type == TYPE_FLOAT  ? FLOAT_TYPE
                                                 : DOUBLE_TYPE;
    Word bits = float_encode(term.real, type);
    double real = float_decode(bits, type);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(real) < 1e6 && real * 4 == floor(real * 4))
        g_string_append(text, g_ascii_formatd(digits, sizeof digits,
                                              real * 2 == floor(real * 2) ? "%.1f" : "%.2f", real));
    else if (type.width == 16)
        g_string_append_printf(text, "0x%c%04X", term.type == TYPE_HALF ? 'H' : 'R',
                               (unsigned)bits);
    else
        g_string_append_printf(text, "0x%016" PRIX64, (uint64_t)float_encode(real, DOUBLE_TYPE));
}

static void print_vector(GString *text, Term term)
{
    Random random = {term.value};
    Term element = term;
    element.type = type_element(term.type);
    for (unsigned i = 0; i < type_count(term.type); i++) {
        if (term.elements == ELEMENTS_DRAWN)
            element = term_draw_constant(&random, element.type);
        else if (term.elements == ELEMENTS_BYTES)
            element.value = term.value >> 8 * i & 0xff;
        g_string_append(text, i ? ", " : "<");
        type_print(text, element.type);
        g_string_append_c(text, ' ');
        term_print_constant(text, element);
    }
    g_string_append_c(text, '>');
}

void term_print_constant(GString *text, Term term)
{
    unsigned width = MIN(type_width(term.type), 64);
    if (term.kind != TERM_CONSTANT)
        g_string_append(text, term.kind == TERM_UNDEF ? "undef" : "poison");
    else if (type_kind(term.type) > FUZZ_BFLOAT || (type_count(term.type) && !term.value))
        g_string_append(text, "zeroinitializer");
    else if (type_count(term.type))
        print_vector(text, term);
    else if (type_is_real(term.type))
        print_real(text, term);
    else if (term.type == TYPE_I1)
        g_string_append(text, term.value & 1 ? "true" : "false");
    else
        append_number(text, (int64_t)sign_extend((Word)term.value & low_bits(width), width));
}
