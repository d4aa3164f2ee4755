// What the two ways of recording share.
#ifndef VIZ_RECORD_RECORDER_H
#define VIZ_RECORD_RECORDER_H

#include "viz/record/recording.h"

typedef struct {
    Recording *recording;
    GArray *steps, *visits, *ways, *calls;
    Mask live;
    Mask company[MAX_LANES]; // the lanes that each last ran with
    Sign pending;            // of the instruction that is running
    bool done;
} Recorder;

Recorder recorder_start(Recording *recording);
// Hands what was recorded to the recording, with the fault that ended the run.
void recorder_finish(Recorder *recorder, const Fault *stop);

static inline bool recorder_watches(const Recorder *recorder, const Wave *wave)
{
    return !recorder->done && recording_follows(recorder->recording, wave);
}

// False, and it is done, once the recording is full.
bool recorder_has_room(Recorder *recorder);

static inline Visit *recorder_visit(const Recorder *recorder)
{
    return &g_array_index(recorder->visits, Visit, recorder->visits->len - 1);
}

// The caller gives the block, its function and caller, the mask, the depth, and how it starts.
// Lanes that come together in it count as a rejoin, unless that is only for whole-wave mode.
void recorder_add_visit(Recorder *recorder, Visit visit, bool in_whole_wave);
void recorder_add_step(Recorder *recorder, Step step);

// These make the run, and each has a file.
void record_ir(Recording *recording);
void record_machine_code(Recording *recording);

#endif
