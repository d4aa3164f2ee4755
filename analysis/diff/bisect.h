// Traces a finding back through a list of passes.
#ifndef ANALYSIS_DIFF_BISECT_H
#define ANALYSIS_DIFF_BISECT_H

#include "analysis/compiler/transform.h"
#include "analysis/diff/pass_check.h"

typedef struct {
    const IrModule *before;
    Compiler *compiler;
    const PassQuery *query;
    const Trials *trials;
    char **passes;
    Transformed *prefixes;  // [n]: after the first n + 1 passes; filled on demand
    GPtrArray **steps;      // [n]: the steps of those, as in Transformed; filled on demand
    char *last_guilty;      // the name of the step that the last finding came from
    unsigned kept;          // pairs of files written so far
    const IrModule *judged; // the input whose structure was last looked at
    Verdicts *verdicts;     // and its verdicts
} PassBisection;

// The module after the first `count` passes, or NULL on error.
const Transformed *bisection_prefix(PassBisection *bisection, unsigned count, GError **error);

// Adds the first guilty pass to a finding about `function`, which is NULL for a crash or invalid
// IR.
bool name_guilty_pass(PassBisection *bisection, const IrFunction *function, Finding *finding,
                      GError **error);

// preconditions.c: how the input of some pass among the first `count` breaks what that pass needs,
// or NULL. Looks at what `function` calls, or with NULL at all functions. Free with g_free.
char *find_broken_precondition(PassBisection *bisection, const IrFunction *function,
                               unsigned count);

#endif
