// A shrunk finding as a lit test, which fails for as long as the bug is there.
#ifndef ANALYSIS_FUZZ_REPRODUCER_H
#define ANALYSIS_FUZZ_REPRODUCER_H

#include "analysis/fuzz/judge.h"

// Plain data, like FuzzHit.
typedef struct {
    FuzzHit hit;
    FuzzTraits traits;
    unsigned instructions;
    char origin[480];  // of a corpus's case; else empty
    char input[600];   // what the work-item that goes wrong is given
    char command[400]; // the compiler's own, which ends with a space before the file
    char text[1 << 20];
} Reproducer;

// `traits` are those of a generated kernel.
void reproducer_describe(Reproducer *reproducer, const FuzzSubject *subject, const char *text,
                         FuzzTraits traits, const FuzzHit *hit);

// "check" or "diff".
const char *replay_command(const FuzzSubject *subject);

// The options that repeat a hit's run, each after a space. Free these three with g_free.
char *replay_options(const FuzzSubject *subject, const FuzzHit *hit);

// `number` is the kernel's in the campaign, and `position` the hit's among the kernel's.
char *reproducer_name(const FuzzHit *hit, uint64_t number, unsigned position);
char *reproducer_text(const FuzzSubject *subject, const Reproducer *reproducer, const char *name,
                      uint64_t campaign_seed, uint64_t number);

#endif
