// One input, run before and after a change. A difference is a finding unless the old code could
// have done the same (docs/findings.md).
#ifndef ANALYSIS_CHECK_DIFF_TRIAL_H
#define ANALYSIS_CHECK_DIFF_TRIAL_H

#include "analysis/check/diff/history.h"
#include "analysis/check/report.h"

typedef struct {
    const Program *old, *new;
    ProgramOptions old_options, new_options;
    uint64_t max_steps; // of the old run
} Rivals;

// What the trials of one function add up to.
typedef struct {
    uint64_t compared, undefined, order_dependent;
    uint32_t runs, stops;
    bool has_hidden_stores, has_skipped_effects;
    char *first_stop; // why an old run ended early
    char *doubt;      // why a difference could be neither excused nor called a finding
} Score;

// Adds to the score, and adds at most one finding or warning to the report.
void run_trial(const Rivals *rivals, const Launch *launch, Score *score, Report *report);

// Two runs that differ, and all that is known about them.
typedef struct {
    Behaviour *old, *new;
    const History *old_history, *new_history;
    const Comparison *comparison; // without the mismatches that are excused; NULL after a fault
    const SplitOperand *split;    // an operand that is no longer uniform
} Divergence;

// explain.c: describes the first difference.
Finding *explain_divergence(GPtrArray *list, const char *kind, const Divergence *divergence);

#endif
