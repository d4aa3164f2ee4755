// Intrinsics that access memory in part: masked ones, and those that go through a buffer resource.
#include "sim/llvm/lower/builder.h"

static Reg select_register(LowerBuilder *b, Reg condition, Reg chosen, Reg otherwise)
{
    return builder_emit_operation(b, OP_SELECT, chosen.type,
                                  (Op){.operands = {condition, chosen, otherwise}});
}

// The operands are [value,] pointer or pointers, mask[, what masked-off elements read as].
RegisterList lower_masked_access(LowerBuilder *b, LLVMValueRef call)
{
    bool loads = ir_value_has_result(b->origin);
    RegisterList data = builder_operand_registers(b, call, loads ? 2 : 0),
                 pointers = builder_operand_registers(b, call, !loads);
    RegisterList mask = builder_operand_registers(b, call, !loads + 1),
                 result = builder_new_list(b, loads ? data.count : 0);
    ScalarType type = data.regs[0].type;
    if (has_opaque_element(data) || has_opaque_element(pointers) || type.width % 8 ||
        pointers.regs[0].type.width > 64)
        return builder_emit_unmodelled(b, call, !loads);
    for (uint32_t i = 0; i < data.count; i++) {
        Reg pointer = element_or_scalar(pointers, i);
        Op op = {.operands = {pointer, loads ? mask.regs[i] : data.regs[i],
                              loads ? (Reg){0} : mask.regs[i]},
                 .immediate = pointers.count == 1 ? i * size_in_memory(type) : 0};
        if (loads)
            result.regs[i] = select_register(
                b, mask.regs[i], builder_emit_value(b, run_guarded_load, type, op), data.regs[i]);
        else
            builder_emit(b, run_guarded_store, op);
    }
    return result;
}

typedef struct {
    Reg resource, index, offset, address;
    bool has_index;
} BufferPlace;

// The call's operands from `first` on are: resource, [index,] offset, [scalar offset,] cache
// policy.
static BufferPlace buffer_place(LowerBuilder *b, LLVMValueRef call, unsigned first)
{
    unsigned count = LLVMGetNumArgOperands(call) - first;
    RegisterList resource = builder_operand_registers(b, call, first);
    if (resource.count > 1)
        resource = builder_reinterpret(b, resource, LLVMInt128TypeInContext(b->module->context));
    BufferPlace place = {.resource = resource.regs[0], .has_index = count == 5};
    Reg zero = builder_integer(b, 32, 0);
    place.index = place.has_index ? builder_operand(b, call, first + 1) : zero;
    place.offset = builder_operand(b, call, first + 1 + place.has_index);
    Reg scalar_offset = count > 3 ? builder_operand(b, call, first + 2 + place.has_index) : zero;
    place.address = builder_emit_operation(
        b, OP_BUFFER_ADDRESS, (ScalarType){KIND_POINTER, 64, SPACE_GLOBAL},
        (Op){.operands = {place.resource, place.index, place.offset, scalar_offset}});
    return place;
}

static Reg is_in_range(LowerBuilder *b, const BufferPlace *place, uint64_t end)
{
    Reg has_index = builder_integer(b, 1, place->has_index);
    return builder_emit_operation(
        b, OP_BUFFER_IN_RANGE, integer_type(1),
        (Op){.operands = {place->resource, place->index, place->offset, has_index},
             .immediate = end});
}

// What is out of range reads as zero.
static Reg or_zero(LowerBuilder *b, Reg in_range, Reg value)
{
    return select_register(b, in_range, value, builder_constant(b, value.type, defined_lane(0)));
}

// The range is checked word by word, so data moves as a vector of words. NULL if it cannot.
static LLVMTypeRef in_words(const LowerBuilder *b, LLVMTypeRef type)
{
    uint64_t bits = LLVMSizeOfTypeInBits(b->module->layout, type);
    unsigned width = bits % 32 == 0 ? 32 : bits % 16 == 0 ? 16 : 8;
    bool is_aggregate = has_members(type) && LLVMGetTypeKind(type) != LLVMVectorTypeKind;
    if (bits % 8 || is_aggregate || scalar_type_of(b->module, type).kind == KIND_OPAQUE)
        return NULL;
    return LLVMVectorType(LLVMIntTypeInContext(b->module->context, width), bits / width);
}

