// Whole-wave mode: what llvm.amdgcn.strict.wwm reads is computed with all lanes switched on.
// strict.wqm switches fewer on, and counts as the same.
#include "analysis/uniformity/rules.h"
#include "ir/attributes.h"

static void add(const IrFunction *function, LLVMValueRef operand, bool *members, GPtrArray *work)
{
    IrValue *value = ir_function_value(function, operand);
    if (value && value->block && value->opcode != LLVMPHI && !members[value->index]) {
        members[value->index] = true;
        g_ptr_array_add(work, value);
    }
}

bool *find_whole_wave_values(const IrFunction *function)
{
    bool *members = g_new0(bool, function->value_count);
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        if (value->opcode == LLVMCall && (ir_is_intrinsic(value->llvm, "llvm.amdgcn.strict.wwm") ||
                                          ir_is_intrinsic(value->llvm, "llvm.amdgcn.wwm") ||
                                          ir_is_intrinsic(value->llvm, "llvm.amdgcn.strict.wqm")))
            add(function, LLVMGetOperand(value->llvm, 0), members, work);
    }
    while (work->len) {
        const IrValue *value = work->pdata[--work->len];
        // The first operand of set.inactive is computed under the normal mask.
        int first = ir_is_intrinsic(value->llvm, "llvm.amdgcn.set.inactive");
        for (int i = first; i < LLVMGetNumOperands(value->llvm); i++)
            add(function, LLVMGetOperand(value->llvm, i), members, work);
    }
    return members;
}

// Only active lanes write a phi, or the argument of a call.
bool reads_idle_lanes(const Rules *rules, const IrValue *value)
{
    if (!rules->whole_wave[value->index])
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value->llvm); i++) {
        LLVMValueRef operand = LLVMGetOperand(value->llvm, i);
        if (LLVMIsAPHINode(operand) ||
            (LLVMIsAArgument(operand) && rules->target.convention == CONVENTION_FUNCTION))
            return true;
    }
    return false;
}
