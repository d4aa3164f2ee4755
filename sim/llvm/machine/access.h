// The accesses of ops, one lane at a time.
#ifndef SIM_LLVM_MACHINE_ACCESS_H
#define SIM_LLVM_MACHINE_ACCESS_H

#include "sim/llvm/machine/wave.h"
#include "sim/runtime/access.h"

enum { BYTES_PER_STEP = 64 }; // what a memory intrinsic costs, so that it cannot outlast the budget

// Checks `size` bytes at op->immediate from a lane's pointer. On failure the run is stopped,
// unless the lane is idle.
Location op_locate(Wave *wave, const Op *op, Reg pointer, unsigned lane, uint64_t size,
                   AccessKind kind);

// These tell the observers.
Lane load_element(Wave *wave, const Op *op, Location at, unsigned lane, ScalarType type);
void store_lane(Wave *wave, const Op *op, Location at, unsigned lane, ScalarType type, Lane value);
void store_element(Wave *wave, const Op *op, Location at, unsigned lane, Reg value);

#endif
