// Ordinary instructions and constant expressions.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"

static const OperationId operation_ids[] = {
    [LLVMFNeg] = OP_FNEG,
    [LLVMAdd] = OP_ADD,
    [LLVMFAdd] = OP_FADD,
    [LLVMSub] = OP_SUB,
    [LLVMFSub] = OP_FSUB,
    [LLVMMul] = OP_MUL,
    [LLVMFMul] = OP_FMUL,
    [LLVMUDiv] = OP_UDIV,
    [LLVMSDiv] = OP_SDIV,
    [LLVMFDiv] = OP_FDIV,
    [LLVMURem] = OP_UREM,
    [LLVMSRem] = OP_SREM,
    [LLVMFRem] = OP_FREM,
    [LLVMShl] = OP_SHL,
    [LLVMLShr] = OP_LSHR,
    [LLVMAShr] = OP_ASHR,
    [LLVMAnd] = OP_AND,
    [LLVMOr] = OP_OR,
    [LLVMXor] = OP_XOR,
    [LLVMTrunc] = OP_TRUNC,
    [LLVMZExt] = OP_ZEXT,
    [LLVMSExt] = OP_SEXT,
    [LLVMFPToUI] = OP_FPTOUI,
    [LLVMFPToSI] = OP_FPTOSI,
    [LLVMUIToFP] = OP_UITOFP,
    [LLVMSIToFP] = OP_SITOFP,
    [LLVMFPTrunc] = OP_FPTRUNC,
    [LLVMFPExt] = OP_FPEXT,
    [LLVMPtrToInt] = OP_PTRTOINT,
    [LLVMPtrToAddr] = OP_PTRTOADDR,
    [LLVMIntToPtr] = OP_INTTOPTR,
    [LLVMICmp] = OP_ICMP,
    [LLVMFCmp] = OP_FCMP,
    [LLVMSelect] = OP_SELECT,
    [LLVMAddrSpaceCast] = OP_ADDRSPACECAST,
};

// The C API reads wrap flags only from instructions.
static OpFlags wrap_flags_of_constant(LLVMValueRef constant)
{
    char *text = LLVMPrintValueToString(constant);
    const char *operands = strchr(text, '(');
    gssize head = operands ? operands - text : 0;
    OpFlags flags = (g_strstr_len(text, head, " nuw") ? FLAG_NO_UNSIGNED_WRAP : 0) |
                    (g_strstr_len(text, head, " nsw") ? FLAG_NO_SIGNED_WRAP : 0);
    LLVMDisposeMessage(text);
    return flags;
}

static OpFlags fast_math_flags(LLVMValueRef value)
{
    if (!LLVMCanValueUseFastMathFlags(value))
        return 0;
    LLVMFastMathFlags flags = LLVMGetFastMathFlags(value);
    bool loose =
        flags & (LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc);
    bool relaxed = loose || flags & LLVMFastMathAllowContract || ir_metadata(value, "fpmath");
    return (flags & LLVMFastMathNoNaNs ? FLAG_NO_NANS : 0) |
           (flags & LLVMFastMathNoInfs ? FLAG_NO_INFINITIES : 0) |
           (flags & LLVMFastMathNoSignedZeros ? FLAG_NO_SIGNED_ZEROS : 0) |
           (relaxed ? FLAG_RELAXED : 0) | (loose ? FLAG_LOOSE : 0);
}

OpFlags lower_flags(LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return wrap_flags_of_constant(value);
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        return (LLVMGetNUW(value) ? FLAG_NO_UNSIGNED_WRAP : 0) |
               (LLVMGetNSW(value) ? FLAG_NO_SIGNED_WRAP : 0);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr: return LLVMGetExact(value) ? FLAG_EXACT : 0;
    case LLVMOr: return LLVMGetIsDisjoint(value) ? FLAG_DISJOINT : 0;
    case LLVMZExt:
    case LLVMUIToFP: return LLVMGetNNeg(value) ? FLAG_NON_NEGATIVE : 0;
    case LLVMICmp: return LLVMGetICmpSameSign(value) ? FLAG_SAME_SIGN : 0;
    default: return fast_math_flags(value);
    }
}

bool has_opaque_element(RegisterList list)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.regs[i].type.kind == KIND_OPAQUE)
            return true;
    return false;
}

