// How well many launches use their lanes, and which branches are to blame. It outlives their code.
#ifndef PROGRAMS_SERVER_USAGE_H
#define PROGRAMS_SERVER_USAGE_H

#include "viz/record/profile.h"

#include <jansson.h>

// The branches of one line, counted as in a BranchCost.
typedef struct {
    char *position, *text, *kernel; // the first kernel that ran them
    uint32_t line;
    uint64_t executions, splits, idle;
} BranchUsage;

// Counted as in a VizProfile.
typedef struct {
    uint64_t instructions, waves, slots, used, unfilled;
    GPtrArray *branches;     // BranchUsage, the worst first
    GHashTable *by_position; // the same
} LaneUsage;

LaneUsage *usage_new(void);
void usage_free(LaneUsage *usage);

void usage_add(LaneUsage *usage, const VizProfile *profile, Listing *listing);

static inline double usage_percent(const LaneUsage *usage, uint64_t slots)
{
    return 100.0 * (double)slots / (double)usage->slots;
}

// These need `slots` that are not 0. The text has the utilisation and the worst branches, a line
// each. Free it with g_free.
json_t *usage_json(const LaneUsage *usage);
char *usage_describe(const LaneUsage *usage);

#endif
