// Constants become registers that are filled once, when a frame is made.
#include "sim/llvm/lower/builder.h"

Word function_address(Program *program, LLVMValueRef function)
{
    guint index;
    if (!g_ptr_array_find(program->functions, function, &index)) {
        index = program->functions->len;
        g_ptr_array_add(program->functions, function);
        const IrFunction *defined = ir_module_function(program->module, function);
        if (defined)
            program_code(program, defined);
    }
    return slot_address(REGION_GLOBAL, SLOT_FUNCTIONS) + (uint64_t)index * FUNCTION_SPACING;
}

static RegisterList filled_with(LowerBuilder *b, LLVMTypeRef type, Marks marks)
{
    RegisterList list = builder_new_registers(b, type);
    for (uint32_t i = 0; i < list.count; i++) {
        VirtualRegister *virtual = builder_virtual(b, list.regs[i]);
        bool opaque = virtual->type.kind == KIND_OPAQUE;
        virtual->is_constant = true;
        virtual->value = with_marks(defined_lane(0), opaque ? MARK_UNDEF | MARK_UNMODELLED : marks,
                                    virtual->type.width);
    }
    return list;
}

static RegisterList lower_members(LowerBuilder *b, LLVMValueRef constant)
{
    uint32_t count = member_count(LLVMTypeOf(constant));
    g_autofree RegisterList *members = g_new(RegisterList, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = lower_constant(b, LLVMGetAggregateElement(constant, i));
    return builder_concatenate(b, members, count);
}

static RegisterList lower_expression(LowerBuilder *b, LLVMValueRef constant)
{
    bool was_folding = b->folding;
    b->folding = true;
    RegisterList result = lower_operation(b, constant, LLVMGetConstOpcode(constant));
    b->folding = was_folding;
    return result;
}

static RegisterList lower_wide_integer(LowerBuilder *b, LLVMValueRef constant)
{
    Wide bits = literal_wide_bits(constant);
    return builder_pair(
        b, builder_integer(b, WORD_BITS, bits.low),
        builder_integer(b, LLVMGetIntTypeWidth(LLVMTypeOf(constant)) - WORD_BITS, bits.high));
}

static RegisterList lower_anew(LowerBuilder *b, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsUndef(constant))
        return filled_with(b, type, LLVMIsPoison(constant) ? MARK_POISON : MARK_UNDEF);
    if (LLVMIsNull(constant) || shape_count(type) > MAX_ELEMENTS)
        return filled_with(b, type, 0);
    if (LLVMIsAGlobalAlias(constant))
        return lower_constant(b, LLVMAliasGetAliasee(constant));
    if (LLVMIsAConstantExpr(constant))
        return lower_expression(b, constant);
    if (has_members(type))
        return lower_members(b, constant);
    if (is_wide_type(type) && LLVMIsAConstantInt(constant))
        return lower_wide_integer(b, constant);
    ScalarType scalar = scalar_type_of(b->module, type);
    bool is_number = LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant);
    if (scalar.kind == KIND_OPAQUE ||
        !(is_number || LLVMIsAFunction(constant) || LLVMIsAGlobalVariable(constant)))
        return filled_with(b, type, MARK_UNDEF | MARK_UNMODELLED);
    Word bits = is_number                   ? literal_bits(constant)
                : LLVMIsAFunction(constant) ? function_address(b->program, constant)
                                            : variable_address(b, constant);
    return builder_single(b,
                          builder_constant(b, scalar, defined_lane(bits & low_bits(scalar.width))));
}

RegisterList lower_constant(LowerBuilder *b, LLVMValueRef constant)
{
    RegisterList *known = g_hash_table_lookup(b->constants, constant);
    if (!known) {
        note_absolute_local(b, constant);
        known = builder_allocate(b, sizeof *known);
        *known = lower_anew(b, constant);
        g_hash_table_insert(b->constants, constant, known);
    }
    return *known;
}
