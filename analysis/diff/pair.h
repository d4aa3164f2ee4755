// Judges one function against its new self.
#ifndef ANALYSIS_DIFF_PAIR_H
#define ANALYSIS_DIFF_PAIR_H

#include "analysis/report/report.h"
#include "analysis/search/trials.h"
#include "sim/llvm/program.h"

// A module after some passes, and what they did to its variables.
typedef struct {
    const IrModule *after;
    bool changes_initializers;
    bool drops_known_contents; // it only declares a variable that was available_externally
} ModuleChange;

// change.c
ModuleChange module_change(const IrModule *before, const IrModule *after);

// `scalarize` are verdicts on the new module, or NULL. Stops at the first finding.
Report *judge_pair(const IrFunction *old, ModuleChange change, const Verdicts *scalarize,
                   const Trials *trials, GError **error);

// What llc made of a function.
typedef struct {
    const Executable *executable;
    // The function as it stood just before instruction selection, or NULL. It shows whether lanes
    // were regrouped. May be NULL itself.
    const IrFunction *(*before_selection)(void *context);
    void *context;
} MachineRival;

// `old` must report trials_events.
Report *judge_machine_code(const Program *old, const MachineRival *machine, const Trials *trials,
                           GError **error);

// Whether two functions take and give the same types.
bool have_one_signature(const IrFunction *old, const IrFunction *new);

// change.c: whether two programs have the same instructions and attributes.
bool programs_are_alike(const Program *old, const Program *new);

// claims.c: holds the !amdgpu.uniform and !structurizecfg.uniform that `new` reaches against runs,
// unless those of `old` were wrong already. Returns how many were confirmed, or -1 on error.
int check_claims(const Program *old, const Program *new, const Trials *trials, Report *report,
                 GError **error);

#endif
