// Expressions of the kind that an instruction selector turns into one instruction. Chance alone
// seldom builds them, and their near misses are where a matcher goes wrong.
//
//   expression  (names[:type] expression...) or a leaf[:type]
//   names       of recipes, with | between choices. Constant operands such as IMM_BOOL are left out
//   type        8, 16, 32, 64, h, b, f, d; T the pattern's own, N and W half and twice as wide, I
//   an
//               integer as wide. Each has as many elements as T, but 2x16 has two and 1x none.
//               Without one, an operand has the type that its user takes, or failing that T
//   leaf        a number, or a name. A name stands for the same value throughout:
//               a lower-case one for any value, and for constants
//               K any   M a mask   Y a mask of bytes   Q a mask of low bits   P a power of two
//               S a shift amount   B one of whole bytes   H half the width   L the width less one
#ifndef ANALYSIS_FUZZ_GENERATOR_PATTERNS_H
#define ANALYSIS_FUZZ_GENERATOR_PATTERNS_H

#include "analysis/fuzz/generator/recipes.h"

typedef struct {
    FuzzTraits trait;   // 0 for a plain one
    RecipeOperand type; // T
    const char *text;
} FuzzPattern;

// A row without a text ends the table.
extern const FuzzPattern fuzz_patterns[];

#endif
