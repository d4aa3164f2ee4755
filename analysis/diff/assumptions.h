// What a pass may assume about the old code, but a run on invented inputs does not see to.
#ifndef ANALYSIS_DIFF_ASSUMPTIONS_H
#define ANALYSIS_DIFF_ASSUMPTIONS_H

#include "sim/llvm/program.h"

// Whether type-based alias information, alias scopes or a noalias argument may tell a pass that
// two accesses never overlap.
bool may_be_assumed_apart(const IrValue *first, const IrValue *second);

// Something else that the run of `entry` did not live up to, in words, or NULL.
const char *find_unmet_assumption(const IrFunction *entry, const Outcome *outcome);

// Whether a pass must keep a call of an external function.
bool call_has_visible_effect(const IrValue *call);

#endif
