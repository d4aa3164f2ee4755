// Which runs a checker makes.
#ifndef ANALYSIS_SEARCH_TRIALS_H
#define ANALYSIS_SEARCH_TRIALS_H

#include "analysis/report/report.h"
#include "ir/function.h"
#include "sim/launch/request.h"

enum {
    DEFAULT_RUNS = 21, // each launch shape with each style of values
    DEFAULT_TRIAL_STEPS = 50000,
};

typedef enum {
    TRIALS_BARE,     // just the runs: for the many small kernels of a campaign
    TRIALS_COUNTED,  // they also count what is covered, and diff checks the new code's promises
    TRIALS_BUDGETED, // and they end early if they take long
    TRIALS_SEARCHED, // and a search for further inputs follows them
} TrialDepth;

typedef struct {
    const char *kernel; // NULL for every entry
    LaunchSpec spec;
    InputId first; // the seeds of the other runs count up from its own
    TrialDepth depth;
    bool is_second; // the function has been searched before, so this search gets less
    bool is_sized;  // the user chose the size or length of the runs, so all are made in full
    uint32_t runs;
    uint64_t max_steps;
    void (*progress)(void *context, uint64_t workgroup, uint64_t count); // as in RunOptions
    void *progress_context;
    bool is_one_of_many; // further runs go into the same report, so it is to tell no coverage
    bool lists_code;     // each report gets its code_words
    // Optional: whether a finding is known already. Its input is then passed over.
    bool (*is_known)(void *context, const IrFunction *entry, Finding *finding);
    void *known_context;
} Trials;

#endif
