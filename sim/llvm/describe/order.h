// What an IR instruction promises about the order of memory operations.
#ifndef SIM_LLVM_DESCRIBE_ORDER_H
#define SIM_LLVM_DESCRIBE_ORDER_H

#include "ir/module.h"
#include "sim/runtime/observer.h"

// `instruction` is a load, a store, an atomicrmw, a cmpxchg or a fence.
MemoryOrder ir_memory_order(const IrModule *module, LLVMValueRef instruction);

#endif
