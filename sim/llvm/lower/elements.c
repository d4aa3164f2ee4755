// Instructions that pick, replace or regroup the elements of vectors and aggregates.
#include "sim/llvm/lower/builder.h"

static Reg poison_register(LowerBuilder *b, ScalarType type)
{
    return builder_constant(b, type, (Lane){.marks = MARK_POISON});
}

// Where an extractvalue's or insertvalue's indices lead, counted in elements.
static uint32_t first_element(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    uint32_t first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        unsigned index = LLVMGetIndices(instruction)[level];
        for (unsigned i = 0; i < index; i++)
            first += shape_count(member_type(type, i));
        type = member_type(type, index);
    }
    return first;
}

static RegisterList replace(LowerBuilder *b, RegisterList whole, uint32_t first, RegisterList part)
{
    RegisterList result = builder_concatenate(b, &whole, 1);
    for (uint32_t i = 0; i < part.count; i++)
        result.regs[first + i] = part.regs[i];
    return result;
}

static Reg compare_index(LowerBuilder *b, LLVMIntPredicate predicate, Reg index, uint32_t with)
{
    if (with > low_bits(index.type.width))
        return builder_integer(b, 1, predicate == LLVMIntULT);
    return builder_emit_operation(
        b, OP_ICMP, integer_type(1),
        (Op){.operands = {index, builder_integer(b, index.type.width, with)},
             .immediate = predicate});
}

static Reg choose(LowerBuilder *b, Reg condition, Reg if_true, Reg if_false)
{
    return builder_emit_operation(b, OP_SELECT, if_true.type,
                                  (Op){.operands = {condition, if_true, if_false}});
}

// A constant index within the vector, or -1.
static int64_t known_index(const LowerBuilder *b, Reg index, RegisterList vector)
{
    const VirtualRegister *virtual = builder_virtual(b, index);
    bool known =
        virtual->is_constant && !virtual->value.marks && virtual->value.bits < vector.count;
    return known ? (int64_t)virtual->value.bits : -1;
}

static RegisterList extract_element(LowerBuilder *b, RegisterList vector, Reg index)
{
    if (known_index(b, index, vector) >= 0)
        return builder_single(b, vector.regs[known_index(b, index, vector)]);
    Reg result = poison_register(b, vector.regs[0].type);
    for (uint32_t i = 0; i < vector.count; i++)
        result = choose(b, compare_index(b, LLVMIntEQ, index, i), vector.regs[i], result);
    return builder_single(b, result);
}

static RegisterList insert_element(LowerBuilder *b, RegisterList vector, RegisterList element,
                                   Reg index)
{
    if (known_index(b, index, vector) >= 0)
        return replace(b, vector, known_index(b, index, vector), element);
    Reg inside = compare_index(b, LLVMIntULT, index, vector.count);
    RegisterList result = builder_new_list(b, vector.count);
    for (uint32_t i = 0; i < vector.count; i++) {
        Reg chosen =
            choose(b, compare_index(b, LLVMIntEQ, index, i), element.regs[0], vector.regs[i]);
        result.regs[i] = builder_emit_operation(b, OP_POISON_UNLESS, chosen.type,
                                                (Op){.operands = {chosen, inside}});
    }
    return result;
}

static RegisterList shuffle(LowerBuilder *b, LLVMValueRef value, RegisterList first)
{
    if (b->folding)
        return builder_emit_unmodelled(b, value, false);
    RegisterList both =
        builder_concatenate(b, (RegisterList[]){first, builder_operand_registers(b, value, 1)}, 2);
    RegisterList result = builder_new_list(b, LLVMGetNumMaskElements(value));
    for (uint32_t i = 0; i < result.count; i++) {
        int source = LLVMGetMaskValue(value, i);
        result.regs[i] = source < 0 ? poison_register(b, first.regs[0].type) : both.regs[source];
    }
    return result;
}

RegisterList lower_element_operation(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode)
{
    RegisterList whole = builder_operand_registers(b, value, 0);
    if (has_opaque_element(whole) && opcode != LLVMExtractValue && opcode != LLVMInsertValue)
        return builder_emit_unmodelled(b, value, false);
    switch (opcode) {
    case LLVMExtractValue: {
        uint32_t count = shape_count(LLVMTypeOf(value));
        return count ? (RegisterList){whole.regs + first_element(value), count} : (RegisterList){0};
    }
    case LLVMInsertValue:
        return replace(b, whole, first_element(value), builder_operand_registers(b, value, 1));
    case LLVMExtractElement: return extract_element(b, whole, builder_operand(b, value, 1));
    case LLVMInsertElement:
        return insert_element(b, whole, builder_operand_registers(b, value, 1),
                              builder_operand(b, value, 2));
    default: return shuffle(b, value, whole);
    }
}

static Reg as_integer(Reg reg)
{
    return (Reg){reg.offset, integer_type(reg.type.width)};
}

static Reg shift(LowerBuilder *b, OperationId direction, Reg value, unsigned amount)
{
    if (!amount)
        return value;
    return builder_emit_operation(
        b, direction, value.type,
        (Op){.operands = {value, builder_integer(b, value.type.width, amount)}});
}

// Bits `start` to `start + width` of the elements laid end to end.
static Reg gather_bits(LowerBuilder *b, RegisterList source, unsigned start, unsigned width)
{
    unsigned source_width = source.regs[0].type.width;
    Reg result = {0};
    for (unsigned i = start / source_width; i * source_width < start + width; i++) {
        unsigned position = i * source_width;
        Reg piece = shift(b, OP_LSHR, as_integer(source.regs[i]), MAX(start, position) - position);
        if (width != source_width)
            piece = builder_emit_operation(b, width < source_width ? OP_TRUNC : OP_ZEXT,
                                           integer_type(width), (Op){.operands = {piece}});
        piece = shift(b, OP_SHL, piece, MAX(start, position) - start);
        result = result.type.width ? builder_emit_operation(b, OP_OR, piece.type,
                                                            (Op){.operands = {result, piece}})
                                   : piece;
    }
    return result;
}

RegisterList builder_reinterpret(LowerBuilder *b, RegisterList source, LLVMTypeRef type)
{
    ScalarType element = scalar_type_of(b->module, type);
    if (element.kind == KIND_OPAQUE || has_opaque_element(source))
        return (RegisterList){0};
    RegisterList result = builder_new_list(b, shape_count(type));
    for (uint32_t i = 0; i < result.count; i++)
        result.regs[i] =
            (Reg){gather_bits(b, source, i * element.width, element.width).offset, element};
    return result;
}
