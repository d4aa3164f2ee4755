// Instructions on pointers and memory.
#include "sim/llvm/lower/buffers.h"

#include "ir/pointers.h"
#include "ir/text.h"
#include "sim/llvm/describe/order.h"

static const OperationId atomic_operations[] = {
    [LLVMAtomicRMWBinOpAdd] = OP_ADD,
    [LLVMAtomicRMWBinOpSub] = OP_SUB,
    [LLVMAtomicRMWBinOpAnd] = OP_AND,
    [LLVMAtomicRMWBinOpNand] = OP_ATOMIC_NAND,
    [LLVMAtomicRMWBinOpOr] = OP_OR,
    [LLVMAtomicRMWBinOpXor] = OP_XOR,
    [LLVMAtomicRMWBinOpMax] = OP_SMAX,
    [LLVMAtomicRMWBinOpMin] = OP_SMIN,
    [LLVMAtomicRMWBinOpUMax] = OP_UMAX,
    [LLVMAtomicRMWBinOpUMin] = OP_UMIN,
    [LLVMAtomicRMWBinOpFAdd] = OP_FADD,
    [LLVMAtomicRMWBinOpFSub] = OP_FSUB,
    [LLVMAtomicRMWBinOpFMax] = OP_MAXNUM,
    [LLVMAtomicRMWBinOpFMin] = OP_MINNUM,
    [LLVMAtomicRMWBinOpUIncWrap] = OP_ATOMIC_UINC_WRAP,
    [LLVMAtomicRMWBinOpUDecWrap] = OP_ATOMIC_UDEC_WRAP,
    [LLVMAtomicRMWBinOpUSubCond] = OP_ATOMIC_USUB_COND,
    [LLVMAtomicRMWBinOpUSubSat] = OP_USUB_SAT,
    [LLVMAtomicRMWBinOpFMaximum] = OP_MAXIMUM,
    [LLVMAtomicRMWBinOpFMinimum] = OP_MINIMUM,
};

static OpFlags gep_flags(LLVMValueRef gep)
{
    LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(gep);
    return (flags & LLVMGEPFlagInBounds ? FLAG_IN_BOUNDS : 0) |
           (flags & LLVMGEPFlagNUSW ? FLAG_NO_SIGNED_WRAP : 0) |
           (flags & LLVMGEPFlagNUW ? FLAG_NO_UNSIGNED_WRAP : 0);
}

// Of a fat pointer this moves the offset, and an access out of range has a meaning.
static Reg lower_gep_element(LowerBuilder *b, LLVMValueRef gep, uint32_t element)
{
    Reg base = builder_member(b, LLVMGetOperand(gep, 0), element).regs[0], pointer = base;
    OpFlags flags = gep_flags(gep) & ~(base.type.space == SPACE_BUFFER_FAT ? FLAG_IN_BOUNDS : 0);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        Reg index = builder_member(b, LLVMGetOperand(gep, i), element).regs[0];
        uint64_t scale = 1;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            uint64_t field = builder_virtual(b, index)->value.bits;
            index = builder_integer(b, pointer.type.width, member_offset(b->module, type, field));
            type = member_type(type, field);
        } else {
            type = i > 1 ? member_type(type, 0) : type;
            scale = LLVMABISizeOfType(b->module->layout, type);
        }
        const VirtualRegister *known = builder_virtual(b, index);
        if (!known->is_constant || known->value.bits || known->value.marks)
            pointer = builder_emit_operation(
                b, OP_GETELEMENTPTR, pointer.type,
                (Op){.operands = {pointer, index}, .immediate = scale, .flags = flags});
        // Within one object the sum of the offsets cannot wrap.
        if (i > 1 && flags & FLAG_NO_SIGNED_WRAP && !(flags & FLAG_IN_BOUNDS))
            pointer = builder_emit_operation(b, OP_SIGNED_DISTANCE, pointer.type,
                                             (Op){.operands = {pointer, base}});
    }
    return pointer;
}

