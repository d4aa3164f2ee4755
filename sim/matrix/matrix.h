// Dense matrix instructions: D = A * B + C, with each matrix spread over the registers of all
// lanes. Both engines run them through this. docs/matrices.md has the layouts.
//
// An item is one number in one lane's operand, counted from the low bits of its first word.
#ifndef SIM_MATRIX_MATRIX_H
#define SIM_MATRIX_MATRIX_H

#include "sim/value/floats.h"
#include "sim/value/small_floats.h"

typedef uint32_t LaneWords[MAX_LANES]; // one register

typedef enum __attribute__((packed)) {
    ITEM_F64,
    ITEM_F32,
    ITEM_XF32,
    ITEM_F16,
    ITEM_BF16,
    ITEM_SMALL_FLOAT,
    ITEM_I32,
    ITEM_I8,
    ITEM_I4,
} ItemKind;

// Of a result that is no integer.
static inline ScalarType item_float_type(ItemKind kind)
{
    return kind == ITEM_F64   ? DOUBLE_TYPE
           : kind == ITEM_F32 ? FLOAT_TYPE
           : kind == ITEM_F16 ? HALF_TYPE
                              : BFLOAT_TYPE;
}

typedef struct {
    ItemKind kind;
    SmallFloat small; // for ITEM_SMALL_FLOAT
    bool is_unsigned; // for an integer
    bool is_absolute; // this comes before negation
    uint8_t negated;  // bit 0: the even items; bit 1: the odd ones
    uint8_t scale_byte;
    // matrix_lay_out sets these:
    unsigned width, items; // bits in an item, and items in a lane
    float values[256];     // of each code of at most 8 bits
} MatrixOperand;

typedef enum {
    MATRIX_A,
    MATRIX_B,
    MATRIX_C,
    MATRIX_SCALE_A,
    MATRIX_SCALE_B,
    MATRIX_OPERAND_COUNT
} MatrixRole;

typedef enum { MATRIX_MFMA, MATRIX_WMMA_GFX11, MATRIX_WMMA_GFX12 } MatrixFamily;

enum { MAX_MATRIX_ITEMS = 32, MAX_MATRIX_DEPTH = 128 };

typedef struct MatrixSteps MatrixSteps;

typedef struct {
    MatrixFamily family;
    unsigned size, depth;      // D has size by size items, and A size by depth
    MatrixOperand operands[3]; // D is as C
    bool has_any_format, flushes;
    // What a call or an instruction adds:
    unsigned cbsz, abid, blgp;
    bool is_scaled, clamps, uses_high_halves;
    // matrix_lay_out sets these. A place is MAX_LANES times an item, plus a lane; the other rows of
    // A, and the other columns of B and D, lie in the lanes that follow.
    unsigned lanes, blocks;
    uint16_t input_places[2][MAX_MATRIX_DEPTH]; // by block times depth, plus k
    uint16_t output_places[MAX_LANES];          // by block times size, plus the row
    uint8_t b_lanes[MAX_LANES];                 // where each lane of B is read from
    const MatrixSteps *steps;
} MatrixForm;

// Reads the name of an intrinsic from "mfma" or "wmma" on, or that of an instruction. False
// for a form that is not modelled.
bool matrix_parse(const char *name, unsigned gfx, MatrixForm *form);

// Completes a form whose modifiers are set, for operands of so many words. Returns why it has no
// meaning here, or NULL.
const char *matrix_lay_out(MatrixForm *form, unsigned wave_size, const unsigned words[3]);

static inline unsigned matrix_words(const MatrixOperand *operand)
{
    return (operand->items * operand->width + 31) / 32;
}

// A product's work, in the steps that one lane's operation counts as.
static inline uint64_t matrix_cost(const MatrixForm *form)
{
    return form->blocks * form->size * form->size * form->depth / 256;
}

// The lanes of A, B or a scale that a row of D, or with MATRIX_B and MATRIX_SCALE_B a column, rests
// on. The block is that of D. On gfx11 they are the copies, which must be equal.
Mask matrix_source_lanes(const MatrixForm *form, MatrixRole role, unsigned block, unsigned index);

typedef struct {
    const MatrixForm *form;
    const LaneWords *in[MATRIX_OPERAND_COUNT];
    bool saturates; // MODE.FP16_OVFL
} MatrixProduct;

// Writes the items of D, and leaves the other bits of `out` alone. That may be one of the operands.
// Floats are summed in double precision and rounded once.
void matrix_multiply(const MatrixProduct *product, LaneWords *out);

// For each place of D, how far the order and the width of the sum can matter: the sum of the terms'
// magnitudes, or 0 where the result is exact in any order.
void matrix_bound(const MatrixProduct *product, double bounds[MAX_MATRIX_ITEMS * MAX_LANES]);

// What is not modelled where a bound of clamped integers is not 0.
#define MATRIX_SATURATION "the order in which a matrix instruction saturates"

// What ds.read.tr makes of the two words that each of 64 lanes has loaded.
void matrix_transpose(unsigned item_bits, const LaneWords in[2], LaneWords out[2]);

#endif
