// Runs in one order cannot show that an atomic or a fence has become weaker, so that is read off
// the code.
#ifndef ANALYSIS_DIFF_SYNCHRONISATION_H
#define ANALYSIS_DIFF_SYNCHRONISATION_H

#include "analysis/search/coverage.h"

// Whether the runs of `old` cover atomics or fences that order more than any in `new` does.
bool synchronises_less(const Coverage *old, const Program *new);

#endif