// An intrinsic's operand that must be uniform is read from the first active lane.
static RegisterList lanewise_operand(LowerBuilder *b, LLVMValueRef value,
                                     const IrIntrinsic *intrinsic, unsigned position)
{
    RegisterList operand = builder_operand_registers(b, value, position);
    return ir_operand_has_role(intrinsic, position, ROLE_UNIFORM)
               ? builder_emit_each(b, run_scalar_argument, operand, position)
               : operand;
}

RegisterList lower_lanewise(LowerBuilder *b, LLVMValueRef value, const Operation *operation,
                            unsigned count, uint64_t immediate)
{
    if (involves_wide_type(value))
        return lower_wide(b, value, operation->id);
    LLVMTypeRef type = LLVMTypeOf(value);
    g_auto(Shape) shape = shape_of(b->module, type);
    RegisterList operands[MAX_LANEWISE_OPERANDS], result = builder_new_list(b, shape.count);
    const IrIntrinsic *intrinsic = operation->intrinsic ? ir_intrinsic_of(value) : NULL;
    bool is_select = operation->id == OP_SELECT;
    for (unsigned i = 0; i < count; i++) {
        operands[i] = lanewise_operand(b, value, intrinsic, i);
        if (!is_select &&
            (has_opaque_element(operands[i]) || shape.elements[0].type.kind == KIND_OPAQUE))
            return builder_emit_unmodelled(b, value, false);
    }
    // An intrinsic that returns a struct is evaluated once for each field.
    bool by_field = !is_select && LLVMGetTypeKind(type) == LLVMStructTypeKind;
    uint32_t field_size = by_field ? shape.count / member_count(type) : shape.count;
    OpFlags flags = lower_flags(value);
    for (uint32_t i = 0; i < shape.count; i++) {
        Op op = {.flags = flags, .immediate = by_field ? i / field_size : immediate};
        for (unsigned j = 0; j < count; j++)
            op.operands[j] = element_or_scalar(operands[j], i % field_size);
        result.regs[i] = builder_emit_row(b, operation, shape.elements[i].type, op);
    }
    return result;
}

static RegisterList lower_comparison(LowerBuilder *b, LLVMValueRef value, OperationId id,
                                     unsigned predicate)
{
    if (!b->folding && b->program->options.events & EVENT_COMPARISON &&
        !has_members(LLVMTypeOf(value)) && !involves_wide_type(value)) {
        RegisterList operands[] = {builder_operand_registers(b, value, 0),
                                   builder_operand_registers(b, value, 1)};
        emit_observation(b, EVENT_COMPARISON, builder_concatenate(b, operands, 2));
    }
    return lower_lanewise(b, value, lanewise_operation(id), 2, predicate);
}

RegisterList lower_operation(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode)
{
    note_absolute_local(b, value);
    if (!b->folding)
        emit_subscript_checks(b);
    switch (opcode) {
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue: return lower_element_operation(b, value, opcode);
    case LLVMAlloca:
    case LLVMLoad:
    case LLVMStore:
    case LLVMGetElementPtr:
    case LLVMFence:
    case LLVMAtomicCmpXchg:
    case LLVMAtomicRMW: return lower_memory_operation(b, value, opcode);
    case LLVMBitCast: {
        RegisterList result =
            builder_reinterpret(b, builder_operand_registers(b, value, 0), LLVMTypeOf(value));
        return result.count ? result : builder_emit_unmodelled(b, value, false);
    }
    case LLVMFreeze:
        return builder_emit_each(b, run_freeze, builder_operand_registers(b, value, 0), 0);
    case LLVMCall: return lower_call(b, value);
    case LLVMICmp: return lower_comparison(b, value, OP_ICMP, LLVMGetICmpPredicate(value));
    case LLVMFCmp: return lower_comparison(b, value, OP_FCMP, LLVMGetFCmpPredicate(value));
    default: break;
    }
    if (opcode < G_N_ELEMENTS(operation_ids) && operation_ids[opcode])
        return lower_lanewise(b, value, lanewise_operation(operation_ids[opcode]),
                              LLVMGetNumOperands(value), 0);
    return builder_emit_unmodelled(b, value, true);
}
