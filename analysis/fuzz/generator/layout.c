// A layout starts as a nest of statements or as a random acyclic graph. Random changes follow, each
// kept only if the loops can still be guarded.
#include "analysis/fuzz/generator/layout.h"

enum { MAX_HEADS = 4, MAX_DEPTH = 3 };

typedef struct {
    Graph *graph;
    Random *random;
    FuzzTraits allowed;
    bool structured;
    unsigned size;
    unsigned loop_percent;
    unsigned loops, last_head;
} Nest;

static void add_edge(Graph *graph, unsigned from, unsigned to)
{
    Exits *exits = &graph->exits[from];
    exits->targets[exits->count++] = to;
}

static unsigned add_block_after(Graph *graph, unsigned from)
{
    add_edge(graph, from, graph->count);
    return graph->count++;
}

static unsigned add_statements(Nest *nest, unsigned block, unsigned depth);

static unsigned add_choice(Nest *nest, unsigned block, unsigned arms, unsigned depth)
{
    unsigned ends[MAX_TARGETS];
    for (unsigned i = 0; i < arms; i++)
        ends[i] = add_statements(nest, add_block_after(nest->graph, block), depth + 1);
    unsigned join = nest->graph->count++;
    for (unsigned i = 0; i < arms; i++)
        add_edge(nest->graph, ends[i], join);
    if (arms == 1)
        add_edge(nest->graph, block, join);
    return join;
}

static unsigned add_loop(Nest *nest, unsigned block, unsigned depth)
{
    Graph *graph = nest->graph;
    nest->loops++;
    bool tests_first = !nest->structured && chance(nest->random, 50);
    // With no block before it, a loop is entered straight from a join or from another loop's exit.
    bool is_bare =
        block && !nest->structured && block != nest->last_head && chance(nest->random, 40);
    unsigned head = nest->last_head = is_bare ? block : add_block_after(graph, block);
    unsigned body = tests_first ? add_block_after(graph, head) : head;
    unsigned latch = add_statements(nest, body, depth + 1);
    if (tests_first && chance(nest->random, 30))
        add_edge(graph, add_block_after(graph, latch), head);
    add_edge(graph, latch, head);
    return add_block_after(graph, tests_first ? head : latch);
}

// Goes on from a block that has no exits yet, and returns the next such block.
static unsigned add_statements(Nest *nest, unsigned block, unsigned depth)
{
    while (nest->graph->count < nest->size && depth <= MAX_DEPTH &&
           (depth == 0 || chance(nest->random, 55))) {
        unsigned arms = nest->structured ? 1 : random_between(nest->random, 1, 2);
        if (nest->allowed & WITH(SWITCH) && chance(nest->random, 25))
            arms = 3;
        bool loops = nest->allowed & WITH(LOOP) && nest->loops < MAX_HEADS &&
                     chance(nest->random, nest->loop_percent);
        block = loops ? add_loop(nest, block, depth) : add_choice(nest, block, arms, depth);
    }
    return block;
}

static void make_acyclic(Graph *graph, Random *random, FuzzTraits allowed, unsigned size)
{
    graph->count = size;
    for (unsigned block = 1; block < size; block++) {
        unsigned from = block - 1 - random_below(random, MIN(block, 3));
        add_edge(graph, graph->exits[from].count < 2 ? from : block - 1, block);
    }
    for (unsigned block = 0; block + 1 < size; block++) {
        unsigned wanted = allowed & WITH(SWITCH) && chance(random, 20)
                              ? random_between(random, 3, 4)
                              : random_between(random, 1, 2);
        while (graph->exits[block].count < wanted) {
            unsigned target = random_between(random, block + 1, MIN(block + 4, size - 1));
            if (has_block(graph_successors(graph, block), target) && chance(random, 90))
                break;
            add_edge(graph, block, target);
        }
    }
}

// A head guards itself if one of its two forward edges cannot lead back to it.
static bool guard_at_head(BlockLayout *layout, unsigned head)
{
    const Exits *exits = &layout->graph.exits[head];
    if (exits->count != 2 || exits->targets[0] <= head || exits->targets[1] <= head)
        return false;
    for (unsigned i = 0; i < 2; i++) {
        BlockSet onward =
            graph_reach(&layout->graph, only_block(exits->targets[i]), ~(only_block(head) - 1));
        if (!has_block(onward, head)) {
            layout->guards[head] = (Guard){head, i};
            return true;
        }
    }
    return false;
}

// A block can guard one of its backward edges, if it has another edge to take.
static bool guard_at_latch(BlockLayout *layout, unsigned block, BlockSet unguarded)
{
    const Exits *exits = &layout->graph.exits[block];
    BlockSet heads =
        graph_successors(&layout->graph, block) & unguarded & (only_block(block + 1) - 1);
    if (!heads)
        return true;
    unsigned head = __builtin_ctzll(heads), safe = exits->count == 2 && exits->targets[0] == head;
    layout->guards[block] = (Guard){head, safe};
    return count_blocks(heads) == 1 && exits->targets[safe] != head;
}

