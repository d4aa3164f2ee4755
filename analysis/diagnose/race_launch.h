// The launch in which races are looked for when the user gives none, and the races that only
// invented inputs cause. docs/launching.md describes both.
#ifndef ANALYSIS_DIAGNOSE_RACE_LAUNCH_H
#define ANALYSIS_DIAGNOSE_RACE_LAUNCH_H

#include "analysis/diagnose/diagnosis.h"
#include "analysis/diagnose/invented.h"

typedef struct {
    InputId input;
    bool uses_no_id; // so nothing tells how many work-items the kernel is meant for
    char note[400];  // what was chosen, and why it is no larger
} RaceLaunch;

// Tries launches of several waves and workgroups, and takes the first that the kernel is fit for.
// `item_dimensions` says how many local ids a code object asks for.
RaceLaunch race_launch_choose(const RequestedKernel *kernel, unsigned item_dimensions,
                              uint64_t seed);

// Takes the races out of a diagnosis that go away when the invented numbers are made distinct, and
// those that rest on `chosen` alone. If they were errors, the report becomes inconclusive.
// `chosen` is NULL if the user gave the launch.
void race_launch_review(const RequestedKernel *kernel, const RaceLaunch *chosen, RunOptions options,
                        Diagnosis *diagnosis);

#endif
