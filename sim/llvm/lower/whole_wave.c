// The instructions that an operand of strict.wwm, strict.wqm or wqm is computed from. They run with
// more lanes on, each where it stands.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"
#include "ir/target.h"
#include "ir/version/api.h"
#include "sim/llvm/describe/literal.h"

static bool calls(const IrValue *value, const char *intrinsic)
{
    return value->opcode == LLVMCall && ir_is_intrinsic(value->llvm, intrinsic);
}

// From gfx11 on these exchange values between lanes, so the backend computes them with helpers.
static bool is_dual_source_export(const IrValue *value)
{
    return calls(value, "llvm.amdgcn.exp") &&
           literal_bits(LLVMGetOperand(value->llvm, 0)) - EXPORT_DUAL_SOURCE < 2 &&
           ir_target(value->function).generation >= 11;
}

// The mode that a call asks for its operands, or 0.
static LaneMode mode_asked(const IrValue *value)
{
    return calls(value, "llvm.amdgcn.strict.wwm") || calls(value, "llvm.amdgcn.wwm")
               ? LANES_WHOLE_WAVE
           : calls(value, "llvm.amdgcn.strict.wqm") ? LANES_WHOLE_QUADS
           : calls(value, "llvm.amdgcn.wqm") || calls(value, "llvm.amdgcn.softwqm") ||
                   is_dual_source_export(value)
               ? LANES_WITH_HELPERS
               : 0;
}

bool asks_for_helpers(const IrFunction *function)
{
    g_autofree char *of_results = ir_string_attribute(function->llvm, "amdgpu-ps-wqm-outputs");
    bool asks = of_results != NULL;
    for (const IrValue *at = function->values; at < function->values + function->value_count; at++)
        asks |= (calls(at, "llvm.amdgcn.wqm") && LLVMGetFirstUse(at->llvm)) ||
                is_dual_source_export(at);
    return asks;
}

// Idle lanes must not take part in what has an effect. Helper lanes do follow branches.
static bool can_join(const IrValue *value, LaneMode mode)
{
    if (!value || !value->block || value->opcode == LLVMAlloca || value->opcode == LLVMAtomicRMW ||
        value->opcode == LLVMAtomicCmpXchg || LLVMIsATerminatorInst(value->llvm))
        return false;
    if (value->opcode == LLVMPHI)
        return mode == LANES_WITH_HELPERS;
    size_t length;
    return value->opcode != LLVMCall ||
           (ir_intrinsic_name(value->llvm, &length) && !ir_is_token(value) &&
            (mode != LANES_WHOLE_QUADS || !calls(value, "llvm.amdgcn.set.inactive")));
}

static void add_members(const IrValue *root, LaneMode mode, uint8_t *modes)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    for (unsigned i = 0; i < LLVMGetNumArgOperands(root->llvm); i++)
        g_ptr_array_add(work, LLVMGetOperand(root->llvm, i));
    while (work->len) {
        const IrValue *value = ir_function_value(root->function, work->pdata[--work->len]);
        if (!can_join(value, mode) || modes[value->index] & mode)
            continue;
        modes[value->index] |= mode;
        int first = mode == LANES_WHOLE_WAVE && calls(value, "llvm.amdgcn.set.inactive");
        for (int i = first; i < LLVMGetNumOperands(value->llvm); i++)
            g_ptr_array_add(work, LLVMGetOperand(value->llvm, i));
    }
}

uint8_t *find_lane_modes(const IrFunction *function)
{
    uint8_t *modes = g_new0(uint8_t, function->value_count);
    for (const IrValue *at = function->values; at < function->values + function->value_count; at++)
        if (mode_asked(at))
            add_members(at, mode_asked(at), modes);
    return modes;
}

RegisterList widen_operand(LowerBuilder *b, const IrValue *operand)
{
    RegisterList list = b->values[operand->index];
    uint8_t needed = strict_mode(b, b->origin);
    if (!needed)
        return list;
    if (strict_mode(b, operand) >= needed)
        return b->wide_values[operand->index];
    return builder_emit_each(b, run_widen, list, !operand->block && ir_argument_is_scalar(operand));
}
