#include "sim/lower/builder.h"

#include "sim/lanewise/operation.h"

Builder builder_new(Program *program, Code *code)
{
    return (Builder){.program = program,
                     .module = program->module,
                     .function = code->function,
                     .code = code,
                     .ops = g_array_new(false, false, sizeof(Op)),
                     .virtuals = g_array_new(false, false, sizeof(VirtualRegister)),
                     .constants = g_hash_table_new(NULL, NULL),
                     .flags = program->options.track_latitude ? FLAG_TRACK_LATITUDE : 0};
}

bool builder_finish(Builder *b, GError **error)
{
    g_clear_pointer(&b->ops, g_array_unref);
    g_array_unref(b->virtuals);
    g_hash_table_unref(b->constants);
    g_free(b->values);
    g_free(b->scalars);
    g_free(b->whole_wave);
    g_free(b->wide_values);
    g_free(b->slot_of);
    g_free(b->parking_of);
    if (b->error)
        g_propagate_error(error, b->error);
    return !b->error;
}

void *builder_allocate(Builder *b, size_t bytes)
{
    void *memory = g_malloc0(bytes);
    g_ptr_array_add(b->code->allocations, memory);
    return memory;
}

VirtualRegister *virtual_register(const Builder *b, Reg reg)
{
    return &g_array_index(b->virtuals, VirtualRegister, reg.offset);
}

Reg new_register(Builder *b, ScalarType type)
{
    VirtualRegister virtual = {.type = type, .home = b->origin ? b->origin->block : NULL};
    g_array_append_val(b->virtuals, virtual);
    return (Reg){b->virtuals->len - 1, type};
}

Reg constant_register(Builder *b, ScalarType type, Lane value)
{
    Reg reg = new_register(b, type);
    virtual_register(b, reg)->is_constant = true;
    virtual_register(b, reg)->value = value;
    return reg;
}

Reg integer_register(Builder *b, unsigned width, Word bits)
{
    return constant_register(b, integer_type(width), defined_lane(bits & low_bits(width)));
}

Bundle new_bundle(Builder *b, uint32_t count)
{
    return (Bundle){builder_allocate(b, count * sizeof(Reg)), count};
}

Bundle new_registers(Builder *b, LLVMTypeRef type)
{
    if (shape_count(type) > MAX_ELEMENTS)
        return (Bundle){0};
    g_auto(Shape) shape = shape_of(b->module, type);
    Bundle bundle = new_bundle(b, shape.count);
    for (uint32_t i = 0; i < shape.count; i++)
        bundle.regs[i] = new_register(b, shape.elements[i].type);
    return bundle;
}

Bundle single(Builder *b, Reg reg)
{
    Bundle bundle = new_bundle(b, 1);
    bundle.regs[0] = reg;
    return bundle;
}

Bundle concatenate(Builder *b, const Bundle *parts, uint32_t count)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += parts[i].count;
    Bundle whole = new_bundle(b, total);
    for (uint32_t i = 0, at = 0; i < count; i++)
        for (uint32_t j = 0; j < parts[i].count; j++)
            whole.regs[at++] = parts[i].regs[j];
    return whole;
}

Bundle bundle_of(Builder *b, LLVMValueRef value)
{
    const IrValue *own = b->function ? ir_function_value(b->function, value) : NULL;
    return own ? widen_operand(b, own) : lower_constant(b, value);
}

Bundle operand_bundle(Builder *b, LLVMValueRef user, unsigned position)
{
    return bundle_of(b, LLVMGetOperand(user, position));
}

Reg operand_register(Builder *b, LLVMValueRef user, unsigned position)
{
    return operand_bundle(b, user, position).regs[0];
}

static Op complete(const Builder *b, Handler *handler, Op op)
{
    op.run = op.reference = handler;
    op.origin = b->origin;
    op.flags |= b->flags;
    while (op.operand_count < MAX_OPERANDS && op.operands[op.operand_count].type.width)
        op.operand_count++;
    return op;
}

void emit(Builder *b, Handler *handler, Op op)
{
    op = complete(b, handler, op);
    g_array_append_val(b->ops, op);
}

Reg emit_value(Builder *b, Handler *handler, ScalarType type, Op op)
{
    op.result = new_register(b, type);
    emit(b, handler, op);
    return op.result;
}

static Reg fold(Builder *b, ScalarType type, Op op)
{
    op = complete(b, run_lanewise, op);
    op.result.type = type;
    Lane operands[MAX_LANEWISE_OPERANDS] = {0};
    for (unsigned i = 0; i < op.operand_count; i++)
        operands[i] = virtual_register(b, op.operands[i])->value;
    const char *undefined_behaviour;
    return constant_register(
        b, type, operation_evaluate(&op, operands, NULL, b->program, &undefined_behaviour));
}

Reg emit_operation(Builder *b, const char *name, ScalarType type, Op op)
{
    op.detail = operation_named(name);
    return b->folding ? fold(b, type, op) : emit_value(b, run_lanewise, type, op);
}

Bundle emit_each(Builder *b, Handler *handler, Bundle operand, uint64_t immediate)
{
    Bundle result = new_bundle(b, operand.count);
    for (uint32_t i = 0; i < operand.count; i++)
        result.regs[i] = emit_value(b, handler, operand.regs[i].type,
                                    (Op){.operands = {operand.regs[i]}, .immediate = immediate});
    return result;
}

void emit_stop(Builder *b, FaultKind kind, const char *message)
{
    emit(b, run_stop, (Op){.immediate = kind, .detail = message});
}

Bundle emit_unmodelled(Builder *b, LLVMValueRef value, bool has_effect)
{
    Bundle result = new_registers(b, LLVMTypeOf(value));
    if (!b->folding)
        emit(b, run_unmodelled, (Op){.outputs = result, .immediate = has_effect});
    for (uint32_t i = 0; b->folding && i < result.count; i++)
        result.regs[i] = constant_register(
            b, result.regs[i].type,
            with_marks(defined_lane(0), MARK_UNDEF | MARK_UNMODELLED, result.regs[i].type.width));
    return result;
}
