// One input, run before and after a change. A difference is a finding unless the old code could
// have done the same (docs/findings.md).
#ifndef ANALYSIS_DIFF_TRIAL_H
#define ANALYSIS_DIFF_TRIAL_H

#include "analysis/diff/history.h"
#include "analysis/diff/pair.h"
#include "analysis/search/search.h"

typedef struct {
    const Program *old, *new; // `new` is NULL if it is machine code
    const Trials *trials;
    const MachineRival *machine;
    ModuleChange change;                   // all zero for machine code
    Coverage *old_coverage, *new_coverage; // NULL for TRIALS_BARE
    // What a kernel or shader stores through its local and private pointers is compared too. It
    // ends with the launch, so a difference there is never a finding.
    bool compares_scratch;
    Program *tracked, *mirrored; // the old code with marks for nondeterminism; made on demand
} ProgramPair;

typedef enum {
    AUDITED_ANY = 1,
    AUDITED_WAVES = 2,
    AUDITED_GROUPS = 4,
    AUDITED_SHARING = 8
} AuditedLaunch;

// What the trials of one function add up to.
typedef struct {
    uint64_t compared, undefined, order_dependent, within_bounds;
    uint32_t runs, stops, voids;
    bool has_hidden_stores, has_skipped_effects, has_undef_pointers, has_outside_effects;
    char *first_stop; // why an old run ended early
    char *first_void; // why a difference said nothing of the new code
    char *doubt;      // why a difference could be neither excused nor called a finding
    // Once an input has been void, only those count that are shown not to be.
    bool is_careful, has_sound_lanes;
    uint8_t audited; // a set of AuditedLaunch
    uint32_t audits, footprint_checks;
} DiffTally;

// Whether some argument points to local or private memory.
bool has_narrow_buffer(const Signature *signature);

// Adds to the tally, and adds at most one finding or warning to the report.
Attempt run_trial(ProgramPair *pair, const Launch *launch, uint64_t max_work, DiffTally *tally,
                  Report *report);

// Two runs that differ, and all that is known about them.
typedef struct {
    Behaviour *old, *new;
    const AccessHistory *old_history, *new_history;
    const Comparison *comparison; // without the mismatches that are excused; NULL after a fault
    const SplitOperand *split;    // an operand that is no longer uniform
    const MachineRival *machine;  // NULL for IR
} RunDifference;

// explain.c: adds a finding or a warning for the first difference.
void report_difference(const RunDifference *difference, Report *report);

#endif
