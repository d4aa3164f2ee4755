#include "analysis/report/kind.h"

#include <glib.h>

// A fault's finding has the fault's name.
static const struct {
    const char *name;
    FaultKind fault;
} kinds[] = {
    [FINDING_FALSE_UNIFORM] = {"false-uniform"},
    [FINDING_STALE_LANE] = {"stale-lane"},
    [FINDING_NONUNIFORM_OPERAND] = {"nonuniform-operand"},
    [FINDING_MISCOMPILE] = {"miscompile"},
    [FINDING_CONVERGENCE] = {"convergence"},
    [FINDING_CONVERGENCE_OPEN] = {"convergence-open"},
    [FINDING_CRASH] = {"crash"},
    [FINDING_HANG] = {"hang"},
    [FINDING_INVALID_IR] = {"invalid-ir"},
    [FINDING_OUT_OF_BOUNDS] = {.fault = FAULT_OUT_OF_BOUNDS},
    [FINDING_UNINITIALISED] = {.fault = FAULT_UNINITIALISED},
    [FINDING_POISON] = {.fault = FAULT_POISON},
    [FINDING_UNDEFINED_BEHAVIOUR] = {.fault = FAULT_UNDEFINED_BEHAVIOUR},
    [FINDING_BARRIER] = {.fault = FAULT_BARRIER},
    [FINDING_TRAP] = {.fault = FAULT_TRAP},
    [FINDING_MISSING_WAIT] = {.fault = FAULT_MISSING_WAIT},
    [FINDING_DATA_RACE] = {"data-race"},
    [FINDING_MISMATCH] = {"mismatch"},
    [FINDING_LOCAL_MEMORY] = {"too-much-local-memory"},
    [FINDING_LIBRARY_BUG] = {"library-bug"},
};

const char *finding_kind_name(FindingKind kind)
{
    return kinds[kind].name ? kinds[kind].name : fault_kind_name(kinds[kind].fault);
}

FindingKind finding_kind_of_fault(FaultKind fault)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        if (!kinds[kind].name && kinds[kind].fault == fault)
            return (FindingKind)kind;
    g_assert_not_reached();
}
