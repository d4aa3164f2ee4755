#include "analysis/uniformity/rules.h"

#include "ir/attributes.h"

enum { SPACE_BUFFER_STRIDED = 9, GFX_WITH_GLOBAL_SCRATCH = 0x1250 };

void rules_init(Rules *rules, const IrFunction *function)
{
    *rules = (Rules){.target = ir_target(function),
                     .whole_wave = find_whole_wave_values(function),
                     .tokens = ir_live_tokens_new(function),
                     .intrinsics = g_hash_table_new(NULL, NULL)};
}

void rules_clear(Rules *rules)
{
    g_free(rules->whole_wave);
    ir_live_tokens_free(rules->tokens);
    g_hash_table_unref(rules->intrinsics);
}

// -1 for a type that is neither a pointer nor a vector of them.
static int space_of(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? (int)LLVMGetPointerAddressSpace(type)
                                                        : -1;
}

bool points_to_lane_memory(LLVMTypeRef pointer)
{
    int space = space_of(pointer);
    return space == SPACE_FLAT || space == SPACE_PRIVATE || space > SPACE_BUFFER_STRIDED;
}

Rule rule_of_address_cast(const Rules *rules, const IrValue *cast)
{
    if (rules->target.gfx >= GFX_WITH_GLOBAL_SCRATCH &&
        space_of(LLVMTypeOf(LLVMGetOperand(cast->llvm, 0))) == SPACE_PRIVATE)
        return rule_source("on this GPU the flat address of private memory holds the lane number");
    return (Rule){.kind = RULE_FOLLOWS};
}

static bool is_in_extended_cycle(const Rules *rules, const IrValue *call)
{
    g_autoptr(GPtrArray) live = rules->tokens && !ir_is_token(call) && ir_control_token(call)
                                    ? ir_tokens_before(rules->tokens, call)
                                    : NULL;
    return live && live->len;
}

static Rule rule_of_call(const Rules *rules, const IrValue *call)
{
    if (!ir_value_has_result(call))
        return (Rule){.kind = RULE_FOLLOWS};
    if (is_in_extended_cycle(rules, call))
        return rule_source("lanes with different convergence tokens make this call apart");
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(call->llvm)))
        return rule_of_inline_asm(call->llvm, ALL_OUTPUTS);
    LLVMValueRef callee = ir_callee(call->llvm);
    if (callee && g_str_has_prefix(ir_raw_name(callee), "llvm."))
        return rule_of_intrinsic(rules, call);
    if (ir_attribute(call->llvm, LLVMAttributeFunctionIndex, "nodivergencesource"))
        return (Rule){.kind = RULE_FREEZES};
    return rule_source("it is the result of a call");
}

// Some calls return a uniform element beside a divergent one. In another block, lanes may bring
// that element from different executions of the call.
static Rule rule_of_element(const IrValue *extract)
{
    const IrValue *call = ir_function_value(extract->function, LLVMGetOperand(extract->llvm, 0));
    if (!call || call->opcode != LLVMCall || call->block != extract->block)
        return (Rule){.kind = RULE_FOLLOWS};
    unsigned element = LLVMGetIndices(extract->llvm)[0];
    if (element == 1 && (ir_is_intrinsic(call->llvm, "llvm.amdgcn.if") ||
                         ir_is_intrinsic(call->llvm, "llvm.amdgcn.else")))
        return (Rule){.kind = RULE_UNIFORM};
    bool is_scalar_output = LLVMIsAInlineAsm(LLVMGetCalledValue(call->llvm)) &&
                            rule_of_inline_asm(call->llvm, element).kind == RULE_UNIFORM;
    return (Rule){.kind = is_scalar_output ? RULE_UNIFORM : RULE_FOLLOWS};
}

static Rule rule_of_instruction(const Rules *rules, const IrValue *value)
{
    switch (value->opcode) {
    case LLVMCall: return rule_of_call(rules, value);
    case LLVMExtractValue: return rule_of_element(value);
    case LLVMAddrSpaceCast: return rule_of_address_cast(rules, value);
    case LLVMFreeze: return (Rule){.kind = RULE_FREEZES};
    case LLVMLoad:
        if (points_to_lane_memory(LLVMTypeOf(LLVMGetOperand(value->llvm, 0))))
            return rule_source("it loads from memory that may be private to each lane");
        return (Rule){.kind = RULE_FOLLOWS};
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return rule_source("lanes take turns at an atomic operation");
    case LLVMInvoke:
    case LLVMCallBr:
    case LLVMVAArg:
    case LLVMLandingPad:
    case LLVMCatchSwitch: return rule_source("nothing is known about this instruction");
    case LLVMLShr:
    case LLVMAShr:
    case LLVMUDiv:
    case LLVMAnd:
        return (Rule){.kind =
                          launch_fixes_result(&rules->target, value) ? RULE_UNIFORM : RULE_FOLLOWS};
    default: return (Rule){.kind = RULE_FOLLOWS};
    }
}

Rule rule_of(const Rules *rules, const IrValue *value)
{
    if (launch_has_one_lane(&rules->target) && !rules->whole_wave[value->index])
        return (Rule){.kind = RULE_UNIFORM};
    if (!value->block)
        return ir_argument_is_scalar(value)
                   ? (Rule){.kind = RULE_UNIFORM}
                   : rule_source("the calling convention passes this argument per lane");
    Rule rule = rule_of_instruction(rules, value);
    if (rule.kind != RULE_UNIFORM && rule.kind != RULE_SOURCE && reads_idle_lanes(rules, value))
        return rule_source("it runs in the whole wave, and idle lanes never set its operand");
    return rule;
}
