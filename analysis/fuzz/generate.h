// Makes seeded kernels that end, have no undefined behaviour, and do not race.
#ifndef ANALYSIS_FUZZ_GENERATE_H
#define ANALYSIS_FUZZ_GENERATE_H

#include "analysis/fuzz/kernel.h"

enum {
    // Reproducers name it. Raise it whenever a seed comes to mean another kernel.
    GENERATOR_VERSION = 2,
    OLDEST_LLVM = 16,
};

// What the compiler under test can be given.
typedef struct {
    unsigned llvm;        // its major version
    FuzzTraits forbidden; // by the preconditions of passes
    bool structured;      // all control flow is in structurizecfg's form
    // Results must not rest on what a pass may change: cross-lane calls are settled, and nothing
    // depends on the order of atomics.
    bool for_passes;
    Gpu gpu; // without a name, each kernel picks its own
} FuzzProfile;

// The workgroup, of block[0] by block[1] work-items, is the only one that the kernel may be
// launched with: it decides which memory is each work-item's own.
FuzzKernel *generate_kernel(const FuzzProfile *profile, const uint32_t block[2], uint64_t seed);

#endif
