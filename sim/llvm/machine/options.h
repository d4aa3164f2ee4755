// How a function is lowered and run.
#ifndef SIM_LLVM_MACHINE_OPTIONS_H
#define SIM_LLVM_MACHINE_OPTIONS_H

#include "ir/verdicts.h"
#include "sim/memory/memory.h"

typedef enum {
    HANDLERS_BEST,      // AVX2 if the processor has it and WAVESIM_PORTABLE is not set
    HANDLERS_PORTABLE,  // the same vector code, for any processor
    HANDLERS_REFERENCE, // one lane at a time: what the other two are tested against
    HANDLER_SET_COUNT,
} HandlerSet;

typedef struct {
    // Observers will listen to values or blocks. Without this, the first run in which they do
    // lowers the program a second time.
    bool observe_values;
    bool track_nondeterminism; // follow MARKS_NONDETERMINISTIC
    bool mirrored; // run lanes, waves, workgroups and sibling blocks in the opposite order
    // Run as the backend would if it believed these verdicts (docs/execution-model.md).
    const Verdicts *scalarize;
    HandlerSet handlers;
    Memory *memory; // as in Executable; it must outlive the program
} ProgramOptions;

#endif
