// Chooses the rows of a timeline: a visit each, with long stretches folded. With source, visits
// that the same lanes run straight through make one row, and so does the library code that they
// call.
#ifndef VIZ_TIMELINE_ROWS_H
#define VIZ_TIMELINE_ROWS_H

#include "viz/record/recording.h"

typedef struct {
    uint32_t first, end; // visits
    bool folded;
    const Visit *last_round; // if it folds whole rounds of a cycle, the start of the last
} TimelineRow;

// Rows that cover every visit once, in order. Those of `kept_steps` (uint32_t, rising) are never
// folded, and with `unfolded` none is.
GArray *choose_rows(const Recording *recording, const GArray *kept_steps, bool unfolded);

#endif
