// Instructions that pick, replace or regroup the elements of vectors and aggregates.
#include "sim/lower/builder.h"

static Reg poison_register(Builder *b, ScalarType type)
{
    return constant_register(b, type, (Lane){.marks = MARK_POISON});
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

static Bundle replace(Builder *b, Bundle whole, uint32_t first, Bundle part)
{
    Bundle result = concatenate(b, &whole, 1);
    for (uint32_t i = 0; i < part.count; i++)
        result.regs[first + i] = part.regs[i];
    return result;
}

static Reg compare_index(Builder *b, LLVMIntPredicate predicate, Reg index, uint32_t with)
{
    if (with > low_bits(index.type.width))
        return integer_register(b, 1, predicate == LLVMIntULT);
    return emit_operation(b, "icmp", integer_type(1),
                          (Op){.operands = {index, integer_register(b, index.type.width, with)},
                               .immediate = predicate});
}

static Reg choose(Builder *b, Reg condition, Reg if_true, Reg if_false)
{
    return emit_operation(b, "select", if_true.type,
                          (Op){.operands = {condition, if_true, if_false}});
}

// A constant index within the vector, or -1.
static int64_t known_index(const Builder *b, Reg index, Bundle vector)
{
    const VirtualRegister *virtual = virtual_register(b, index);
    bool known =
        virtual->is_constant && !virtual->value.marks && virtual->value.bits < vector.count;
    return known ? (int64_t)virtual->value.bits : -1;
}

static Bundle extract_element(Builder *b, Bundle vector, Reg index)
{
    if (known_index(b, index, vector) >= 0)
        return single(b, vector.regs[known_index(b, index, vector)]);
    Reg result = poison_register(b, vector.regs[0].type);
    for (uint32_t i = 0; i < vector.count; i++)
        result = choose(b, compare_index(b, LLVMIntEQ, index, i), vector.regs[i], result);
    return single(b, result);
}

static Bundle insert_element(Builder *b, Bundle vector, Bundle element, Reg index)
{
    if (known_index(b, index, vector) >= 0)
        return replace(b, vector, known_index(b, index, vector), element);
    Reg inside = compare_index(b, LLVMIntULT, index, vector.count);
    Bundle result = new_bundle(b, vector.count);
    for (uint32_t i = 0; i < vector.count; i++) {
        Reg chosen =
            choose(b, compare_index(b, LLVMIntEQ, index, i), element.regs[0], vector.regs[i]);
        result.regs[i] =
            emit_operation(b, "poison unless", chosen.type, (Op){.operands = {chosen, inside}});
    }
    return result;
}

static Bundle shuffle(Builder *b, LLVMValueRef value, Bundle first)
{
    if (b->folding)
        return emit_unmodelled(b, value, false);
    Bundle both = concatenate(b, (Bundle[]){first, operand_bundle(b, value, 1)}, 2);
    Bundle result = new_bundle(b, LLVMGetNumMaskElements(value));
    for (uint32_t i = 0; i < result.count; i++) {
        int source = LLVMGetMaskValue(value, i);
        result.regs[i] = source < 0 ? poison_register(b, first.regs[0].type) : both.regs[source];
    }
    return result;
}

Bundle lower_element_operation(Builder *b, LLVMValueRef value, LLVMOpcode opcode)
{
    Bundle whole = operand_bundle(b, value, 0);
    if (has_opaque_element(whole) && opcode != LLVMExtractValue && opcode != LLVMInsertValue)
        return emit_unmodelled(b, value, false);
    switch (opcode) {
    case LLVMExtractValue: {
        uint32_t count = shape_count(LLVMTypeOf(value));
        return count ? (Bundle){whole.regs + first_element(value), count} : (Bundle){0};
    }
    case LLVMInsertValue:
        return replace(b, whole, first_element(value), operand_bundle(b, value, 1));
    case LLVMExtractElement: return extract_element(b, whole, operand_register(b, value, 1));
    case LLVMInsertElement:
        return insert_element(b, whole, operand_bundle(b, value, 1), operand_register(b, value, 2));
    default: return shuffle(b, value, whole);
    }
}

static Reg as_integer(Reg reg)
{
    return (Reg){reg.offset, integer_type(reg.type.width)};
}

static Reg shift(Builder *b, const char *direction, Reg value, unsigned amount)
{
    if (!amount)
        return value;
    return emit_operation(b, direction, value.type,
                          (Op){.operands = {value, integer_register(b, value.type.width, amount)}});
}

// Bits `start` to `start + width` of the elements laid end to end.
static Reg gather_bits(Builder *b, Bundle source, unsigned start, unsigned width)
{
    unsigned source_width = source.regs[0].type.width;
    Reg result = {0};
    for (unsigned i = start / source_width; i * source_width < start + width; i++) {
        unsigned position = i * source_width;
        Reg piece = shift(b, "lshr", as_integer(source.regs[i]), MAX(start, position) - position);
        if (width != source_width)
            piece = emit_operation(b, width < source_width ? "trunc" : "zext", integer_type(width),
                                   (Op){.operands = {piece}});
        piece = shift(b, "shl", piece, MAX(start, position) - start);
        result = result.type.width
                     ? emit_operation(b, "or", piece.type, (Op){.operands = {result, piece}})
                     : piece;
    }
    return result;
}

Bundle reinterpret(Builder *b, Bundle source, LLVMTypeRef type)
{
    ScalarType element = scalar_type_of(b->module, type);
    if (element.kind == KIND_OPAQUE || has_opaque_element(source))
        return (Bundle){0};
    Bundle result = new_bundle(b, shape_count(type));
    for (uint32_t i = 0; i < result.count; i++)
        result.regs[i] =
            (Reg){gather_bits(b, source, i * element.width, element.width).offset, element};
    return result;
}
