#include "analysis/diff/synchronisation.h"

#include "ir/pointers.h"
#include "sim/llvm/describe/order.h"

// How far atomic writes, acquires and releases reach: 0 for no other lane.
typedef struct {
    unsigned writes, acquires, releases;
} Reach;

static unsigned width_of(MemoryScope scope)
{
    static const unsigned widths[] = {[SCOPE_LANE] = 0,    [SCOPE_WAVE] = 1,  [SCOPE_WORKGROUP] = 2,
                                      [SCOPE_CLUSTER] = 3, [SCOPE_AGENT] = 4, [SCOPE_SYSTEM] = 5};
    return widths[scope];
}

static void widen_reach(Reach *reach, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const IrValue *value = &block->instructions[i];
        LLVMOpcode opcode = value->opcode;
        bool writes = opcode == LLVMStore || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg;
        if (!writes && opcode != LLVMLoad && opcode != LLVMFence)
            continue;
        LLVMValueRef pointer =
            opcode == LLVMFence
                ? NULL
                : ir_underlying_pointer(LLVMGetOperand(value->llvm, opcode == LLVMStore));
        MemoryOrder order = ir_memory_order(block->function->module, value->llvm);
        if (!order.is_atomic ||
            (pointer && LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SPACE_PRIVATE))
            continue;
        unsigned width = width_of(order.scope);
        reach->writes = MAX(reach->writes, writes ? width : 0);
        reach->acquires = MAX(reach->acquires, order.acquires ? width : 0);
        reach->releases = MAX(reach->releases, order.releases ? width : 0);
    }
}

bool synchronises_less(const Coverage *old, const Program *new)
{
    Reach before = {0}, after = {0};
    for (uint32_t i = 0; i < old->points->len; i++) {
        const CoveragePoint *point = coverage_point(old, i);
        if (point->is_terminator && !point->is_dead_end && point->counted & COVERS_REACHED)
            widen_reach(&before, point->value->block);
    }
    for (uint32_t i = 0; i < program_function_count(new); i++)
        for (uint32_t j = 0; j < program_function(new, i)->block_count; j++)
            widen_reach(&after, &program_function(new, i)->blocks[j]);
    // An atomic may have become an intrinsic, or a load.
    return (after.writes && after.writes < before.writes) || after.acquires < before.acquires ||
           after.releases < before.releases;
}
