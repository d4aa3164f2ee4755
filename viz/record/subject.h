// What a command hands to the views: something to run, and what others say about it.
#ifndef VIZ_RECORD_SUBJECT_H
#define VIZ_RECORD_SUBJECT_H

#include "sim/launch/request.h"
#include "sim/llvm/program.h"

// One wave of one run.
typedef struct {
    InputId input;
    uint32_t workgroup[3], wave;
} WaveChoice;

// What can be remarkable about one execution of an instruction.
typedef enum __attribute__((packed)) {
    SIGN_NONE = 0,
    SIGN_DIFFERS = 1 << 0,     // two defined lanes differ
    SIGN_STALE = 1 << 1,       // lanes differ only through reads of inactive lanes
    SIGN_BAD_OPERAND = 1 << 2, // an operand that must be uniform is not
    SIGN_CROSSES = 1 << 3,     // lanes read other lanes
    SIGN_STOPS = 1 << 4,       // the run stopped here
} Sign;

// A finding or a warning, and where to see it. The views judge nothing themselves.
typedef struct {
    const char *kind, *message;
    bool is_warning;
    const IrValue *value;
    Sign sign; // what an execution of the value has if it shows the finding
    WaveChoice wave;
    Mask exec;
    const IrValue *operand; // the one that is not uniform, for SIGN_BAD_OPERAND; may be NULL
} VizFlag;

typedef struct {
    const Program *program;
    const LaunchRequest *request;
    uint64_t max_steps;
    const Verdicts *verdicts;
    const char *compiler; // whose verdicts they are
    const char *summary;  // of the check, such as "ok: 3 of 3 uniform verdicts confirmed"
    const VizFlag *flags; // the one to show first leads
    uint32_t flag_count;
    // Optional. Why a value is a source of divergence, as a clause; NULL if that is not known.
    const char *(*source_reason)(const IrValue *value);
} VizSubject;

// What to show of a recording.
typedef struct {
    const IrValue *value; // may be NULL
    uint32_t step;        // or NO_STEP
    bool chosen;          // the value stays selected; otherwise it is just that of the step
} Focus;

#define NO_STEP UINT32_MAX

#endif
