// What the atomic instructions of all address spaces compute.
#ifndef SIM_ISA_EXECUTE_ATOMICS_H
#define SIM_ISA_EXECUTE_ATOMICS_H

#include "sim/isa/machine/instruction.h"

// Fills in a transfer from the end of a mnemonic, such as "max_rtn_i64". Returns how many data
// operands it has, or 0 if there is no such atomic.
unsigned atomic_describe(const char *name, Transfer *transfer);

// Whether it is a compare-and-swap that finds another value, and so writes nothing.
bool atomic_fails(const Transfer *transfer, uint64_t old, uint64_t first, uint64_t second);

// The new contents of memory.
uint64_t atomic_apply(const Transfer *transfer, uint64_t old, uint64_t first, uint64_t second);

#endif
