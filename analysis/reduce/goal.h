// The finding that a reduction must keep, and whether a module still has it.
#ifndef ANALYSIS_REDUCE_GOAL_H
#define ANALYSIS_REDUCE_GOAL_H

#include "analysis/compiler/compiler.h"
#include "analysis/search/trials.h"

// What is tested: the verdicts, unless there are passes or `scalarize`, or the compiler is an llc.
typedef struct {
    Compiler *compiler;
    const char *passes;
    bool scalarize;
    bool strict; // warnings count as findings
    Trials trials;
    bool keeps_gpu;     // as in BackendSettings
    Compiler *baseline; // may be NULL
} ReduceQuery;

// Plain data, so that a child process can find it.
typedef struct {
    char finding[256];   // a kind, and after ": " a symptom if there is one
    char run_line[1024]; // the target, which llvm-reduce would drop with the comments
    bool is_bitcode;
    unsigned instructions;
} Goal;

// Takes the module's first finding. Fails if it has none.
bool goal_choose(const ReduceQuery *query, const IrModule *module, Goal *goal, GError **error);

// Sets *shown. `finding` is as in a Goal, or a kind alone.
bool goal_test(const ReduceQuery *query, const IrModule *module, const char *finding, bool *shown,
               GError **error);

// Those of the module's own functions.
unsigned goal_count_instructions(const IrModule *module);

#endif
