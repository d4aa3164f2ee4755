// Functions that some release of the device libraries is known to get wrong.
#ifndef ANALYSIS_DIAGNOSE_LIBRARY_BUGS_H
#define ANALYSIS_DIAGNOSE_LIBRARY_BUGS_H

#include "analysis/report/report.h"
#include "sim/llvm/program.h"

// Warns of each that the program may call, if the copy that it was linked with gives the wrong
// result when it is tried. An optimizer that has inlined the function hides it.
void warn_of_library_bugs(const Program *program, const Launch *launch, Report *report);

#endif
