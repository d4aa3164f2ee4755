// What only shaders do: end or demote lanes, interpolate attributes, and export.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"
#include "sim/llvm/describe/literal.h"
#include "sim/value/floats.h"

#include <string.h>

static bool name_has(LLVMValueRef call, const char *part)
{
    size_t length;
    const char *name = ir_intrinsic_name(call, &length);
    return g_strstr_len(name, (gssize)length, part);
}

static bool is_set(LLVMValueRef call, unsigned position)
{
    return !LLVMIsNull(LLVMGetOperand(call, position));
}

void emit_helper_check(LowerBuilder *b, Reg condition)
{
    if (b->program->has_helpers)
        builder_emit(b, run_end_lost_helpers, (Op){.operands = {condition}});
}

// Without whole-quad mode nothing needs a demoted lane.
RegisterList lower_kill(LowerBuilder *b, LLVMValueRef call)
{
    Reg stays = builder_operand(b, call, 0);
    emit_helper_check(b, stays);
    builder_emit(b, b->program->has_helpers && name_has(call, "demote") ? run_demote : run_kill,
                 (Op){.operands = {stays}});
    return (RegisterList){0};
}

// The elements that `enabled` has a bit for go to their places in the lanes' four words.
static void emit_export(LowerBuilder *b, uint64_t variable, RegisterList elements, unsigned enabled)
{
    Reg pointer =
        builder_emit_value(b, run_export_address, (ScalarType){KIND_POINTER, 64, SPACE_GLOBAL},
                           (Op){.immediate = variable});
    FOR_EACH_LANE (i, enabled & low_bits(elements.count)) {
        unsigned size = size_in_memory(elements.regs[i].type);
        builder_emit(b, run_store,
                     (Op){.operands = {pointer, elements.regs[i]},
                          .immediate = i * size,
                          .alignment = size});
    }
}

// The last two operands are "done", and the row or the "valid mask" flag, which gfx11 has dropped.
static void emit_control(LowerBuilder *b, LLVMValueRef call, unsigned target)
{
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    bool has_row = name_has(call, ".row"),
         is_valid_mask = !has_row && b->program->target.generation < 11 && is_set(call, last);
    Reg flags = builder_integer(b, 32,
                                (is_set(call, last - 1) ? EXPORT_DONE : 0) |
                                    (is_valid_mask ? EXPORT_VALID_MASK : 0));
    RegisterList row = has_row ? builder_emit_each(b, run_scalar_argument,
                                                   builder_operand_registers(b, call, last), last)
                               : (RegisterList){0};
    emit_export(b, export_address(b->program, target, EXPORT_CONTROL, flags.type),
                builder_concatenate(b, (RegisterList[]){builder_single(b, flags), row}, 2), ~0U);
}

// The first operands are the target, the mask of channels, and the channels. llc adds exports
// without channels as it needs them, so those are compared only between two pieces of IR.
RegisterList lower_export(LowerBuilder *b, LLVMValueRef call)
{
    enum { FIRST_CHANNEL = 2, MAX_CHANNELS = 4 };
    unsigned target = literal_bits(LLVMGetOperand(call, 0)) & 63,
             count = LLVMGetNumArgOperands(call) - 2 - FIRST_CHANNEL,
             enabled = target == EXPORT_NULL ? 0 : literal_bits(LLVMGetOperand(call, 1)) & 15;
    RegisterList channels[MAX_CHANNELS];
    for (unsigned i = 0; i < count; i++)
        channels[i] = builder_operand_registers(b, call, FIRST_CHANNEL + i);
    RegisterList elements = builder_concatenate(b, channels, count);
    if (elements.count != MAX_CHANNELS || elements.regs[0].type.width * MAX_CHANNELS != 32 * count)
        return builder_emit_gap(b, call, true, "an export of this type");
    if (enabled)
        emit_export(b, export_address(b->program, target, EXPORT_CHANNELS, elements.regs[0].type),
                    elements, enabled);
    if (enabled || !b->program->options.as_in_llc)
        emit_control(b, call, target);
    return (RegisterList){0};
}

