// What a kernel can be made of. A seed allows a subset, a campaign counts what it covered, and the
// traits that survive shrinking tell one bug from another.
#ifndef ANALYSIS_FUZZ_TRAITS_H
#define ANALYSIS_FUZZ_TRAITS_H

#include <stdbool.h>
#include <stdint.h>

// The names are part of the campaign format.
#define TRAITS(X)                                                                                  \
    X(BRANCH, "branch")                                                                            \
    X(SWITCH, "switch")                                                                            \
    X(RETURNS, "several-returns")                                                                  \
    X(LOOP, "loop")                                                                                \
    X(NEST, "nested-loops")                                                                        \
    X(EXITS, "several-exits")                                                                      \
    X(LATCHES, "several-latches")                                                                  \
    X(IRREDUCIBLE, "irreducible")                                                                  \
    X(UNDEF, "undef")                                                                              \
    X(CALL, "call")                                                                                \
    X(SHADER, "shader")                                                                            \
    X(WAVE32, "wave32")                                                                            \
    X(LAUNCH, "launch-shape")                                                                      \
    X(WIDTHS, "mixed-widths")                                                                      \
    X(DIVISION, "division")                                                                        \
    X(BITS, "bit-intrinsics")                                                                      \
    X(FLAGS, "poison-flags")                                                                       \
    X(FLOAT, "float")                                                                              \
    X(VECTOR, "vector")                                                                            \
    X(LOAD, "load")                                                                                \
    X(ATOMIC, "atomic")                                                                            \
    X(MBCNT, "mbcnt")                                                                              \
    X(BALLOT, "ballot")                                                                            \
    X(INVERSE_BALLOT, "inverse-ballot")                                                            \
    X(READFIRSTLANE, "readfirstlane")                                                              \
    X(READLANE, "readlane")                                                                        \
    X(WRITELANE, "writelane")                                                                      \
    X(DPP, "dpp")                                                                                  \
    X(PERMLANE, "permlane")                                                                        \
    X(SWIZZLE, "swizzle")                                                                          \
    X(PERMUTE, "permute")                                                                          \
    X(BPERMUTE, "bpermute")                                                                        \
    X(REDUCE, "wave-reduce")                                                                       \
    X(WHOLE_WAVE, "whole-wave")

typedef enum {
#define X(name, word) TRAIT_##name,
    TRAITS(X)
#undef X
        TRAIT_COUNT,
} FuzzTrait;

typedef uint64_t FuzzTraits;

#define WITH(name) ((FuzzTraits)1 << TRAIT_##name)
#define CROSS_LANE_TRAITS                                                                          \
    (WITH(BALLOT) | WITH(INVERSE_BALLOT) | WITH(READFIRSTLANE) | WITH(READLANE) |                  \
     WITH(WRITELANE) | WITH(DPP) | WITH(PERMLANE) | WITH(SWIZZLE) | WITH(PERMUTE) |                \
     WITH(BPERMUTE) | WITH(REDUCE) | WITH(WHOLE_WAVE))

const char *trait_name(FuzzTrait trait);

// The set of the one trait with this name; empty if there is none.
FuzzTraits trait_named(const char *name);

// "loop, ballot". Free with g_free.
char *traits_describe(FuzzTraits traits);

#endif
