// How well a whole launch uses its lanes, and which branches are to blame.
#ifndef VIZ_RECORD_PROFILE_H
#define VIZ_RECORD_PROFILE_H

#include "viz/record/recording.h"

enum { MAX_PROFILED_INSTRUCTIONS = 10000000 };

// The branches of one source line, or one branch that has none.
typedef struct {
    const IrValue *branch; // the first of them
    uint64_t executions, splits;
    uint64_t idle; // slots of lanes that sat out because of it
} BranchCost;

// A slot is one lane for one instruction. An idle lane's slot is charged to the latest branch that
// parted it from lanes which are running.
typedef struct {
    uint64_t instructions, waves;
    uint64_t slots, used;
    uint64_t unfilled; // slots of lanes that have no work-item
    GArray *branches;  // BranchCost: those that split, the worst first
    bool partial;      // the run stopped, or reached MAX_PROFILED_INSTRUCTIONS
} VizProfile;

// Profiles the launch that a recording is part of.
VizProfile *profile_new(const Recording *recording);
void profile_free(VizProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VizProfile, profile_free)

static inline double profile_percent(const VizProfile *profile, uint64_t slots)
{
    return 100.0 * (double)slots / (double)profile->slots;
}

#endif
