// How a run of machine code answers to one of IR, where that is not by its memory alone.
#ifndef ANALYSIS_DIFF_MACHINE_RESULTS_H
#define ANALYSIS_DIFF_MACHINE_RESULTS_H

#include "analysis/diff/comparison.h"

// Runs machine code on the launch of `old`. Machine code does not say which stores are volatile, so
// if `old` made any, this keeps the values of all.
Behaviour *machine_behaviour(const Executable *machine, const Behaviour *old, RunOptions options);

// A shader returns all but its narrow floats in SGPRs. Makes those undef where lanes differ.
void forget_divergent_returns(Behaviour *old);

// Drops the mismatches between two NaNs. The backend keeps the bits of none for sure.
void equate_nans(Comparison *comparison);

// Each value that a work-item stored to an output as volatile must be one that the machine code's
// work-item stored there.
void compare_volatile_stores(const Behaviour *old, const Behaviour *new, Comparison *comparison);

// Whether it printed, exported or called what is not defined. Machine code shows none of that.
bool has_outside_effects(const Behaviour *old);

// Runs the machine code again with the neighbours of what v_rcp and its kin gave. Drops the
// mismatches that are gone in one of those runs, and returns whether there were any, or whether a
// run that did not end then does.
bool sift_approximations(Behaviour *old, const Behaviour *new, Comparison *comparison);

#endif
