#include "analysis/diff/assumptions.h"

#include "ir/attributes.h"
#include "ir/libraries.h"

// A definition that another module has too.
static bool drops_known_contents(const IrModule *old, const IrModule *new)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(old->llvm); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMValueRef other = LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage
                                 ? LLVMGetNamedGlobal(new->llvm, ir_raw_name(global))
                                 : NULL;
        if (other && LLVMIsDeclaration(other))
            return true;
    }
    return false;
}

const char *find_unmet_assumption(const Program *old, const Program *new, const Outcome *outcome)
{
    const IrFunction *entry = program_function(old, 0);
    if (drops_known_contents(entry->module, program_function(new, 0)->module))
        return "the contents of an available_externally variable, which the new code only declares";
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

bool has_volatile_transfer(const Program *program)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            LLVMValueRef call = function->values[j].llvm;
            if (LLVMIsAMemIntrinsic(call) &&
                !LLVMIsNull(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1)))
                return true;
        }
    }
    return false;
}

// Names that start so belong to the language's own libraries.
bool is_known_by_name(const IrValue *call)
{
    LLVMValueRef callee = ir_callee(call->llvm);
    return callee && (g_str_has_prefix(ir_raw_name(callee), "__") ||
                      ir_may_be_in_library(ir_raw_name(callee)));
}
