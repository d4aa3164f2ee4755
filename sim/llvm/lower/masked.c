// The intrinsics that access the elements of a vector under a mask.
#include "sim/llvm/lower/builder.h"

// The operands are [value,] pointer or pointers, mask[, what masked-off elements read as].
RegisterList lower_masked_access(LowerBuilder *b, LLVMValueRef call)
{
    bool loads = ir_value_has_result(b->origin);
    RegisterList data = builder_operand_registers(b, call, loads ? 2 : 0),
                 pointers = builder_operand_registers(b, call, !loads);
    RegisterList mask = builder_operand_registers(b, call, !loads + 1),
                 result = builder_new_list(b, loads ? data.count : 0);
    ScalarType type = data.regs[0].type;
    if (involves_wide_type(call) || has_opaque_element(data) || has_opaque_element(pointers) ||
        type.width % 8 || pointers.regs[0].type.width > 64)
        return builder_emit_unmodelled(b, call, !loads);
    for (uint32_t i = 0; i < data.count; i++) {
        Reg pointer = element_or_scalar(pointers, i);
        Op op = {.operands = {pointer, loads ? mask.regs[i] : data.regs[i],
                              loads ? (Reg){0} : mask.regs[i]},
                 .immediate = pointers.count == 1 ? i * size_in_memory(type) : 0};
        if (loads)
            result.regs[i] = builder_select(
                b, mask.regs[i], builder_emit_value(b, run_guarded_load, type, op), data.regs[i]);
        else
            builder_emit(b, run_guarded_store, op);
    }
    return result;
}
