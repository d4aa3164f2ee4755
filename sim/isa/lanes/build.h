// What the files of one build of the kit share.
#ifndef SIM_ISA_LANES_BUILD_H
#define SIM_ISA_LANES_BUILD_H

#include "sim/isa/lanes/kit.h"

#ifdef VECTOR_AVX2
#define OF_KIT(name) avx2_##name
#else
#define OF_KIT(name) portable_##name
#endif

extern const AluRow OF_KIT(integer_rows)[], OF_KIT(float_rows)[];
Execute OF_KIT(run_any);
bool OF_KIT(transfer)(MachineWave *wave, const Transfer *transfer, const LaneAddresses *addresses);
// The lane function of the rows that name an intrinsic.
LaneFunction OF_KIT(run_shared);

// Before a loop over lanes whose arrays are the same or lie apart.
#ifdef __clang__
#define INDEPENDENT_LANES
#else
#define INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

// A table, since not every processor can shift each lane by its own amount.
#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t lane_bits[HALF_WAVE] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                              FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                              FOUR_BITS(24), FOUR_BITS(28)};

// All ones if lane `i` of a half wave is in the mask, and otherwise zero.
static inline uint32_t lane_choice(uint32_t mask, unsigned i)
{
    return -(uint32_t)((mask & lane_bits[i]) == lane_bits[i]);
}

static inline uint32_t choose_bits(uint32_t choice, uint32_t chosen, uint32_t otherwise)
{
    return (chosen & choice) | (otherwise & ~choice);
}

// Copies some lanes. The bytes at `to` and `from` need no alignment.
static inline void copy_lanes(void *to, const void *from, Mask lanes)
{
    typedef uint32_t __attribute__((aligned(1), may_alias)) AnyWord;
    for (unsigned first = 0; first < MAX_LANES; first += HALF_WAVE) {
        AnyWord *out = (AnyWord *)to + first;
        const AnyWord *in = (const AnyWord *)from + first;
        uint32_t half = lanes >> first;
        if (!half)
            continue;
        INDEPENDENT_LANES
        for (unsigned i = 0; i < HALF_WAVE; i++)
            out[i] = choose_bits(lane_choice(half, i), in[i], out[i]);
    }
}

// Rounds as MODE says.
uint32_t OF_KIT(encode_half)(double value, uint32_t mode);

#endif
