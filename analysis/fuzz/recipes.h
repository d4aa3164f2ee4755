// The instructions that kernels are made of, a row each.
#ifndef ANALYSIS_FUZZ_RECIPES_H
#define ANALYSIS_FUZZ_RECIPES_H

#include "analysis/fuzz/traits.h"

#include <stddef.h>

typedef enum {
    RECIPE_PLAIN = 0,
    RECIPE_VARIES = 1 << 0,    // lanes may differ even on uniform operands
    RECIPE_WAVE_WIDE = 1 << 1, // the result is uniform for any operands
    RECIPE_UNSAFE = 1 << 2,    // it may be undef or poison
    RECIPE_EFFECT = 1 << 3,    // the instruction stays even if nothing uses it
    RECIPE_BY_HAND = 1 << 4,   // only the generator's idioms use it
} RecipeFlags;

enum { MAX_RECIPE_OPERANDS = 6 };

// What to make an operand of, or which type a result has.
typedef enum __attribute__((packed)) {
    NO_OPERAND,
    ANY_I1,
    ANY_I32,
    ANY_I64,
    ANY_I32_OR_I64,
    ANY_INTEGER, // of 8 to 64 bits
    ANY_LOGICAL, // the same, or i1
    ANY_FLOAT,
    ANY_VECTOR, // <2 x i32>
    ANY_PAIR,
    ANY_MASK, // of lanes
    AS_RESULT,
    AS_OTHERS, // an integer type that all such operands share
    NARROWER,  // than the result
    WIDER,
    SHIFT_AMOUNT,
    DIVISOR,
    SIGNED_DIVIDEND, // these two cannot overflow
    SIGNED_DIVISOR,
    LANE_ADDRESS, // in bytes
    IMM_ZERO,
    IMM_BIT,
    IMM_FALSE,
    IMM_BOOL,
    IMM_ROW_MASK,
    IMM_DPP,
    IMM_DPP8,
    IMM_SWIZZLE,
    IMM_INT_PREDICATE,
    IMM_FLOAT_PREDICATE,
} RecipeOperand;

typedef struct {
    const char *name; // of its results, and how idioms find it
    // $0 is an operand with its type and #0 one without. $T is the result's type, $S the same as an
    // intrinsic's suffix, and $U the first operand's type as a suffix.
    const char *text;
    RecipeOperand result, operands[MAX_RECIPE_OPERANDS + 1];
    FuzzTraits traits;
    RecipeFlags flags;
    unsigned llvm; // the first major version that has it; 0 for all
    // Its name in ir/intrinsics.h, which says which GPUs have it and which operands must be
    // uniform.
    const char *intrinsic;
} Recipe;

// A row without a name ends the table.
const Recipe *recipe_table(void);

// The first row with this name, which must exist.
const Recipe *recipe_named(const char *name);

#endif
