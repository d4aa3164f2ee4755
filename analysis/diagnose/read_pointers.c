#include "analysis/diagnose/read_pointers.h"

#include "ir/attributes.h"
#include "ir/names.h"
#include "ir/pointers.h"

typedef struct {
    const Program *program;
    const IrFunction *optimised;
    GPtrArray *sources; // LLVMValueRef: those that are still to be traced
} PointerTrace;

static bool trace_parameter(PointerTrace *trace, LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned position = 0;
    while (LLVMGetParam(function, position) != parameter)
        position++;
    if (function == program_function(trace->program, 0)->llvm)
        return position < trace->optimised->argument_count &&
               (ir_argument_attribute(&trace->optimised->values[position], "readonly") ||
                ir_argument_attribute(&trace->optimised->values[position], "readnone"));
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        if (!LLVMIsACallInst(call) || position >= LLVMGetNumArgOperands(call) ||
            LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1) != use)
            return false;
        if (program_has_instruction(trace->program, call))
            g_ptr_array_add(trace->sources, LLVMGetOperand(call, position));
    }
    return true;
}

// Fails unless the variable is only loaded and stored as a whole.
static bool trace_variable(PointerTrace *trace, LLVMValueRef variable)
{
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use), callee = ir_callee(user);
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable)
            g_ptr_array_add(trace->sources, LLVMGetOperand(user, 0));
        else if (!LLVMIsALoadInst(user) &&
                 !(callee && g_str_has_prefix(ir_raw_name(callee), "llvm.lifetime.")) &&
                 !(LLVMIsAAddrSpaceCastInst(user) && trace_variable(trace, user)))
            return false;
    }
    return true;
}

static bool trace_source(PointerTrace *trace, LLVMValueRef source)
{
    if (LLVMIsAArgument(source))
        return trace_parameter(trace, source);
    LLVMValueRef place =
        LLVMIsALoadInst(source) ? ir_underlying_pointer(LLVMGetOperand(source, 0)) : NULL;
    return place && LLVMIsAAllocaInst(place) && trace_variable(trace, place);
}

bool is_from_read_parameter(const Program *program, const IrFunction *optimised,
                            const IrValue *pointer)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    PointerTrace trace = {program, optimised, sources};
    g_ptr_array_add(sources, pointer->llvm);
    for (guint i = 0; i < sources->len; i++) {
        LLVMValueRef source = ir_underlying_pointer(sources->pdata[i]);
        if (g_hash_table_add(seen, source) && !trace_source(&trace, source))
            return false;
    }
    return true;
}
