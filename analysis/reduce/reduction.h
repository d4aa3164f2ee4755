// Has llvm-reduce shrink a module, in a temporary folder.
#ifndef ANALYSIS_REDUCE_REDUCTION_H
#define ANALYSIS_REDUCE_REDUCTION_H

#include "analysis/reduce/goal.h"

typedef struct {
    char *folder;
    char *input, *output, *script; // in that folder
    Goal goal;                     // the caller sets it
} Reduction;

// Clearing it removes the folder.
bool reduction_open(Reduction *reduction, GError **error);
void reduction_clear(Reduction *reduction);

bool reduction_set_input(const Reduction *reduction, const IrModule *module, GError **error);

// `command` is a shell command that reads a module, and exits with `status` if it shows the goal.
bool reduction_set_test(const Reduction *reduction, const char *command, int status,
                        GError **error);

typedef struct {
    const char *program; // llvm-reduce
    unsigned jobs;
    int interrupt; // once this descriptor is readable, llvm-reduce ends and what it has reached is
                   // kept
} Reducer;

// Sets *failed_late if llvm-reduce failed after it had made progress.
bool reduction_run(const Reduction *reduction, Reducer reducer, bool *failed_late, GError **error);

// The smallest module that was reached, as it is to be stored at `path`. `cpu` may be NULL.
IrModule *reduction_result(const Reduction *reduction, const char *path, const char *cpu,
                           GError **error);

#endif
