// Holds a change of code against runs: does each function still mean the same? (docs/findings.md)
#ifndef ANALYSIS_DIFF_PASS_CHECK_H
#define ANALYSIS_DIFF_PASS_CHECK_H

#include "analysis/compiler/compiler.h"
#include "analysis/report/report.h"
#include "analysis/search/trials.h"

typedef struct {
    const char *passes; // NULL compares the module with `after`, or else with itself
    bool scalarize;     // the new code runs on the compiler's verdicts
    bool find_guilty;   // each finding gets the fact "pass"
    const char *keep; // with find_guilty: a folder for the IR from just before and after that pass
    const IrModule *after;
} PassQuery;

// A Report for each entry. The compiler runs on the whole module, so a crash or invalid output is a
// finding for each; a hang is an error. `compiler` may be NULL without passes and `scalarize`.
GPtrArray *check_passes(const IrModule *before, Compiler *compiler, const PassQuery *query,
                        const Trials *trials, GError **error);

#endif
