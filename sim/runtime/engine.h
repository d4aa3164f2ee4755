// What the runtime asks of an engine. The runtime owns grids, workgroups, barriers, threads and
// memory; an engine only executes one wave's instructions, with the services of wave.h and
// access.h.
#ifndef SIM_RUNTIME_ENGINE_H
#define SIM_RUNTIME_ENGINE_H

#include "sim/launch/signature.h"
#include "sim/runtime/observer.h"

typedef struct Executable Executable;
typedef struct Worker Worker;

typedef struct {
    size_t wave_bytes; // of the engine's own wave, whose first member is the Wave
    // The same code in a form that reports these events.
    const Executable *(*for_events)(const Executable *executable, EventSet events);
    // Make and free what the engine keeps in Worker.engine_state and in the worker's waves.
    void (*attach)(Worker *worker);
    void (*detach)(Worker *worker);
    // Puts a wave at the kernel's entry, with its arguments.
    void (*start)(Wave *wave);
    // Runs a wave until it ends, waits at a barrier, faults or has no fuel for its next block.
    void (*resume)(Wave *wave);
    // The instruction that a wave which is not running will execute next.
    Site (*next_site)(const Wave *wave);
    // The call that led to the current function, or `up` further. `up` is below Wave.depth.
    Site (*caller)(const Wave *wave, unsigned up);
} Engine;

// A variable in global or local memory, or the dynamic local memory.
typedef struct {
    Object image; // its address and its initial state
    char *name;
    bool is_unknown; // defined elsewhere, so its contents are invented
    Shape record;
} Variable;

// An array that frees its variables.
GPtrArray *variable_list_new(void);

// A kernel that is ready to run. It is the first member of an engine's own program.
struct Executable {
    const Engine *engine;
    Signature *signature;
    GPtrArray *variables; // Variable
    uint32_t local_slot_count;
    bool reads_launch;          // it uses the dispatch packet or the kernel argument segment
    bool has_strict_barriers;   // as in OpenCL and HIP, all work-items must reach the same one
    bool is_mirrored;           // lanes and waves go in the opposite order
    bool tracks_nondeterminism; // values carry MARKS_NONDETERMINISTIC
};

#endif
