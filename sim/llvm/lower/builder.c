#include "sim/llvm/lower/builder.h"

enum { OPS_PER_VALUE = 3, CHUNK_BYTES = 4096 };

LowerBuilder builder_new(Program *program, Code *code)
{
    guint expected = code->function ? OPS_PER_VALUE * code->function->value_count : 0;
    return (LowerBuilder){
        .program = program,
        .module = program->module,
        .function = code->function,
        .code = code,
        .ops = g_array_sized_new(false, false, sizeof(Op), expected),
        .virtuals = g_array_sized_new(false, false, sizeof(VirtualRegister), expected),
        .constants = g_hash_table_new(NULL, NULL),
        .flags = program->options.track_nondeterminism ? FLAG_TRACK_NONDETERMINISM : 0};
}

bool builder_finish(LowerBuilder *b, GError **error)
{
    g_clear_pointer(&b->ops, g_array_unref);
    g_array_unref(b->virtuals);
    g_hash_table_unref(b->constants);
    g_free(b->values);
    g_free(b->scalars);
    g_free(b->lane_modes);
    g_free(b->wide_values);
    g_free(b->slot_of);
    g_free(b->parking_of);
    ir_live_tokens_free(b->live_tokens);
    g_free(b->tokens);
    if (b->error)
        g_propagate_error(error, b->error);
    return !b->error;
}

void *builder_allocate(LowerBuilder *b, size_t bytes)
{
    bytes = (bytes + _Alignof(max_align_t) - 1) / _Alignof(max_align_t) * _Alignof(max_align_t);
    if (bytes > b->spare_bytes) {
        b->spare_bytes = MAX(bytes, CHUNK_BYTES);
        b->spare = g_malloc0(b->spare_bytes);
        g_ptr_array_add(b->code->allocations, b->spare);
    }
    b->spare_bytes -= bytes;
    return bytes ? b->spare + b->spare_bytes : NULL;
}

Reg builder_new_register(LowerBuilder *b, ScalarType type)
{
    VirtualRegister virtual = {.type = type, .home = b->origin ? b->origin->block : NULL};
    g_array_append_val(b->virtuals, virtual);
    return (Reg){b->virtuals->len - 1, type};
}

Reg builder_constant(LowerBuilder *b, ScalarType type, Lane value)
{
    Reg reg = builder_new_register(b, type);
    builder_virtual(b, reg)->is_constant = true;
    builder_virtual(b, reg)->value = value;
    return reg;
}

Reg builder_integer(LowerBuilder *b, unsigned width, Word bits)
{
    return builder_constant(b, integer_type(width), defined_lane(bits & low_bits(width)));
}

RegisterList builder_new_list(LowerBuilder *b, uint32_t count)
{
    return (RegisterList){builder_allocate(b, count * sizeof(Reg)), count};
}

RegisterList builder_new_registers(LowerBuilder *b, LLVMTypeRef type)
{
    if (is_one_element(type))
        return builder_single(b, builder_new_register(b, scalar_type_of(b->module, type)));
    if (shape_count(type) > MAX_ELEMENTS)
        return (RegisterList){0};
    g_auto(Shape) shape = shape_of(b->module, type);
    RegisterList list = builder_new_list(b, shape.count);
    for (uint32_t i = 0; i < shape.count; i++)
        list.regs[i] = builder_new_register(b, shape.elements[i].type);
    return list;
}

RegisterList builder_single(LowerBuilder *b, Reg reg)
{
    RegisterList list = builder_new_list(b, 1);
    list.regs[0] = reg;
    return list;
}

RegisterList builder_pair(LowerBuilder *b, Reg first, Reg second)
{
    return builder_concatenate(b, &(RegisterList){(Reg[]){first, second}, 2}, 1);
}

RegisterList builder_concatenate(LowerBuilder *b, const RegisterList *parts, uint32_t count)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += parts[i].count;
    RegisterList whole = builder_new_list(b, total);
    for (uint32_t i = 0, at = 0; i < count; i++)
        for (uint32_t j = 0; j < parts[i].count; j++)
            whole.regs[at++] = parts[i].regs[j];
    return whole;
}

RegisterList builder_registers_of(LowerBuilder *b, LLVMValueRef value)
{
    const IrValue *own = b->function ? ir_function_value(b->function, value) : NULL;
    return own ? widen_operand(b, own) : lower_constant(b, value);
}

RegisterList builder_operand_registers(LowerBuilder *b, LLVMValueRef user, unsigned position)
{
    return builder_registers_of(b, LLVMGetOperand(user, position));
}

Reg builder_operand(LowerBuilder *b, LLVMValueRef user, unsigned position)
{
    return builder_operand_registers(b, user, position).regs[0];
}