static RegisterList lower_gep(LowerBuilder *b, LLVMValueRef gep)
{
    if (scalar_type_of(b->module, LLVMTypeOf(gep)).kind == KIND_OPAQUE &&
        !is_wide_type(LLVMTypeOf(gep)))
        return builder_emit_unmodelled(b, gep, false);
    uint32_t size = shape_count(element_type(LLVMTypeOf(gep)));
    RegisterList result = builder_new_list(b, shape_count(LLVMTypeOf(gep)));
    for (uint32_t i = 0; i < result.count; i++)
        result.regs[i] = i % size ? builder_member(b, LLVMGetOperand(gep, 0), i / size).regs[1]
                                  : lower_gep_element(b, gep, i / size);
    return builder_join_poison(b, result, LLVMTypeOf(gep));
}

Reg emit_alloca(LowerBuilder *b, LLVMTypeRef allocated, Reg count, ScalarType pointer)
{
    // Naming values costs time, so only a name that the user wrote is shown.
    const char *name = *ir_raw_name(b->origin->llvm) ? ir_value_name(b->origin) : "an alloca";
    return builder_emit_value(b, run_alloca, pointer,
                              (Op){.operands = {count},
                                   .immediate = LLVMABISizeOfType(b->module->layout, allocated),
                                   .detail = name});
}

static LLVMTypeRef stored_type(const IrModule *module, LLVMTypeRef type)
{
    return is_bit_vector(module, type)
               ? LLVMIntTypeInContext(module->context, LLVMSizeOfTypeInBits(module->layout, type))
               : type;
}

RegisterList lower_as_stored(LowerBuilder *b, RegisterList value, LLVMTypeRef *type)
{
    LLVMTypeRef original = *type;
    *type = stored_type(b->module, original);
    return *type == original ? value : builder_reinterpret(b, value, *type);
}

// LLVM's tests keep values alive by storing them through a literal undef pointer.
static bool is_test_idiom(LLVMValueRef pointer)
{
    return LLVMIsUndef(ir_underlying_pointer(pointer));
}

static RegisterList skip_idiom(LowerBuilder *b, LLVMValueRef access)
{
    if (LLVMIsAStoreInst(access))
        builder_emit(b, run_discard, (Op){.inputs = builder_operand_registers(b, access, 0)});
    else
        builder_emit(b, run_skip_idiom, (Op){0});
    return ir_value_has_result(b->origin) ? lower_constant(b, LLVMGetUndef(LLVMTypeOf(access)))
                                          : (RegisterList){0};
}

// Why an access is not modelled, or NULL.
static const char *find_obstacle(LowerBuilder *b, LLVMValueRef access, LLVMValueRef pointer,
                                 LLVMTypeRef type)
{
    const char *name = builder_unmodelled_type(b, access);
    if (name)
        return name;
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SPACE_BUFFER_RESOURCE)
        return "a plain access through address space 8";
    if (is_wide_type(type) && !LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
        return "an atomic of more than 128 bits";
    g_auto(Shape) shape = shape_of(b->module, stored_type(b->module, type));
    return shape.bit_packed || (shape.count && shape.elements[0].type.kind == KIND_OPAQUE)
               ? "this vector of odd-width integers in memory"
               : NULL;
}

// One element's part of an access. The first checks the alignment of the whole.
static Op access_op(LowerBuilder *b, LLVMValueRef access, unsigned pointer, const Element *element)
{
    return (Op){.operands = {builder_operand(b, access, pointer)},
                .immediate = element->offset,
                .alignment = element->offset ? 0 : LLVMGetAlignment(access),
                .order = ir_memory_order(b->module, access)};
}

