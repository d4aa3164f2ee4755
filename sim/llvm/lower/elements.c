// Instructions that pick or replace the elements of vectors and aggregates.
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
        result = builder_select(b, compare_index(b, LLVMIntEQ, index, i), vector.regs[i], result);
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
        Reg chosen = builder_select(b, compare_index(b, LLVMIntEQ, index, i), element.regs[0],
                                    vector.regs[i]);
        result.regs[i] = builder_emit_operation(b, OP_POISON_UNLESS, chosen.type,
                                                (Op){.operands = {chosen, inside}});
    }
    return result;
}

static RegisterList shuffle(LowerBuilder *b, LLVMValueRef value, RegisterList first,
                            RegisterList second)
{
    RegisterList both = builder_concatenate(b, (RegisterList[]){first, second}, 2);
    RegisterList result = builder_new_list(b, LLVMGetNumMaskElements(value));
    for (uint32_t i = 0; i < result.count; i++) {
        int source = LLVMGetMaskValue(value, i);
        result.regs[i] = source < 0 ? poison_register(b, first.regs[0].type) : both.regs[source];
    }
    return result;
}

static RegisterList move_elements(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode,
                                  RegisterList vector, RegisterList second)
{
    switch (opcode) {
    case LLVMExtractElement: return extract_element(b, vector, second.regs[0]);
    case LLVMInsertElement: return insert_element(b, vector, second, builder_operand(b, value, 2));
    default: return shuffle(b, value, vector, second);
    }
}

// The first or the second element of each member of a wide value. Any other value as it is.
static RegisterList half_of(LowerBuilder *b, LLVMValueRef value, unsigned half)
{
    RegisterList whole = builder_registers_of(b, value);
    if (!is_wide_type(LLVMTypeOf(value)))
        return whole;
    RegisterList halves = builder_new_list(b, whole.count / 2);
    for (uint32_t i = 0; i < halves.count; i++)
        halves.regs[i] = whole.regs[2 * i + half];
    return halves;
}

static RegisterList lower_vector_operation(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode)
{
    unsigned count = is_wide_type(LLVMTypeOf(value)) ? 2 : 1;
    RegisterList result = builder_new_list(b, shape_count(LLVMTypeOf(value)));
    for (unsigned half = 0; half < count; half++) {
        RegisterList part =
            move_elements(b, value, opcode, half_of(b, LLVMGetOperand(value, 0), half),
                          half_of(b, LLVMGetOperand(value, 1), half));
        for (uint32_t i = 0; i < part.count; i++)
            result.regs[count * i + half] = part.regs[i];
    }
    return result;
}

RegisterList lower_element_operation(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode)
{
    RegisterList whole = builder_operand_registers(b, value, 0);
    switch (opcode) {
    case LLVMExtractValue: {
        uint32_t count = shape_count(LLVMTypeOf(value));
        return count ? (RegisterList){whole.regs + first_element(value), count} : (RegisterList){0};
    }
    case LLVMInsertValue:
        return replace(b, whole, first_element(value), builder_operand_registers(b, value, 1));
    default:
        return has_opaque_element(whole) || (b->folding && opcode == LLVMShuffleVector)
                   ? builder_emit_unmodelled(b, value, false)
                   : lower_vector_operation(b, value, opcode);
    }
}
