// Lowers a function block by block, each after the blocks that dominate it.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/position.h"
#include "ir/structure.h"
#include "sim/llvm/describe/order.h"

bool is_believed_uniform(const LowerBuilder *b, const IrValue *value)
{
    const Verdicts *verdicts = b->program->options.scalarize;
    return verdicts && verdicts_uniform(verdicts, value);
}

void emit_observation(LowerBuilder *b, Event event, RegisterList shown)
{
    Handler *handler = event == EVENT_VALUE      ? run_observe
                       : event == EVENT_DECISION ? run_observe_decision
                                                 : run_observe_comparison;
    if (b->program->options.events & event)
        builder_emit(b, handler,
                     (Op){.inputs = shown,
                          .immediate = (uint64_t)b->function->index << 32 | b->origin->index});
}

static RegisterList shared_registers(LowerBuilder *b, const IrValue *value)
{
    RegisterList list = builder_new_registers(b, LLVMTypeOf(value->llvm));
    for (uint32_t i = 0; i < list.count; i++) {
        builder_virtual(b, list.regs[i])->is_shared = true;
        builder_virtual(b, list.regs[i])->home = value->block;
    }
    return list;
}

static void declare_values(LowerBuilder *b)
{
    const IrFunction *function = b->function;
    b->values = g_new0(RegisterList, function->value_count);
    b->scalars = g_new0(RegisterList, function->value_count);
    for (uint32_t i = 0; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        if (!value->block || value->opcode == LLVMPHI)
            b->values[i] = shared_registers(b, value);
        if (value->opcode == LLVMPHI && is_believed_uniform(b, value))
            b->scalars[i] = shared_registers(b, value);
    }
    b->code->parameters = builder_concatenate(b, b->values, function->argument_count);
}

static void finish_value(LowerBuilder *b, const IrValue *value, RegisterList result)
{
    if (value->opcode != LLVMPHI && is_believed_uniform(b, value))
        result = builder_emit_each(b, run_first_lane, result, false);
    b->values[value->index] = result;
    emit_observation(b, EVENT_VALUE, result);
}

static void lower_argument(LowerBuilder *b, const IrValue *argument)
{
    b->origin = argument;
    finish_value(b, argument, b->values[argument->index]);
    LLVMAttributeRef byval = ir_argument_attribute(argument, "byval");
    Reg original = byval ? b->values[argument->index].regs[0] : (Reg){0};
    if (!byval || original.type.space != SPACE_PRIVATE)
        return;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(byval);
    Reg copy = emit_alloca(b, type, builder_integer(b, 32, 1), original.type);
    Reg size = builder_integer(b, 64, LLVMABISizeOfType(b->module->layout, type));
    builder_emit(b, run_move_bytes, (Op){.operands = {copy, original, size}});
    b->values[argument->index] = builder_single(b, copy);
}

// A scalar register that no edge has written holds garbage.
static void emit_prologue(LowerBuilder *b)
{
    const IrFunction *function = b->function;
    for (uint32_t i = 0; i < function->argument_count; i++)
        lower_argument(b, &function->values[i]);
    b->origin = function->blocks[0].instructions;
    for (uint32_t i = 0; i < function->value_count; i++) {
        for (uint32_t j = 0; j < b->scalars[i].count; j++) {
            Reg scalar = b->scalars[i].regs[j];
            Reg garbage = builder_constant(
                b, scalar.type, with_marks(defined_lane(0), MARK_UNDEF, scalar.type.width));
            builder_emit(b, run_first_lane,
                         (Op){.result = scalar, .operands = {garbage}, .immediate = true});
        }
    }
}

static RegisterList lower_phi(LowerBuilder *b, const IrValue *phi)
{
    RegisterList value = b->values[phi->index], scalar = b->scalars[phi->index];
    for (uint32_t i = 0; i < scalar.count; i++)
        builder_emit(b, run_copy, (Op){.result = value.regs[i], .operands = {scalar.regs[i]}});
    OpFlags flags = lower_flags(phi->llvm);
    if (!flags)
        return value;
    RegisterList screened = builder_new_list(b, value.count);
    for (uint32_t i = 0; i < value.count; i++)
        screened.regs[i] = builder_emit_operation(
            b, OP_POISON_UNLESS, value.regs[i].type,
            (Op){.operands = {value.regs[i], builder_integer(b, 1, true)}, .flags = flags});
    return screened;
}

void emit_fence(LowerBuilder *b, MemoryOrder order)
{
    if (b->program->options.events & EVENT_FENCE)
        builder_emit(b, run_fence, (Op){.order = order});
}

static void emit_lockstep(LowerBuilder *b, const IrValue *value)
{
    if (b->program->options.events & EVENT_LOCKSTEP &&
        (ir_holds_memory(value) || ir_exchanges_values(value)))
        builder_emit(b, run_observe_lockstep, (Op){.immediate = ir_holds_memory(value)});
}

static void lower_instruction(LowerBuilder *b, const IrValue *value)
{
    if (value == ir_block_terminator(value->block)) {
        lower_terminator(b, value);
        return;
    }
    uint8_t mode = strict_mode(b, value);
    if (mode)
        builder_emit(b, run_enter_whole_wave, (Op){.immediate = mode == LANES_WHOLE_QUADS});
    finish_value(b, value,
                 value->opcode == LLVMPHI ? lower_phi(b, value)
                                          : lower_operation(b, value->llvm, value->opcode));
    emit_lockstep(b, value);
    if (!mode)
        return;
    builder_emit(b, run_leave_whole_wave, (Op){0});
    // Ordinary users get a copy, so that a lane which has left a loop keeps its own round's value.
    b->wide_values[value->index] = b->values[value->index];
    b->values[value->index] = builder_emit_each(b, run_copy, b->values[value->index], 0);
}

