// Runs all workgroups of a launch, on one thread or several.
#ifndef SIM_MACHINE_GRID_H
#define SIM_MACHINE_GRID_H

#include "sim/machine/wave.h"

// One workgroup after another.
void grid_run_in_order(const Program *program, const Launch *launch, RunOptions options,
                       Outcome *outcome);

// Whether a run asks for several threads, and nothing watches it that depends on their order.
bool grid_may_share(const Program *program, const Launch *launch, RunOptions options);

// Shares the workgroups among threads, once the run has proved long enough. Gives up, leaving an
// outcome that is good for nothing, as soon as there is anything to report or tell the observer.
bool grid_try_shared(const Program *program, const Launch *launch, RunOptions options,
                     Outcome *outcome);

// Makes the code's atomic accesses to global memory exclude those of other threads.
void grid_guard_atomics(Code *code);

#endif
