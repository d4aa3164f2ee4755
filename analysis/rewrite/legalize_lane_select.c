// legalize-lane-select: the hardware takes some operands from a scalar register. Where the analysis
// cannot prove one uniform, read its first lane, as the backend would.
#include "analysis/rewrite/first_lane.h"
#include "analysis/rewrite/pass.h"
#include "analysis/uniformity/uniformity.h"
#include "ir/attributes.h"
#include "ir/intrinsics.h"
#include "ir/text.h"

static bool must_be_uniform(LLVMValueRef call, unsigned operand)
{
    const IrIntrinsic *intrinsic = ir_intrinsic_of(call);
    return ir_operand_has_role(intrinsic, operand, ROLE_UNIFORM) ||
           (ir_attribute(call, operand + 1, "inreg") && is_passed_by_value(call, operand));
}

static void legalize_call(const UniformityInfo *uniformity, const IrValue *call, RewriteLog *log)
{
    const IrFunction *function = call->function;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call->llvm); i++) {
        LLVMValueRef operand = LLVMGetOperand(call->llvm, i);
        if (uniformity_of_use(uniformity, call, i) != UNIFORMITY_DIVERGENT ||
            !must_be_uniform(call->llvm, i) ||
            !first_lane_takes(function->module, LLVMTypeOf(operand)))
            continue;
        rewrite_log(log, function, "put readfirstlane on %s, operand %u of %s in block %s",
                    ir_value_name(ir_function_value(function, operand)), i + 1,
                    ir_value_has_result(call) ? ir_value_name(call) : "a call",
                    ir_block_name(call->block));
        first_lane_wrap(call, i);
    }
}

void legalize_lane_select(IrModule *module, RewriteLog *log)
{
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        g_autoptr(UniformityInfo) uniformity = uniformity_new(function);
        for (uint32_t j = function->argument_count; j < function->value_count; j++)
            if (function->values[j].opcode == LLVMCall)
                legalize_call(uniformity, &function->values[j], log);
    }
}