// `eager` holds the heads that should guard themselves if they can.
static bool plan_guards(BlockLayout *layout, BlockSet eager)
{
    const Graph *graph = &layout->graph;
    BlockSet entered = 1;
    layout->heads = 0;
    memset(layout->guards, 0, sizeof layout->guards);
    for (unsigned block = 0; block < graph->count; block++) {
        BlockSet successors = graph_successors(graph, block), behind = only_block(block + 1) - 1;
        entered |= successors & ~behind;
        layout->heads |= successors & behind;
        if (!(successors & ~behind))
            eager |= successors;
    }
    if (count_blocks(entered) != graph->count || count_blocks(layout->heads) > MAX_HEADS)
        return false;
    BlockSet unguarded = layout->heads;
    FOR_BLOCKS(head, layout->heads & eager)
    if (guard_at_head(layout, head))
        unguarded &= ~only_block(head);
    for (unsigned block = 0; block < graph->count; block++)
        if (!guard_at_latch(layout, block, unguarded))
            return false;
    return true;
}

static bool is_acceptable(BlockLayout *layout, FuzzTraits allowed)
{
    if (!plan_guards(layout, 0))
        return false;
    Flow flow;
    graph_flow(&layout->graph, &flow);
    for (unsigned block = 0; block < layout->graph.count; block++)
        if (count_blocks(flow.predecessors[block]) > MAX_PREDECESSORS)
            return false;
    return !(graph_traits(&layout->graph, &flow) & ~allowed);
}

// Adds an edge, bends one, or turns a block into a return.
static void change(Graph *graph, Random *random, FuzzTraits allowed, BlockSet heads)
{
    unsigned from = random_below(random, graph->count - 1);
    Exits *exits = &graph->exits[from];
    if (allowed & WITH(RETURNS) && chance(random, 15)) {
        exits->count = 0;
        return;
    }
    unsigned target = heads && chance(random, 30) ? random_member(random, heads)
                      : from && chance(random, 55)
                          ? random_between(random, from > 5 ? from - 5 : 1, from)
                          : random_between(random, from + 1, graph->count - 1);
    if (has_block(graph_successors(graph, from), target))
        return;
    if (exits->count < 2 && (!exits->count || chance(random, 80)))
        add_edge(graph, from, target);
    else
        exits->targets[random_below(random, exits->count)] = target;
}

// Lets a block of a loop jump ahead, most often into a later loop.
static void add_break(Graph *graph, Random *random, BlockSet heads)
{
    unsigned from = random_below(random, graph->count - 1);
    BlockSet later = (only_block(graph->count) - 1) & ~(only_block(from + 1) - 1) &
                     ~graph_successors(graph, from);
    if (graph->exits[from].count == 1 && later && heads & (only_block(from + 1) - 1))
        add_edge(
            graph, from,
            random_member(random, later & heads && chance(random, 60) ? later & heads : later));
}

// Puts a block on an edge, numbered right after the edge's source.
static void lengthen(Graph *graph, unsigned from, unsigned position)
{
    unsigned added = from + 1;
    for (unsigned block = 0; block < graph->count; block++)
        for (unsigned i = 0; i < graph->exits[block].count; i++)
            graph->exits[block].targets[i] += graph->exits[block].targets[i] >= added;
    memmove(&graph->exits[added + 1], &graph->exits[added], (graph->count - added) * sizeof(Exits));
    graph->count++;
    graph->exits[added] = (Exits){1, {graph->exits[from].targets[position]}};
    graph->exits[from].targets[position] = added;
}

static void add_arm(Graph *graph, Random *random)
{
    unsigned from = random_below(random, graph->count - 1);
    if (!graph->exits[from].count)
        return;
    unsigned position = random_below(random, graph->exits[from].count);
    for (unsigned length = random_between(random, 1, 3); length && graph->count < MAX_BLOCKS;
         length--)
        lengthen(graph, from, position);
}

// The order of successors decides LLVM's traversals, and with them the headers of its cycles. In
// structurizecfg's form, a loop goes round on the false edge.
static void shuffle_edges(Graph *graph, Random *random, bool structured)
{
    for (unsigned block = 0; block < graph->count; block++) {
        Exits *exits = &graph->exits[block];
        if (exits->count == 2 && (structured ? exits->targets[0] <= block : chance(random, 50)))
            *exits = (Exits){2, {exits->targets[1], exits->targets[0]}};
    }
}

void layout_make(BlockLayout *layout, Random *random, FuzzTraits allowed, bool structured,
                 unsigned size)
{
    bool nested = structured || chance(random, 50);
    unsigned loop_percent = chance(random, 50) ? 85 : 40;
    do {
        *layout = (BlockLayout){.graph.count = 1};
        if (nested)
            add_statements(&(Nest){&layout->graph, random, allowed, structured, size, loop_percent},
                           0, 0);
        else
            make_acyclic(&layout->graph, random, allowed, size);
    } while (!is_acceptable(layout, allowed));
    unsigned changes = structured || size < 2 ? 0 : random_below(random, nested ? size : 2 * size);
    bool breaks = nested && chance(random, 50);
    unsigned arms = changes && chance(random, 30) ? random_between(random, 1, 3) : 0;
    for (unsigned i = 0; i < changes + arms; i++) {
        BlockLayout changed = *layout;
        if (i < changes && breaks)
            add_break(&changed.graph, random, layout->heads);
        else if (i < changes)
            change(&changed.graph, random, allowed, layout->heads);
        else
            add_arm(&changed.graph, random);
        if (is_acceptable(&changed, allowed))
            *layout = changed;
    }
    shuffle_edges(&layout->graph, random, structured);
    if (!plan_guards(layout, random_below(random, UINT32_MAX)))
        plan_guards(layout, 0);
}
