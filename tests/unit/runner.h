// Runs a function on one workgroup, for tests of the simulator.
#ifndef TESTS_RUNNER_H
#define TESTS_RUNNER_H

#include "sim/llvm/program.h"

typedef struct {
    uint32_t block[3];
    RunMode mode;
    HandlerSet handlers;
} Setting;

typedef struct {
    Fault fault;     // what stopped the run, or else the first that it reported
    GArray *values;  // Lane: each element of what each work-item returned
    ScalarType type; // of the first element
} Returned;

// A function may have one argument: a zeroed buffer with a word for each work-item, which then
// stands for what it returns.
Returned run_function(const IrFunction *function, Setting setting);
void returned_clear(Returned *returned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Returned, returned_clear)

#endif
