// The CFG without its cycles: where lanes that wait at a block can next meet other lanes.
//
// Blocks are named by their position in the schedule, and every route leads to a later one. Lanes
// that wait at a header will run the rest of its cycle alone, so a header's routes lead to the
// cycle's exits. Other routes skip over blocks that only these lanes can reach.
#ifndef ANALYSIS_UNIFORMITY_ROUTES_H
#define ANALYSIS_UNIFORMITY_ROUTES_H

#include "ir/cycles.h"

typedef struct {
    const uint32_t *positions;
    uint32_t count;
} Targets;

typedef struct Routes Routes;

// NULL if the cycles have so many exits that listing them takes more than `budget` steps.
Routes *routes_new(const IrFunction *function, uint64_t budget);
void routes_free(Routes *routes);
Targets routes_from(const Routes *routes, uint32_t position);

#endif
