#include "ir/pointers.h"

#include <stdbool.h>

static bool is_derived(LLVMValueRef pointer)
{
    return LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer) ||
           LLVMIsABitCastInst(pointer);
}

LLVMValueRef ir_underlying_pointer(LLVMValueRef pointer)
{
    // In unreachable code the chain can be a cycle. A second walk at half the speed is met in one.
    LLVMValueRef behind = pointer;
    for (unsigned steps = 1; is_derived(pointer); steps++) {
        pointer = LLVMGetOperand(pointer, 0);
        if (pointer == behind)
            break;
        if (steps % 2 == 0)
            behind = LLVMGetOperand(behind, 0);
    }
    return pointer;
}
