// Holds the local memory that a launch needs against what its GPU has.
#ifndef ANALYSIS_DIAGNOSE_LOCAL_MEMORY_H
#define ANALYSIS_DIAGNOSE_LOCAL_MEMORY_H

#include "analysis/report/report.h"
#include "sim/llvm/program.h"

// Counts the variables and the sizes that the user gave, without gaps for alignment. `program` is
// the IR that the executable is or was compiled from; NULL for a code object.
void check_local_memory(const Executable *executable, const Program *program, const Launch *launch,
                        Report *report);

#endif
