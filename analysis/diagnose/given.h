// Tells a kernel's author where what was given may not do what they think.
#ifndef ANALYSIS_DIAGNOSE_GIVEN_H
#define ANALYSIS_DIAGNOSE_GIVEN_H

#include "analysis/report/report.h"
#include "sim/llvm/program.h"

// What is run, and what the user said about it.
typedef struct {
    const Executable *executable;
    const Program *program; // that it is, or was compiled from; NULL for a code object
    const LaunchRequest *request;
} RequestedKernel;

// Notes partial workgroups, and variables that the kernel does not use.
void note_given(const RequestedKernel *kernel, const Launch *launch, Report *report);

#endif
