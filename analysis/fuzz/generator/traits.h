// What a kernel can be made of. A seed allows a subset, a campaign counts what it covered, and the
// traits that survive shrinking tell one bug from another.
#ifndef ANALYSIS_FUZZ_GENERATOR_TRAITS_H
#define ANALYSIS_FUZZ_GENERATOR_TRAITS_H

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
    X(WHOLE_WAVE, "whole-wave")                                                                    \
    X(MATRIX, "matrix")                                                                            \
    X(TOKEN, "token")                                                                              \
    X(ODD_WIDTHS, "odd-widths")                                                                    \
    X(BYTE_SHUFFLE, "byte-shuffle")                                                                \
    X(WIDE_MULTIPLY, "wide-multiply")                                                              \
    X(CARRY, "carry")                                                                              \
    X(BIT_FIELD, "bit-field")                                                                      \
    X(HALF, "half")                                                                                \
    X(BFLOAT, "bfloat")                                                                            \
    X(DOUBLE, "double")                                                                            \
    X(MATH, "math")                                                                                \
    X(FAST_MATH, "fast-math")                                                                      \
    X(LIBRARY_CALL, "library-call")                                                                \
    X(AGGREGATE, "aggregate")                                                                      \
    X(ALLOCA, "alloca")                                                                            \
    X(LOCAL_MEMORY, "local-memory")                                                                \
    X(BARRIER, "barrier")                                                                          \
    X(CONSTANT_MEMORY, "constant-memory")                                                          \
    X(ADDRESS_CAST, "address-cast")                                                                \
    X(MEMORY_INTRINSIC, "memory-intrinsic")                                                        \
    X(BUFFER, "buffer")                                                                            \
    X(FAT_POINTER, "fat-pointer")                                                                  \
    X(RECURSION, "recursion")                                                                      \
    X(INDIRECT_CALL, "indirect-call")                                                              \
    X(PRINTF, "printf")                                                                            \
    X(REGISTER_PRESSURE, "register-pressure")                                                      \
    X(GLOBAL_ISEL, "global-isel")

typedef enum {
#define X(name, word) TRAIT_##name,
    TRAITS(X)
#undef X
        TRAIT_COUNT,
} FuzzTrait;

typedef uint64_t FuzzTraits;
_Static_assert(TRAIT_COUNT < 64, "FuzzTraits has a bit for each");

#define WITH(name) ((FuzzTraits)1 << TRAIT_##name)
#define CROSS_LANE_TRAITS                                                                          \
    (WITH(BALLOT) | WITH(INVERSE_BALLOT) | WITH(READFIRSTLANE) | WITH(READLANE) |                  \
     WITH(WRITELANE) | WITH(DPP) | WITH(PERMLANE) | WITH(SWIZZLE) | WITH(PERMUTE) |                \
     WITH(BPERMUTE) | WITH(REDUCE) | WITH(WHOLE_WAVE) | WITH(MATRIX))
// Those of control flow come first.
#define FLOW_TRAITS (WITH(UNDEF) - 1)

const char *trait_name(FuzzTrait trait);

// The set of the one trait with this name; empty if there is none.
FuzzTraits trait_named(const char *name);

// "loop, ballot". Free with g_free.
char *traits_describe(FuzzTraits traits);

#endif
