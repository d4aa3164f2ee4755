#include "analysis/diagnose/slices.h"

#include "ir/attributes.h"

typedef struct {
    GPtrArray *pending; // IrValue
    GHashTable *seen;
} Walk;

static void visit_operands(Walk *walk, const IrValue *user)
{
    for (int i = 0; i < LLVMGetNumOperands(user->llvm); i++) {
        LLVMValueRef llvm = LLVMGetOperand(user->llvm, i);
        IrValue *operand = LLVMIsABasicBlock(llvm) ? NULL : ir_function_value(user->function, llvm);
        if (operand && g_hash_table_add(walk->seen, operand))
            g_ptr_array_add(walk->pending, operand);
    }
}

static void visit_returns(Walk *walk, const IrValue *call)
{
    const IrFunction *callee = ir_module_function(call->function->module, ir_callee(call->llvm));
    for (uint32_t i = 0; callee && i < callee->block_count; i++)
        if (ir_block_terminator(&callee->blocks[i])->opcode == LLVMRet)
            visit_operands(walk, ir_block_terminator(&callee->blocks[i]));
}

GPtrArray *slice_new(const IrValue *value)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Walk walk = {pending, seen};
    GPtrArray *slice = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)value);
    while (pending->len) {
        IrValue *at = g_ptr_array_steal_index(pending, pending->len - 1);
        if (may_read_memory(at) || (!at->block && at->function == value->function))
            g_ptr_array_add(slice, at);
        if (at->block && (!may_read_memory(at) || at->opcode == LLVMCall))
            visit_operands(&walk, at);
        if (at->opcode == LLVMCall)
            visit_returns(&walk, at);
    }
    return slice;
}
