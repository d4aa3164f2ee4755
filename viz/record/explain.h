// Answers "why is this value not uniform?" from what the run showed. It follows two lanes that
// differ back through operands, joins and loop exits to where the difference began.
#ifndef VIZ_RECORD_EXPLAIN_H
#define VIZ_RECORD_EXPLAIN_H

#include "viz/record/recording.h"

typedef struct {
    uint32_t step; // that the sentence is about
    char *sentence;
} Link;

// The Links for a step with SIGN_DIFFERS, the step's own first. If `lane` differs from another, it
// is one of the two; it may be NO_LANE.
GArray *explain_difference(Recording *recording, uint32_t step, unsigned lane);

#endif
