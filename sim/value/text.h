// Lanes as text, and text as numbers.
#ifndef SIM_VALUE_TEXT_H
#define SIM_VALUE_TEXT_H

#include "sim/value/lane.h"

// Reads a decimal or 0x integer, with an optional minus sign, that fits `width` bits as a signed or
// an unsigned number. Returns where it ends, or NULL if there is none or it does not fit.
const char *lane_parse_integer(const char *text, unsigned width, Word *bits);

typedef struct {
    char text[48];
} LaneText;

// "true", "-3", "1.5", "0x1000", "poison" or "undef". Integers print as LLVM's do, signed, unless
// `as_unsigned`.
LaneText lane_text(Lane lane, ScalarType type, bool as_unsigned);

#endif
