// What one wave did in an executing run: every instruction, block and edge, with its lanes.
// Values are not kept: snapshots.h runs again to fetch those that a view shows.
#ifndef VIZ_RECORD_RECORDING_H
#define VIZ_RECORD_RECORDING_H

#include "sim/runtime/splits.h"
#include "viz/record/subject.h"

enum { MAX_RECORDED_STEPS = 2000000 };

// One execution of an instruction, or the arrival of an argument.
typedef struct {
    const VizInstruction *instruction;
    Mask exec;
    uint32_t visit;
    Seen seen; // SEEN_NEVER if it shows no value, and in machine code
    Sign signs;
    uint8_t lanes[2]; // with SIGN_DIFFERS: two that do
} Step;

// Lanes that took one edge.
typedef struct {
    const IrBlock *target;
    Mask lanes;
} Way;

// One execution of a block. A call ends it, and so does a change of EXEC in machine code; what
// follows is a visit of its own.
typedef struct {
    const IrBlock *block;
    const VizFunction *function;
    const VizInstruction *caller; // as listing_caller gives it
    Mask exec;
    Mask live; // the lanes that have not ended
    uint32_t first_step, first_way;
    uint32_t round;      // for a cycle's header, counted from 1; otherwise 0
    uint16_t call_depth; // 0 in the entry function
    uint16_t indent;     // the cycles and calls around it, but for calls of library code
    uint8_t way_count;   // none in machine code
    uint8_t groups;      // that its lanes last ran in; more than one is a rejoin
    bool starts_call, resumes;
    bool splits; // its lanes part at its end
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
    GHashTable *seen;         // read this through recording_seen
    bool cut;                 // at MAX_RECORDED_STEPS
    Fault stop;               // what else ended the run before this wave did
    // What each lane wrote wrongly in the step with SIGN_WRONG_WRITE, or NULL.
    const WrongValue *wrong[MAX_LANES];
    GArray *activity;            // read this through history.h
    GHashTable *snapshots;       // and this through snapshots.h
    RegisterRange fetched;       // what those are of, in machine code; none for each step's result
    uint32_t *stores[MAX_LANES]; // and this through stores.h
} Recording;

// Fails if the launch has no such wave, or stops before it starts.
Recording *recording_new(const VizSubject *subject, WaveChoice choice, GError **error);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

// Makes the recorded run again.
Outcome *recording_replay(const Recording *recording, const Observer *observer);
bool recording_follows(const Recording *recording, const Wave *wave);

// All that the wave showed of an IR value.
Seen recording_seen(const Recording *recording, const VizInstruction *instruction);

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

static inline const VizBlock *visit_block(const Visit *visit)
{
    return &visit->function->blocks[visit->block->index];
}

static inline Listing *recording_listing(const Recording *recording)
{
    return recording->subject->listing;
}

// NULL in machine code.
static inline const IrValue *step_value(const Recording *recording, uint32_t step)
{
    return recording->steps[step].instruction->value;
}

// In the user's file; 0 if there is none.
static inline uint32_t step_line(const Recording *recording, uint32_t step)
{
    return line_with_caller(recording->steps[step].instruction, visit_at(recording, step)->caller);
}

static inline bool same_wave(WaveChoice a, WaveChoice b)
{
    return input_digest(&a.input) == input_digest(&b.input) && a.wave == b.wave &&
           memcmp(a.workgroup, b.workgroup, sizeof a.workgroup) == 0;
}

#endif
