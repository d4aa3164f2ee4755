// How well a whole launch uses its lanes, which branches are to blame, and which lines take
// its time.
#ifndef VIZ_RECORD_PROFILE_H
#define VIZ_RECORD_PROFILE_H

#include "viz/record/recording.h"

enum { MAX_PROFILED_INSTRUCTIONS = 10000000 };

// The branches of one source line, or one branch that has none. In machine code a branch is any
// instruction that takes some lanes out of EXEC.
typedef struct {
    const VizInstruction *branch; // the costliest of them
    uint32_t line;                // in the user's file, or 0
    uint64_t executions, splits;
    uint64_t idle; // slots of lanes that sat out because of it
    Place place;   // a wave in which `branch` splits: the one where it first did
} BranchCost;

// A line of the user's file, with the library code that it calls.
typedef struct {
    uint64_t instructions, used;
    uint64_t idle; // the sum for its branches
} LineCost;

// A slot is one lane for one instruction. An idle lane's slot is charged to the latest branch that
// parted it from lanes which are running.
typedef struct {
    uint64_t instructions, waves;
    uint64_t slots, used;
    uint64_t unfilled; // slots of lanes that have no work-item
    GArray *branches;  // BranchCost: those that split, the worst first
    GArray *lines;     // LineCost, by number; empty without source
    uint32_t busiest;  // the line with the most instructions, or 0
    uint32_t idlest;   // and that whose branches cost most, or 0
    bool partial;      // the run stopped, or reached MAX_PROFILED_INSTRUCTIONS
} VizProfile;

// Adds up any number of launches of a listing's kernel, however long they are.
typedef struct Profiler Profiler;
Profiler *profiler_new(Listing *listing);
// For the next launch.
Observer profiler_observer(Profiler *profiler);
// Frees the profiler.
VizProfile *profiler_finish(Profiler *profiler);

// Profiles the launch that a recording is part of.
VizProfile *profile_new(const Recording *recording);
void profile_free(VizProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VizProfile, profile_free)

static inline double profile_percent(const VizProfile *profile, uint64_t slots)
{
    return 100.0 * (double)slots / (double)profile->slots;
}

static inline LineCost profile_line(const VizProfile *profile, uint32_t line)
{
    return line < profile->lines->len ? g_array_index(profile->lines, LineCost, line)
                                      : (LineCost){0};
}

// A line's share of all instructions, and of its own slots that are used.
double profile_time_percent(const VizProfile *profile, LineCost line);
double profile_lanes_percent(const VizProfile *profile, LineCost line);

// The first step of the recording in which the branch splits, or NO_STEP.
uint32_t profile_find_split(const Recording *recording, const BranchCost *cost);

#endif
