#include "ir/settled.h"

#include "ir/attributes.h"
#include "ir/cycles.h"
#include "ir/dominators.h"
#include "ir/tokens.h"

typedef enum { IN_NO_CYCLE, IN_SIMPLE_CYCLE, UNSETTLED } Nesting;

struct IrSettled {
    Nesting *on_entry;   // by function index
    bool *extends_cycle; // by function index, of those that are reached
    GPtrArray *reached;
};

bool ir_is_cross_lane_call(const IrValue *value)
{
    size_t length;
    if (value->opcode != LLVMCall || !ir_intrinsic_name(value->llvm, &length) || ir_is_token(value))
        return false;
    bool matters = !ir_value_has_result(value) || LLVMGetFirstUse(value->llvm);
    return matters && (ir_attribute(value->llvm, LLVMAttributeFunctionIndex, "convergent") ||
                       ir_is_intrinsic(value->llvm, "llvm.read_register"));
}

// Whether the block lies on a side path of its loop that can go on to an exit. Folding a branch may
// then take it out of the loop, where lanes of all rounds meet.
static bool may_drop_out(const IrCycle *cycle, const IrBlock *block, const IrBlock *latch)
{
    const IrCycles *cycles = ir_cycles(block->function);
    const IrDominators *dominators = ir_dominators(block->function);
    if (ir_dominates(dominators, block, latch))
        return false;
    for (uint32_t i = cycles->position[block->index]; i < cycle->last; i++) {
        const IrBlock *later = cycles->order[i];
        for (uint32_t j = 0; j < later->successor_count; j++)
            if (!ir_cycle_contains(cycles, cycle, later->successors[j]) &&
                !ir_dominates(dominators, later, latch))
                return true;
    }
    return false;
}

static Nesting nesting_in_function(const IrBlock *block)
{
    const IrCycles *cycles = ir_cycles(block->function);
    const IrCycle *cycle = cycles->innermost[block->index];
    if (!cycle)
        return IN_NO_CYCLE;
    const IrBlock *latch = NULL;
    for (uint32_t i = 0; i < cycle->header->predecessor_count; i++) {
        if (!ir_cycle_contains(cycles, cycle, cycle->header->predecessors[i]))
            continue;
        if (latch)
            return UNSETTLED;
        latch = cycle->header->predecessors[i];
    }
    bool is_simple = latch && !cycle->parent && !cycle->has_children && cycle->reducible;
    return is_simple && !may_drop_out(cycle, block, latch) ? IN_SIMPLE_CYCLE : UNSETTLED;
}

bool ir_block_is_settled(const IrBlock *block)
{
    return nesting_in_function(block) != UNSETTLED;
}

// The cycles between a token's root and its use do not count. Which lanes meet at an anchor is as
// open as for a call without a token, and also rests on which other tokens stay live there.
static Nesting nesting_at(const IrSettled *settled, const IrValue *value)
{
    Nesting outer = settled->on_entry[value->function->index];
    const IrValue *root = ir_root_token(value);
    bool is_open = root && root->block->index && settled->extends_cycle[value->function->index];
    Nesting inner = is_open ? UNSETTLED : nesting_in_function(root ? root->block : value->block);
    return outer == IN_NO_CYCLE ? inner : inner == IN_NO_CYCLE ? outer : UNSETTLED;
}

// Returns whether anything new is known of the callee.
static bool enter(IrSettled *settled, const IrFunction *callee, Nesting nesting)
{
    Nesting *known = &settled->on_entry[callee->index];
    bool is_new = !g_ptr_array_find(settled->reached, callee, NULL);
    if (is_new) {
        g_autoptr(IrLiveTokens) live = ir_live_tokens_new(callee);
        settled->extends_cycle[callee->index] = live != NULL;
        g_ptr_array_add(settled->reached, (void *)callee);
    }
    if (nesting == *known || nesting == IN_NO_CYCLE || *known == UNSETTLED)
        return is_new;
    *known = nesting;
    return true;
}

// Inlining puts a callee into its caller's cycles, recursion can become a cycle, and a call that is
// not convergent may be moved anywhere.
static bool enter_callees(IrSettled *settled, const IrFunction *function)
{
    bool changed = false;
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        const IrValue *call = &function->values[i];
        const IrFunction *callee = call->opcode == LLVMCall
                                       ? ir_module_function(function->module, ir_callee(call->llvm))
                                       : NULL;
        if (!callee)
            continue;
        bool pinned = (callee != function || ir_control_token(call)) &&
                      ir_attribute(call->llvm, LLVMAttributeFunctionIndex, "convergent");
        changed |= enter(settled, callee, pinned ? nesting_at(settled, call) : UNSETTLED);
    }
    return changed;
}

IrSettled *ir_settled_new(const IrFunction *entry)
{
    const IrModule *module = entry->module;
    IrSettled *settled = g_new(IrSettled, 1);
    *settled = (IrSettled){g_new0(Nesting, module->function_count),
                           g_new0(bool, module->function_count), g_ptr_array_new()};
    enter(settled, entry, IN_NO_CYCLE);
    // A call through a pointer may lead to any function whose address is taken.
    for (uint32_t i = 0; i < module->function_count; i++)
        if (ir_address_is_taken(module->functions[i]))
            enter(settled, module->functions[i], IN_NO_CYCLE);
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < settled->reached->len; i++)
            changed |= enter_callees(settled, settled->reached->pdata[i]);
    }
    return settled;
}

bool ir_call_is_settled(const IrSettled *settled, const IrValue *call)
{
    return nesting_at(settled, call) != UNSETTLED;
}

void ir_settled_free(IrSettled *settled)
{
    g_ptr_array_unref(settled->reached);
    g_free(settled->on_entry);
    g_free(settled->extends_cycle);
    g_free(settled);
}
