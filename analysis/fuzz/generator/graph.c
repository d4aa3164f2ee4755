#include "analysis/fuzz/generator/graph.h"

#include "ir/settled.h"

BlockSet graph_successors(const Graph *graph, unsigned block)
{
    BlockSet set = 0;
    for (unsigned i = 0; i < graph->exits[block].count; i++)
        set |= only_block(graph->exits[block].targets[i]);
    return set;
}

BlockSet graph_reach(const Graph *graph, BlockSet start, BlockSet within)
{
    BlockSet seen = 0;
    for (BlockSet work = start & within; work;) {
        unsigned block = __builtin_ctzll(work);
        seen |= only_block(block);
        work = (work | graph_successors(graph, block)) & within & ~seen;
    }
    return seen;
}

void graph_flow(const Graph *graph, Flow *flow)
{
    memset(flow, 0, sizeof *flow);
    flow->reachable = graph_reach(graph, 1, ~(BlockSet)0);
    FOR_BLOCKS(block, flow->reachable)
    {
        flow->dominators[block] = block ? flow->reachable : 1;
        FOR_BLOCKS(target, graph_successors(graph, block))
        flow->predecessors[target] |= only_block(block);
    }
    for (bool changed = true; changed;) {
        changed = false;
        FOR_BLOCKS(block, flow->reachable & ~(BlockSet)1)
        {
            BlockSet common = flow->reachable;
            FOR_BLOCKS(from, flow->predecessors[block])
            common &= flow->dominators[from];
            common |= only_block(block);
            changed |= common != flow->dominators[block];
            flow->dominators[block] = common;
        }
    }
}

static BlockSet cycle_within(const Graph *graph, const Flow *flow, unsigned block, BlockSet within)
{
    BlockSet ahead = graph_reach(graph, graph_successors(graph, block), within), cycle = 0;
    for (BlockSet work = ahead & only_block(block); work;) {
        unsigned member = __builtin_ctzll(work);
        cycle |= only_block(member);
        work = (work | flow->predecessors[member]) & ahead & ~cycle;
    }
    return cycle;
}

BlockSet graph_cycle(const Graph *graph, const Flow *flow, unsigned block)
{
    return cycle_within(graph, flow, block, flow->reachable);
}

unsigned graph_loop_header(const Graph *graph, const Flow *flow, unsigned block, BlockSet headers)
{
    unsigned found = 0;
    FOR_BLOCKS(header, flow->dominators[block] & headers)
    {
        BlockSet below = 0;
        FOR_BLOCKS(other, flow->reachable)
        below |= has_block(flow->dominators[other], header) ? only_block(other) : 0;
        if (has_block(cycle_within(graph, flow, header, below), block) &&
            has_block(flow->dominators[header], found))
            found = header;
    }
    return found;
}

BlockSet graph_spine(const Graph *graph, const Flow *flow)
{
    BlockSet spine = flow->reachable;
    FOR_BLOCKS(block, flow->reachable)
    spine &= graph->exits[block].count ? ~graph_cycle(graph, flow, block) : flow->dominators[block];
    return spine;
}

// The traits of all cycles among these blocks.
static FuzzTraits cycle_traits(const Graph *graph, const Flow *flow, BlockSet within)
{
    FuzzTraits traits = 0;
    for (BlockSet rest = within; rest;) {
        unsigned block = __builtin_ctzll(rest), exits = 0;
        BlockSet cycle = cycle_within(graph, flow, block, within), entries = 0;
        rest &= ~(cycle | only_block(block));
        if (!cycle)
            continue;
        FOR_BLOCKS(member, cycle)
        {
            entries |= flow->predecessors[member] & ~cycle ? only_block(member) : 0;
            exits += count_blocks(graph_successors(graph, member) & ~cycle);
        }
        unsigned header = __builtin_ctzll(entries);
        FuzzTraits inner = cycle_traits(graph, flow, cycle & ~only_block(header));
        traits |= WITH(LOOP) | inner | (inner ? WITH(NEST) : 0) | (exits > 1 ? WITH(EXITS) : 0) |
                  (count_blocks(entries) > 1 ? WITH(IRREDUCIBLE) : 0) |
                  (count_blocks(flow->predecessors[header] & cycle) > 1 ? WITH(LATCHES) : 0);
    }
    return traits;
}

FuzzTraits graph_traits(const Graph *graph, const Flow *flow)
{
    FuzzTraits traits = cycle_traits(graph, flow, flow->reachable);
    unsigned returns = 0;
    FOR_BLOCKS(block, flow->reachable)
    {
        unsigned count = graph->exits[block].count;
        returns += count == 0;
        traits |= (count > 1 ? WITH(BRANCH) : 0) | (count > 2 ? WITH(SWITCH) : 0);
    }
    return traits | (returns > 1 ? WITH(RETURNS) : 0);
}

BlockSet graph_settled_blocks(const Graph *graph)
{
    IrEdge edges[MAX_BLOCKS * MAX_TARGETS];
    uint32_t count = 0;
    for (unsigned block = 0; block < graph->count; block++)
        for (unsigned i = 0; i < graph->exits[block].count; i++)
            edges[count++] = (IrEdge){block, graph->exits[block].targets[i]};
    g_autoptr(IrFunction) function = ir_function_of_edges(graph->count, edges, count);
    BlockSet settled = 0;
    for (unsigned block = 0; block < graph->count; block++)
        settled |= ir_block_is_settled(&function->blocks[block]) ? only_block(block) : 0;
    return settled;
}
