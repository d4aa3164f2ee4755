// When the checker of restrict pointers, which is slow, has anything to look at.
#ifndef ANALYSIS_DIAGNOSE_RESTRICT_CHECKER_H
#define ANALYSIS_DIAGNOSE_RESTRICT_CHECKER_H

#include "sim/llvm/program.h"

// Whether the entry has a restrict parameter, and the launch lets pointers meet in a buffer.
bool launch_may_break_restrict(const Program *program, const Launch *launch);

// Whether the entry may call a function that is not a library's, with a restrict parameter whose
// memory may be written. `optimised` is the entry after optimisation.
bool calls_may_break_restrict(const Program *program, const IrFunction *optimised,
                              const Launch *launch);

#endif
