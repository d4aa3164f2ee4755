// Traces a finding back through a list of passes.
#ifndef ANALYSIS_CHECK_DIFF_GUILT_H
#define ANALYSIS_CHECK_DIFF_GUILT_H

#include "analysis/check/diff/transform.h"
#include "analysis/check/pass_check.h"

typedef struct {
    const IrModule *before;
    Compiler *compiler;
    const PassQuery *query;
    const Trials *trials;
    char **passes;
    Transformed *prefixes;  // [n]: after the first n + 1 passes; filled on demand
    unsigned kept;          // pairs of files written so far
    const IrModule *judged; // the input whose structure was last looked at
    Verdicts *verdicts;     // and its verdicts
} Inquiry;

// The module after the first `count` passes, or NULL on error.
const Transformed *inquiry_prefix(Inquiry *inquiry, unsigned count, GError **error);

// Adds the first guilty pass to a finding about `function`, which is NULL for a crash or invalid
// IR.
bool name_guilty_pass(Inquiry *inquiry, const IrFunction *function, Finding *finding,
                      GError **error);

// preconditions.c: how the input of some pass among the first `count` breaks what that pass needs,
// or NULL. Looks at what `function` calls, or with NULL at all functions. Free with g_free.
char *find_broken_precondition(Inquiry *inquiry, const IrFunction *function, unsigned count);

#endif
