#include "sim/matrix/product.h"

#include "sim/value/floats.h"

#include <glib.h>
#include <math.h>

#ifdef VECTOR_AVX2
#define STEPS avx2_matrix_steps
#else
#define STEPS portable_matrix_steps
#endif

#define SPECIALIZED static inline __attribute__((always_inline))

typedef double Doubles __attribute__((vector_size(32), aligned(8), may_alias));
enum { PER_VECTOR = sizeof(Doubles) / sizeof(double) };

SPECIALIZED float as_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// In the place of a float's fields, a half's give its value times 2^-112. A subnormal gets a hidden
// bit that is then taken off, since subnormal operands are slow.
SPECIALIZED float half_as_float(uint32_t bits)
{
    uint32_t magnitude = (bits & 0x7fff) << 13, exponent = bits & 0x7c00;
    uint32_t is_small = -(uint32_t)(exponent == 0), is_special = -(uint32_t)(exponent == 0x7c00);
    float value =
        as_float(magnitude + (112 << 23) + (is_small & 1 << 23) + (is_special & 112 << 23)) -
        as_float(is_small & 113 << 23);
    return copysignf(value, as_float(bits << 16));
}

#define FOR_ALL_LANES(value)                                                                       \
    for (size_t lane = 0; lane < lanes; lane++)                                                    \
    out[lane] = (value)

static void decode_item(const MatrixOperand *operand, const LaneWords *words, unsigned item,
                        size_t lanes, double *restrict out)
{
    unsigned shift = item * operand->width % 32, mask = (unsigned)low_bits(operand->width);
    const uint32_t *word = words[item * operand->width / 32],
                   *next = word + (shift + operand->width > 32 ? MAX_LANES : 0);
    switch (operand->kind) {
    case ITEM_F64:
        FOR_ALL_LANES(float_decode((uint64_t)next[lane] << 32 | word[lane], DOUBLE_TYPE));
        break;
    case ITEM_F32: FOR_ALL_LANES(as_float(word[lane])); break;
    case ITEM_XF32: FOR_ALL_LANES(as_float(word[lane] >> 13 << 13)); break;
    case ITEM_F16: FOR_ALL_LANES(half_as_float(word[lane] >> shift)); break;
    case ITEM_BF16: FOR_ALL_LANES(as_float(word[lane] >> shift << 16)); break;
    case ITEM_I32: FOR_ALL_LANES((int32_t)word[lane]); break;
    default:
        FOR_ALL_LANES(operand->values[((uint64_t)next[lane] << 32 | word[lane]) >> shift & mask]);
    }
}

static bool flushes(const MatrixForm *form)
{
    return form->flushes && (form->operands[MATRIX_A].kind == ITEM_F16 ||
                             form->operands[MATRIX_A].kind == ITEM_BF16);
}

static void modify_item(const MatrixForm *form, MatrixRole role, unsigned item, double *out)
{
    const MatrixOperand *operand = &form->operands[role];
    const size_t lanes = form->lanes;
    const double least = operand->kind == ITEM_F16 ? 0x1p-14 : 0x1p-126;
    if (flushes(form))
        FOR_ALL_LANES(fabs(out[lane]) < least ? copysign(0, out[lane]) : out[lane]);
    if (operand->is_absolute)
        FOR_ALL_LANES(fabs(out[lane]));
    if (operand->negated >> item % 2 & 1)
        FOR_ALL_LANES(-out[lane]);
    if (role == MATRIX_B && form->blgp) {
        double own[MAX_LANES];
        memcpy(own, out, sizeof own);
        FOR_ALL_LANES(own[form->b_lanes[lane]]);
    }
}

