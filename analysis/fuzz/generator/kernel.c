#include "analysis/fuzz/generator/kernel.h"

enum { INSTRUCTION_WEIGHT = 8, EDGE_WEIGHT = 2 };

Term *phi_incoming(FuzzNode *phi, unsigned from)
{
    for (unsigned i = 0; i < phi->operand_count; i++)
        if (phi->operands[i].from == from)
            return &phi->operands[i];
    return NULL;
}

FuzzNode node_for_store(Term value, Term pointer)
{
    FuzzType stored = type_in_memory(value.type);
    return (FuzzNode){.recipe = recipe_named(stored == value.type ? "store" : "stored"),
                      .operand_count = 4,
                      .operands = {value, pointer, word(CELL_BYTES), constant_term(stored, 0)}};
}

static InputKind input_for(FuzzType type)
{
    switch (type_element(type)) {
    case TYPE_HALF: return INPUT_HALVES;
    case TYPE_BFLOAT: return INPUT_BFLOATS;
    case TYPE_FLOAT: return INPUT_FLOATS;
    case TYPE_DOUBLE: return INPUT_DOUBLES;
    default: return INPUT_INTEGERS;
    }
}

FuzzNode node_for_input(const Routine *routine, FuzzType type, bool varies, unsigned cell)
{
    unsigned buffer = routine->inputs[input_for(type)];
    if (!buffer || type_in_memory(type) != type)
        return (FuzzNode){0};
    return (FuzzNode){.recipe = recipe_named("input"),
                      .type = type,
                      .operand_count = 3,
                      .operands = {node_term(routine, buffer),
                                   varies ? node_term(routine, routine->lane) : word(0),
                                   word((int32_t)cell)}};
}

bool node_is_convergent(const FuzzNode *node)
{
    return node->kind == NODE_CALL || node->recipe->traits & (CROSS_LANE_TRAITS | WITH(BARRIER));
}

bool routine_has_tokens(const FuzzKernel *kernel, const Liveness *live, unsigned index)
{
    const Routine *routine = &kernel->routines[index];
    bool needs = false;
    for (guint i = 0; kernel->options[KERNEL_HAS_TOKENS] && i < routine->nodes->len; i++)
        needs |= live->nodes[index][i] && node_is_convergent(node_at(routine, i));
    return needs && !(graph_traits(&routine->graph, &live->flows[index]) & WITH(IRREDUCIBLE));
}

FuzzKernel *kernel_copy(const FuzzKernel *kernel)
{
    FuzzKernel *copy = g_memdup2(kernel, sizeof *kernel);
    for (unsigned i = 0; i < copy->routine_count; i++)
        copy->routines[i].nodes = g_array_copy(kernel->routines[i].nodes);
    return copy;
}

void kernel_free(FuzzKernel *kernel)
{
    for (unsigned i = 0; kernel && i < kernel->routine_count; i++)
        g_array_unref(kernel->routines[i].nodes);
    g_free(kernel);
}

static void free_listed_kernel(void *kernel)
{
    kernel_free(kernel);
}

GPtrArray *kernel_list_new(void)
{
    return g_ptr_array_new_with_free_func(free_listed_kernel);
}

typedef struct {
    const Routine *routine;
    const Flow *flow;
    bool *marked;
    Liveness *live;
} Marker;

static void mark_node(Marker *marker, unsigned number);

// The use is in `block`, by a node with the number `user`.
static void mark_use(Marker *marker, Term term, unsigned block, unsigned user)
{
    marker->live->weight += term.kind != TERM_CONSTANT;
    if (term.kind != TERM_NODE)
        return;
    const FuzzNode *node = node_at(marker->routine, term.value);
    bool in_order = node->block != block || node->kind == NODE_PHI || (unsigned)term.value < user;
    marker->live->valid &=
        !node->removed && in_order && has_block(marker->flow->dominators[block], node->block);
    marker->live->weight += !node->basic;
    mark_node(marker, term.value);
}

static unsigned count_instructions(const FuzzNode *node)
{
    unsigned count = node->kind != NODE_ARGUMENT;
    for (const char *at = node->recipe->text; (at = strchr(at, '\n')); at++)
        count++;
    return count;
}

// A fresh input is lighter than any computation, though it takes two instructions. What brings a
// definition along, or few kernels have, is heavier.
static unsigned weigh(const FuzzNode *node)
{
    if (node->kind == NODE_ARGUMENT)
        return 0;
    if (g_str_equal(node->recipe->name, "input"))
        return INSTRUCTION_WEIGHT / 2;
    return INSTRUCTION_WEIGHT * (count_instructions(node) + (node->recipe->needs != NULL)) +
           (node->modifier != NULL) +
           ((node->recipe->traits & CROSS_LANE_TRAITS & ~WITH(BALLOT)) != 0);
}

