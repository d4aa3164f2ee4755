// Bounds the error that the IR allows in results that rest on open float operations, by running the
// old code again with each open choice made otherwise (docs/findings.md).
#ifndef ANALYSIS_DIFF_FLOAT_BOUNDS_H
#define ANALYSIS_DIFF_FLOAT_BOUNDS_H

#include "analysis/diff/comparison.h"

typedef struct {
    uint64_t within;    // of their bounds
    uint64_t unbounded; // the old code allows nearly anything there
    bool has_unclear;   // one is outside its bounds, but not far
    Mismatch unclear;   // the first such
    bool path_is_open;  // another choice takes the old code somewhere that cannot be judged
} FloatVerdict;

// Drops the mismatches that are not far outside their bounds. `old` must track nondeterminism.
FloatVerdict bound_floats(Behaviour *old, Comparison *comparison);

// Whether some open choice makes the old code stop early, or make other calls or volatile accesses.
bool float_path_is_open(Behaviour *old);

// Whether two values rest on open float operations and are as close as their last bits.
bool are_nearly_equal(Lane before, Lane after, ScalarType type);

// Whether all that differs are floats that agree in the first half of their digits.
bool are_all_close(const Comparison *comparison);

#endif
