// Holds uniformity verdicts against runs (docs/findings.md).
#ifndef ANALYSIS_CHECK_VERDICT_CHECK_H
#define ANALYSIS_CHECK_VERDICT_CHECK_H

#include "analysis/check/evidence.h"

// A Report for each function that the entries can run, in module order. It takes the evidence's
// reports. `list_values` adds each value's verdict and what was observed to the JSON.
GPtrArray *judge_evidence(Evidence *evidence, bool list_values);

#endif
