// Runs a kernel on a launch. docs/execution-model.md says what a run means.
#ifndef SIM_RUNTIME_RUN_H
#define SIM_RUNTIME_RUN_H

#include "sim/launch/arguments.h"
#include "sim/runtime/engine.h"
#include "sim/runtime/fault.h"
#include "sim/value/operation.h"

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
    ObserverList observers;
    // Threads for the workgroups; 0 stands for 1. A run that has anything to report, or that an
    // observer watches, gives just what it would on one.
    uint32_t jobs;
    // Optional: called often during a long run, with the workgroup that it has come to.
    void (*progress)(void *context, uint64_t workgroup, uint64_t count);
    void *progress_context;
    uint64_t max_work;         // of the whole launch, as outcome_work counts it; 0 for no limit
    bool copies_caller_memory; // see arguments_copy_caller_memory
    bool ignores_outputs;      // nobody will look at memory afterwards
    Perturbation perturbation;
    // Optional, by work-item: within a wave, lanes of lower rank take effect on memory first. It
    // holds only while an observer listens to all accesses.
    const uint32_t *lane_ranks;
    // With those ranks: each work-item of a workgroup runs to its end before the next starts. Only
    // for code without barriers and cross-lane operations.
    bool runs_lanes_alone;
    // For a diagnosing run: it goes on from errors that a GPU does not notice. A load out of bounds
    // gives zero, and such a store is dropped.
    bool goes_on_as_gpu;
    Filling filling; // on demand, a run of a small part of a launch needs little memory
} RunOptions;

typedef struct {
    Site site;
    const char *cause; // "address space 9"; NULL if that is the instruction itself
} Unmodelled;

typedef struct {
    Fault stop;            // what ended the run early, if anything did
    GArray *reports;       // Fault: those that a diagnosing run went on from, once per instruction
    GArray *unmodelled;    // Unmodelled: executed instructions that are not modelled
    GArray *stand_ins;     // Site: executed calls of undefined functions
    bool skipped_effect;   // something unmodelled may write memory, or an undef pointer was read
    bool has_approximated; // machine code ran v_rcp or its kin, whose last bit is open
    bool leaves_loads_pending; // inline assembly did not wait for its own
    bool has_dropped_store;    // one through a fat pointer was out of range
    Site inactive_write;     // the first writelane or matrix result in a lane that is alive but not
                             // active
    const char *void_reason; // why IR and machine code need not agree on this input, or NULL
    const char *left_to_backend; // what the IR did that llc is free to do otherwise, or NULL
    const char *left_to_passes;  // the same for any pass
    Marks control_marks;         // of all that decided a branch or an address, or had to be uniform
    uint64_t steps;              // instructions executed by all waves
    uint64_t longest_wave;       // and by the busiest
    uint64_t lane_steps;         // operations that were done for one lane at a time
    uint64_t overhead_steps;     // the like of observers
    double seconds;              // execution alone
    bool was_shared;             // workgroups ran at the same time
    Arguments arguments;         // with global memory, as the run left it
} Outcome;

// The outcome refers to the executable and the launch, which must outlive it.
Outcome *run_kernel(const Executable *executable, const Launch *launch, RunOptions options);
Outcome *outcome_new(void); // empty, and without memory
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

// A measure of how long the run took that is the same on every machine: roughly, tens of
// nanoseconds.
uint64_t outcome_work(const Outcome *outcome);

#endif
