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

typedef struct {
    const char *name; // of its results, and how idioms find it
    // $0 is an operand with its type and #0 one without. $T is the result's type, $S the same as an
    // intrinsic's suffix, and $U the first operand's type as a suffix.
    const char *text;
    // The result's type and then the operands, a letter each:
    //   b i1   w i32   q i64   f float   v <2 x i32>   r a pair   M a lane mask
    //   I an integer of 8 to 64 bits   L the same or i1   Q i32 or i64
    //   T the result's type   X an integer, the same for each X   N a narrower one   W a wider one
    //   s a shift amount   d a divisor   e, n a signed dividend and divisor that cannot overflow
    //   u, U an i32 and a lane mask that must be uniform   a a lane's byte address
    // and constants:
    //   0 zero   1 zero or one   F false   ? true or false   m a row or bank mask
    //   c a DPP control   8 a DPP8 selector   z a swizzle pattern   p, P a predicate on i32, float
    const char *signature;
    Traits traits;
    RecipeFlags flags;
    unsigned llvm;       // the first major version that has it; 0 for all
    unsigned generation; // the first generation of GPUs that has it
    unsigned gfx;        // the one GPU that has it, if not 0
} Recipe;

// A row without a name ends the table.
const Recipe *recipes(void);

// The first row with this name, which must exist.
const Recipe *recipe_named(const char *name);

#endif