RegisterList lower_buffer_load(LowerBuilder *b, LLVMValueRef call)
{
    LLVMTypeRef words = in_words(b, LLVMTypeOf(call));
    if (!words)
        return builder_emit_unmodelled(b, call, false);
    BufferPlace place = buffer_place(b, call, 0);
    ScalarType word = scalar_type_of(b->module, words);
    RegisterList loaded = builder_new_list(b, shape_count(words));
    for (uint64_t i = 0, size = size_in_memory(word); i < loaded.count; i++) {
        Reg guard = is_in_range(b, &place, (i + 1) * size);
        Op op = {.operands = {place.address, guard}, .immediate = i * size};
        loaded.regs[i] = or_zero(b, guard, builder_emit_value(b, run_guarded_load, word, op));
    }
    RegisterList result = builder_reinterpret(b, loaded, LLVMTypeOf(call));
    return result.count ? result : builder_emit_unmodelled(b, call, false);
}

RegisterList lower_buffer_store(LowerBuilder *b, LLVMValueRef call)
{
    LLVMTypeRef words = in_words(b, LLVMTypeOf(LLVMGetOperand(call, 0)));
    RegisterList data = words ? builder_reinterpret(b, builder_operand_registers(b, call, 0), words)
                              : (RegisterList){0};
    if (!data.count)
        return builder_emit_unmodelled(b, call, true);
    BufferPlace place = buffer_place(b, call, 1);
    // The top bit of the cache policy.
    MemoryOrder order = {.is_volatile = LLVMConstIntGetSExtValue(LLVMGetOperand(
                                            call, LLVMGetNumArgOperands(call) - 1)) < 0};
    for (uint64_t i = 0, size = size_in_memory(data.regs[0].type); i < data.count; i++) {
        Reg guard = is_in_range(b, &place, (i + 1) * size);
        builder_emit(b, run_guarded_store,
                     (Op){.operands = {place.address, data.regs[i], guard},
                          .immediate = i * size,
                          .order = order});
    }
    return (RegisterList){0};
}

static const MemoryOrder buffer_atomic = {.is_atomic = true, .scope = SCOPE_AGENT};

// Out of range it gives zero too, but not once the atomic optimizer has added the lanes' shares.
static Reg atomic_result(LowerBuilder *b, Reg in_range, Reg value)
{
    Marks marks = b->program->options.track_nondeterminism ? MARK_UNDEF | MARK_UNMODELLED : 0;
    Lane otherwise = with_marks(defined_lane(0), marks, value.type.width);
    return select_register(b, in_range, value, builder_constant(b, value.type, otherwise));
}

RegisterList lower_buffer_update(LowerBuilder *b, LLVMValueRef call, OperationId operation)
{
    RegisterList data = builder_operand_registers(b, call, 0),
                 result = builder_new_list(b, data.count);
    if (has_opaque_element(data))
        return builder_emit_unmodelled(b, call, true);
    BufferPlace place = buffer_place(b, call, 1);
    ScalarType type = data.regs[0].type;
    uint64_t size = size_in_memory(type);
    Reg guard = is_in_range(b, &place, data.count * size);
    for (uint32_t i = 0; i < data.count; i++) {
        Op op = {.operands = {place.address, data.regs[i], guard},
                 .immediate = i * size,
                 .order = buffer_atomic,
                 .flags = is_float(type) ? FLAG_RELAXED | FLAG_LOOSE : 0,
                 .detail = operation ? lanewise_operation(operation) : NULL};
        result.regs[i] =
            atomic_result(b, guard, builder_emit_value(b, run_guarded_update, type, op));
    }
    return result;
}

RegisterList lower_buffer_compare_exchange(LowerBuilder *b, LLVMValueRef call)
{
    RegisterList fresh = builder_operand_registers(b, call, 0);
    if (fresh.count != 1 || has_opaque_element(fresh))
        return builder_emit_unmodelled(b, call, true);
    BufferPlace place = buffer_place(b, call, 2);
    Reg guard = is_in_range(b, &place, size_in_memory(fresh.regs[0].type));
    Op op = {.operands = {place.address, builder_operand(b, call, 1), fresh.regs[0], guard},
             .outputs = builder_new_list(b, 2),
             .order = buffer_atomic};
    op.outputs.regs[0] = builder_new_register(b, fresh.regs[0].type);
    op.outputs.regs[1] = builder_new_register(b, integer_type(1));
    builder_emit(b, run_guarded_compare_exchange, op);
    return builder_single(b, or_zero(b, guard, op.outputs.regs[0]));
}
