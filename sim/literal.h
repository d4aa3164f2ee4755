// The numbers in LLVM's constants and attributes, whole, and lanes as text.
#ifndef SIM_LITERAL_H
#define SIM_LITERAL_H

#include "ir/module.h"
#include "sim/lane.h"

// The bits of a scalar integer or float constant of at most 128 bits.
Word literal_bits(LLVMValueRef constant);

// The values from `low` up to but not including `high`, wrapping around.
typedef struct {
    Word low, high;
} Range;

// The range of a `range` attribute on a value of integer or integer vector type.
Range literal_range(LLVMAttributeRef attribute, LLVMTypeRef type);

// Reads a decimal or 0x integer, with an optional minus sign, that fits `width` bits as a signed or
// an unsigned number. Returns where it ends, or NULL if there is none or it does not fit.
const char *literal_parse_integer(const char *text, unsigned width, Word *bits);

typedef struct {
    char text[48];
} LaneText;

// "true", "-3", "1.5", "0x1000", "poison" or "undef". Integers print as LLVM's do, signed, unless
// `as_unsigned`.
LaneText lane_text(Lane lane, ScalarType type, bool as_unsigned);

#endif
