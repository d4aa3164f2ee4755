#include "ir/pointers.h"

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

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) == opcode
                                      : LLVMGetInstructionOpcode(value) == opcode;
}

bool ir_is_gep(LLVMValueRef value)
{
    return has_opcode(value, LLVMGetElementPtr);
}

LLVMValueRef ir_without_casts(LLVMValueRef pointer)
{
    while (has_opcode(pointer, LLVMAddrSpaceCast))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}
