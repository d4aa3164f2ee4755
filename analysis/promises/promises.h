// Holds a run against what its IR promises, beyond what the simulator itself turns into poison.
#ifndef ANALYSIS_PROMISES_PROMISES_H
#define ANALYSIS_PROMISES_PROMISES_H

#include "analysis/promises/breach.h"
#include "sim/llvm/program.h"

// Makes a run with the checks after the observers of `options`.
Outcome *run_checking_promises(const Program *program, const Launch *launch, RunOptions options,
                               Breaches *breaches);

#endif
