// How a function is lowered and run.
#ifndef SIM_LLVM_MACHINE_OPTIONS_H
#define SIM_LLVM_MACHINE_OPTIONS_H

#include "ir/verdicts.h"
#include "sim/runtime/observer.h"

typedef struct Program Program;

typedef enum {
    HANDLERS_BEST,      // for the widest vectors that processor_vectors allows
    HANDLERS_AVX2,      // the same, but for none wider than AVX2's
    HANDLERS_PORTABLE,  // for any processor
    HANDLERS_REFERENCE, // one lane at a time and no shortcuts: what the others are tested against
    HANDLER_SET_COUNT,
} HandlerSet;

typedef struct {
    // The events that observers will listen to. Some take ops of their own, so a run that needs
    // others lowers the program a second time.
    EventSet events;
    bool track_nondeterminism; // follow MARKS_NONDETERMINISTIC
    bool mirrored;             // run lanes, waves and sibling blocks in the opposite order
    // Take "no-nans-fp-math" and "no-infs-fp-math" for flags on every instruction, and leave the
    // outputs of assembly without instructions undef.
    bool as_in_llc;
    // Run as the backend would if it believed these verdicts (docs/execution-model.md).
    const Verdicts *scalarize;
    HandlerSet handlers;
} ProgramOptions;

#endif
