// Calls of functions.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"
#include "ir/libraries.h"

static RegisterList lower_arguments(LowerBuilder *b, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree RegisterList *arguments = g_new(RegisterList, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        arguments[i] = keep_attribute_promises(b, builder_registers_of(b, operand),
                                               LLVMTypeOf(operand), call, i + 1);
        if (ir_attribute(call, i + 1, "inreg"))
            arguments[i] = builder_emit_each(b, run_scalar_argument, arguments[i], i);
    }
    return builder_concatenate(b, arguments, count);
}

// A pass that knows a math function by name may replace it with something that rounds otherwise.
// How far off that may be depends on the call's flags, and on its first two arguments.
static RegisterList as_library_result(LowerBuilder *b, LLVMValueRef call, const Op *made)
{
    RegisterList result = builder_concatenate(b, &made->outputs, 1);
    for (uint32_t i = 0; i < result.count; i++) {
        if (!is_float(result.regs[i].type))
            continue;
        Op op = {.operands = {result.regs[i]}, .flags = lower_flags(call)};
        for (unsigned j = 0, count = 1; j < MIN(LLVMGetNumArgOperands(call), 2); j++) {
            RegisterList argument = builder_operand_registers(b, call, j);
            if ((argument.count == 1 || argument.count == result.count) &&
                argument.regs[0].type.kind == result.regs[i].type.kind)
                op.operands[count++] = element_or_scalar(argument, i);
        }
        result.regs[i] = builder_emit_operation(b, OP_LIBRARY_RESULT, result.regs[i].type, op);
    }
    return result;
}

// A call that is known to give the same in all lanes must answer from its arguments alone. One that
// a pass may merge with another may also look at what they point to.
static uint64_t stand_in_traits(LLVMValueRef call)
{
    bool is_uniform = ir_attribute(call, LLVMAttributeFunctionIndex, "nodivergencesource") ||
                      ir_attribute(call, LLVMAttributeReturnIndex, "inreg");
    bool has_state = ir_call_may_write(call) && !ir_call_uses_only_arguments(call);
    return (ir_call_has_effect(call) ? STAND_IN_HAS_EFFECT : 0) | (is_uniform  ? 0
                                                                   : has_state ? STAND_IN_VARIES
                                                                               : STAND_IN_READS);
}

static Reg cast_pointer(LowerBuilder *b, Reg pointer, ScalarType type)
{
    return builder_emit_operation(b, OP_ADDRSPACECAST, type, (Op){.operands = {pointer}});
}

// An asynchronous copy in a library that is older than the clang which calls it.
static RegisterList lower_call_with_event(LowerBuilder *b, const IrFunction *callee, Op op)
{
    LLVMTypeRef event = LLVMGetReturnType(LLVMGlobalGetValueType(callee->llvm));
    Reg *last = &op.inputs.regs[op.inputs.count - 1];
    ScalarType own = last->type;
    *last = cast_pointer(b, *last, scalar_type_of(b->module, event));
    op.outputs = builder_new_registers(b, event);
    op.detail = program_code(b->program, callee);
    builder_emit(b, run_call, op);
    return builder_single(b, cast_pointer(b, op.outputs.regs[0], own));
}

static RegisterList lower_function_call(LowerBuilder *b, LLVMValueRef call)
{
    RegisterList known;
    if (lower_runtime_call(b, call, &known))
        return known;
    LLVMValueRef callee = ir_callee(call);
    const IrFunction *defined = ir_module_function(b->module, callee);
    Op op = {.inputs = lower_arguments(b, call),
             .outputs = builder_new_registers(b, LLVMTypeOf(call)),
             .immediate = defined ? 0 : stand_in_traits(call)};
    if (defined && ir_uses_libraries(b->module) &&
        ir_differ_only_in_events(LLVMGetCalledFunctionType(call), LLVMGlobalGetValueType(callee)))
        return lower_call_with_event(b, defined, op);
    if (!callee || !ir_call_matches(call, callee)) {
        // A direct call that does not match its callee meets its fault there too.
        op.operands[0] = builder_registers_of(b, LLVMGetCalledValue(call)).regs[0];
        emit_helper_check(b, op.operands[0]);
        builder_emit(b, run_indirect_call, op);
    } else if (defined) {
        op.detail = program_code(b->program, defined);
        builder_emit(b, run_call, op);
        if (b->program->options.track_nondeterminism && ir_is_linked_in(defined) &&
            !ir_is_linked_in(b->function))
            return as_library_result(b, call, &op);
    } else {
        builder_emit(b, run_external_call, op);
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            if (ir_attribute(call, i + 1, "returned") &&
                LLVMTypeOf(call) == LLVMTypeOf(LLVMGetOperand(call, i)))
                op.outputs = builder_operand_registers(b, call, i);
        if (ir_attribute(call, LLVMAttributeFunctionIndex, "noreturn"))
            builder_emit_stop(b, FAULT_TRAP, "a call of a function that does not return");
    }
    return op.outputs;
}

RegisterList lower_call(LowerBuilder *b, LLVMValueRef call)
{
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return lower_assembly(b, call);
    size_t length;
    const char *intrinsic = ir_intrinsic_name(call, &length);
    RegisterList result =
        intrinsic ? lower_intrinsic(b, call, intrinsic, length) : lower_function_call(b, call);
    // What LLVM declares about an intrinsic's result holds by its meaning, and the launch obeys the
    // ranges that passes put on ids.
    if (intrinsic && (!LLVMGetCallSiteAttributeCount(call, LLVMAttributeReturnIndex) ||
                      !LLVMGetNumArgOperands(call)))
        return result;
    result = keep_attribute_promises(b, result, LLVMTypeOf(call), call, LLVMAttributeReturnIndex);
    return keep_metadata_promises(b, result, call);
}
