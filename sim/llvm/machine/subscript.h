// Holds an index against the length that its array has in the source.
#ifndef SIM_LLVM_MACHINE_SUBSCRIPT_H
#define SIM_LLVM_MACHINE_SUBSCRIPT_H

#include "sim/llvm/machine/wave.h"

typedef struct {
    const char *access, *array; // "store", "a row of 4"
} SubscriptWords;

// Does nothing unless the run is a diagnosing one. Operand 0: the index; immediate: the length;
// detail: the SubscriptWords.
Handler run_check_subscript;

#endif
