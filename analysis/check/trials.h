// Which runs a checker makes.
#ifndef ANALYSIS_CHECK_TRIALS_H
#define ANALYSIS_CHECK_TRIALS_H

#include "sim/launch/request.h"

enum {
    DEFAULT_RUNS = 21, // each launch shape with each style of values
    DEFAULT_TRIAL_STEPS = 50000,
};

typedef struct {
    const char *kernel; // NULL for every entry
    LaunchSpec spec;
    uint64_t seed; // of the first run; the others count up from it
    uint32_t runs;
    uint64_t max_steps;
    void (*progress)(void *context, uint64_t workgroup, uint64_t count); // as in RunOptions
    void *progress_context;
} Trials;

#endif