static RegisterList lower_load(LowerBuilder *b, LLVMValueRef load)
{
    LLVMTypeRef type = LLVMTypeOf(load), stored = stored_type(b->module, type);
    g_auto(Shape) shape = shape_of(b->module, stored);
    RegisterList result = builder_new_list(b, shape.count);
    for (uint32_t i = 0; i < shape.count; i++)
        result.regs[i] = builder_emit_value(b, run_load, shape.elements[i].type,
                                            access_op(b, load, 0, &shape.elements[i]));
    return keep_metadata_promises(b,
                                  stored == type ? builder_join_poison(b, result, type)
                                                 : builder_reinterpret(b, result, type),
                                  load);
}

// Storing an aggregate fills its padding with undef.
static void store_padding(LowerBuilder *b, LLVMValueRef store, uint64_t from, uint64_t to)
{
    for (uint64_t size; from < to; from += size) {
        size = (to - from) % sizeof(uint32_t) ? 1 : sizeof(uint32_t);
        ScalarType type = integer_type(size * 8);
        Op op = access_op(b, store, 1, &(Element){type, from});
        op.operands[1] =
            builder_constant(b, type, with_marks(defined_lane(0), MARK_UNDEF, type.width));
        builder_emit(b, run_store, op);
    }
}

static void lower_store(LowerBuilder *b, LLVMValueRef store)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, 0));
    RegisterList value = lower_as_stored(b, builder_operand_registers(b, store, 0), &type);
    g_auto(Shape) shape = shape_of(b->module, type);
    for (uint32_t i = 0; i < shape.count; i++) {
        Op op = access_op(b, store, 1, &shape.elements[i]);
        op.operands[1] = value.regs[i];
        builder_emit(b, run_store, op);
        store_padding(b, store, shape.elements[i].offset + size_in_memory(shape.elements[i].type),
                      i + 1 < shape.count ? shape.elements[i + 1].offset
                                          : LLVMStoreSizeOfType(b->module->layout, type));
    }
}

static RegisterList lower_atomic_update(LowerBuilder *b, LLVMValueRef atomic)
{
    LLVMAtomicRMWBinOp kind = LLVMGetAtomicRMWBinOp(atomic);
    g_auto(Shape) shape = shape_of(b->module, LLVMTypeOf(atomic));
    RegisterList value = builder_operand_registers(b, atomic, 1),
                 result = builder_new_list(b, shape.count);
    for (uint32_t i = 0; i < shape.count; i++) {
        Op op = access_op(b, atomic, 0, &shape.elements[i]);
        op.operands[1] = value.regs[i];
        op.detail =
            kind == LLVMAtomicRMWBinOpXchg ? NULL : lanewise_operation(atomic_operations[kind]);
        op.flags |= is_float(value.regs[i].type) ? FLAG_RELAXED | FLAG_LOOSE : 0;
        result.regs[i] = builder_emit_value(b, run_atomic_update, value.regs[i].type, op);
    }
    return result;
}

static RegisterList lower_compare_exchange(LowerBuilder *b, LLVMValueRef atomic)
{
    Op op = access_op(b, atomic, 0, &(Element){0});
    op.operands[1] = builder_operand(b, atomic, 1);
    op.operands[2] = builder_operand(b, atomic, 2);
    op.outputs = builder_new_registers(b, LLVMTypeOf(atomic));
    builder_emit(b, run_compare_exchange, op);
    return op.outputs;
}

static RegisterList lower_fat_access(LowerBuilder *b, LLVMValueRef access, LLVMValueRef pointer,
                                     LLVMValueRef moved)
{
    BufferPlace place = buffer_place_of_pointer(b, pointer);
    place.alignment = LLVMGetAlignment(access);
    place.order = ir_memory_order(b->module, access);
    if (LLVMIsALoadInst(access))
        return keep_metadata_promises(b, buffer_load(b, place, LLVMTypeOf(access)), access);
    RegisterList value = builder_registers_of(b, moved);
    if (LLVMIsAAtomicRMWInst(access))
        return buffer_update(b, place, value, atomic_operations[LLVMGetAtomicRMWBinOp(access)]);
    if (LLVMIsAAtomicCmpXchgInst(access))
        return buffer_compare_exchange(b, place, value.regs[0], builder_operand(b, access, 2));
    buffer_store(b, place, value, LLVMTypeOf(moved));
    return (RegisterList){0};
}

