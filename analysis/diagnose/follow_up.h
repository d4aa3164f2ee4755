// The runs that follow a plain one, for errors that it cannot show or cannot explain.
//
// The optimizer removes the uses of an unset variable, the types of arrays within structs, and the
// calls that have restrict parameters. So source also runs as clang's front end wrote it: for a
// fixed amount of work, or with -O0 to its end. Slow observers are used only for as much, or when
// there is a cause.
#ifndef ANALYSIS_DIAGNOSE_FOLLOW_UP_H
#define ANALYSIS_DIAGNOSE_FOLLOW_UP_H

#include "analysis/report/report.h"
#include "sim/llvm/program.h"

typedef struct {
    const Program *program;
    const Launch *launch;
    RunOptions options;
    const Outcome *outcome; // NULL if it was machine code that ran
    bool has_checked_restrict;
    // Where the module's unoptimised code is kept for its other kernels. The caller frees it. May
    // be NULL.
    IrModule **written;
} FirstRun;

// Adds findings, warnings, and notes on what was left unchecked.
void follow_up(const FirstRun *first, Report *report);

#endif
