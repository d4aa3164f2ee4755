// What one wave did in an executing run: every instruction, block and edge, with its lanes.
// Values are not kept: snapshots.h runs again to fetch those that a view shows.
#ifndef VIZ_RECORD_RECORDING_H
#define VIZ_RECORD_RECORDING_H

#include "sim/runtime/splits.h"
#include "viz/record/subject.h"

enum { MAX_RECORDED_STEPS = 2000000 };

// One execution of an instruction, or the arrival of an argument.
typedef struct {
    const IrValue *value;
    Mask exec;
    uint32_t visit;
    Seen seen; // SEEN_NEVER if it shows no value
    Sign signs;
    uint8_t lanes[2]; // with SIGN_DIFFERS: two that do
} Step;

// Lanes that took one edge.
typedef struct {
    const IrBlock *target;
    Mask lanes;
} Way;

// One execution of a block. A call ends it, and what follows the call is a visit of its own.
typedef struct {
    const IrBlock *block;
    Mask exec;
    Mask live; // the lanes that have not ended
    uint32_t first_step, first_way;
    uint32_t round;      // for a cycle's header, counted from 1; otherwise 0
    uint16_t call_depth; // 0 in the entry function
    uint16_t indent;     // the cycles and calls around it
    uint8_t way_count;   // more than one is a split
    uint8_t groups;      // that its lanes last ran in; more than one is a rejoin
    bool resumes;        // after a call
} Visit;

typedef struct {
    const VizSubject *subject;
    WaveChoice choice;
    Launch *launch;
    unsigned wave_size, wave_count;
    Step *steps; // at least one
    Visit *visits;
    Way *ways; // in the order of the terminator's successors
    uint32_t step_count, visit_count;
    GArray *splits, *rejoins; // uint32_t steps, rising
    SplitLog partings;        // with the steps of the branches for times
    Seen **seen;              // by function index and value index; NULL if the function did not run
    bool cut;                 // at MAX_RECORDED_STEPS
    Fault stop;               // what else ended the run before this wave did
    GArray *activity;         // read this through history.h
    GHashTable *snapshots;    // and this through snapshots.h
} Recording;

// Fails if the launch has no such wave, or stops before it starts.
Recording *recording_new(const VizSubject *subject, WaveChoice choice, GError **error);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

// Makes the recorded run again.
Outcome *recording_replay(const Recording *recording, const Observer *observer);
bool recording_follows(const Recording *recording, const Wave *wave);

static inline const Visit *visit_at(const Recording *recording, uint32_t step)
{
    return &recording->visits[recording->steps[step].visit];
}

// The step after a visit's last.
static inline uint32_t visit_end(const Recording *recording, const Visit *visit)
{
    return visit + 1 < recording->visits + recording->visit_count ? visit[1].first_step
                                                                  : recording->step_count;
}

static inline bool visit_starts_call(const Visit *visit)
{
    return visit->block->index == 0 && !visit->resumes;
}

static inline bool same_wave(WaveChoice a, WaveChoice b)
{
    return input_digest(&a.input) == input_digest(&b.input) && a.wave == b.wave &&
           memcmp(a.workgroup, b.workgroup, sizeof a.workgroup) == 0;
}

#endif
