// The programs and kernels that an application has loaded.
#ifndef PROGRAMS_SERVER_KERNEL_H
#define PROGRAMS_SERVER_KERNEL_H

#include "analysis/backend/backend.h"
#include "analysis/capture/pack.h"
#include "programs/server/code.h"
#include "programs/server/memory.h"
#include "sim/llvm/program.h"

typedef struct {
    uint64_t number;
    ProgramCode *code;
    DeviceMemory *memory;
    GPtrArray *variables; // DeviceAllocation, which that memory owns
    GHashTable *kernels;  // LoadedKernel, by symbol: those that were asked for
    CodePack *pack;       // with --capture
    Verdicts *verdicts;   // these three are made when a check needs them
    Backend *backend;
    IrModule *written; // its code before optimisation
} LoadedProgram;

typedef struct {
    uint64_t number;
    LoadedProgram *owner;
    const IrFunction *function; // this and the next are NULL for machine code
    Program *program;
    MachineCode *machine; // NULL for IR
    const Executable *executable;
    // What the checks keep from one launch to the next; each is NULL before its first:
    struct KernelRecord *record;
    struct VerdictRuns *verdict_runs;
    struct KernelProfiler *profiler;
    bool is_followed_up;
    double steps_per_item; // in its latest launch; 0 before the first
} LoadedKernel;

// Takes the code, and gives its variables their places and first values.
LoadedProgram *loaded_program_new(ProgramCode *code, DeviceMemory *memory, GError **error);
void loaded_program_free(LoadedProgram *program);

// The symbols of its kernels, which it owns.
GPtrArray *loaded_program_symbols(const LoadedProgram *program);

// The same one each time; the program owns it. The code is ERROR_NO_FUNCTION if there is none.
LoadedKernel *loaded_program_kernel(LoadedProgram *program, const char *symbol, GError **error);

// Adds a buffer that stays the allocation's.
void host_launch_lend(HostLaunch *host, const DeviceAllocation *allocation);

#endif
