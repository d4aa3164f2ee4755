// A shrunk finding as a lit test, which fails for as long as the bug is there.
#ifndef ANALYSIS_FUZZ_REPRODUCER_H
#define ANALYSIS_FUZZ_REPRODUCER_H

#include "analysis/fuzz/judge.h"

// Plain data, like FuzzHit.
typedef struct {
    FuzzHit hit;
    FuzzTraits traits;
    unsigned instructions;
    char text[1 << 20];
} Reproducer;

void reproducer_describe(Reproducer *reproducer, const FuzzSubject *subject, FuzzKernel *kernel,
                         const FuzzHit *hit);

// "check" or "diff".
const char *replay_command(bool runs_passes);

// The options that repeat a hit's run, each after a space. Free these three with g_free.
char *replay_options(const FuzzSubject *subject, const FuzzHit *hit);

// `number` is the kernel's in the campaign, and `position` the hit's among the kernel's.
char *reproducer_name(const FuzzHit *hit, uint64_t number, unsigned position);
char *reproducer_text(const FuzzSubject *subject, const Reproducer *reproducer, const char *name,
                      uint64_t campaign_seed, uint64_t number);

#endif
