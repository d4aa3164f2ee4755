// Short runs with the race detector, on inputs that are invented so that indices do not collide.
#ifndef ANALYSIS_DIAGNOSE_RACE_TRIAL_H
#define ANALYSIS_DIAGNOSE_RACE_TRIAL_H

#include "analysis/diagnose/diagnosis.h"

// These leave alone what the user gave, and what has a tweak of its values already.
// Each number in a buffer becomes its position.
void spread_buffers(const Signature *signature, const LaunchRequest *request, Tweaks *tweaks);
// Each integer, and each number in a struct that is passed by value, becomes `size`.
void spread_sizes(const Signature *signature, const LaunchRequest *request, int64_t size,
                  Tweaks *tweaks);

// The work-items along the longest side of a launch.
uint32_t launch_width(const uint32_t grid[3], const uint32_t block[3]);

// The limits of a trial.
RunOptions race_trial_options(void);

// False if the kernel cannot be run at all. The diagnosis must be cleared either way.
bool race_trial_run(const Executable *executable, const Program *program, const Launch *launch,
                    RunOptions options, Diagnosis *diagnosis);

#endif
