// Finds the variables that a kernel reads although no host has filled them.
#ifndef ANALYSIS_DIAGNOSE_UNSET_VARIABLES_H
#define ANALYSIS_DIAGNOSE_UNSET_VARIABLES_H

#include "sim/runtime/run.h"

// The signature's GlobalVariable of each that awaits a host, and of which the launch reads a byte
// that neither the user nor the kernel wrote. If the launch is too long to watch to its end, those
// that it has not yet touched count too.
GPtrArray *find_unset_variables(const Executable *executable, const Launch *launch);

#endif
