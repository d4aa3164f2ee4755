// Where a pointer comes from.
#ifndef IR_POINTERS_H
#define IR_POINTERS_H

#include <llvm-c/Core.h>

// The pointer behind any getelementptr, addrspacecast and bitcast instructions.
LLVMValueRef ir_underlying_pointer(LLVMValueRef pointer);

#endif
