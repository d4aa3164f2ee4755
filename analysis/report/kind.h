// The kinds of finding. docs/findings.md says what each means.
#ifndef ANALYSIS_REPORT_KIND_H
#define ANALYSIS_REPORT_KIND_H

#include "sim/runtime/fault.h"

typedef enum {
    // Verdicts
    FINDING_FALSE_UNIFORM,
    FINDING_STALE_LANE,
    FINDING_NONUNIFORM_OPERAND,
    // Passes
    FINDING_MISCOMPILE,
    FINDING_CONVERGENCE,
    FINDING_CONVERGENCE_OPEN,
    FINDING_CRASH,
    FINDING_HANG,
    FINDING_INVALID_IR,
    // Kernels
    FINDING_OUT_OF_BOUNDS,
    FINDING_UNINITIALISED,
    FINDING_POISON,
    FINDING_UNDEFINED_BEHAVIOUR,
    FINDING_BARRIER,
    FINDING_TRAP,
    FINDING_MISSING_WAIT,
    FINDING_DATA_RACE,
    FINDING_MISMATCH,
    FINDING_LOCAL_MEMORY,
    FINDING_LIBRARY_BUG,
} FindingKind;

// As reports, JSON and campaigns have it: "false-uniform".
const char *finding_kind_name(FindingKind kind);

// The fault must be one in the kernel.
FindingKind finding_kind_of_fault(FaultKind fault);

// Whether the compiler gave no module that could be run.
static inline bool finding_is_failure(FindingKind kind)
{
    return kind == FINDING_CRASH || kind == FINDING_INVALID_IR;
}

// The same, or it did not end.
static inline bool finding_gives_no_code(FindingKind kind)
{
    return finding_is_failure(kind) || kind == FINDING_HANG;
}

#endif
