// Seeded choices. C leaves the order of arguments open, so never draw twice in one expression: a
// seed must give the same kernel whichever compiler built wavesim.
#ifndef ANALYSIS_FUZZ_GENERATOR_RANDOM_H
#define ANALYSIS_FUZZ_GENERATOR_RANDOM_H

#include "sim/value/lane.h"

#include <glib.h>

typedef struct {
    uint64_t seed, draws;
} Random;

// From 0 to count - 1.
static inline uint32_t random_below(Random *random, uint32_t count)
{
    return stir(random->seed, random->draws++) % count;
}

static inline uint32_t random_between(Random *random, uint32_t least, uint32_t most)
{
    return least + random_below(random, most - least + 1);
}

static inline bool chance(Random *random, uint32_t percent)
{
    return random_below(random, 100) < percent;
}

// The position of one of the set bits; there must be one.
static inline unsigned random_member(Random *random, uint64_t set)
{
    for (uint32_t skip = random_below(random, __builtin_popcountll(set)); skip; skip--)
        set &= set - 1;
    return __builtin_ctzll(set);
}

#define ONE_OF(random, array) ((array)[random_below(random, G_N_ELEMENTS(array))])

#endif
