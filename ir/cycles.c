#include "ir/cycles.h"

typedef struct {
    uint32_t start, end; // the depth-first interval; start is 0 if unreachable
    IrCycle *outermost;  // for a header: a cycle found so far around its own
    uint32_t pending;    // edges into this node whose source has no position yet
    GSList *entries;     // for a header: the edges' sources outside its cycle, as IrBlock
} BlockState;

typedef struct {
    const IrFunction *function;
    IrCycles *result;
    BlockState *states;
    GPtrArray *preorder;
    bool mirrored;
} CycleBuilder;

static void search(CycleBuilder *builder)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_autoptr(GArray) opened_at = g_array_new(false, false, sizeof(uint32_t));
    g_ptr_array_add(stack, builder->function->blocks);
    while (stack->len) {
        IrBlock *block = stack->pdata[stack->len - 1];
        BlockState *state = &builder->states[block->index];
        if (!state->start) {
            g_ptr_array_add(builder->preorder, block);
            state->start = builder->preorder->len;
            g_array_append_val(opened_at, stack->len);
            for (uint32_t i = 0; i < block->successor_count; i++)
                g_ptr_array_add(stack, block->successors[i]);
            continue;
        }
        if (g_array_index(opened_at, uint32_t, opened_at->len - 1) == stack->len) {
            state->end = builder->preorder->len;
            opened_at->len--;
        }
        stack->len--;
    }
}

static bool is_ancestor(const CycleBuilder *builder, const IrBlock *above, const IrBlock *below)
{
    const BlockState *outer = &builder->states[above->index];
    uint32_t start = builder->states[below->index].start;
    return outer->start <= start && start <= outer->end;
}

static IrCycle *outermost_so_far(CycleBuilder *builder, IrCycle *cycle)
{
    IrCycle *top = cycle;
    while (builder->states[top->header->index].outermost)
        top = builder->states[top->header->index].outermost;
    while (cycle != top) {
        BlockState *state = &builder->states[cycle->header->index];
        cycle = state->outermost;
        state->outermost = top;
    }
    return top;
}

// A source below the header in the search joins the cycle; any other one enters it.
static void add_source(CycleBuilder *builder, IrCycle *cycle, IrBlock *source, GPtrArray *work)
{
    BlockState *header = &builder->states[cycle->header->index];
    if (is_ancestor(builder, cycle->header, source)) {
        g_ptr_array_add(work, source);
    } else if (builder->states[source->index].start) {
        header->entries = g_slist_prepend(header->entries, source);
        cycle->reducible = false;
    }
}

static void absorb(CycleBuilder *builder, IrCycle *cycle, IrBlock *block, GPtrArray *work)
{
    IrCycle **innermost = &builder->result->innermost[block->index];
    if (!*innermost) {
        *innermost = cycle;
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            add_source(builder, cycle, block->predecessors[i], work);
        return;
    }
    IrCycle *child = outermost_so_far(builder, *innermost);
    if (child == cycle)
        return;
    BlockState *state = &builder->states[child->header->index];
    state->outermost = child->parent = cycle;
    cycle->has_children = true;
    for (GSList *entry = state->entries; entry; entry = entry->next)
        add_source(builder, cycle, entry->data, work);
}

static void find_cycle(CycleBuilder *builder, IrBlock *header, GPtrArray *work)
{
    for (uint32_t i = 0; i < header->predecessor_count; i++)
        if (is_ancestor(builder, header, header->predecessors[i]))
            g_ptr_array_add(work, header->predecessors[i]);
    if (!work->len)
        return;
    IrCycles *result = builder->result;
    IrCycle *cycle = &result->cycles[result->cycle_count];
    *cycle = (IrCycle){.header = header, .index = result->cycle_count++};
    result->innermost[header->index] = cycle;
    for (uint32_t i = 0; i < header->predecessor_count; i++)
        add_source(builder, cycle, header->predecessors[i], work);
    cycle->reducible = true;
    while (work->len)
        absorb(builder, cycle, work->pdata[--work->len], work);
}

// Ordering is a topological sort on each level of the hierarchy, where a child cycle is one node
// that its header stands for. An edge counts on the innermost level that holds both its ends.
// Returns the node that the edge leads to there, or NULL for a back edge.
static IrBlock *node_entered(const IrCycles *cycles, const IrBlock *from, IrBlock *to)
{
    const IrCycle *source = cycles->innermost[from->index], *target = cycles->innermost[to->index];
    const IrCycle *entered = NULL;
    while (source != target) {
        if (target && (!source || target->depth >= source->depth)) {
            entered = target;
            target = target->parent;
        } else {
            source = source->parent;
        }
    }
    if (entered)
        return entered->header;
    return target && target->header == to ? NULL : to;
}

