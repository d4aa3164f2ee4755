// What can go wrong in a run, and where.
#ifndef SIM_RUNTIME_FAULT_H
#define SIM_RUNTIME_FAULT_H

#include "sim/runtime/sample.h"

typedef struct {
    uint32_t workgroup[3];
    uint64_t workgroup_index; // x runs fastest
    uint32_t wave;            // within the workgroup
    uint64_t first_item;      // lane 0's index among all work-items of the launch
} Place;

typedef enum {
    FAULT_NONE,
    // Errors in the kernel or its inputs:
    FAULT_OUT_OF_BOUNDS,
    FAULT_UNINITIALISED,
    FAULT_POISON,
    FAULT_UNDEFINED_BEHAVIOUR,
    FAULT_BARRIER,
    FAULT_TRAP,
    FAULT_MISSING_WAIT,
    // The simulator cannot go on:
    FAULT_STEPS,
    FAULT_LIMIT,
    FAULT_UNMODELLED,
    FAULT_EXTERNAL,
} FaultKind;

typedef struct {
    FaultKind kind;
    Site site;
    Site in_main_file; // it, or the innermost call on the stack that is not in a header
    Place place;
    unsigned lane;     // or NO_LANE
    bool in_last_word; // it is out of bounds, but within the aligned word where its object ends
    char message[200];
} Fault;

// "out-of-bounds" and so on, as reports have it.
const char *fault_kind_name(FaultKind kind);

// Whether it is an error in the kernel or its inputs.
bool fault_is_in_kernel(FaultKind kind);

// Whether marks are those of a value that was never set, and not of a read of an inactive lane or
// of something that is not modelled.
static inline bool marks_are_unset(Marks marks)
{
    return (marks & MARKS_UNDEF_WITH_REASONS) == MARK_UNDEF;
}

// What a fault of a running wave at this site has for `in_main_file`.
Site wave_site_in_main_file(const Wave *wave, Site site);

// "a branch rests on poison (k.ll:12)". Free with g_free.
char *fault_describe(const Fault *fault);

#endif