// The call has the channel and the attribute from `position` on, and M0 last.
static Reg emit_term(LowerBuilder *b, LLVMValueRef call, unsigned position, PlaneTerm term)
{
    if (literal_bits(LLVMGetOperand(call, position)) > 3 ||
        literal_bits(LLVMGetOperand(call, position + 1)) > 63)
        return builder_emit_gap(b, LLVMConstNull(LLVMFloatTypeInContext(b->module->context)), false,
                                "a channel past 3 or an attribute past 63")
            .regs[0];
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    Reg primitives =
        builder_emit_each(b, run_scalar_argument, builder_operand_registers(b, call, last), last)
            .regs[0];
    return builder_emit_value(b, run_attribute_term, FLOAT_TYPE,
                              (Op){.operands = {builder_operand(b, call, position + 1),
                                                builder_operand(b, call, position), primitives},
                                   .immediate = term});
}

RegisterList lower_parameter_load(LowerBuilder *b, LLVMValueRef call)
{
    if (!name_has(call, ".mov"))
        return builder_single(b, emit_term(b, call, 0, PLANE_TERM_COUNT));
    LLVMValueRef term = LLVMGetOperand(call, 0);
    return LLVMIsAConstantInt(term) && literal_bits(term) < PLANE_TERM_COUNT
               ? builder_single(b, emit_term(b, call, 1, literal_bits(term)))
               : builder_emit_gap(b, call, false, "a parameter other than P0, P10 and P20");
}

static Reg widen_half(LowerBuilder *b, Reg word, bool is_high)
{
    LLVMTypeRef pair = LLVMVectorType(LLVMHalfTypeInContext(b->module->context), 2);
    Reg half = builder_reinterpret(b, builder_single(b, word), pair).regs[is_high];
    return builder_emit_operation(b, OP_FPEXT, FLOAT_TYPE, (Op){.operands = {half}});
}

// slope * weight + start. With halves, the second step takes a float and gives a half.
static RegisterList emit_step(LowerBuilder *b, LLVMValueRef call, Reg slope, Reg weight, Reg start,
                              bool is_high)
{
    bool has_halves = name_has(call, ".f16"), is_second = name_has(call, ".p2");
    slope = has_halves ? widen_half(b, slope, is_high) : slope;
    start = has_halves && !is_second ? widen_half(b, start, is_high) : start;
    Reg sum =
        builder_emit_operation(b, OP_FMA, FLOAT_TYPE, (Op){.operands = {slope, weight, start}});
    return builder_single(
        b, has_halves && is_second
               ? builder_emit_operation(b, OP_FPTRUNC, HALF_TYPE, (Op){.operands = {sum}})
               : sum);
}

// The operands are: [the first step's result,] the weight, channel, attribute, [high,] M0.
RegisterList lower_interpolation(LowerBuilder *b, LLVMValueRef call)
{
    bool is_second = name_has(call, ".p2");
    Reg slope = emit_term(b, call, is_second + 1, is_second ? PLANE_P20 : PLANE_P10),
        start = is_second ? builder_operand(b, call, 0) : emit_term(b, call, 1, PLANE_P0);
    return emit_step(b, call, slope, builder_operand(b, call, is_second), start,
                     is_set(call, is_second + 3));
}

// A load of parameters fills whole quads, whatever lanes are active.
static Reg emit_from_quad(LowerBuilder *b, LLVMValueRef value, unsigned lane)
{
    if (LLVMIsACallInst(value) && ir_is_intrinsic(value, "llvm.amdgcn.lds.param.load"))
        return emit_term(b, value, 0, term_of_lane(lane));
    return builder_emit_value(
        b, run_from_quad, FLOAT_TYPE,
        (Op){.operands = {builder_registers_of(b, value).regs[0]}, .immediate = lane});
}

// The operands are: the parameters, the weight, the parameters or the first step's result, [high].
RegisterList lower_interpolation_in_quad(LowerBuilder *b, LLVMValueRef call)
{
    bool is_second = name_has(call, ".p2");
    Reg slope = emit_from_quad(b, LLVMGetOperand(call, 0), 1 + is_second),
        start =
            is_second ? builder_operand(b, call, 2) : emit_from_quad(b, LLVMGetOperand(call, 2), 0);
    return emit_step(b, call, slope, builder_operand(b, call, 1), start,
                     name_has(call, ".f16") && is_set(call, 3));
}
