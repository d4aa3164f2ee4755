#include "sim/llvm/lower/buffers.h"

BufferPlace buffer_place_of_call(LowerBuilder *b, LLVMValueRef call, unsigned resource_position,
                                 unsigned first, unsigned count)
{
    RegisterList resource = builder_operand_registers(b, call, resource_position);
    if (resource.count > 1)
        resource = builder_reinterpret(b, resource, LLVMInt128TypeInContext(b->module->context));
    bool has_index = count == 3;
    Reg zero = builder_integer(b, 32, 0);
    BufferPlace place = {{resource.regs[0], zero, zero, zero},
                         has_index    ? BUFFER_INDEXED
                         : count == 1 ? BUFFER_SCALAR
                                      : BUFFER_RAW};
    for (unsigned i = 0; i < count; i++)
        place.inputs[(has_index ? INPUT_INDEX : INPUT_OFFSET) + i] =
            builder_operand(b, call, first + i);
    return place;
}

BufferPlace buffer_place_of_pointer(LowerBuilder *b, LLVMValueRef fat_pointer)
{
    const Reg *parts = builder_registers_of(b, fat_pointer).regs;
    Reg zero = builder_integer(b, 32, 0);
    return (BufferPlace){{parts[1], zero, parts[0], zero}, BUFFER_RAW};
}

// The address, and then whether each part is in range.
static const Reg *locate(LowerBuilder *b, BufferPlace *place, uint32_t parts, uint32_t part_bytes)
{
    BufferAccess *access = builder_allocate(b, sizeof *access);
    *access = (BufferAccess){place->addressing, place->start, part_bytes};
    Op op = {.inputs =
                 builder_concatenate(b, &(RegisterList){place->inputs, BUFFER_INPUT_COUNT}, 1),
             .outputs = builder_new_list(b, 1 + parts),
             .detail = access};
    for (uint32_t i = 0; i <= parts; i++)
        op.outputs.regs[i] = builder_new_register(
            b, i ? integer_type(1) : (ScalarType){KIND_POINTER, 64, SPACE_GLOBAL});
    builder_emit(b, run_locate_in_buffer, op);
    return op.outputs.regs;
}

static Op access_op(const BufferPlace *place, uint64_t offset, Reg address, Reg second, Reg third)
{
    return (Op){.operands = {address, second, third},
                .immediate = place->start + offset,
                .alignment = place->start + offset ? 0 : place->alignment,
                .order = place->order};
}

static Reg or_zero(LowerBuilder *b, Reg in_range, Reg value, Marks marks)
{
    Lane zero = with_marks(defined_lane(0), marks, value.type.width);
    return builder_select(b, in_range, value, builder_constant(b, value.type, zero));
}

// A vector of words, or of smaller parts where words do not fit.
static LLVMTypeRef in_words(const LowerBuilder *b, LLVMTypeRef type)
{
    uint64_t bytes = LLVMStoreSizeOfType(b->module->layout, type);
    unsigned size = bytes % 4 == 0 ? 4 : bytes % 2 == 0 ? 2 : 1;
    return LLVMVectorType(LLVMIntTypeInContext(b->module->context, 8 * size), bytes / size);
}

static bool is_aggregate(LLVMTypeRef type)
{
    return has_members(type) && LLVMGetTypeKind(type) != LLVMVectorTypeKind;
}

static BufferPlace place_of_member(const LowerBuilder *b, BufferPlace place, LLVMTypeRef type,
                                   uint32_t index)
{
    place.start += member_offset(b->module, type, index);
    return place;
}

static RegisterList load_members(LowerBuilder *b, BufferPlace place, LLVMTypeRef type)
{
    uint32_t count = shape_count(type) ? member_count(type) : 0;
    g_autofree RegisterList *members = g_new(RegisterList, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = buffer_load(b, place_of_member(b, place, type, i), member_type(type, i));
    return builder_concatenate(b, members, count);
}

RegisterList buffer_load(LowerBuilder *b, BufferPlace place, LLVMTypeRef type)
{
    if (is_aggregate(type))
        return load_members(b, place, type);
    LLVMTypeRef words = in_words(b, type);
    ScalarType word = scalar_type_of(b->module, words);
    RegisterList loaded = builder_new_list(b, member_count(words));
    const Reg *found = locate(b, &place, loaded.count, size_in_memory(word));
    for (uint64_t i = 0; i < loaded.count; i++) {
        Op op = access_op(&place, i * size_in_memory(word), found[0], found[1 + i], (Reg){0});
        loaded.regs[i] =
            or_zero(b, found[1 + i], builder_emit_value(b, run_guarded_load, word, op), 0);
    }
    return builder_reinterpret(b, loaded, type);
}

static void store_members(LowerBuilder *b, BufferPlace place, RegisterList value, LLVMTypeRef type)
{
    for (uint32_t i = 0, first = 0, count; first < value.count; i++, first += count) {
        count = shape_count(member_type(type, i));
        buffer_store(b, place_of_member(b, place, type, i),
                     (RegisterList){value.regs + first, count}, member_type(type, i));
    }
}

void buffer_store(LowerBuilder *b, BufferPlace place, RegisterList value, LLVMTypeRef type)
{
    if (is_aggregate(type)) {
        store_members(b, place, value, type);
        return;
    }
    RegisterList words = builder_reinterpret(b, value, in_words(b, type));
    uint64_t size = size_in_memory(words.regs[0].type);
    const Reg *found = locate(b, &place, words.count, size);
    for (uint64_t i = 0; i < words.count; i++)
        builder_emit(b, run_guarded_store,
                     access_op(&place, i * size, found[0], words.regs[i], found[1 + i]));
}

// Out of range it gives zero too, but not once the atomic optimizer has added the lanes' shares.
RegisterList buffer_update(LowerBuilder *b, BufferPlace place, RegisterList value,
                           OperationId operation)
{
    ScalarType type = value.regs[0].type;
    uint64_t size = size_in_memory(type);
    const Reg *found = locate(b, &place, 1, value.count * size);
    RegisterList result = builder_new_list(b, value.count);
    for (uint32_t i = 0; i < value.count; i++) {
        Op op = access_op(&place, i * size, found[0], value.regs[i], found[1]);
        op.flags = is_float(type) ? FLAG_RELAXED | FLAG_LOOSE : 0;
        op.detail = operation ? lanewise_operation(operation) : NULL;
        result.regs[i] =
            or_zero(b, found[1], builder_emit_value(b, run_guarded_update, type, op),
                    b->program->options.track_nondeterminism ? MARK_UNDEF | MARK_UNMODELLED : 0);
    }
    return result;
}

RegisterList buffer_compare_exchange(LowerBuilder *b, BufferPlace place, Reg expected, Reg fresh)
{
    const Reg *found = locate(b, &place, 1, size_in_memory(fresh.type));
    Op op = access_op(&place, 0, found[0], expected, fresh);
    op.operands[3] = found[1];
    op.outputs = builder_pair(b, builder_new_register(b, fresh.type),
                              builder_new_register(b, integer_type(1)));
    builder_emit(b, run_guarded_compare_exchange, op);
    Reg old = or_zero(b, found[1], op.outputs.regs[0], 0);
    return builder_pair(
        b, old,
        builder_emit_operation(b, OP_ICMP, integer_type(1),
                               (Op){.operands = {old, expected}, .immediate = INT_EQ}));
}
