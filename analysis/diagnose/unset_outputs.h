// Uninitialised data that a run has left in its outputs. A plain run only leaves marks there; a
// second one, which is slow and is made only if there are any, finds out what they are.
#ifndef ANALYSIS_DIAGNOSE_UNSET_OUTPUTS_H
#define ANALYSIS_DIAGNOSE_UNSET_OUTPUTS_H

#include "analysis/report/report.h"
#include "sim/llvm/program.h"

// Adds undefined bytes of a run's outputs to a set. Of stretches that look alike, such as the
// padding in an array of structs, only the first few are taken.
void collect_undefined_outputs(const Outcome *outcome, GHashTable *bytes);

// Runs the launch until it has written all those bytes, and empties the set. Adds a finding for
// each place that stores uninitialised data to one. The set may come from another program of the
// same source.
void explain_undefined_outputs(const Program *program, const Launch *launch, RunOptions options,
                               GHashTable *bytes, Report *report);

#endif
