// Integers of 129 to 256 bits. A value of such a type is two elements, the low 128 bits first.
#ifndef SIM_VALUE_WIDE_H
#define SIM_VALUE_WIDE_H

#include "sim/value/operation.h"

enum { WORD_BITS = 128, MAX_WIDE_BITS = 2 * WORD_BITS, MAX_WIDE_OPERANDS = 3 };

typedef struct {
    Word low, high;
} Wide;

// As an Evaluation. Either the first operand or the result may be of another type.
typedef struct {
    Wide in[MAX_WIDE_OPERANDS];   // zero-extended
    unsigned width, result_width; // `width` is that of the first operand
    ScalarType float_type;        // of a conversion
    OpFlags flags;
    IntPredicate predicate;
    // What the meaning found:
    bool is_poison, wraps_unsigned, wraps_signed;
    const char *undefined_behaviour;
} WideEvaluation;

typedef enum { OVERFLOW_IGNORED, OVERFLOW_UNSIGNED, OVERFLOW_SIGNED } Overflow;

typedef struct {
    const char *intrinsic;
    OperationId id;
    Wide (*meaning)(WideEvaluation *e);
    Overflow overflow; // that it gives as a second result
} WideOperation;

// By the name of an intrinsic, or if that is NULL by the id of an instruction. NULL if there is
// none.
const WideOperation *wide_operation(const char *intrinsic, size_t length, OperationId id);

// Applies the flags, and drops the bits past the result's width.
Wide wide_evaluate(const WideOperation *operation, WideEvaluation *e);

// A decimal integer with an optional minus sign, modulo 2^256.
Wide wide_parse(const char *text);

#endif
