// A function, with all it can call, lowered to wave code. A program can be run many times.
#ifndef SIM_PROGRAM_H
#define SIM_PROGRAM_H

#include "ir/target.h"
#include "ir/verdicts.h"

typedef struct Program Program;

typedef enum {
    HANDLERS_BEST,      // AVX2 if the processor has it and WAVESIM_PORTABLE is not set
    HANDLERS_PORTABLE,  // the same vector code, for any processor
    HANDLERS_REFERENCE, // one lane at a time: what the other two are tested against
} HandlerSet;

typedef struct {
    bool observe_values;       // call Observer.value after each instruction
    bool observe_memory;       // call Observer.access for each lane's access
    bool track_nondeterminism; // follow MARKS_NONDETERMINISTIC
    bool mirrored; // run lanes, waves, workgroups and sibling blocks in the opposite order
    // Run as the backend would if it believed these verdicts (docs/execution-model.md).
    const Verdicts *scalarize;
    HandlerSet engine;
} ProgramOptions;

// Fails for IR that llc would reject, such as a DPP control that the GPU does not have. What is
// merely not modelled is found when a run reaches it.
Program *program_new(const IrFunction *entry, ProgramOptions options, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

ProgramOptions program_options(const Program *program);

// The functions that the program may run, the entry first.
uint32_t program_function_count(const Program *program);
const IrFunction *program_function(const Program *program, uint32_t index);

// The names of all intrinsics that have a meaning here, without type suffixes.
GPtrArray *modelled_intrinsics(void);

#endif
