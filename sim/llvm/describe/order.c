#include "sim/llvm/describe/order.h"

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

// The "-one-as" forms order only their own address space, which is not told apart here.
static MemoryScope scope_of(const IrModule *module, LLVMValueRef instruction)
{
    static const struct {
        const char *name;
        MemoryScope scope;
    } scopes[] = {
        {"agent", SCOPE_AGENT},         {"agent-one-as", SCOPE_AGENT},
        {"cluster", SCOPE_CLUSTER},     {"cluster-one-as", SCOPE_CLUSTER},
        {"workgroup", SCOPE_WORKGROUP}, {"workgroup-one-as", SCOPE_WORKGROUP},
        {"wavefront", SCOPE_WAVE},      {"wavefront-one-as", SCOPE_WAVE},
        {"singlethread", SCOPE_LANE},   {"singlethread-one-as", SCOPE_LANE},
    };
    unsigned id = LLVMGetAtomicSyncScopeID(instruction);
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++)
        if (id == LLVMGetSyncScopeID(module->context, scopes[i].name, strlen(scopes[i].name)))
            return scopes[i].scope;
    return SCOPE_SYSTEM;
}

MemoryOrder ir_memory_order(const IrModule *module, LLVMValueRef instruction)
{
    bool exchanges = LLVMIsAAtomicCmpXchgInst(instruction);
    LLVMAtomicOrdering ordering =
        exchanges ? LLVMGetCmpXchgSuccessOrdering(instruction) : LLVMGetOrdering(instruction);
    bool is_atomic = ordering != LLVMAtomicOrderingNotAtomic;
    return (MemoryOrder){
        .is_atomic = is_atomic,
        .is_volatile = !LLVMIsAFenceInst(instruction) && LLVMGetVolatile(instruction),
        .acquires = acquires(ordering) ||
                    (exchanges && acquires(LLVMGetCmpXchgFailureOrdering(instruction))),
        .releases = releases(ordering),
        .scope = is_atomic ? scope_of(module, instruction) : SCOPE_SYSTEM};
}