static void mark_node(Marker *marker, unsigned number)
{
    if (marker->marked[number])
        return;
    marker->marked[number] = true;
    const FuzzNode *node = node_at(marker->routine, number);
    if (node->kind == NODE_CALL)
        marker->live->routines[node->callee] = true;
    for (unsigned i = 0; i < node->operand_count; i++) {
        if (node->kind != NODE_PHI)
            mark_use(marker, node->operands[i], node->block, number);
        else if (operand_is_live(marker->flow, node, i))
            mark_use(marker, node->operands[i], node->operands[i].from, MAX_NODES);
    }
}

static void mark_routine(const Routine *routine, unsigned index, Liveness *live)
{
    Marker marker = {routine, &live->flows[index], live->nodes[index], live};
    graph_flow(&routine->graph, &live->flows[index]);
    memset(marker.marked, 0, routine->nodes->len);
    FOR_BLOCKS(block, marker.flow->reachable)
    {
        live->instructions++;
        live->weight += INSTRUCTION_WEIGHT + EDGE_WEIGHT * routine->graph.exits[block].count;
        if (has_end(routine, block))
            mark_use(&marker, routine->ends[block], block, MAX_NODES);
    }
    for (guint i = 0; i < routine->nodes->len; i++) {
        const FuzzNode *node = node_at(routine, i);
        if (node->recipe->flags & RECIPE_EFFECT && !node->removed &&
            has_block(marker.flow->reachable, node->block))
            mark_node(&marker, i);
    }
    live->weight += routine->sourceless;
}

void kernel_mark_live(const FuzzKernel *kernel, Liveness *live)
{
    memset(live->routines, 0, sizeof live->routines);
    live->routines[kernel->entry] = live->valid = true;
    live->instructions = 0;
    live->weight = kernel->required_size[0] != 0;
    for (unsigned i = kernel->entry + 1; i-- > 0;)
        if (live->routines[i])
            mark_routine(&kernel->routines[i], i, live);
}

void kernel_liveness(const FuzzKernel *kernel, Liveness *live)
{
    kernel_mark_live(kernel, live);
    for (unsigned i = 0; i < kernel->routine_count; i++) {
        for (guint j = 0; live->routines[i] && j < kernel->routines[i].nodes->len; j++) {
            const FuzzNode *node = node_at(&kernel->routines[i], j);
            live->instructions += live->nodes[i][j] ? count_instructions(node) : 0;
            live->weight += live->nodes[i][j] ? weigh(node) : 0;
        }
    }
    for (KernelOption option = 0; option < KERNEL_OPTIONS; option++)
        live->weight += kernel->options[option];
}

static FuzzTraits node_traits(const Flow *flow, const FuzzNode *node)
{
    FuzzTraits traits = node->recipe->traits | node->traits | type_traits(node->type);
    if (node->modifier)
        traits |= traits & WITH(FLOAT) ? WITH(FAST_MATH) : WITH(FLAGS);
    for (unsigned i = 0; i < node->operand_count; i++)
        if ((node->operands[i].kind == TERM_UNDEF || node->operands[i].kind == TERM_POISON) &&
            operand_is_live(flow, node, i))
            traits |= WITH(UNDEF);
    return traits;
}

FuzzTraits kernel_live_traits(const FuzzKernel *kernel, const Liveness *live)
{
    FuzzTraits traits = (kernel->wave_size == 32 ? WITH(WAVE32) : 0) |
                        (kernel->required_size[0] ? WITH(LAUNCH) : 0) |
                        (kernel->options[KERNEL_HAS_FEW_VGPRS] ? WITH(REGISTER_PRESSURE) : 0) |
                        (kernel->options[KERNEL_FLUSHES] ? WITH(FAST_MATH) : 0);
    for (unsigned i = 0; i < kernel->routine_count; i++) {
        const Routine *routine = &kernel->routines[i];
        if (!live->routines[i])
            continue;
        traits |= graph_traits(&routine->graph, &live->flows[i]) |
                  (routine->convention == CONVENTION_SHADER ? WITH(SHADER) : 0) |
                  (routine_has_tokens(kernel, live, i) ? WITH(TOKEN) : 0);
        for (guint j = 0; j < routine->nodes->len; j++)
            if (live->nodes[i][j])
                traits |= node_traits(&live->flows[i], node_at(routine, j));
    }
    return traits;
}

FuzzTraits kernel_traits(const FuzzKernel *kernel)
{
    Liveness live;
    kernel_mark_live(kernel, &live);
    return kernel_live_traits(kernel, &live);
}
