// The cycle hierarchy of LLVM's "Cycle Terminology", and the block order built on it.
//
// An outermost cycle is a maximal strongly connected set of blocks. Its header is the entry that a
// depth-first search meets first, and its children are the cycles of the set less that header. The
// search visits successors in LLVM's order, so irreducible cycles get the headers LLVM gives them.
#ifndef IR_CYCLES_H
#define IR_CYCLES_H

#include "ir/function.h"

#define IR_UNREACHABLE UINT32_MAX

typedef struct IrCycle {
    IrBlock *header;
    struct IrCycle *parent;
    uint32_t index; // in IrCycles.cycles
    uint32_t depth; // 1 for an outermost cycle
    bool reducible; // the header is the only entry
    bool has_children;
    uint32_t first, last; // its blocks are order[first] to order[last], which is the header
} IrCycle;

typedef struct IrCycles {
    IrCycle *cycles; // children before their parents
    uint32_t cycle_count;
    // The reachable blocks, with each cycle contiguous, its body in topological order and its
    // header last. Always running the first block that has lanes gives maximal convergence.
    IrBlock **order;
    uint32_t order_count;
    uint32_t *position;  // by block index: the place in `order`, or IR_UNREACHABLE
    IrCycle **innermost; // by block index; NULL outside all cycles
} IrCycles;

// The function owns the result.
const IrCycles *ir_cycles(const IrFunction *function);

// The same cycles, with blocks that do not depend on each other in the opposite order.
IrCycles *ir_cycles_new_mirrored(const IrFunction *function);
void ir_cycles_free(IrCycles *cycles);

static inline bool ir_cycle_contains(const IrCycles *cycles, const IrCycle *cycle,
                                     const IrBlock *block)
{
    uint32_t position = cycles->position[block->index];
    return cycle->first <= position && position <= cycle->last;
}

// Whether the edge goes from inside a cycle to its header.
static inline bool ir_is_back_edge(const IrCycles *cycles, const IrBlock *from, const IrBlock *to)
{
    const IrCycle *cycle = cycles->innermost[to->index];
    return cycle && cycle->header == to && ir_cycle_contains(cycles, cycle, from);
}

#endif
