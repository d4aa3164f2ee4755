// Makes seeded kernels that end, have no undefined behaviour, and do not race.
#ifndef ANALYSIS_FUZZ_GENERATOR_GENERATE_H
#define ANALYSIS_FUZZ_GENERATOR_GENERATE_H

#include "analysis/fuzz/generator/kernel.h"

enum {
    // Reproducers name it. Raise it whenever a seed comes to mean another kernel.
    GENERATOR_VERSION = 3,
    OLDEST_LLVM = 16,
};

typedef enum { TESTS_VERDICTS, TESTS_PASSES, TESTS_BACKEND } FuzzPurpose;

// What the compiler under test can be given.
typedef struct {
    unsigned llvm;        // its major version
    FuzzTraits forbidden; // no kernel has them
    FuzzTraits required;  // each has them, unless many tries fail
    FuzzTraits favoured;  // most kernels have one of them
    bool structured;      // all control flow is in structurizecfg's form
    // But for verdicts, results must not rest on what a compiler may change: cross-lane calls are
    // settled, and nothing depends on the order of atomics.
    FuzzPurpose purpose;
    Gpu gpu; // without a name, each kernel picks its own
} FuzzProfile;

// Kernels of one plan have the same traits, types and choice of instructions to draw on.
typedef struct {
    uint64_t plan, body;
} KernelSeed;

// The workgroup, of block[0] by block[1] work-items, is the only one that the kernel may be
// launched with: it decides which memory is each work-item's own.
FuzzKernel *generate_kernel(const FuzzProfile *profile, const uint32_t block[2], KernelSeed seed);

// The profile's own GPU, or one of the mix.
Gpu choose_gpu(Random *random, const FuzzProfile *profile);

#endif
