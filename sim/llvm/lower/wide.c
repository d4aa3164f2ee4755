// Instructions and intrinsics on wide values, member by member.
#include "ir/attributes.h"
#include "sim/llvm/lower/builder.h"

bool involves_wide_type(LLVMValueRef value)
{
    bool does = is_wide_type(LLVMTypeOf(value));
    for (int i = 0, count = LLVMGetNumOperands(value); i < count; i++)
        does |= is_wide_type(LLVMTypeOf(LLVMGetOperand(value, i)));
    return does;
}

RegisterList builder_member(LowerBuilder *b, LLVMValueRef value, uint32_t index)
{
    RegisterList whole = builder_registers_of(b, value);
    if (whole.count == 1)
        return whole;
    uint32_t size = shape_count(element_type(LLVMTypeOf(value)));
    return (RegisterList){whole.regs + (whole.count > size ? index * size : 0), size};
}

static unsigned bits_of(const LowerBuilder *b, LLVMTypeRef type)
{
    return LLVMSizeOfTypeInBits(b->module->layout, element_type(type));
}

// A member as two integers. A fat pointer is the integer that ptrtoint gives.
static RegisterList as_two_words(LowerBuilder *b, LLVMValueRef value, uint32_t index)
{
    RegisterList member = builder_member(b, value, index);
    if (is_fat_pointer_type(LLVMTypeOf(value)))
        return builder_reinterpret(
            b, member, LLVMIntTypeInContext(b->module->context, bits_of(b, LLVMTypeOf(value))));
    return member.count == 2 ? member : builder_pair(b, member.regs[0], builder_integer(b, 32, 0));
}

static RegisterList lower_arithmetic(LowerBuilder *b, LLVMValueRef value,
                                     const WideOperation *operation, uint32_t index)
{
    LLVMTypeRef source = LLVMTypeOf(LLVMGetOperand(value, 0)),
                type = element_type(LLVMTypeOf(value));
    unsigned count = LLVMGetNumOperands(value) - (operation->intrinsic != NULL);
    RegisterList operands[MAX_WIDE_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        operands[i] = as_two_words(b, LLVMGetOperand(value, i), index);
    WideCall *call = builder_allocate(b, sizeof *call);
    *call = (WideCall){
        operation,
        {.width = bits_of(b, source),
         .result_width = bits_of(b, operation->overflow ? source : type),
         .float_type = scalar_type_of(b->module, is_wide_type(source) ? type : source),
         .flags = lower_flags(value),
         .predicate =
             operation->id == OP_ICMP ? (IntPredicate)LLVMGetICmpPredicate(value) : INT_EQ}};
    Op op = {.inputs = builder_concatenate(b, operands, count),
             .outputs = builder_new_registers(b, type),
             .detail = call};
    builder_emit(b, run_wide, op);
    return op.outputs;
}

// Between an integer and a pointer, at least one of which is wide.
static RegisterList lower_pointer_cast(LowerBuilder *b, LLVMValueRef cast, uint32_t index)
{
    RegisterList source = builder_member(b, LLVMGetOperand(cast, 0), index);
    if (source.count == 1 && source.regs[0].type.kind == KIND_POINTER)
        source = builder_single(b, builder_emit_operation(b, OP_PTRTOINT,
                                                          integer_type(source.regs[0].type.width),
                                                          (Op){.operands = {source.regs[0]}}));
    return builder_reinterpret(b, source, element_type(LLVMTypeOf(cast)));
}

// A resource is the fat pointer to its start. No other address space has a cast.
static RegisterList lower_space_cast(LowerBuilder *b, LLVMValueRef cast, uint32_t index)
{
    RegisterList source = builder_member(b, LLVMGetOperand(cast, 0), index);
    if (source.count == 1 && source.regs[0].type.space == SPACE_BUFFER_RESOURCE)
        return builder_fat_pointer(b, source.regs[0]);
    return scalar_type_of(b->module, LLVMTypeOf(cast)).space == SPACE_BUFFER_RESOURCE
               ? builder_single(b, source.regs[1])
               : (RegisterList){0};
}

static RegisterList lower_select(LowerBuilder *b, LLVMValueRef select, uint32_t index)
{
    Reg condition = builder_member(b, LLVMGetOperand(select, 0), index).regs[0];
    const Reg *chosen = builder_member(b, LLVMGetOperand(select, 1), index).regs,
              *other = builder_member(b, LLVMGetOperand(select, 2), index).regs;
    Reg low = builder_select(b, condition, chosen[0], other[0]);
    return builder_pair(b, low, builder_select(b, condition, chosen[1], other[1]));
}

static RegisterList lower_pointer_mask(LowerBuilder *b, LLVMValueRef call, uint32_t index)
{
    const Reg *pointer = builder_member(b, LLVMGetOperand(call, 0), index).regs;
    Op op = {.operands = {pointer[0], builder_member(b, LLVMGetOperand(call, 1), index).regs[0]}};
    return builder_pair(b, builder_emit_operation(b, OP_AND, pointer[0].type, op), pointer[1]);
}

// Empty if it is not modelled.
static RegisterList lower_member(LowerBuilder *b, LLVMValueRef value, OperationId id,
                                 uint32_t index)
{
    switch (id) {
    case OP_PTRTOINT:
    case OP_INTTOPTR: return lower_pointer_cast(b, value, index);
    case OP_ADDRSPACECAST: return lower_space_cast(b, value, index);
    case OP_SELECT: return lower_select(b, value, index);
    default: break;
    }
    if (ir_is_intrinsic(value, "llvm.ptrmask"))
        return lower_pointer_mask(b, value, index);
    size_t length = 0;
    const char *intrinsic = ir_intrinsic_name(value, &length);
    const WideOperation *operation = wide_operation(intrinsic, length, id);
    bool has_vector_fields =
        operation && operation->overflow && has_members(member_type(LLVMTypeOf(value), 0));
    return operation && !b->folding && !has_vector_fields
               ? lower_arithmetic(b, value, operation, index)
               : (RegisterList){0};
}

RegisterList lower_wide(LowerBuilder *b, LLVMValueRef value, OperationId id)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    uint32_t count = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? member_count(type) : 1;
    g_autofree RegisterList *members = g_new(RegisterList, count);
    bool is_modelled = !builder_unmodelled_type(b, value);
    for (uint32_t i = 0; is_modelled && i < count; i++)
        is_modelled = (members[i] = lower_member(b, value, id, i)).count;
    return is_modelled ? builder_concatenate(b, members, count)
                       : builder_emit_unmodelled(b, value, false);
}
