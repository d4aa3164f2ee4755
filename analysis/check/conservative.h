// Where the compiler under test may be too careful.
#ifndef ANALYSIS_CHECK_CONSERVATIVE_H
#define ANALYSIS_CHECK_CONSERVATIVE_H

#include "analysis/check/evidence.h"

// Lists in each report, as a note and as "too_careful" in its JSON, the values and branches that
// are called divergent although the built-in analysis proves them uniform and no run says
// otherwise.
void note_conservative_verdicts(const Evidence *evidence);

#endif
