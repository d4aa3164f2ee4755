// Where a pointer comes from.
#ifndef IR_POINTERS_H
#define IR_POINTERS_H

#include <llvm-c/Core.h>
#include <stdbool.h>

// The pointer behind any getelementptr, addrspacecast and bitcast instructions.
LLVMValueRef ir_underlying_pointer(LLVMValueRef pointer);

// These two take instructions and constant expressions alike, but only in code that can be reached.
bool ir_is_gep(LLVMValueRef value);
LLVMValueRef ir_without_casts(LLVMValueRef pointer);

#endif
