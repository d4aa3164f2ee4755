// What a command hands to the views: something to run, and what others say about it.
#ifndef VIZ_RECORD_SUBJECT_H
#define VIZ_RECORD_SUBJECT_H

#include "sim/launch/request.h"
#include "viz/listing/listing.h"

// One wave of one run.
typedef struct {
    InputId input;
    uint32_t workgroup[3], wave;
} WaveChoice;

static inline WaveChoice wave_choice_at(InputId input, Place place)
{
    return (WaveChoice){
        input, {place.workgroup[0], place.workgroup[1], place.workgroup[2]}, place.wave};
}

// What can be remarkable about one execution of an instruction.
typedef enum __attribute__((packed)) {
    SIGN_NONE = 0,
    SIGN_DIFFERS = 1 << 0,     // two defined lanes differ
    SIGN_STALE = 1 << 1,       // lanes differ only through reads of inactive lanes
    SIGN_BAD_OPERAND = 1 << 2, // an operand that must be uniform is not
    SIGN_CROSSES = 1 << 3,     // lanes read other lanes
    SIGN_STOPS = 1 << 4,       // the run stopped here
    SIGN_WRONG_WRITE = 1 << 5, // it wrote the first of a flag's wrong elements
} Sign;

// What machine code wrote where the IR gives something else.
typedef struct {
    uint64_t address;
    const char *name, *expected, *found;
} WrongValue;

// A finding or a warning, and where to see it. The views judge nothing themselves.
typedef struct {
    const char *kind, *message;
    bool is_warning;
    const VizInstruction *instruction; // NULL for whichever has the sign
    Sign sign;                         // what an execution has if it shows the finding
    WaveChoice wave;
    Mask exec;
    const VizInstruction *operand; // the one that is not uniform, for SIGN_BAD_OPERAND; may be NULL
    const WrongValue *wrong;       // for SIGN_WRONG_WRITE
    uint32_t wrong_count;
} VizFlag;

typedef struct {
    Listing *listing;
    const LaunchRequest *request;
    uint64_t max_steps;
    const Verdicts *verdicts; // NULL for machine code
    const char *compiler;     // that is under test; may be NULL
    const char *summary;      // of the check, such as "ok: 3 of 3 uniform verdicts confirmed"
    const VizFlag *flags;     // the one to show first leads
    uint32_t flag_count;
    // Optional. Why a value is a source of divergence, as a clause; NULL if that is not known.
    const char *(*source_reason)(const IrValue *value);
} VizSubject;

// Something that has a value in each lane. At most one member is set.
typedef struct {
    const VizInstruction *instruction; // its result, or its condition
    const DebugVariable *variable;
    RegisterRange registers;
} Watch;

static inline bool watch_is_set(Watch watch)
{
    return watch.instruction || watch.variable || watch.registers.count;
}

typedef enum {
    FOCUS_STEP,      // the watch is just that of the step
    FOCUS_CHOSEN,    // it stays selected
    FOCUS_COSTLIEST, // nothing was asked for or found, so the step is where the launch loses most
} FocusKind;

// What to show of a recording.
typedef struct {
    Watch watch;
    uint32_t step; // or NO_STEP
    FocusKind kind;
} Focus;

#define NO_STEP UINT32_MAX

#endif
