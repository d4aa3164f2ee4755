// rewrite-undef-for-phi: a uniform phi gets one scalar register, which each edge writes in turn.
// After a divergent branch, an undefined edge that is taken last would clobber the defined value.
#include "analysis/rewrite/pass.h"
#include "analysis/uniformity/uniformity.h"
#include "ir/dominators.h"
#include "ir/text.h"

typedef enum { ALL_EDGES, ENTERING_EDGES } Edges;

static const IrBlock *incoming_block(const IrValue *phi, unsigned edge)
{
    return ir_function_block(phi->function, LLVMGetIncomingBlock(phi->llvm, edge));
}

static bool is_back_edge(const IrValue *phi, unsigned edge)
{
    return ir_is_back_edge(ir_cycles(phi->function), incoming_block(phi, edge), phi->block);
}

static bool is_defined(const IrValue *phi, unsigned edge)
{
    LLVMValueRef value = LLVMGetIncomingValue(phi->llvm, edge);
    return value != phi->llvm && !LLVMIsUndef(value);
}

static bool can_clobber(const IrValue *phi, unsigned edge)
{
    return LLVMIsUndef(LLVMGetIncomingValue(phi->llvm, edge)) && !is_back_edge(phi, edge) &&
           ir_dominators_contain(ir_dominators(phi->function), incoming_block(phi, edge));
}

// The one defined value on these edges, and the topmost block that it comes from; else NULL.
static LLVMValueRef only_defined_value(const IrValue *phi, Edges edges, const IrBlock **source)
{
    const IrDominators *tree = ir_dominators(phi->function);
    LLVMValueRef only = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++) {
        if (!is_defined(phi, i) || (edges == ENTERING_EDGES && is_back_edge(phi, i)) ||
            !ir_dominators_contain(tree, incoming_block(phi, i)))
            continue;
        if (only && only != LLVMGetIncomingValue(phi->llvm, i))
            return NULL;
        if (!only || ir_dominates(tree, incoming_block(phi, i), *source))
            *source = incoming_block(phi, i);
        only = LLVMGetIncomingValue(phi->llvm, i);
    }
    return only;
}

// The value that undefined edges could clobber, if it is available on all of them; else NULL.
static LLVMValueRef endangered_value(const UniformityInfo *uniformity, const IrValue *phi,
                                     Edges edges)
{
    const IrDominators *tree = ir_dominators(phi->function);
    const IrBlock *source = NULL;
    LLVMValueRef value = only_defined_value(phi, edges, &source);
    if (!value || source->successor_count < 2 || value == ir_block_terminator(source)->llvm ||
        uniformity_of_value(uniformity, ir_block_terminator(source)) != UNIFORMITY_DIVERGENT ||
        !ir_dominates(tree, source, phi->block))
        return NULL;
    bool endangered = false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++) {
        if (!can_clobber(phi, i))
            continue;
        if (!ir_dominates(tree, source, incoming_block(phi, i)))
            return NULL;
        endangered = true;
    }
    return endangered ? value : NULL;
}

static bool has_loop_carried_value(const IrValue *phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++)
        if (is_defined(phi, i) && is_back_edge(phi, i))
            return true;
    return false;
}

static const char *name_of(const IrFunction *function, LLVMValueRef llvm)
{
    const IrValue *value = ir_function_value(function, llvm);
    return value ? ir_value_name(value) : "its constant";
}

static void rewrite_phi(const UniformityInfo *uniformity, const IrValue *phi, RewriteLog *log)
{
    const IrFunction *function = phi->function;
    LLVMValueRef value;
    if (uniformity_of_value(uniformity, phi) != UNIFORMITY_DIVERGENT &&
        (value = endangered_value(uniformity, phi, ALL_EDGES))) {
        rewrite_log(log, function, "replaced phi %s by %s", ir_value_name(phi),
                    name_of(function, value));
        LLVMReplaceAllUsesWith(phi->llvm, value);
        LLVMInstructionEraseFromParent(phi->llvm);
    } else if (has_loop_carried_value(phi) &&
               (value = endangered_value(uniformity, phi, ENTERING_EDGES))) {
        rewrite_log(log, function, "replaced undef on the edges that enter phi %s by %s",
                    ir_value_name(phi), name_of(function, value));
        for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++)
            if (can_clobber(phi, i))
                LLVMSetOperand(phi->llvm, i, value);
    }
}

void rewrite_undef_for_phi(IrModule *module, RewriteLog *log)
{
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrCycles *cycles = ir_cycles(module->functions[i]);
        g_autoptr(UniformityInfo) uniformity = uniformity_new(module->functions[i]);
        for (uint32_t at = 0; at < cycles->order_count; at++)
            for (uint32_t j = 0; j < cycles->order[at]->phi_count; j++)
                rewrite_phi(uniformity, &cycles->order[at]->instructions[j], log);
    }
}
