// Seeded choices. C leaves the order of arguments open, so never roll twice in one expression: a
// seed must give the same kernel whichever compiler built wavesim.
#ifndef ANALYSIS_FUZZ_DICE_H
#define ANALYSIS_FUZZ_DICE_H

#include "sim/value/lane.h"

#include <glib.h>

typedef struct {
    uint64_t seed, rolls;
} Dice;

// From 0 to count - 1.
static inline uint32_t roll(Dice *dice, uint32_t count)
{
    return stir(dice->seed, dice->rolls++) % count;
}

static inline uint32_t roll_between(Dice *dice, uint32_t least, uint32_t most)
{
    return least + roll(dice, most - least + 1);
}

static inline bool chance(Dice *dice, uint32_t percent)
{
    return roll(dice, 100) < percent;
}

// The position of one of the set bits; there must be one.
static inline unsigned roll_member(Dice *dice, uint64_t set)
{
    for (uint32_t skip = roll(dice, __builtin_popcountll(set)); skip; skip--)
        set &= set - 1;
    return __builtin_ctzll(set);
}

#define ONE_OF(dice, array) ((array)[roll(dice, G_N_ELEMENTS(array))])

#endif
