// Functions that need a host, and so are known by name rather than run: printf, assert and malloc.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"

typedef struct {
    const char *name;
    PrintStep step;
    unsigned least_inputs;
} PrintFunction;

static const PrintFunction printers[] = {
    {"printf", PRINT_WHOLE, 1},
    {"__ockl_printf_begin", PRINT_BEGIN},
    {"__ockl_printf_append_string_n", PRINT_STRING, 4},
    {"__ockl_printf_append_args", PRINT_NUMBERS, 10},
    {"__ockl_fprintf_stdout_begin", PRINT_BEGIN},
    {"__ockl_fprintf_stderr_begin", PRINT_BEGIN},
    {"__ockl_fprintf_append_string_n", PRINT_STRING, 4},
    {"__ockl_fprintf_append_args", PRINT_NUMBERS, 10},
    // All that is left where those were inlined.
    {"__ockl_hostcall_internal", PRINT_HOST_CALL, 9},
};

static RegisterList lower_print(LowerBuilder *b, LLVMValueRef call, const PrintFunction *printer)
{
    unsigned count = LLVMGetNumArgOperands(call);
    // The optimizer has dropped arguments, and nothing says which.
    if (count < printer->least_inputs)
        return builder_emit_unmodelled(b, call, false);
    RegisterList inputs = builder_argument_registers(b, call);
    if (inputs.count < printer->least_inputs)
        return builder_emit_unmodelled(b, call, false);
    builder_emit(b, run_print, (Op){.inputs = inputs, .detail = &printer->step});
    return ir_value_has_result(b->origin) ? lower_constant(b, LLVMConstNull(LLVMTypeOf(call)))
                                          : (RegisterList){0};
}

bool lower_runtime_call(LowerBuilder *b, LLVMValueRef call, RegisterList *result)
{
    LLVMValueRef callee = ir_callee(call);
    const char *name = callee ? ir_raw_name(callee) : "";
    if (g_str_equal(name, "__assert_fail") || g_str_equal(name, "__assertfail")) {
        builder_emit_stop(b, FAULT_TRAP, "an assertion fails");
        *result = builder_new_registers(b, LLVMTypeOf(call));
        return true;
    }
    // The heap is set up by the host.
    if (g_str_has_prefix(name, "__ockl_dm_")) {
        *result = builder_emit_unmodelled(b, call, false);
        return true;
    }
    if (g_str_equal(name, "__printf_alloc")) {
        b->program->has_opencl_printf = true;
        *result = lower_printf_allocation(b, call);
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(printers); i++) {
        if (g_str_equal(name, printers[i].name)) {
            b->program->has_opencl_printf |= printers[i].step == PRINT_WHOLE;
            *result = lower_print(b, call, &printers[i]);
            return true;
        }
    }
    return false;
}
