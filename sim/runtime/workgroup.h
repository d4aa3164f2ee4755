// Runs the waves of one workgroup after another.
#ifndef SIM_RUNTIME_WORKGROUP_H
#define SIM_RUNTIME_WORKGROUP_H

#include "sim/runtime/wave.h"

Worker *worker_new(const Executable *executable, const Arguments *arguments, RunOptions options,
                   Outcome *outcome);
void worker_free(Worker *worker);

// Runs a workgroup to its end. False if a fault stopped the run.
bool worker_run_workgroup(Worker *worker, uint64_t index);

#endif
