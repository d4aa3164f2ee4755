#include "ir/structure.h"

#include "ir/cycles.h"
#include "ir/dominators.h"

const IrValue *ir_find_switch(const IrFunction *function)
{
    const IrCycles *cycles = ir_cycles(function);
    for (uint32_t i = 0; i < cycles->order_count; i++)
        if (ir_block_terminator(cycles->order[i])->opcode == LLVMSwitch)
            return ir_block_terminator(cycles->order[i]);
    return NULL;
}

const IrBlock *ir_find_irreducible_cycle(const IrFunction *function)
{
    const IrCycles *cycles = ir_cycles(function);
    for (uint32_t i = 0; i < cycles->cycle_count; i++)
        if (!cycles->cycles[i].reducible)
            return cycles->cycles[i].header;
    return NULL;
}

static bool branch_is_structured(const IrBlock *block, EdgeOrder order)
{
    const IrCycles *cycles = ir_cycles(block->function);
    if (ir_block_terminator(block)->opcode != IR_BRANCH)
        return false;
    const IrBlock *rejoin = ir_immediate_dominator(ir_post_dominators(block->function), block);
    if (!rejoin || !ir_dominates(ir_dominators(block->function), block, rejoin))
        return false;
    for (int side = 0; side < 2; side++) {
        if (block->successors[side] != rejoin)
            continue;
        const IrCycle *cycle = cycles->innermost[block->index];
        bool leaves_cycle = cycle && !ir_cycle_contains(cycles, cycle, rejoin);
        if (order == EDGES_IN_ORDER && side != !leaves_cycle)
            return false;
        return !leaves_cycle || ir_is_back_edge(cycles, block, block->successors[!side]);
    }
    return false;
}

bool ir_is_structured(const IrFunction *function, const Verdicts *verdicts, EdgeOrder order)
{
    const IrCycles *cycles = ir_cycles(function);
    for (uint32_t i = 0; i < cycles->order_count; i++) {
        const IrBlock *block = cycles->order[i];
        if (block->successor_count > 1 && !verdicts_uniform(verdicts, ir_block_terminator(block)) &&
            !branch_is_structured(block, order))
            return false;
    }
    return !ir_find_irreducible_cycle(function);
}