// Each 32 items of a row share a scale.
static void scale_items(const MatrixProduct *product, MatrixRole role, double *items)
{
    const MatrixForm *form = product->form;
    const uint32_t *words = *product->in[MATRIX_SCALE_A + role];
    double scales[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        scales[lane] = scale_of_exponent(words[lane] >> 8 * form->operands[role].scale_byte);
    for (unsigned k = 0; k < form->depth; k++)
        for (unsigned i = 0; i < form->size; i++)
            items[form->input_places[role][k] + i] *= scales[i + form->size * (k / 32)];
}

static void decode(const MatrixProduct *product, MatrixRole role, double *items)
{
    const MatrixForm *form = product->form;
    size_t lanes = form->family == MATRIX_WMMA_GFX11 && role != MATRIX_C ? form->size : form->lanes;
    for (unsigned item = 0; item < form->operands[role].items; item++) {
        decode_item(&form->operands[role], product->in[role], item, lanes,
                    items + item * MAX_LANES);
        modify_item(form, role, item, items + item * MAX_LANES);
    }
    if (form->is_scaled && role != MATRIX_C)
        scale_items(product, role, items);
}

// So many rows at a time that there are eight sums on their way.
SPECIALIZED void accumulate_rows(const MatrixForm *form, const double *a, const double *b,
                                 double *c, unsigned first, unsigned size, unsigned rows)
{
    const unsigned vectors = size / PER_VECTOR, start = first / size * form->depth;
    Doubles sums[8];
#pragma GCC unroll 8
    for (unsigned i = 0; i < rows * vectors; i++)
        sums[i] = ((const Doubles *)(c + form->output_places[first + i / vectors]))[i % vectors];
    for (unsigned k = start; k < start + form->depth; k++) {
        const double *column = a + form->input_places[MATRIX_A][k] + first % size;
        const Doubles *row = (const Doubles *)(b + form->input_places[MATRIX_B][k]);
#pragma GCC unroll 8
        for (unsigned i = 0; i < rows * vectors; i++)
            sums[i] += column[i / vectors] * row[i % vectors];
    }
#pragma GCC unroll 8
    for (unsigned i = 0; i < rows * vectors; i++)
        ((Doubles *)(c + form->output_places[first + i / vectors]))[i % vectors] = sums[i];
}

static void accumulate_fused(const MatrixForm *form, const double *a, const double *b, double *c)
{
    for (unsigned row = 0; row < form->blocks * form->size; row++) {
        unsigned start = row / form->size * form->depth;
        for (unsigned k = start; k < start + form->depth; k++)
            for (unsigned j = 0; j < form->size; j++)
                c[form->output_places[row] + j] =
                    fma(a[form->input_places[MATRIX_A][k] + row % form->size],
                        b[form->input_places[MATRIX_B][k] + j], c[form->output_places[row] + j]);
    }
}

static void accumulate(const MatrixForm *form, const double *a, const double *b, double *c)
{
    unsigned rows = form->blocks * form->size;
    if (form->operands[MATRIX_C].kind == ITEM_F64)
        accumulate_fused(form, a, b, c);
    else if (form->size == 32)
        for (unsigned first = 0; first < rows; first++)
            accumulate_rows(form, a, b, c, first, 32, 1);
    else if (form->size == 16)
        for (unsigned first = 0; first < rows; first += 2)
            accumulate_rows(form, a, b, c, first, 16, 2);
    else
        for (unsigned first = 0; first < rows; first += 4)
            accumulate_rows(form, a, b, c, first, 4, 4);
}

static Word encode_item(const MatrixProduct *product, double value)
{
    const MatrixForm *form = product->form;
    ItemKind kind = form->operands[MATRIX_C].kind;
    if (kind == ITEM_I32)
        return (uint32_t)(int64_t)(form->clamps ? CLAMP(value, INT32_MIN, INT32_MAX) : value);
    ScalarType type = item_float_type(kind);
    Word bits =
        float_saturate(float_encode(value, type), type, product->saturates && isfinite(value));
    return flushes(form) ? float_flush(bits, type) : bits;
}

static void encode(const MatrixProduct *product, const double *items, LaneWords *words)
{
    const MatrixForm *form = product->form;
    const MatrixOperand *d = &form->operands[MATRIX_C];
    const size_t lanes = form->lanes;
    unsigned step = form->family == MATRIX_WMMA_GFX11 && d->width == 16 ? 2 : 1;
    for (unsigned item = form->uses_high_halves; item < d->items; item += step) {
        const double *values = items + item * MAX_LANES;
        unsigned shift = item * d->width % 32;
        uint32_t *word = words[item * d->width / 32],
                 kept = d->width == 16 ? 0xffff0000U >> shift : 0;
        for (size_t lane = 0; d->width == 64 && lane < lanes; lane++)
            word[MAX_LANES + lane] = encode_item(product, values[lane]) >> 32;
        if (d->kind == ITEM_F32 && !product->saturates && !flushes(form)) {
            float *restrict out = (float *)word;
            FOR_ALL_LANES((float)values[lane]);
        } else {
            uint32_t *out = word;
            FOR_ALL_LANES((out[lane] & kept) | (uint32_t)encode_item(product, values[lane])
                                                   << shift);
        }
    }
}

const MatrixSteps STEPS = {decode, accumulate, encode};
