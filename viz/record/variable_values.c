// Works out a source variable from the IR values that its debug records name.
#include "viz/record/watch.h"

#include "sim/llvm/describe/literal.h"
#include "sim/llvm/describe/types.h"

static LaneCell cell_of_constant(const IrModule *module, LLVMValueRef constant)
{
    LaneCell cell = {0};
    ScalarType type = scalar_type_of(module, LLVMTypeOf(constant));
    bool is_number = (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) &&
                     !has_members(LLVMTypeOf(constant)) && type.kind != KIND_OPAQUE;
    char *printed = LLVMPrintValueToString(constant);
    cell.digest = is_number ? (uint64_t)literal_bits(constant) : g_str_hash(printed);
    cell.marks = LLVMIsUndef(constant) ? MARK_UNDEF : 0;
    if (is_number)
        g_strlcpy(cell.text, lane_text(defined_lane(literal_bits(constant)), type, false).text,
                  sizeof cell.text);
    else
        g_strlcpy(cell.text,
                  LLVMIsNull(constant)    ? "0"
                  : LLVMIsUndef(constant) ? "undef"
                                          : "a constant",
                  sizeof cell.text);
    LLVMDisposeMessage(printed);
    return cell;
}

static void hold_operand(Recording *recording, LLVMValueRef operand, uint32_t step, Mask lanes,
                         Holding *holding)
{
    const IrFunction *function = step_value(recording, step)->function;
    const IrValue *value = ir_function_value(function, operand);
    if (value) {
        snapshots_held(recording, value, step, lanes, holding);
        return;
    }
    LaneCell cell = cell_of_constant(function->module, operand);
    FOR_EACH_LANE (lane, lanes)
        holding->cells[lane] = cell;
}

static void evaluate(Recording *recording, const DebugVariable *variable, uint32_t step, Mask lanes,
                     Holding *holding)
{
    const Formula *formula = &debug_assignment(variable, step_value(recording, step))->formula;
    g_autofree Holding *operands = g_new(Holding, MAX(formula->operand_count, 1));
    for (unsigned i = 0; i < formula->operand_count; i++)
        hold_operand(recording, formula->operands[i], step, lanes, &operands[i]);
    FOR_EACH_LANE (lane, formula->operand_count ? lanes : 0) {
        LaneCell cell = operands[0].cells[lane];
        uint64_t numbers[MAX_FORMULA_OPERANDS];
        for (unsigned i = 0; i < formula->operand_count; i++) {
            const LaneCell *operand = &operands[i].cells[lane];
            numbers[i] = operand->digest;
            cell = operand->marks || operand->step == NO_STEP ? *operand : cell;
        }
        bool is_number = variable->width && variable->width <= 64;
        if (cell.step == NO_STEP || (!is_number && formula->step_count > 1))
            continue;
        if (is_number && !cell.marks) {
            cell.digest = formula_evaluate(formula, numbers) & low_bits(variable->width);
            g_strlcpy(cell.text,
                      lane_text(defined_lane(cell.digest), integer_type(variable->width),
                                variable->is_unsigned)
                          .text,
                      sizeof cell.text);
        }
        cell.step = step;
        cell.sources = 0;
        holding->cells[lane] = cell;
    }
}

void variable_held(Recording *recording, const DebugVariable *variable, uint32_t step, Mask lanes,
                   Holding *holding)
{
    holding_reset(holding);
    for (lanes &= recording->visits->live; lanes && step < recording->step_count; step--) {
        Mask set = recording->steps[step].exec & lanes;
        if (set && debug_assignment(variable, step_value(recording, step))) {
            evaluate(recording, variable, step, set, holding);
            lanes &= ~set;
        }
    }
    holding_group(holding);
}
