// Signs that a launch is larger than its kernel was written for: work-items that are meant to have
// memory of their own write the same bytes.
#ifndef ANALYSIS_DIAGNOSE_OVERLAPS_H
#define ANALYSIS_DIAGNOSE_OVERLAPS_H

#include "sim/runtime/run.h"

// The counts are of addresses with plain stores from two work-items.
typedef struct {
    uint64_t global;          // in global memory
    uint64_t displaced;       // of those, from two workgroups or two instructions
    uint64_t local;           // in local memory, from one instruction
    uint64_t local_length;    // the elements of such an array
    bool has_twin_workgroups; // two of them access just the same addresses in global memory
} Overlaps;

// Runs the launch.
Overlaps find_overlaps(const Executable *executable, const Launch *launch, RunOptions options);

#endif
