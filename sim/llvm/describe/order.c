#include "sim/llvm/describe/order.h"

#include "ir/attributes.h"
#include "ir/fences.h"
#include "ir/settled.h"

static bool acquires(LLVMAtomicOrdering ordering)
{
    return ordering == LLVMAtomicOrderingAcquire || ordering == LLVMAtomicOrderingAcquireRelease ||
           ordering == LLVMAtomicOrderingSequentiallyConsistent;
}

static bool releases(LLVMAtomicOrdering ordering)
{
    return ordering == LLVMAtomicOrderingRelease || ordering == LLVMAtomicOrderingAcquireRelease ||
           ordering == LLVMAtomicOrderingSequentiallyConsistent;
}

static bool is_scope(const IrModule *module, unsigned id, const char *name)
{
    return id == LLVMGetSyncScopeID(module->context, name, strlen(name));
}

// A scope that the target does not have counts as the widest.
static MemoryOrder with_scope(MemoryOrder order, const IrModule *module, LLVMValueRef instruction)
{
    static const char *const names[][2] = {
        [SCOPE_SYSTEM] = {"", "one-as"},
        [SCOPE_AGENT] = {"agent", "agent-one-as"},
        [SCOPE_CLUSTER] = {"cluster", "cluster-one-as"},
        [SCOPE_WORKGROUP] = {"workgroup", "workgroup-one-as"},
        [SCOPE_WAVE] = {"wavefront", "wavefront-one-as"},
        [SCOPE_LANE] = {"singlethread", "singlethread-one-as"},
    };
    unsigned id = LLVMGetAtomicSyncScopeID(instruction);
    for (size_t scope = 0; scope < G_N_ELEMENTS(names); scope++) {
        order.is_one_space = is_scope(module, id, names[scope][true]);
        if (order.is_one_space || is_scope(module, id, names[scope][false])) {
            order.scope = scope;
            break;
        }
    }
    return order;
}

MemoryOrder ir_memory_order(const IrModule *module, LLVMValueRef instruction)
{
    bool exchanges = LLVMIsAAtomicCmpXchgInst(instruction);
    LLVMAtomicOrdering ordering =
        exchanges ? LLVMGetCmpXchgSuccessOrdering(instruction) : LLVMGetOrdering(instruction);
    bool is_atomic = ordering != LLVMAtomicOrderingNotAtomic;
    FenceSpaces spaces = LLVMIsAFenceInst(instruction) ? ir_fence_spaces(instruction) : FENCE_BOTH;
    MemoryOrder order = {
        .is_atomic = is_atomic,
        .is_volatile = !LLVMIsAFenceInst(instruction) && LLVMGetVolatile(instruction),
        .acquires = acquires(ordering) ||
                    (exchanges && acquires(LLVMGetCmpXchgFailureOrdering(instruction))),
        .releases = releases(ordering),
        .skips_local = !(spaces & FENCE_LOCAL),
        .skips_global = !(spaces & FENCE_GLOBAL)};
    return is_atomic ? with_scope(order, module, instruction) : order;
}

static LLVMValueRef called_assembly(const IrValue *value)
{
    return value->opcode == LLVMCall ? LLVMIsAInlineAsm(LLVMGetCalledValue(value->llvm)) : NULL;
}

bool ir_holds_memory(const IrValue *value)
{
    LLVMValueRef assembly = called_assembly(value);
    if (!assembly) {
        const char *name = ir_callee(value->llvm) ? ir_raw_name(ir_callee(value->llvm)) : "";
        return g_str_has_prefix(name, "llvm.amdgcn.s.wait") ||
               g_str_equal(name, "llvm.amdgcn.sched.barrier");
    }
    size_t text_length, constraints_length;
    const char *text = LLVMGetInlineAsmAsmString(assembly, &text_length),
               *constraints = LLVMGetInlineAsmConstraintString(assembly, &constraints_length);
    return g_strstr_len(text, (gssize)text_length, "s_wait") ||
           g_strstr_len(constraints, (gssize)constraints_length, "~{memory}");
}

bool ir_exchanges_values(const IrValue *value)
{
    return ir_value_has_result(value) && (ir_is_cross_lane_call(value) || called_assembly(value));
}