static void lower_block(LowerBuilder *b, const IrBlock *block)
{
    uint32_t slot = b->slot_of[block->index];
    b->code->slots[slot] =
        (CodeSlot){.block = block, .first_op = b->ops->len, .steps = block->instruction_count};
    b->origin = block->instructions;
    emit_split(b, slot);
    if (b->program->options.events & EVENT_BLOCK)
        builder_emit(b, run_observe_block, (Op){0});
    if (block->index == 0)
        emit_prologue(b);
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        b->origin = &block->instructions[i];
        emit_rejoin(b, &slot);
        lower_instruction(b, b->origin);
    }
}

// The headers of the cycles that start at a place in the order, outermost first.
static void lower_headers(LowerBuilder *b, uint32_t position)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    for (const IrCycle *cycle = b->cycles->innermost[b->cycles->order[position]->index];
         cycle && cycle->first == position; cycle = cycle->parent)
        g_ptr_array_add(headers, cycle->header);
    while (headers->len)
        lower_block(b, headers->pdata[--headers->len]);
}

static void lower_blocks(LowerBuilder *b)
{
    for (uint32_t i = 0; i < b->cycles->order_count; i++) {
        const IrBlock *block = b->cycles->order[i];
        const IrCycle *cycle = b->cycles->innermost[block->index];
        if (cycle && cycle->first == i)
            lower_headers(b, i);
        if (!cycle || cycle->header != block)
            lower_block(b, block);
    }
}

static bool is_set(LLVMValueRef function, const char *attribute)
{
    g_autofree char *value = ir_string_attribute(function, attribute);
    return g_strcmp0(value, "true") == 0;
}

// Older passes take these for fast-math flags on every instruction.
static OpFlags openness_flags(const IrFunction *function)
{
    return (is_set(function->llvm, "unsafe-fp-math")
                ? FLAG_RELAXED | FLAG_LOOSE | FLAG_NO_SIGNED_ZEROS
                : 0) |
           (is_set(function->llvm, "no-signed-zeros-fp-math") ? FLAG_NO_SIGNED_ZEROS : 0) |
           (ir_is_linked_in(function) ? FLAG_FIXED : 0);
}

static OpFlags promised_flags(LLVMValueRef function)
{
    return (is_set(function, "no-nans-fp-math") ? FLAG_NO_NANS : 0) |
           (is_set(function, "no-infs-fp-math") ? FLAG_NO_INFINITIES : 0);
}

static OpFlags denormal_flags(LLVMValueRef function)
{
    Flushing single = ir_flushing(function, true), others = ir_flushing(function, false);
    return (single.inputs ? FLAG_FLUSH_SINGLE_INPUTS : 0) |
           (single.results ? FLAG_FLUSH_SINGLE_RESULTS : 0) |
           (others.inputs ? FLAG_FLUSH_OTHER_INPUTS : 0) |
           (others.results ? FLAG_FLUSH_OTHER_RESULTS : 0);
}

static bool is_too_large(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return has_members(type) && shape_count(type) > MAX_ELEMENTS;
}

static bool check_value_sizes(const IrFunction *function, GError **error)
{
    for (uint32_t i = 0; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        bool too_large = is_too_large(value->llvm);
        for (int j = value->block ? LLVMGetNumOperands(value->llvm) : 0; j-- > 0;)
            too_large |= is_too_large(LLVMGetOperand(value->llvm, j));
        if (too_large) {
            g_autofree char *position = position_format(ir_value_position(value));
            return error_fail(
                error, ERROR_INPUT,
                "%s: a value's type is past the limit of %d elements, or of %d levels", position,
                MAX_ELEMENTS, IR_MAX_NESTING);
        }
    }
    return true;
}

static void tune(LowerBuilder *b)
{
    coalesce_phis(b);
    if (b->code->index == 0)
        hoist_invariants(b);
    choose_linear_handlers(b);
}

bool lower_function(Program *program, Code *code, GError **error)
{
    const IrFunction *function = code->function;
    if (!check_value_sizes(function, error))
        return false;
    IrCycles *mirrored = program->options.mirrored ? ir_cycles_new_mirrored(function) : NULL;
    LowerBuilder b = builder_new(program, code);
    b.cycles = mirrored ? mirrored : ir_cycles(function);
    b.flags |= denormal_flags(function->llvm) |
               (program->options.as_in_llc ? promised_flags(function->llvm) : 0) |
               (program->options.track_nondeterminism ? openness_flags(function) : 0);
    b.lane_modes = find_lane_modes(function);
    b.wide_values = g_new0(RegisterList, function->value_count);
    b.live_tokens = ir_live_tokens_new(function);
    b.tokens = b.live_tokens ? g_new0(Reg, function->value_count) : NULL;
    b.is_structured = program->options.scalarize &&
                      ir_is_structured(function, program->options.scalarize, EDGES_IN_ANY_ORDER);
    declare_values(&b);
    assign_slots(&b);
    lower_blocks(&b);
    for (CodeSlot *slot = code->slots; !b.error && slot < code->slots + code->slot_count; slot++)
        slot->origin = g_array_index(b.ops, Op, slot->first_op).origin;
    if (!b.error && program->is_tuned)
        tune(&b);
    if (!b.error)
        assign_registers(&b);
    ir_cycles_free(mirrored);
    return builder_finish(&b, error);
}
