// Records a wave of machine code.
#include "viz/record/recorder.h"

#include "sim/runtime/access.h"
#include "viz/listing/cursor.h"

// The last write to one of a flag's wrong elements.
typedef struct {
    uint32_t step;
    unsigned lane;
    bool happened;
} WrongWrite;

typedef struct {
    Recorder recorder;
    MachineCursor cursor;
    const VizFlag *flag;    // with wrong elements in this wave, or NULL
    WrongWrite *writes;     // one for each
    GHashTable *by_address; // those
} MachineRecorder;

static void watch_instruction(void *context, const Sample *sample)
{
    MachineRecorder *own = context;
    Recorder *recorder = &own->recorder;
    if (!recorder_watches(recorder, sample->wave) || !recorder_has_room(recorder))
        return;
    const MachineCursor *cursor = &own->cursor;
    const VizInstruction *last = cursor->instruction;
    cursor_advance(&own->cursor, recording_listing(recorder->recording), sample);
    const VizInstruction *next = cursor->instruction;
    bool starts_block = next == listing_block(next)->instructions;
    recorder->live = sample->wave->launched;
    if (cursor->starts_call || starts_block || next != last + 1 ||
        sample->exec != recorder_visit(recorder)->exec)
        recorder_add_visit(recorder,
                           (Visit){next->block, next->function, cursor->caller, sample->exec,
                                   .call_depth = cursor->depth, .starts_call = cursor->starts_call,
                                   .resumes = !starts_block},
                           cursor->in_whole_wave);
    recorder_add_step(recorder, (Step){next, sample->exec});
    recorder_visit(recorder)->splits = cursor->splits;
    recorder->done = sample->wave->state == WAVE_DONE && next->statement->flow == FLOW_LEAVE;
}

static void watch_write(void *context, const Wave *wave, const Access *access)
{
    MachineRecorder *own = context;
    Location at = access_output(access);
    for (unsigned i = 0; at.object && i < access->size && recorder_watches(&own->recorder, wave);
         i++) {
        WrongWrite *write =
            g_hash_table_lookup(own->by_address, GSIZE_TO_POINTER(at.object->base + at.offset + i));
        if (write)
            *write = (WrongWrite){own->recorder.steps->len, access->lane, true};
    }
}

static void look_for_wrong_writes(MachineRecorder *own)
{
    const Recording *recording = own->recorder.recording;
    const VizSubject *subject = recording->subject;
    for (uint32_t i = subject->flag_count; i-- > 0;)
        if (subject->flags[i].wrong_count && same_wave(subject->flags[i].wave, recording->choice))
            own->flag = &subject->flags[i];
    own->writes = g_new0(WrongWrite, own->flag ? own->flag->wrong_count : 0);
    own->by_address = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; own->flag && i < own->flag->wrong_count; i++)
        g_hash_table_insert(own->by_address, GSIZE_TO_POINTER(own->flag->wrong[i].address),
                            &own->writes[i]);
}

static void mark_wrong_write(const MachineRecorder *own, Recording *recording)
{
    const WrongWrite *first = own->writes;
    if (!own->flag || !first->happened || first->step >= recording->step_count)
        return;
    recording->steps[first->step].signs |= SIGN_WRONG_WRITE;
    for (uint32_t i = own->flag->wrong_count; i-- > 0;)
        if (own->writes[i].happened && own->writes[i].step == first->step)
            recording->wrong[own->writes[i].lane] = &own->flag->wrong[i];
}

void record_machine_code(Recording *recording)
{
    MachineRecorder own = {recorder_start(recording)};
    look_for_wrong_writes(&own);
    Observer observer = {&own, .value = watch_instruction,
                         .output_write = own.flag ? watch_write : NULL,
                         .has_enough = &own.recorder.done};
    g_autoptr(Outcome) outcome = recording_replay(recording, &observer);
    recorder_finish(&own.recorder, &outcome->stop);
    mark_wrong_write(&own, recording);
    cursor_clear(&own.cursor);
    g_hash_table_unref(own.by_address);
    g_free(own.writes);
}
