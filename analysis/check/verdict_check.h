// Holds uniformity verdicts against runs (docs/findings.md).
#ifndef ANALYSIS_CHECK_VERDICT_CHECK_H
#define ANALYSIS_CHECK_VERDICT_CHECK_H

#include "analysis/check/evidence.h"

// A Report for each function that the entries can run, in module order.
GPtrArray *check_verdicts(const IrModule *module, const Verdicts *verdicts, const Trials *trials,
                          GError **error);

// The same from gathered evidence, whose reports it takes. `list_values` adds each value's verdict
// and what was observed to the JSON.
GPtrArray *judge_evidence(Evidence *evidence, bool list_values);

#endif
