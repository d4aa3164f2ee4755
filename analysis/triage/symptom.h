// Sorts findings by what went wrong, cheaply and with no word of the kernel's own names.
#ifndef ANALYSIS_TRIAGE_SYMPTOM_H
#define ANALYSIS_TRIAGE_SYMPTOM_H

#include "analysis/report/report.h"
#include "ir/verdicts.h"

// For a false verdict, where the value stands: "a phi at a loop's exit". For a crash or invalid IR,
// the compiler's complaint. Otherwise empty. `verdicts` is NULL when passes are tested. Free with
// g_free.
char *symptom_of(const IrModule *module, const Verdicts *verdicts, const Finding *finding);

// The complaint in the message of a compiler's failure. Free with g_free.
char *symptom_of_failure(const char *message);

#endif
