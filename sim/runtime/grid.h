// Runs all workgroups of a launch, on one thread or several.
#ifndef SIM_RUNTIME_GRID_H
#define SIM_RUNTIME_GRID_H

#include "sim/runtime/run.h"

// One workgroup after another. The launch and the memory are those of the outcome's arguments.
void grid_run_in_order(const Executable *executable, RunOptions options, Outcome *outcome);

// Whether a run asks for several threads, and nothing watches it that depends on their order.
bool grid_may_share(const Executable *executable, const Launch *launch, RunOptions options);

// Shares the workgroups among threads, once the run has proved long enough. Gives up, leaving an
// outcome that is good for nothing, as soon as there is anything to report or tell an observer,
// or a workgroup may have waited for another. If that comes first, the threads never start.
bool grid_try_shared(const Executable *executable, RunOptions options, Outcome *outcome);

#endif
