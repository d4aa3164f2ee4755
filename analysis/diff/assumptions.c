#include "analysis/diff/assumptions.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/pointers.h"
#include "sim/llvm/describe/order.h"

// A definition that another module has too.
static bool drops_known_contents(const IrModule *old, const IrModule *new)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(old->llvm); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMValueRef other = LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage
                                 ? LLVMGetNamedGlobal(new->llvm, ir_raw_name(global))
                                 : NULL;
        if (other && LLVMIsDeclaration(other))
            return true;
    }
    return false;
}

const char *find_unmet_assumption(const Program *old, const Program *new, const Outcome *outcome)
{
    const IrFunction *entry = program_function(old, 0);
    if (drops_known_contents(entry->module, program_function(new, 0)->module))
        return "the contents of an available_externally variable, which the new code only declares";
    if (ir_callers_are_known(entry))
        return "what the module's own calls of this internal function pass, or that there are none";
    if (LLVMGetNamedGlobal(entry->module->llvm, "llvm.global_ctors"))
        return "the module's constructors, which are not run";
    for (guint i = 0; i < outcome->stand_ins->len; i++) {
        LLVMValueRef call = site_ir_value(g_array_index(outcome->stand_ins, Site, i))->llvm;
        if (ir_attribute(call, LLVMAttributeFunctionIndex, "allockind") ||
            ir_attribute(call, LLVMAttributeReturnIndex, "noalias"))
            return "what an undefined function allocates or frees";
        for (unsigned j = 0; j < LLVMGetNumArgOperands(call); j++)
            if (ir_attribute(call, j + 1, "initializes") || ir_attribute(call, j + 1, "sret"))
                return "what an undefined function writes to memory";
    }
    return NULL;
}

bool has_volatile_transfer(const Program *program)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            LLVMValueRef call = function->values[j].llvm;
            if (LLVMIsAMemIntrinsic(call) &&
                !LLVMIsNull(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1)))
                return true;
        }
    }
    return false;
}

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
