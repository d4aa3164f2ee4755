// The instructions that kernels are made of, a row each.
#ifndef ANALYSIS_FUZZ_GENERATOR_RECIPES_H
#define ANALYSIS_FUZZ_GENERATOR_RECIPES_H

#include "analysis/fuzz/generator/types.h"

typedef enum {
    RECIPE_PLAIN = 0,
    RECIPE_VARIES = 1 << 0,    // lanes may differ even on uniform operands
    RECIPE_WAVE_WIDE = 1 << 1, // the result is uniform for any operands
    RECIPE_UNSAFE = 1 << 2,    // it may be undef or poison, or a compiler may round it otherwise
    RECIPE_EFFECT = 1 << 3,    // the instruction stays even if nothing uses it
} RecipeFlags;

enum { MAX_RECIPE_OPERANDS = 6 };

// What an operand is made of, or which type a result has: a FuzzType, or one of those below.
typedef uint32_t RecipeOperand;

enum {
    // One of the kernel's own types. A row has one such choice, its *main type*.
    ANY_INTEGER = 1 << 24, // of more than one bit, or a vector of such
    ANY_LOGICAL,           // the same, or i1
    ANY_SCALAR_INTEGER,
    ANY_I32_OR_I64,
    ANY_EVEN_BYTES,
    ANY_REAL,        // of any format, or a vector of such
    ANY_SCALAR_IEEE, // half, float or double
    ANY_HALF_OR_FLOAT,
    ANY_VECTOR,
    ANY_NUMBERS,   // ANY_INTEGER or ANY_REAL
    ANY_DATA,      // the same, i1 or a record
    ANY_LANE_DATA, // what readlane takes
    ANY_MASK,      // of lanes

    // Types that follow from the main one. There may be none, and the row is then passed over.
    SAME,
    ELEMENT,
    SAME_SIZE,    // another type of as many bits
    OTHER_LENGTH, // a vector of its elements
    CONDITION,    // these have as many elements as it has
    WORDS,
    SOME_INTEGER,
    NARROWER,

    // Operands with which the instruction is defined.
    SHIFT_AMOUNT,
    DIVISOR,
    SIGNED_DIVIDEND, // these two cannot overflow
    SIGNED_DIVISOR,
    ELEMENT_INDEX,
    FIELD_NUMBER, // below 32
    LANE_ADDRESS, // in bytes

    // Constants.
    IMM_ZERO,
    IMM_BIT,
    IMM_BYTE,
    IMM_BYTE_INDEX,
    IMM_FALSE,
    IMM_TRUE,
    IMM_BOOL,
    IMM_SMALL,
    IMM_SHUFFLE,
    IMM_SELECTORS, // of v_perm
    IMM_CLASSES,
    IMM_ROW_MASK,
    IMM_DPP,
    IMM_DPP8,
    IMM_SWIZZLE,
    IMM_INT_PREDICATE,
    IMM_FLOAT_PREDICATE,
};

typedef struct {
    const char *name; // of its results, and how idioms and patterns find it
    // One instruction without its result, or several lines of which one defines $N. In them:
    //   $0 #0 ^0  an operand with its type, without it, and only its type
    //   $T $S     the result's type, and the same as an intrinsic's suffix
    //   $U $V     the suffixes of the first two operands
    //   $N $K     the names of the result and of the kernel
    //   $F $A     the node's flags, and the attributes that name the kernel's GPU
    //   `         a space between the type and the value of a call's own argument
    const char *text;
    RecipeOperand type; // the main one; 0 for a row that only idioms use
    RecipeOperand result, operands[MAX_RECIPE_OPERANDS + 1];
    FuzzTraits traits;
    RecipeFlags flags;
    const char *const *modifiers;            // what $F may be, up to a NULL
    const char *needs;                       // a definition that the module must have
    unsigned llvm;                           // the first major version that has it; 0 for all
    unsigned first_gfx, last_gfx, wave_size; // 0 for any
    // Its name in ir/intrinsics.h, which says which GPUs have it and which operands must be
    // uniform.
    const char *intrinsic;
} Recipe;

// A row without a name ends each table.
extern const Recipe integer_recipes[], real_recipes[], lane_recipes[], idiom_recipes[];

// The first row with this name, which must exist.
const Recipe *recipe_named(const char *name);

// For the tables.
#define AMDGCN(name, rest) "call $F$T @llvm.amdgcn." name rest, .intrinsic = "llvm.amdgcn." name
#define GIVES(outcome, main, ...) .type = (main), .result = (outcome), .operands = {__VA_ARGS__}
#define TAKES(main, ...) GIVES(SAME, main, __VA_ARGS__)
#define GPUS(first, last) .first_gfx = (first), .last_gfx = (last)

#endif
