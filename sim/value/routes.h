// Which lane a cross-lane operation reads. Both engines route by these.
#ifndef SIM_VALUE_ROUTES_H
#define SIM_VALUE_ROUTES_H

#include "sim/value/lane.h"

// NO_LANE if the control leads out of the row or the wave.
unsigned route_dpp(unsigned lane, unsigned control, unsigned wave_size);
unsigned route_swizzle(unsigned lane, unsigned pattern);
// The lane that `lane` names with a byte address in a permute.
unsigned route_permute(unsigned lane, uint32_t address, unsigned gfx, unsigned wave_size);

static inline unsigned route_dpp8(unsigned lane, unsigned selects)
{
    return (lane & ~7U) + (selects >> 3 * (lane & 7) & 7);
}

// `other_row` is 16 for permlanex16, and otherwise 0.
static inline unsigned route_in_row(unsigned lane, unsigned other_row, unsigned select)
{
    return ((lane & ~15U) ^ other_row) + (select & 15);
}

#endif
