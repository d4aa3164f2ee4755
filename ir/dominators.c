// The Semi-NCA algorithm (Georgiadis, "Linear-Time Algorithms for Dominators and Related
// Problems"). Nodes are numbered in depth-first preorder; node 0 stands above all roots.
#include "ir/dominators.h"

typedef struct {
    IrBlock *block;
    uint32_t dominator;
    uint32_t start, size; // the subtree as an interval
    // Only for construction:
    uint32_t semi, label, ancestor, next_start;
} DominatorNode;

struct IrDominators {
    bool reversed;
    uint32_t *number; // by block index; 0 if not in the tree
    DominatorNode *nodes;
    uint32_t count;
};

static IrBlock **neighbours(const IrBlock *block, bool backwards, uint32_t *count)
{
    *count = backwards ? block->predecessor_count : block->successor_count;
    return backwards ? block->predecessors : block->successors;
}

static void number_from(IrDominators *tree, IrBlock *root)
{
    typedef struct {
        IrBlock *block;
        uint32_t parent;
    } Visit;
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Visit));
    g_array_append_vals(stack, &(Visit){root, 0}, 1);
    while (stack->len) {
        Visit visit = g_array_index(stack, Visit, --stack->len);
        if (tree->number[visit.block->index])
            continue;
        uint32_t number = tree->number[visit.block->index] = tree->count++, count;
        tree->nodes[number] = (DominatorNode){.block = visit.block,
                                              .dominator = visit.parent,
                                              .ancestor = visit.parent,
                                              .semi = visit.parent,
                                              .label = number,
                                              .size = 1};
        IrBlock **next = neighbours(visit.block, tree->reversed, &count);
        for (uint32_t i = 0; i < count; i++)
            g_array_append_vals(stack, &(Visit){next[i], number}, 1);
    }
}

// The least semidominator on the path from `node` up through the nodes numbered above `limit`.
static uint32_t least_semidominator(DominatorNode *nodes, uint32_t node, uint32_t limit,
                                    uint32_t *path)
{
    uint32_t length = 0;
    for (uint32_t at = node; nodes[at].ancestor > limit; at = nodes[at].ancestor)
        path[length++] = at;
    while (length) {
        DominatorNode *at = &nodes[path[--length]];
        const DominatorNode *above = &nodes[at->ancestor];
        if (nodes[above->label].semi < nodes[at->label].semi)
            at->label = above->label;
        at->ancestor = above->ancestor;
    }
    return nodes[nodes[node].label].semi;
}

static void find_dominators(IrDominators *tree)
{
    DominatorNode *nodes = tree->nodes;
    g_autofree uint32_t *path = g_new(uint32_t, tree->count);
    for (uint32_t node = tree->count - 1; node > 0; node--) {
        uint32_t count;
        IrBlock **sources = neighbours(nodes[node].block, !tree->reversed, &count);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t source = tree->number[sources[i]->index];
            if (!source)
                continue;
            uint32_t semi =
                source <= node ? source : least_semidominator(nodes, source, node, path);
            nodes[node].semi = MIN(nodes[node].semi, semi);
        }
    }
    for (uint32_t node = 1; node < tree->count; node++)
        while (nodes[node].dominator > nodes[node].semi)
            nodes[node].dominator = nodes[nodes[node].dominator].dominator;
}

static void assign_intervals(IrDominators *tree)
{
    DominatorNode *nodes = tree->nodes;
    for (uint32_t node = tree->count - 1; node > 0; node--)
        nodes[nodes[node].dominator].size += nodes[node].size;
    for (uint32_t node = 1; node < tree->count; node++) {
        DominatorNode *above = &nodes[nodes[node].dominator];
        nodes[node].start = above->next_start;
        nodes[node].next_start = nodes[node].start + 1;
        above->next_start += nodes[node].size;
    }
}

static IrDominators *build(const IrFunction *function, bool reversed)
{
    IrDominators *tree = g_new(IrDominators, 1);
    *tree = (IrDominators){.reversed = reversed,
                           .number = g_new0(uint32_t, function->block_count),
                           .nodes = g_new0(DominatorNode, function->block_count + 1),
                           .count = 1};
    for (uint32_t i = 0; i < function->block_count; i++)
        if (reversed ? function->blocks[i].successor_count == 0 : i == 0)
            number_from(tree, &function->blocks[i]);
    find_dominators(tree);
    assign_intervals(tree);
    return tree;
}

const IrDominators *ir_dominators(const IrFunction *function)
{
    if (!function->dominators)
        ((IrFunction *)function)->dominators = build(function, false);
    return function->dominators;
}

const IrDominators *ir_post_dominators(const IrFunction *function)
{
    if (!function->post_dominators)
        ((IrFunction *)function)->post_dominators = build(function, true);
    return function->post_dominators;
}

bool ir_dominators_contain(const IrDominators *tree, const IrBlock *block)
{
    return tree->number[block->index] != 0;
}

bool ir_dominates(const IrDominators *tree, const IrBlock *above, const IrBlock *below)
{
    if (!ir_dominators_contain(tree, above) || !ir_dominators_contain(tree, below))
        return false;
    const DominatorNode *outer = &tree->nodes[tree->number[above->index]];
    return tree->nodes[tree->number[below->index]].start - outer->start < outer->size;
}

IrBlock *ir_immediate_dominator(const IrDominators *tree, const IrBlock *block)
{
    return tree->nodes[tree->nodes[tree->number[block->index]].dominator].block;
}

void ir_dominators_free(IrDominators *tree)
{
    if (!tree)
        return;
    g_free(tree->number);
    g_free(tree->nodes);
    g_free(tree);
}
