// The intrinsics that make and use buffer resources.
#include "ir/attributes.h"
#include "sim/llvm/lower/buffers.h"

static const MemoryOrder buffer_atomic = {.is_atomic = true, .scope = SCOPE_AGENT};

RegisterList builder_fat_pointer(LowerBuilder *b, Reg resource)
{
    ScalarType offset = {KIND_POINTER, 32, SPACE_BUFFER_FAT};
    return builder_pair(b, builder_constant(b, offset, defined_lane(0)), resource);
}

RegisterList lower_make_resource(LowerBuilder *b, LLVMValueRef call)
{
    if (builder_unmodelled_type(b, call) || is_wide_type(LLVMTypeOf(LLVMGetOperand(call, 0))))
        return builder_emit_unmodelled(b, call, false);
    if (!is_wide_type(LLVMTypeOf(call)))
        return lower_lanewise(b, call, lanewise_operation(OP_MAKE_RESOURCE), BUFFER_INPUT_COUNT, 0);
    Op op = {0};
    for (unsigned i = 0; i < BUFFER_INPUT_COUNT; i++)
        op.operands[i] = builder_operand(b, call, i);
    return builder_fat_pointer(
        b,
        builder_emit_operation(b, OP_MAKE_RESOURCE,
                               (ScalarType){KIND_POINTER, WORD_BITS, SPACE_BUFFER_RESOURCE}, op));
}

// The operands from `first` on are those of the place, and then the cache policy, whose top bit
// makes the access volatile.
static BufferPlace place_from(LowerBuilder *b, LLVMValueRef call, unsigned first)
{
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    BufferPlace place = buffer_place_of_call(b, call, first, first + 1, last - first - 1);
    place.order.is_volatile = LLVMConstIntGetSExtValue(LLVMGetOperand(call, last)) < 0;
    return place;
}

static BufferPlace atomic_place_from(LowerBuilder *b, LLVMValueRef call, unsigned first)
{
    BufferPlace place = place_from(b, call, first);
    place.order = buffer_atomic;
    return place;
}

// A struct is the data with a status, which is not modelled.
static bool can_move(LowerBuilder *b, LLVMValueRef call, LLVMTypeRef type)
{
    return !builder_unmodelled_type(b, call) && !has_members(element_type(type));
}

RegisterList lower_buffer_load(LowerBuilder *b, LLVMValueRef call)
{
    if (!can_move(b, call, LLVMTypeOf(call)))
        return builder_emit_unmodelled(b, call, false);
    bool is_atomic = strstr(ir_raw_name(ir_callee(call)), ".atomic.");
    return buffer_load(b, (is_atomic ? atomic_place_from : place_from)(b, call, 0),
                       LLVMTypeOf(call));
}

RegisterList lower_buffer_store(LowerBuilder *b, LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
    if (!can_move(b, call, type))
        return builder_emit_unmodelled(b, call, true);
    buffer_store(b, place_from(b, call, 1), builder_operand_registers(b, call, 0), type);
    return (RegisterList){0};
}

RegisterList lower_buffer_update(LowerBuilder *b, LLVMValueRef call, OperationId operation)
{
    if (builder_unmodelled_type(b, call) || involves_wide_type(call))
        return builder_emit_unmodelled(b, call, true);
    return buffer_update(b, atomic_place_from(b, call, 1), builder_operand_registers(b, call, 0),
                         operation);
}

RegisterList lower_buffer_compare_exchange(LowerBuilder *b, LLVMValueRef call)
{
    if (builder_unmodelled_type(b, call) || shape_count(LLVMTypeOf(call)) != 1)
        return builder_emit_unmodelled(b, call, true);
    BufferPlace place = atomic_place_from(b, call, 2);
    return builder_single(b, buffer_compare_exchange(b, place, builder_operand(b, call, 1),
                                                     builder_operand(b, call, 0))
                                 .regs[0]);
}
