// A second, closer look at a run: who wrote each byte of its outputs, where lanes raced, which
// promises it broke, and which lanes met.
#ifndef ANALYSIS_DIFF_HISTORY_H
#define ANALYSIS_DIFF_HISTORY_H

#include "analysis/diff/comparison.h"
#include "analysis/diff/pair.h"
#include "analysis/diff/writers.h"
#include "analysis/promises/breach.h"

// Lanes that executed a cross-lane call together.
typedef struct {
    const IrValue *call;
    uint64_t first_item;
    Mask lanes;
    bool is_partial; // the wave has other lanes too
} ConvergedCall;

typedef struct {
    Writers *writers;
    GArray *converged_calls; // ConvergedCall
    const IrValue *race; // an access that one lane reads and another writes, with nothing between
    bool has_atomics;    // some two of them meet in a byte
    Breaches breaches;
} AccessHistory;

// Runs `behaviour` again. Of one that did not end, which may be very long, only the calls are kept.
AccessHistory *history_record(const Behaviour *behaviour);
// The same with only the writers and the calls. The lanes that met in machine code are taken from
// its IR before instruction selection, unless `machine` is NULL.
AccessHistory *history_of_new_code(const Behaviour *behaviour, const MachineRival *machine);
void history_free(AccessHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AccessHistory, history_free)

// Of a mismatch in memory. It has no site if the run did not write that byte.
Writer history_writer(const AccessHistory *history, const Behaviour *behaviour,
                      const Mismatch *mismatch);

// convergence.c
// Whether the function makes the same call elsewhere, whose result a pass might have reused.
bool has_twin_call(const IrValue *call);

// A call of the `old` run, made by `program`, whose lanes did not meet like that in the new one, or
// NULL. With `unsettled`, only among the calls at which LLVM is free to regroup lanes
// (docs/findings.md).
const ConvergedCall *find_regrouped_call(const Program *program, const AccessHistory *old,
                                         const AccessHistory *new, bool unsettled);

#endif
