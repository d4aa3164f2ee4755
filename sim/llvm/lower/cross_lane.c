// Calls of cross-lane intrinsics. The table in ir/intrinsics.c gives the roles of their operands.
#include "sim/llvm/lower/builder.h"

#include "ir/position.h"
#include "sim/llvm/machine/cross_lane.h"

#include <llvm-c/DebugInfo.h>

_Static_assert((int)IR_MAX_INTRINSIC_OPERANDS <= (int)MAX_CROSS_LANE_OPERANDS &&
                   (int)IR_MAX_INTRINSIC_OPERANDS <= (int)MAX_OPERANDS,
               "an Exchange and an Op hold the operands of any row");

static void reject(LowerBuilder *b, const char *reason)
{
    g_autofree char *position = position_format(ir_value_position(b->origin));
    if (!b->error)
        error_fail(&b->error, ERROR_INPUT, "%s: %s, so llc would reject this call", position,
                   reason);
}

// False for a call that a library never makes on this GPU.
static bool check_constants(LowerBuilder *b, LLVMValueRef call, const CrossLaneOp *operation)
{
    uint64_t constants[MAX_CROSS_LANE_OPERANDS] = {0};
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        if (LLVMIsAConstantInt(operand) &&
            LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMIntegerTypeKind &&
            LLVMGetIntTypeWidth(LLVMTypeOf(operand)) <= 64)
            constants[i] = LLVMConstIntGetZExtValue(operand);
    }
    const GpuTarget *target = &b->program->target;
    const char *reason =
        operation->reject ? operation->reject(constants, count, target->gfx) : NULL;
    // Until it is optimized, a library holds the code for all GPUs.
    if (reason && b->program->uses_libraries && !LLVMGetSubprogram(b->function->llvm))
        return false;
    if (reason)
        reject(b, reason);
    return true;
}

static uint16_t operands_with(const IrIntrinsic *intrinsic, OperandRole role)
{
    uint16_t operands = 0;
    for (unsigned i = 0; i < IR_MAX_INTRINSIC_OPERANDS; i++)
        operands |= ir_operand_has_role(intrinsic, i, role) ? OPERAND(i) : 0;
    return operands;
}

// Helper lanes take branches as all others do.
static Handler *handler_for(const LowerBuilder *b, const CrossLaneOp *operation)
{
    return b->program->has_helpers && operation->kind != CROSS_CONTROL_FLOW
               ? run_cross_lane_with_helpers
               : run_cross_lane;
}

static void emit_by_element(LowerBuilder *b, const CrossLaneCall *detail,
                            const RegisterList *operands, RegisterList result)
{
    for (uint32_t element = 0; element < result.count; element++) {
        Op op = {.result = result.regs[element], .immediate = element, .detail = detail};
        for (unsigned i = 0; i < detail->operand_count; i++)
            op.operands[i] = operands[i].regs[detail->data & OPERAND(i) ? element : 0];
        builder_emit(b, handler_for(b, detail->operation), op);
    }
}

RegisterList lower_cross_lane(LowerBuilder *b, LLVMValueRef call, const CrossLaneOp *operation,
                              const IrIntrinsic *intrinsic)
{
    unsigned count = LLVMGetNumArgOperands(call);
    uint16_t data = operands_with(intrinsic, ROLE_DATA);
    if (!intrinsic || count != ir_intrinsic_operand_count(intrinsic) ||
        !check_constants(b, call, operation))
        return builder_emit_unmodelled(b, call, false);
    RegisterList operands[MAX_CROSS_LANE_OPERANDS] = {0},
                 result = builder_new_registers(b, LLVMTypeOf(call));
    for (unsigned i = 0; i < count; i++) {
        operands[i] = builder_operand_registers(b, call, i);
        if (has_opaque_element(operands[i]) || (!(data & OPERAND(i)) && operands[i].count != 1))
            return builder_emit_unmodelled(b, call, false);
    }
    CrossLaneCall *detail = builder_allocate(b, sizeof *detail);
    *detail =
        (CrossLaneCall){operation,
                        count,
                        data,
                        operands_with(intrinsic, ROLE_UNIFORM),
                        .old_is_unspecified = LLVMIsUndef(LLVMGetOperand(call, 0)),
                        .is_whole_quad = b->lane_modes[b->origin->index] & LANES_WITH_HELPERS};
    emit_by_element(b, detail, operands, result);
    return result;
}