RegisterList builder_argument_registers(LowerBuilder *b, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree RegisterList *arguments = g_new(RegisterList, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = builder_operand_registers(b, call, i);
    return builder_concatenate(b, arguments, count);
}

bool op_is_pure(const Op *op)
{
    if (op->reference == run_lanewise)
        return !(((const Operation *)op->detail)->traits & TRAIT_DIVIDES);
    return op->reference == run_work_item_id || op->reference == run_workgroup_id;
}

static void complete(const LowerBuilder *b, Handler *handler, Op *op)
{
    op->run = op->reference = handler;
    op->origin = b->origin;
    op->flags |= b->flags;
    while (op->operand_count < MAX_OPERANDS && op->operands[op->operand_count].type.width)
        op->operand_count++;
}

static Op *append_op(LowerBuilder *b, Handler *handler, const Op *op)
{
    g_array_append_vals(b->ops, op, 1);
    Op *added = &g_array_index(b->ops, Op, b->ops->len - 1);
    complete(b, handler, added);
    return added;
}

void builder_emit(LowerBuilder *b, Handler *handler, Op op)
{
    append_op(b, handler, &op);
}

Reg builder_emit_value(LowerBuilder *b, Handler *handler, ScalarType type, Op op)
{
    return append_op(b, handler, &op)->result = builder_new_register(b, type);
}

static Reg fold(LowerBuilder *b, ScalarType type, Op op)
{
    complete(b, run_lanewise, &op);
    op.result.type = type;
    Lane operands[MAX_LANEWISE_OPERANDS] = {0};
    for (unsigned i = 0; i < op.operand_count; i++)
        operands[i] = builder_virtual(b, op.operands[i])->value;
    return builder_constant(
        b, type,
        lanewise_evaluate(&op, operands, &(EvaluationContext){b->program}, &(Evaluation){0}));
}

Reg builder_emit_row(LowerBuilder *b, const Operation *operation, ScalarType type, Op op)
{
    op.detail = operation;
    op.flags |= operation->traits & TRAIT_FLUSHES ? FLAGS_FLUSH_SINGLE : 0;
    return b->folding ? fold(b, type, op) : builder_emit_value(b, run_lanewise, type, op);
}

Reg builder_emit_operation(LowerBuilder *b, OperationId id, ScalarType type, Op op)
{
    return builder_emit_row(b, lanewise_operation(id), type, op);
}

Reg builder_select(LowerBuilder *b, Reg condition, Reg if_true, Reg if_false)
{
    return builder_emit_operation(b, OP_SELECT, if_true.type,
                                  (Op){.operands = {condition, if_true, if_false}});
}

RegisterList builder_emit_each(LowerBuilder *b, Handler *handler, RegisterList operand,
                               uint64_t immediate)
{
    RegisterList result = builder_new_list(b, operand.count);
    for (uint32_t i = 0; i < operand.count; i++)
        result.regs[i] =
            builder_emit_value(b, handler, operand.regs[i].type,
                               (Op){.operands = {operand.regs[i]}, .immediate = immediate});
    return result;
}

void builder_emit_stop(LowerBuilder *b, FaultKind kind, const char *message)
{
    builder_emit(b, run_stop, (Op){.immediate = kind, .detail = message});
}

const char *builder_keep_text(LowerBuilder *b, char *text)
{
    if (text)
        g_ptr_array_add(b->code->allocations, text);
    return text;
}

const char *builder_unmodelled_type(LowerBuilder *b, LLVMValueRef value)
{
    char *name = name_unmodelled_type(b->module, LLVMTypeOf(value));
    for (int i = 0; !name && i < LLVMGetNumOperands(value); i++)
        name = name_unmodelled_type(b->module, LLVMTypeOf(LLVMGetOperand(value, i)));
    return builder_keep_text(b, name);
}

RegisterList builder_emit_unmodelled(LowerBuilder *b, LLVMValueRef value, bool has_effect)
{
    return builder_emit_gap(b, value, has_effect, builder_unmodelled_type(b, value));
}

RegisterList builder_emit_gap(LowerBuilder *b, LLVMValueRef value, bool has_effect,
                              const char *cause)
{
    RegisterList result = builder_new_registers(b, LLVMTypeOf(value));
    if (!b->folding)
        builder_emit(b, run_unmodelled,
                     (Op){.outputs = result, .immediate = has_effect, .detail = cause});
    for (uint32_t i = 0; b->folding && i < result.count; i++)
        result.regs[i] = builder_constant(
            b, result.regs[i].type,
            with_marks(defined_lane(0), MARK_UNDEF | MARK_UNMODELLED, result.regs[i].type.width));
    return result;
}
