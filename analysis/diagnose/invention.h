// Tells a kernel's own faults from those that come of invented inputs.
#ifndef ANALYSIS_DIAGNOSE_INVENTION_H
#define ANALYSIS_DIAGNOSE_INVENTION_H

#include "sim/runtime/run.h"

// A fault that stays when every invented number is zero is the kernel's own.
bool is_due_to_invention(const Executable *executable, const Launch *launch, RunOptions options,
                         const Fault *fault);

#endif
