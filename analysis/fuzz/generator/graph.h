// A control-flow graph small enough for a set of blocks to be one word. Block 0 is the entry.
#ifndef ANALYSIS_FUZZ_GENERATOR_GRAPH_H
#define ANALYSIS_FUZZ_GENERATOR_GRAPH_H

#include "analysis/fuzz/generator/traits.h"

enum { MAX_BLOCKS = 48, MAX_TARGETS = 4 };

typedef uint64_t BlockSet;

// None is a return, and more than two are a switch whose default comes first.
typedef struct {
    uint8_t count, targets[MAX_TARGETS];
} Exits;

typedef struct {
    unsigned count;
    Exits exits[MAX_BLOCKS];
} Graph;

// Unreachable blocks are in none of these sets.
typedef struct {
    BlockSet reachable;
    BlockSet predecessors[MAX_BLOCKS], dominators[MAX_BLOCKS];
} Flow;

static inline BlockSet only_block(unsigned block)
{
    return (BlockSet)1 << block;
}

static inline bool has_block(BlockSet set, unsigned block)
{
    return set >> block & 1;
}

static inline unsigned count_blocks(BlockSet set)
{
    return __builtin_popcountll(set);
}

#define FOR_BLOCKS(block, set)                                                                     \
    for (BlockSet block##_rest = (set), block;                                                     \
         block##_rest && ((block) = __builtin_ctzll(block##_rest), true);                          \
         block##_rest &= block##_rest - 1)

BlockSet graph_successors(const Graph *graph, unsigned block);

// The blocks that paths from `start` reach without leaving `within`, those of `start` included.
BlockSet graph_reach(const Graph *graph, BlockSet start, BlockSet within);

void graph_flow(const Graph *graph, Flow *flow);

// The outermost cycle around a block; empty if there is none.
BlockSet graph_cycle(const Graph *graph, const Flow *flow, unsigned block);

// The header of the innermost natural loop that holds a block, among `headers`; 0 if there is none.
unsigned graph_loop_header(const Graph *graph, const Flow *flow, unsigned block, BlockSet headers);

// The blocks that every lane runs exactly once.
BlockSet graph_spine(const Graph *graph, const Flow *flow);

FuzzTraits graph_traits(const Graph *graph, const Flow *flow);

// The blocks in which a cross-lane call is settled, as ir/settled.h defines that.
BlockSet graph_settled_blocks(const Graph *graph);

#endif
