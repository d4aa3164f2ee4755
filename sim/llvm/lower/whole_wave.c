// Whole-wave mode: the instructions that a strict.wwm call's operand is computed from run with all
// lanes on, each where it stands.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"

static bool is_set_inactive(const IrValue *value)
{
    return value->opcode == LLVMCall && ir_is_intrinsic(value->llvm, "llvm.amdgcn.set.inactive");
}

static bool ends_region(const IrValue *value)
{
    return value->opcode == LLVMCall && (ir_is_intrinsic(value->llvm, "llvm.amdgcn.strict.wwm") ||
                                         ir_is_intrinsic(value->llvm, "llvm.amdgcn.wwm"));
}

// Idle lanes must not take part in what has an effect.
static bool can_join(const IrValue *value)
{
    if (!value || !value->block || value->opcode == LLVMPHI || value->opcode == LLVMAlloca ||
        value->opcode == LLVMAtomicRMW || value->opcode == LLVMAtomicCmpXchg ||
        LLVMIsATerminatorInst(value->llvm))
        return false;
    size_t length;
    return value->opcode != LLVMCall || ir_intrinsic_name(value->llvm, &length);
}

bool *find_whole_wave_members(const IrFunction *function)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    for (uint32_t i = 0; i < function->value_count; i++)
        if (ends_region(&function->values[i]))
            g_ptr_array_add(work, LLVMGetOperand(function->values[i].llvm, 0));
    bool *members = work->len ? g_new0(bool, function->value_count) : NULL;
    while (work->len) {
        const IrValue *value = ir_function_value(function, work->pdata[--work->len]);
        if (!can_join(value) || members[value->index])
            continue;
        members[value->index] = true;
        for (int i = is_set_inactive(value); i < LLVMGetNumOperands(value->llvm); i++)
            g_ptr_array_add(work, LLVMGetOperand(value->llvm, i));
    }
    return members;
}

RegisterList widen_operand(LowerBuilder *b, const IrValue *operand)
{
    RegisterList list = b->values[operand->index];
    if (!b->whole_wave || !b->whole_wave[b->origin->index])
        return list;
    if (b->whole_wave[operand->index])
        return b->wide_values[operand->index];
    return builder_emit_each(b, run_widen, list, !operand->block && ir_argument_is_scalar(operand));
}
