// Judges one diagnosing run, for a kernel's author.
#ifndef ANALYSIS_DIAGNOSE_DIAGNOSIS_H
#define ANALYSIS_DIAGNOSE_DIAGNOSIS_H

#include "analysis/diagnose/checkers.h"
#include "sim/llvm/program.h"

typedef struct {
    Outcome *outcome;
    Report *report;
    GString *printed; // by the kernel
} Diagnosis;

// Runs a launch and reports the kernel's faults, and what the `checkers`, a list of Checker, find.
// A fault that only an invented input caused makes the report inconclusive instead. Fails if the
// kernel calls a function that is not defined.
// `program` is the IR that the executable is or was compiled from, or NULL. The options' observers
// listen too. A live launch can be run only once, so it is not followed up.
bool diagnose(const Executable *executable, const Program *program, const Launch *launch,
              RunOptions options, GPtrArray *checkers, Diagnosis *diagnosis, GError **error);
void diagnosis_clear(Diagnosis *diagnosis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diagnosis, diagnosis_clear)

#endif
