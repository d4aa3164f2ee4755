// Answers "why does this differ between lanes?" from what the run showed, in the source's terms if
// there is source. For machine code it says where an instruction's operands came from.
#ifndef VIZ_EXPLAIN_EXPLAIN_H
#define VIZ_EXPLAIN_EXPLAIN_H

#include "viz/record/watch.h"

typedef struct {
    uint32_t step; // that the sentence is about
    char *sentence;
} Link;

// The Links for a step that changes the watch, the step's own first. NULL if there is nothing to
// explain, as when the lanes of IR agree. If `lane` differs from another, it is one of the two that
// are followed; it may be NO_LANE.
GArray *explain(Recording *recording, Watch watch, uint32_t step, unsigned lane);

// The nearest step from `step` on, in `direction`, that gives different values to lanes; or
// NO_STEP. Only so many steps of a variable are looked at.
uint32_t explain_find_difference(Recording *recording, Watch watch, uint32_t step, int direction);

// What the links answer: "Why does `i` differ between lanes". Free with g_free.
char *explain_question(Recording *recording, Watch watch, uint32_t step);

#endif