static IrCycle *level_of(const IrCycles *cycles, const IrBlock *node)
{
    IrCycle *cycle = cycles->innermost[node->index];
    return cycle && cycle->header == node ? cycle->parent : cycle;
}

// `ready` has one stack of nodes per cycle, and a last one for the function.
static GSList **ready_on(const IrCycles *cycles, GSList **ready, const IrCycle *level)
{
    return &ready[level ? level->index : cycles->cycle_count];
}

static void release_successors(CycleBuilder *builder, const IrBlock *block, GSList **ready)
{
    for (uint32_t i = 0; i < block->successor_count; i++) {
        // The first successor ends up on top, so that "then" runs before "else".
        IrBlock *successor =
            block->successors[builder->mirrored ? i : block->successor_count - 1 - i];
        IrBlock *node = node_entered(builder->result, block, successor);
        if (node && --builder->states[node->index].pending == 0) {
            GSList **stack = ready_on(builder->result, ready, level_of(builder->result, node));
            *stack = g_slist_prepend(*stack, node);
        }
    }
}

static void place(IrCycles *cycles, IrBlock *block)
{
    cycles->position[block->index] = cycles->order_count;
    cycles->order[cycles->order_count++] = block;
}

static void order_blocks(CycleBuilder *builder)
{
    IrCycles *cycles = builder->result;
    for (guint i = 0; i < builder->preorder->len; i++) {
        IrBlock *block = builder->preorder->pdata[i];
        for (uint32_t j = 0; j < block->successor_count; j++) {
            IrBlock *node = node_entered(cycles, block, block->successors[j]);
            if (node)
                builder->states[node->index].pending++;
        }
    }
    g_autofree GSList **ready = g_new0(GSList *, cycles->cycle_count + 1);
    *ready_on(cycles, ready, NULL) = g_slist_prepend(NULL, builder->function->blocks);
    for (IrCycle *level = NULL; level || *ready_on(cycles, ready, NULL);) {
        GSList **stack = ready_on(cycles, ready, level);
        if (!*stack) {
            level->last = cycles->order_count;
            place(cycles, level->header);
            level = level->parent;
            continue;
        }
        IrBlock *node = (*stack)->data;
        *stack = g_slist_delete_link(*stack, *stack);
        if (cycles->innermost[node->index] == level) {
            place(cycles, node);
        } else {
            level = cycles->innermost[node->index];
            level->first = cycles->order_count;
        }
        release_successors(builder, node, ready);
    }
}

static IrCycles *build(const IrFunction *function, bool mirrored)
{
    uint32_t count = function->block_count;
    IrCycles *cycles = g_new(IrCycles, 1);
    *cycles = (IrCycles){.cycles = g_new(IrCycle, count),
                         .order = g_new(IrBlock *, count),
                         .position = g_new(uint32_t, count),
                         .innermost = g_new0(IrCycle *, count)};
    for (uint32_t i = 0; i < count; i++)
        cycles->position[i] = IR_UNREACHABLE;
    g_autofree BlockState *states = g_new0(BlockState, count);
    g_autoptr(GPtrArray) preorder = g_ptr_array_new();
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    CycleBuilder builder = {function, cycles, states, preorder, mirrored};
    search(&builder);
    for (guint i = preorder->len; i-- > 0;)
        find_cycle(&builder, preorder->pdata[i], work);
    for (uint32_t i = cycles->cycle_count; i-- > 0;) {
        IrCycle *cycle = &cycles->cycles[i];
        cycle->depth = cycle->parent ? cycle->parent->depth + 1 : 1;
        g_slist_free(states[cycle->header->index].entries);
    }
    order_blocks(&builder);
    return cycles;
}

const IrCycles *ir_cycles(const IrFunction *function)
{
    if (!function->cycles)
        ((IrFunction *)function)->cycles = build(function, false);
    return function->cycles;
}

IrCycles *ir_cycles_new_mirrored(const IrFunction *function)
{
    return build(function, true);
}

void ir_cycles_free(IrCycles *cycles)
{
    if (!cycles)
        return;
    g_free(cycles->cycles);
    g_free(cycles->order);
    g_free(cycles->position);
    g_free(cycles->innermost);
    g_free(cycles);
}
