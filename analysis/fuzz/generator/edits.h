// The small steps by which a kernel shrinks. An edit names things by their lasting numbers, so it
// can be applied after others too.
#ifndef ANALYSIS_FUZZ_GENERATOR_EDITS_H
#define ANALYSIS_FUZZ_GENERATOR_EDITS_H

#include "analysis/fuzz/generator/kernel.h"

typedef enum {
    EDIT_PROMOTE,     // the routine becomes the entry, unless it needs a kernel for its LDS
    EDIT_FORGET,      // the routine and the kernel lose their optional attributes
    EDIT_SWITCH_OFF,  // the kernel loses the KernelOption `at`
    EDIT_PLAIN,       // node `at` loses its flags
    EDIT_INPUT,       // node `at` becomes a load of an input, per lane if `part` is 1
    EDIT_FOCUS,       // node `at` is the only effect, or the only value that is stored
    EDIT_PROBE,       // the same for a ballot of all lanes that stands where node `at` does
    EDIT_REMOVE,      // the effect `at` goes
    EDIT_REPLACE,     // `term` takes the place of node `at`
    EDIT_OPERAND,     // `term` becomes operand `part` of node `at`
    EDIT_END,         // `term` becomes the condition or the result of block `at`
    EDIT_RETURN,      // block `at` returns
    EDIT_DROP_EDGE,   // block `at` loses its exit `part`
    EDIT_THREAD_EDGE, // that exit leads on through exit `term.value` of its target
    EDIT_MERGE,       // block `at` takes in its only successor
} EditKind;

typedef struct {
    EditKind kind;
    unsigned routine, at, part;
    Term term;
} Edit;

// Every edit that might make the kernel smaller.
GArray *edits_list(const FuzzKernel *kernel);

// An edited copy and its weight. NULL if the edit no longer applies or the result is not valid.
FuzzKernel *edit_apply(const FuzzKernel *kernel, const Edit *edit, unsigned *weight);

#endif
