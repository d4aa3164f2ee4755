// What judging runs show about each value of a module.
#ifndef ANALYSIS_CHECK_EVIDENCE_H
#define ANALYSIS_CHECK_EVIDENCE_H

#include "analysis/report/report.h"
#include "analysis/search/summary.h"
#include "analysis/search/trials.h"
#include "sim/llvm/program.h"

// The first time that a value went against its verdict, or an operand was not uniform.
typedef struct {
    FindingKind kind; // one of those about verdicts
    const IrValue *value;
    const IrFunction *entry;
    InputId input;
    Place place;
    Mask exec;
    unsigned wave_size;
    LaneDifference difference;
    NonuniformOperand nonuniform; // for FINDING_NONUNIFORM_OPERAND
} Counterexample;

typedef struct {
    const IrModule *module;
    const Verdicts *verdicts;
    const Trials *trials;
    Seen **seen;             // by function index and value index
    GArray *counterexamples; // Counterexample, in the order of time
    Report **reports;        // by function index; NULL for one that no entry can call
    uint32_t *stop_counts;   // by function index: runs that could reach it and ended early
    char **stop_reasons;     // and why the first did
    uint32_t *run_counts;
    bool *is_out_of_budget; // by function index: as an entry, it was not run on all its seeds
    Interest **interest;
    BlockCoverage **coverage; // by function index and block index
    GPtrArray *entries;       // IrFunction
} Evidence;

// Runs each entry on each trial.
Evidence *evidence_gather(const IrModule *module, const Verdicts *verdicts, const Trials *trials,
                          GError **error);
// The same for one or more chosen functions, whatever trials->kernel says.
Evidence *evidence_gather_from(const GPtrArray *entries, const Verdicts *verdicts,
                               const Trials *trials, GError **error);
// Adds the runs of other trials, which take the place of the earlier ones.
bool evidence_extend(Evidence *evidence, const Trials *trials, GError **error);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

// parting.c: replays the run of the first of `count` counterexamples, to find for each value that
// is falsely called uniform in that run the branch that made its two lanes differ. Maps each such
// Counterexample to an IrValue in `branches`, or to NULL if the instruction itself did.
void find_parting_branches(const Counterexample *examples, guint count, const Trials *trials,
                           GHashTable *branches);

#endif
