// A compiler from before the user's change. What it gets wrong too is *known*, and no finding.
#ifndef ANALYSIS_TRIAGE_BASELINE_H
#define ANALYSIS_TRIAGE_BASELINE_H

#include "analysis/compiler/compiler.h"
#include "analysis/search/trials.h"

typedef struct Baseline Baseline;

// What is tested: machine code if the compiler is an llc, and else passes or `scalarize`.
typedef struct {
    Compiler *compiler; // NULL if there is no baseline
    const char *passes;
    bool scalarize;
    bool keeps_gpu; // as in BackendSettings
} BaselineQuery;

// Makes the trials pass over the inputs on which the baseline is wrong too. It compiles the module
// only once it is asked. NULL if the query has no compiler.
Baseline *baseline_new(const IrModule *module, BaselineQuery query, Trials *trials);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

// Moves to `known` those findings that came from no input, such as a crash, and makes a
// finding of what only the new llc refuses. With `weighs_gaps`, it
// also says which inconclusive functions are that for the baseline. `baseline` may be NULL.
void baseline_sift(Baseline *baseline, const GPtrArray *reports, bool weighs_gaps);

// The same for reports on `verdicts`.
void baseline_sift_verdicts(Compiler *baseline, const IrModule *module, const Verdicts *verdicts,
                            const GPtrArray *reports);

#endif
