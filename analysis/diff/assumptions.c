#include "analysis/diff/assumptions.h"

#include "ir/attributes.h"
#include "ir/pointers.h"

static LLVMValueRef accessed_base(const IrValue *access)
{
    return ir_underlying_pointer(LLVMGetOperand(access->llvm, access->opcode == LLVMStore));
}

static bool goes_through_noalias(const IrValue *access)
{
    const IrValue *base = ir_function_value(access->function, accessed_base(access));
    return base && !base->block && ir_argument_attribute(base, "noalias");
}

// The access tag, unless its type is clang's char, which may alias anything.
static LLVMValueRef strict_type_tag(const IrValue *access)
{
    LLVMValueRef tag = ir_metadata(access->llvm, "tbaa");
    if (!tag || LLVMGetMDNodeNumOperands(tag) < 2)
        return tag;
    LLVMValueRef name = LLVMGetOperand(LLVMGetOperand(tag, 1), 0);
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(name, &length) : NULL;
    return text && g_strstr_len(text, length, "omnipotent char") ? NULL : tag;
}

static bool scopes_exclude(const IrValue *inside, const IrValue *outside)
{
    LLVMValueRef scopes = ir_metadata(inside->llvm, "alias.scope");
    LLVMValueRef excluded = ir_metadata(outside->llvm, "noalias");
    for (unsigned i = 0; scopes && excluded && i < LLVMGetMDNodeNumOperands(scopes); i++)
        for (unsigned j = 0; j < LLVMGetMDNodeNumOperands(excluded); j++)
            if (LLVMGetOperand(scopes, i) == LLVMGetOperand(excluded, j))
                return true;
    return false;
}

bool may_be_assumed_apart(const IrValue *first, const IrValue *second)
{
    if (first == second || first->opcode == LLVMRet || second->opcode == LLVMRet || !first->block ||
        !second->block)
        return false;
    LLVMValueRef tag = strict_type_tag(first), other_tag = strict_type_tag(second);
    if ((tag && other_tag && tag != other_tag) || scopes_exclude(first, second) ||
        scopes_exclude(second, first))
        return true;
    return first->function == second->function && accessed_base(first) != accessed_base(second) &&
           (goes_through_noalias(first) || goes_through_noalias(second));
}

const char *find_unmet_assumption(const IrFunction *entry, const Outcome *outcome)
{
    if (ir_callers_are_known(entry))
        return "what the module's own calls of this internal function pass, or that there are none";
    if (LLVMGetNamedGlobal(entry->module->llvm, "llvm.global_ctors"))
        return "the module's constructors, which are not run";
    for (guint i = 0; i < outcome->stand_ins->len; i++) {
        LLVMValueRef call = site_ir_value(g_array_index(outcome->stand_ins, Site, i))->llvm;
        for (unsigned j = 0; j < LLVMGetNumArgOperands(call); j++)
            if (ir_attribute(call, j + 1, "initializes") || ir_attribute(call, j + 1, "sret"))
                return "what an undefined function writes to memory";
    }
    return NULL;
}

bool call_has_visible_effect(const IrValue *call)
{
    // The attribute's lowest two bits are for memory that the arguments point to.
    uint64_t memory = ir_attribute_number(call->llvm, LLVMAttributeFunctionIndex, "memory");
    if (!memory || memory > 3 || !ir_call_may_write(call->llvm))
        return ir_call_may_write(call->llvm);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call->llvm); i++) {
        LLVMValueRef operand = LLVMGetOperand(call->llvm, i);
        if (LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMPointerTypeKind &&
            !LLVMIsAAllocaInst(ir_underlying_pointer(operand)))
            return true;
    }
    return false;
}
