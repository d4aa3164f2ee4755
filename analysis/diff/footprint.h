// An invented buffer is larger than any run needs, but a real one may end where the old code stops
// using it. So an access that only the new code makes past that point is out of bounds.
#ifndef ANALYSIS_DIFF_FOOTPRINT_H
#define ANALYSIS_DIFF_FOOTPRINT_H

#include "analysis/diff/behaviour.h"
#include "analysis/report/report.h"

// A quick test that misses no such access. It holds only until the two are compared.
bool may_reach_further(const Behaviour *old, const Behaviour *new);

// Makes the runs again, and adds a finding if there is such an access. `mirror` is the old code in
// the opposite order.
void check_footprint(const Behaviour *old, const Behaviour *mirror, const Behaviour *new,
                     Report *report);

#endif
