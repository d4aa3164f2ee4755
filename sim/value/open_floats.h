// What the IR leaves open about a float operation: its rounding, the sign of a zero, the bits of a
// NaN, and whether a subnormal is flushed. Where something is open these add MARK_FLOAT to the
// evaluation, and follow its perturbation.
#ifndef SIM_VALUE_OPEN_FLOATS_H
#define SIM_VALUE_OPEN_FLOATS_H

#include "sim/value/operation.h"

// An operand or a result, as the flags and the denormal mode have it.
Word float_screen(const Operation *operation, Evaluation *e, Word bits, ScalarType type,
                  bool is_result);

// A result whose meaning has just been evaluated, with FLAG_TRACK_NONDETERMINISM. `is_ambiguous`
// says that the meaning itself added MARK_FLOAT.
Word float_leave_open(const Operation *operation, Evaluation *e, Word bits, bool is_ambiguous);

// The result of a sum whose order and width are open. `bound` is the sum of its terms' magnitudes.
Lane float_leave_sum_open(Lane sum, ScalarType type, double bound, Perturbation perturbation);

#endif
