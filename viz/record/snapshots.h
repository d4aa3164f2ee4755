// The values of recorded steps. Runs are repeatable, so these are fetched by running again, many
// steps at a time, and the recording caches them.
#ifndef VIZ_RECORD_SNAPSHOTS_H
#define VIZ_RECORD_SNAPSHOTS_H

#include "viz/record/recording.h"

// Lanes are compared in all elements of a vector or an aggregate, but only so many are spelled out.
enum { SHOWN_ELEMENTS = 4, CELL_TEXT_BYTES = 96 };

// What one lane holds.
typedef struct {
    uint32_t step;   // that gave it; NO_STEP if the lane holds nothing
    Marks marks;     // MARKS_UNDEFINED, if no element is defined
    uint8_t group;   // equal defined values are in one group; counted from 0 in the order of lanes
    uint8_t way;     // of a condition or a bit of a mask: 1 if true, 2 if false; otherwise 0
    uint64_t digest; // equal for equal values; the bits themselves, for a scalar of up to 64
    Mask sources;    // the lanes that it came from, in a cross-lane operation
    char text[CELL_TEXT_BYTES];
} LaneCell;

// A value in every lane.
typedef struct {
    LaneCell cells[MAX_LANES];
    Mask lanes; // that hold something
    unsigned group_count;
} Holding;

// Empties it, and then sorts what the cells were given into groups.
void holding_reset(Holding *holding);
void holding_group(Holding *holding);

// Makes one run fetch these steps, which are about to be asked for. In machine code it fetches
// `registers`, or if there are none the result of each step.
void snapshots_prefetch(Recording *recording, RegisterRange registers, const uint32_t *steps,
                        size_t count);

typedef struct {
    uint32_t words[SHOWN_ELEMENTS][MAX_LANES];
} RegisterWords;

// The first of those registers after a step, until the next call of a function here; or NULL.
const RegisterWords *snapshots_registers(Recording *recording, RegisterRange registers,
                                         uint32_t step);

// The result of one step, in the lanes that executed it.
void snapshots_result(Recording *recording, uint32_t step, Holding *holding);

// A value as of a step, in each of `lanes`: what that lane's last execution of it gave.
void snapshots_held(Recording *recording, const IrValue *value, uint32_t step, Mask lanes,
                    Holding *holding);

static inline bool holding_defines(const Holding *holding, unsigned lane)
{
    return has_lane(holding->lanes, lane) && !holding->cells[lane].marks;
}

static inline bool holding_differs(const Holding *holding, unsigned a, unsigned b)
{
    return holding_defines(holding, a) && holding_defines(holding, b) &&
           holding->cells[a].group != holding->cells[b].group;
}

#endif
