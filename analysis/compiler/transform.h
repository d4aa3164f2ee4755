// Has the compiler under test run passes on a module.
#ifndef ANALYSIS_COMPILER_TRANSFORM_H
#define ANALYSIS_COMPILER_TRANSFORM_H

#include "analysis/compiler/compiler.h"

enum { NO_STEP_LIMIT = -1 };

typedef enum { FAILURE_NONE, FAILURE_CRASH, FAILURE_INVALID_IR } TransformFailure;

typedef struct {
    IrModule *module;         // NULL if the compiler failed
    TransformFailure failure; // then how
    char *message;            // and what it said
    GBytes *text;             // what it wrote, if anything
    GPtrArray *steps;         // with a step limit: each "pass on function" of the last call of opt
} Transformed;

// Runs the first `count` passes. A `step_limit` is opt's -opt-bisect-limit, for its last call.
// Fails if the compiler cannot be run, refuses the list or hangs.
bool transform_module(const IrModule *before, Compiler *compiler, char *const *passes,
                      unsigned count, int step_limit, Transformed *result, GError **error);
void transformed_clear(Transformed *transformed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transformed, transformed_clear)

#endif