static RegisterList lower_access(LowerBuilder *b, LLVMValueRef access, LLVMOpcode opcode)
{
    LLVMValueRef pointer = LLVMGetOperand(access, opcode == LLVMStore);
    LLVMValueRef moved = opcode == LLVMLoad ? access : LLVMGetOperand(access, opcode != LLVMStore);
    if (opcode == LLVMStore && lower_printf_store(b, access))
        return (RegisterList){0};
    if (is_test_idiom(pointer))
        return skip_idiom(b, access);
    const char *obstacle = find_obstacle(b, access, pointer, LLVMTypeOf(moved));
    if (obstacle || (opcode == LLVMAtomicRMW &&
                     LLVMGetAtomicRMWBinOp(access) >= G_N_ELEMENTS(atomic_operations)))
        return builder_emit_gap(b, access, opcode != LLVMLoad, obstacle);
    if (is_wide_type(LLVMTypeOf(pointer)))
        return lower_fat_access(b, access, pointer, moved);
    switch (opcode) {
    case LLVMLoad: return lower_load(b, access);
    case LLVMAtomicRMW: return lower_atomic_update(b, access);
    case LLVMAtomicCmpXchg: return lower_compare_exchange(b, access);
    default: lower_store(b, access); return (RegisterList){0};
    }
}

RegisterList lower_memory_operation(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMGetElementPtr: return lower_gep(b, value);
    case LLVMAlloca:
        return builder_single(b, emit_alloca(b, LLVMGetAllocatedType(value),
                                             builder_operand(b, value, 0),
                                             scalar_type_of(b->module, LLVMTypeOf(value))));
    case LLVMFence: emit_fence(b, ir_memory_order(b->module, value)); return (RegisterList){0};
    default: return lower_access(b, value, opcode);
    }
}

// All bytes are read before any is written.
static void transfer_in_parts(LowerBuilder *b, LLVMValueRef call, uint64_t size)
{
    LLVMTypeRef bytes = LLVMVectorType(LLVMInt8TypeInContext(b->module->context), size);
    LLVMValueRef target = LLVMGetOperand(call, 0), source = LLVMGetOperand(call, 1);
    RegisterList value = builder_new_list(b, size);
    if (is_wide_type(LLVMTypeOf(source)))
        value = buffer_load(b, buffer_place_of_pointer(b, source), bytes);
    for (uint64_t i = 0; !is_wide_type(LLVMTypeOf(source)) && i < size; i++)
        value.regs[i] = LLVMIsAMemSetInst(call)
                            ? builder_operand(b, call, 1)
                            : builder_emit_value(
                                  b, run_load, integer_type(8),
                                  (Op){.operands = {builder_operand(b, call, 1)}, .immediate = i});
    if (is_wide_type(LLVMTypeOf(target)))
        buffer_store(b, buffer_place_of_pointer(b, target), value, bytes);
    for (uint64_t i = 0; !is_wide_type(LLVMTypeOf(target)) && i < size; i++)
        builder_emit(
            b, run_store,
            (Op){.operands = {builder_operand(b, call, 0), value.regs[i]}, .immediate = i});
}

RegisterList lower_fat_transfer(LowerBuilder *b, LLVMValueRef call)
{
    LLVMValueRef size = LLVMGetOperand(call, 2);
    if (!LLVMIsAConstantInt(size) || literal_bits(size) > MAX_ELEMENTS)
        return builder_emit_gap(
            b, call, true, "a transfer through a fat pointer whose size varies or is past 4 KiB");
    if (!LLVMIsNull(size))
        transfer_in_parts(b, call, literal_bits(size));
    return (RegisterList){0};
}
