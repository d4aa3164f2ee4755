// A shrunk finding as a lit test, which fails for as long as the bug is there.
#ifndef ANALYSIS_FUZZ_REPRODUCER_H
#define ANALYSIS_FUZZ_REPRODUCER_H

#include "analysis/fuzz/judge.h"

// Plain data, like Hit.
typedef struct {
    Hit hit;
    Traits traits;
    unsigned instructions;
    char text[1 << 20];
} Specimen;

void specimen_describe(Specimen *specimen, const Subject *subject, Kernel *kernel, const Hit *hit);

// "check" or "diff".
const char *replay_command(bool runs_passes);

// The options that repeat a hit's run, each after a space. Free these three with g_free.
char *replay_options(const Subject *subject, const Hit *hit);

// `number` is the kernel's in the campaign, and `position` the hit's among the kernel's.
char *reproducer_name(const Hit *hit, uint64_t number, unsigned position);
char *reproducer_text(const Subject *subject, const Specimen *specimen, const char *name,
                      uint64_t campaign_seed, uint64_t number);

#endif
