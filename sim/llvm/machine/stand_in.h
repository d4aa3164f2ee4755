// What a call of a function that is only declared gives (docs/execution-model.md).
#ifndef SIM_LLVM_MACHINE_STAND_IN_H
#define SIM_LLVM_MACHINE_STAND_IN_H

#include "sim/llvm/machine/wave.h"

// False if the run stops.
bool call_stand_in(Wave *wave, const Op *op, LLVMValueRef callee, Mask lanes);

#endif
