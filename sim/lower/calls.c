// Calls of functions and of inline assembly.
#include "sim/lower/builder.h"

#include "ir/attributes.h"

static bool is_only_comments(const char *assembly, size_t length)
{
    bool in_comment = false;
    for (size_t i = 0; i < length; i++) {
        in_comment = assembly[i] == ';' || (in_comment && assembly[i] != '\n');
        if (!in_comment && !g_ascii_isspace(assembly[i]))
            return false;
    }
    return true;
}

// Assembly with no instruction does nothing, and hands a tied vector operand back. Libraries use
// that to keep the optimizer from moving code.
static Bundle lower_assembly(Builder *b, LLVMValueRef call, LLVMValueRef assembly)
{
    size_t text_length, length;
    const char *text = LLVMGetInlineAsmAsmString(assembly, &text_length);
    const char *raw = LLVMGetInlineAsmConstraintString(assembly, &length);
    g_autofree char *constraints = g_strndup(raw, length);
    bool empty = is_only_comments(text, text_length);
    if (empty && !ir_value_has_result(b->origin))
        return (Bundle){0};
    if (empty && (g_str_equal(constraints, "=v,0") || g_str_has_prefix(constraints, "=v,0,~")) &&
        LLVMTypeOf(call) == LLVMTypeOf(LLVMGetOperand(call, 0)))
        return operand_bundle(b, call, 0);
    return emit_unmodelled(
        b, call,
        !empty && (LLVMGetInlineAsmHasSideEffects(assembly) || strstr(constraints, "memory")));
}

static Bundle lower_arguments(Builder *b, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree Bundle *arguments = g_new(Bundle, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        arguments[i] =
            keep_attribute_promises(b, bundle_of(b, operand), LLVMTypeOf(operand), call, i + 1);
        if (ir_attribute(call, i + 1, "inreg"))
            arguments[i] = emit_each(b, run_scalar_argument, arguments[i], i);
    }
    return concatenate(b, arguments, count);
}

static Bundle lower_function_call(Builder *b, LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    const IrFunction *defined = ir_module_function(b->module, callee);
    Op op = {.inputs = lower_arguments(b, call), .outputs = new_registers(b, LLVMTypeOf(call))};
    if (!callee || !ir_call_matches(call, callee)) {
        // A direct call that does not match its callee meets its fault there too.
        op.operands[0] = bundle_of(b, LLVMGetCalledValue(call)).regs[0];
        emit(b, run_indirect_call, op);
    } else if (defined) {
        op.detail = program_code(b->program, defined);
        emit(b, run_call, op);
    } else {
        emit(b, run_external_call, op);
        if (ir_attribute(call, LLVMAttributeFunctionIndex, "noreturn"))
            emit_stop(b, FAULT_TRAP, "a call of a function that does not return");
    }
    return op.outputs;
}

Bundle lower_call(Builder *b, LLVMValueRef call)
{
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return lower_assembly(b, call, LLVMGetCalledValue(call));
    size_t length;
    const char *intrinsic = ir_intrinsic_name(call, &length);
    Bundle result =
        intrinsic ? lower_intrinsic(b, call, intrinsic, length) : lower_function_call(b, call);
    // What LLVM declares about an intrinsic's result holds by its meaning, and the launch obeys the
    // ranges that passes put on ids.
    if (intrinsic && (!LLVMGetCallSiteAttributeCount(call, LLVMAttributeReturnIndex) ||
                      !LLVMGetNumArgOperands(call)))
        return result;
    result = keep_attribute_promises(b, result, LLVMTypeOf(call), call, LLVMAttributeReturnIndex);
    return keep_metadata_promises(b, result, call);
}
