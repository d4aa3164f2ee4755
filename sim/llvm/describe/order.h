// What an IR instruction promises about the order of memory operations.
#ifndef SIM_LLVM_DESCRIBE_ORDER_H
#define SIM_LLVM_DESCRIBE_ORDER_H

#include "ir/function.h"
#include "ir/module.h"
#include "sim/runtime/observer.h"

// `instruction` is a load, a store, an atomicrmw, a cmpxchg or a fence.
MemoryOrder ir_memory_order(const IrModule *module, LLVMValueRef instruction);

// Whether it is a wait, a scheduling barrier, or inline assembly that waits or clobbers memory.
// Kernels use these as wave barriers.
bool ir_holds_memory(const IrValue *value);

// Whether its result may come from other lanes.
bool ir_exchanges_values(const IrValue *value);

#endif
