// Instructions on pointers and memory.
#include "sim/llvm/lower/builder.h"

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

static uint16_t gep_flags(LLVMValueRef gep)
{
    LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(gep);
    return (flags & LLVMGEPFlagInBounds ? FLAG_IN_BOUNDS : 0) |
           (flags & LLVMGEPFlagNUSW ? FLAG_NO_SIGNED_WRAP : 0) |
           (flags & LLVMGEPFlagNUW ? FLAG_NO_UNSIGNED_WRAP : 0);
}

static Reg lower_gep_element(LowerBuilder *b, LLVMValueRef gep, uint32_t element)
{
    Reg base = element_or_scalar(builder_operand_registers(b, gep, 0), element), pointer = base;
    uint16_t flags = gep_flags(gep);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        Reg index = element_or_scalar(builder_operand_registers(b, gep, i), element);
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
    if (scalar_type_of(b->module, LLVMTypeOf(gep)).kind == KIND_OPAQUE)
        return builder_emit_unmodelled(b, gep, false);
    RegisterList result = builder_new_list(b, shape_count(LLVMTypeOf(gep)));
    for (uint32_t i = 0; i < result.count; i++)
        result.regs[i] = lower_gep_element(b, gep, i);
    return result;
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

// A vector whose elements are not whole bytes lies in memory as one integer.
static LLVMTypeRef stored_type(const IrModule *module, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || scalar_type_of(module, type).width % 8 == 0)
        return type;
    return LLVMIntTypeInContext(module->context, LLVMSizeOfTypeInBits(module->layout, type));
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

static bool can_access(const LowerBuilder *b, LLVMValueRef pointer, LLVMTypeRef type)
{
    ScalarType address = scalar_type_of(b->module, LLVMTypeOf(pointer));
    g_auto(Shape) shape = shape_of(b->module, stored_type(b->module, type));
    bool modelled = address.kind == KIND_POINTER && address.width <= 64 &&
                    address.space != SPACE_VECTOR_REGISTERS && !shape.bit_packed;
    for (uint32_t i = 0; i < shape.count; i++)
        modelled &= shape.elements[i].type.kind != KIND_OPAQUE;
    return modelled;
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
    return keep_metadata_promises(b, stored == type ? result : builder_reinterpret(b, result, type),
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
    if (kind >= G_N_ELEMENTS(atomic_operations))
        return builder_emit_unmodelled(b, atomic, true);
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

static RegisterList lower_access(LowerBuilder *b, LLVMValueRef access, LLVMOpcode opcode)
{
    LLVMValueRef pointer = LLVMGetOperand(access, opcode == LLVMStore);
    LLVMValueRef moved = opcode == LLVMLoad ? access : LLVMGetOperand(access, opcode != LLVMStore);
    if (opcode == LLVMStore && lower_printf_store(b, access))
        return (RegisterList){0};
    if (is_test_idiom(pointer))
        return skip_idiom(b, access);
    if (!can_access(b, pointer, LLVMTypeOf(moved)))
        return builder_emit_unmodelled(b, access, opcode != LLVMLoad);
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
    case LLVMFence:
        builder_emit(b, run_fence, (Op){.order = ir_memory_order(b->module, value)});
        return (RegisterList){0};
    default: return lower_access(b, value, opcode);
    }
}
