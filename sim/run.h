// Runs a program on a launch. docs/execution-model.md says what a run means.
#ifndef SIM_RUN_H
#define SIM_RUN_H

#include "sim/launch.h"
#include "sim/observer.h"
#include "sim/program.h"

enum { MAX_CALL_DEPTH = 1024 };

typedef enum {
    // What it sees holds for every choice of the undefined bits: freeze gives undef, and a branch
    // or an address that rests on undef stops it.
    MODE_JUDGING,
    // One legal behaviour: freeze keeps the bits, and branches and addresses follow them.
    MODE_EXECUTING,
    // The same for a kernel's author: uses of uninitialised values and partial barriers are
    // reported, local memory starts uninitialised, and an undefined function has no stand-in.
    MODE_DIAGNOSING,
} RunMode;

typedef struct {
    RunMode mode;
    uint64_t max_steps; // instructions that one wave may execute
    const Observer *observer;
    // Threads for the workgroups; 0 stands for 1. A run that has anything to report, or that an
    // observer watches, gives just what it would on one.
    uint32_t jobs;
    // Optional: called often during a long run, with the workgroup that it has come to.
    void (*progress)(void *context, uint64_t workgroup, uint64_t count);
    void *progress_context;
} RunOptions;

typedef enum {
    FAULT_NONE,
    // Errors in the kernel or its inputs:
    FAULT_OUT_OF_BOUNDS,
    FAULT_UNINITIALISED,
    FAULT_POISON,
    FAULT_UNDEFINED_BEHAVIOUR,
    FAULT_BARRIER,
    FAULT_TRAP,
    // The simulator cannot go on:
    FAULT_STEPS,
    FAULT_LIMIT,
    FAULT_UNMODELLED,
    FAULT_EXTERNAL,
} FaultKind;

enum { NO_LANE = MAX_LANES };

typedef struct {
    FaultKind kind;
    const IrValue *instruction;
    const IrValue *in_main_file; // it, or the innermost call on the stack that is not in a header
    Place place;
    unsigned lane;     // or NO_LANE
    bool in_last_word; // it is out of bounds, but within the aligned word where its object ends
    char message[200];
} Fault;

// "out-of-bounds" and so on: the kind of a finding in reports.
const char *fault_kind_name(FaultKind kind);

static inline bool fault_is_in_kernel(FaultKind kind)
{
    return kind != FAULT_NONE && kind < FAULT_STEPS;
}

typedef struct {
    Fault stop;            // what ended the run early, if anything did
    GArray *reports;       // Fault: those that a diagnosing run went on from, once per instruction
    GPtrArray *unmodelled; // IrValue: executed instructions that are not modelled
    GPtrArray *stand_ins;  // IrValue: executed calls of undefined functions
    bool skipped_effect;   // something unmodelled may write memory, or a test idiom was skipped
    Marks control_marks;   // of all that decided a branch or an address, or had to be uniform
    uint64_t steps;        // instructions executed by all waves
    uint64_t longest_wave; // and by the busiest
    double seconds;        // execution alone
    bool was_shared;       // workgroups ran at the same time
    // Global memory as the run left it, by slot. An unused slot has no name.
    Object *objects;
    uint32_t object_count;
} Outcome;

// The outcome refers to the program and the launch, which must outlive it.
Outcome *run_program(const Program *program, const Launch *launch, RunOptions options);
Outcome *outcome_new(void); // empty, and without memory
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

// The buffer of a pointer argument, or NULL if it has none in global memory.
Object *outcome_buffer(const Outcome *outcome, uint32_t argument);

// What to call an unmodelled instruction or a stand-in: its callee, "inline asm" or its opcode.
// Free with g_free.
char *operation_label(const IrValue *instruction);

#endif
