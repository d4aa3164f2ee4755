// One input, run before and after a change. A difference is a finding unless the old code could
// have done the same (docs/findings.md).
#ifndef ANALYSIS_DIFF_TRIAL_H
#define ANALYSIS_DIFF_TRIAL_H

#include "analysis/diff/history.h"
#include "analysis/report/report.h"

typedef struct {
    const Program *old, *new;
    uint64_t max_steps; // of the old run
} ProgramPair;

// What the trials of one function add up to.
typedef struct {
    uint64_t compared, undefined, order_dependent;
    uint32_t runs, stops;
    bool has_hidden_stores, has_skipped_effects;
    char *first_stop; // why an old run ended early
    char *doubt;      // why a difference could be neither excused nor called a finding
} DiffTally;

// Adds to the tally, and adds at most one finding or warning to the report.
void run_trial(const ProgramPair *pair, const Launch *launch, DiffTally *tally, Report *report);

// Two runs that differ, and all that is known about them.
typedef struct {
    Behaviour *old, *new;
    const AccessHistory *old_history, *new_history;
    const Comparison *comparison; // without the mismatches that are excused; NULL after a fault
    const SplitOperand *split;    // an operand that is no longer uniform
} RunDifference;

// explain.c: describes the first difference.
Finding *explain_run_difference(GPtrArray *list, FindingKind kind, const RunDifference *difference);

#endif
