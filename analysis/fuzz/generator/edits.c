#include "analysis/fuzz/generator/edits.h"

typedef struct {
    GArray *edits;
    const Routine *routine;
    unsigned index;
} Lister;

static void offer(Lister *lister, EditKind kind, unsigned at, unsigned part, Term term)
{
    g_array_append_vals(lister->edits, &(Edit){kind, lister->index, at, part, term}, 1);
}

// Offers constants and the routine's basic values of a type. Constants differ by `salt`, since a
// phi of equal ones shows nothing.
static void offer_simpler(Lister *lister, EditKind kind, unsigned at, unsigned part, FuzzType type,
                          unsigned salt)
{
    if (!type_is_data(type))
        return;
    offer(lister, kind, at, part, constant_term(type, 0));
    offer(lister, kind, at, part, constant_term(type, type == TYPE_I1 ? 1 : 1 + salt));
    for (guint i = 0; i < lister->routine->nodes->len; i++)
        if (node_at(lister->routine, i)->basic && node_at(lister->routine, i)->type == type)
            offer(lister, kind, at, part, node_term(lister->routine, i));
}

static void list_node_edits(Lister *lister, const Flow *flow, unsigned number)
{
    const FuzzNode *node = node_at(lister->routine, number);
    if (node->pinned || node->basic)
        return;
    if (type_is_data(node->type) || node->type == TYPE_VOID)
        offer(lister, EDIT_FOCUS, number, 0, (Term){0});
    if (node->modifier)
        offer(lister, EDIT_PLAIN, number, 0, (Term){0});
    for (unsigned varies = 0; varies < 2 && type_is_data(node->type); varies++)
        offer(lister, EDIT_INPUT, number, varies, (Term){0});
    if (node->recipe->traits & CROSS_LANE_TRAITS)
        offer(lister, EDIT_PROBE, number, 0, (Term){0});
    if (node->type == TYPE_VOID)
        offer(lister, EDIT_REMOVE, number, 0, (Term){0});
    else
        offer_simpler(lister, EDIT_REPLACE, number, 0, node->type, 0);
    for (unsigned i = 0; i < node->operand_count; i++) {
        Term operand = node->operands[i];
        if (!operand_is_live(flow, node, i))
            continue;
        if (operand.type == node->type)
            offer(lister, EDIT_REPLACE, number, 0, operand);
        if (operand.kind != TERM_CONSTANT)
            offer_simpler(lister, EDIT_OPERAND, number, i, operand.type, i);
        if (node->kind == NODE_CALL && i == 0)
            offer(lister, EDIT_OPERAND, number, i, constant_term(operand.type, 0));
    }
}

static void list_block_edits(Lister *lister, unsigned block)
{
    const Graph *graph = &lister->routine->graph;
    const Exits *exits = &graph->exits[block];
    if (has_end(lister->routine, block)) {
        offer_simpler(lister, EDIT_END, block, 0, lister->routine->ends[block].type, 0);
        if (exits->count == 2 && lister->routine->ends[block].type != TYPE_I1)
            offer_simpler(lister, EDIT_END, block, 0, TYPE_I1, 0);
    }
    offer(lister, EDIT_RETURN, block, 0, (Term){0});
    offer(lister, EDIT_MERGE, block, 0, (Term){0});
    for (unsigned i = 0; i < exits->count; i++) {
        offer(lister, EDIT_DROP_EDGE, block, i, (Term){0});
        for (int j = 0; j < graph->exits[exits->targets[i]].count; j++)
            offer(lister, EDIT_THREAD_EDGE, block, i, (Term){.value = j});
    }
}

GArray *edits_list(const FuzzKernel *kernel)
{
    Liveness live;
    kernel_liveness(kernel, &live);
    GArray *edits = g_array_new(false, false, sizeof(Edit));
    for (KernelOption option = 0; option < KERNEL_OPTIONS; option++)
        g_array_append_vals(edits, &(Edit){EDIT_SWITCH_OFF, kernel->entry, option}, 1);
    for (unsigned i = 0; i < kernel->routine_count; i++) {
        Lister lister = {edits, &kernel->routines[i], i};
        if (!live.routines[i])
            continue;
        offer(&lister, EDIT_PROMOTE, 0, 0, (Term){0});
        offer(&lister, EDIT_FORGET, 0, 0, (Term){0});
        FOR_BLOCKS(block, live.flows[i].reachable)
        list_block_edits(&lister, block);
        for (guint j = 0; j < lister.routine->nodes->len; j++)
            if (live.nodes[i][j])
                list_node_edits(&lister, &live.flows[i], j);
    }
    return edits;
}

static void overwrite(Term *target, Term term)
{
    term.from = target->from;
    *target = term;
}

// Another edit may have made an input of the node since.
static bool set_operand(FuzzNode *node, unsigned position, Term term)
{
    bool fits = position < node->operand_count && node->operands[position].type == term.type;
    overwrite(&node->operands[position], term);
    return fits;
}

static bool replace_node(Routine *routine, unsigned number, Term term)
{
    for (guint i = 0; i < routine->nodes->len; i++) {
        FuzzNode *user = node_at(routine, i);
        for (Term *use = user->operands; use < user->operands + user->operand_count; use++)
            if (use->kind == TERM_NODE && use->value == number)
                overwrite(use, term);
    }
    for (Term *end = routine->ends; end < routine->ends + routine->graph.count; end++)
        if (end->kind == TERM_NODE && end->value == number)
            *end = term;
    return node_at(routine, number)->removed = true;
}

static bool focus(Routine *routine, unsigned number)
{
    FuzzNode store = node_for_store(node_term(routine, number), node_term(routine, routine->slot));
    store.block = node_at(routine, number)->block;
    if (routine->sourceless || routine->nodes->len >= MAX_NODES)
        return false;
    for (guint i = 0; i < routine->nodes->len; i++) {
        FuzzNode *node = node_at(routine, i);
        if (i != number && node->recipe->flags & RECIPE_EFFECT && !node->removed)
            replace_node(routine, i, constant_term(node->type, 1));
    }
    if (store.operands[0].type != TYPE_VOID)
        g_array_append_val(routine->nodes, store);
    return true;
}

// Where a pass regroups lanes, any cross-lane call shows it. This one makes such findings alike.
static bool probe(Routine *routine, unsigned number, unsigned wave_size)
{
    FuzzNode ballot = {.recipe = recipe_named("ballot"),
                       .type = wave_size == 32 ? TYPE_I32 : TYPE_I64,
                       .block = node_at(routine, number)->block,
                       .operand_count = 1,
                       .operands = {constant_term(TYPE_I1, true)}};
    g_array_append_val(routine->nodes, ballot);
    return focus(routine, routine->nodes->len - 1);
}

static bool load_instead(Routine *routine, unsigned number, bool varies)
{
    FuzzNode *node = node_at(routine, number);
    FuzzNode input = node_for_input(routine, node->type, varies, number % 16);
    input.block = node->block;
    if (!input.recipe || node->removed || node->kind == NODE_PHI)
        return false;
    *node = input;
    return true;
}

static bool is_phi_in(const FuzzNode *node, unsigned block)
{
    return node->kind == NODE_PHI && node->block == block && !node->removed;
}

// Gives the phis of `target` for `from` what they would get if lanes went through `between`.
static bool inherit_incoming(Routine *routine, unsigned from, unsigned between, unsigned target)
{
    for (guint i = 0; i < routine->nodes->len; i++) {
        FuzzNode *phi = node_at(routine, i);
        if (!is_phi_in(phi, target))
            continue;
        Term *own = phi_incoming(phi, from), *term = phi_incoming(phi, between);
        if (term && term->kind == TERM_NODE && is_phi_in(node_at(routine, term->value), between))
            term = phi_incoming(node_at(routine, term->value), from);
        if (!term || (!own && phi->operand_count == MAX_PREDECESSORS))
            return false;
        own = own ? own : &phi->operands[phi->operand_count++];
        *own = *term;
        own->from = from;
    }
    return true;
}

static bool thread_edge(Routine *routine, unsigned block, unsigned position, unsigned onward)
{
    Exits *exits = &routine->graph.exits[block];
    if (position >= exits->count)
        return false;
    unsigned between = exits->targets[position];
    if (between == block || onward >= routine->graph.exits[between].count)
        return false;
    exits->targets[position] = routine->graph.exits[between].targets[onward];
    return inherit_incoming(routine, block, between, exits->targets[position]);
}

static bool merge_blocks(Routine *routine, unsigned block)
{
    Graph *graph = &routine->graph;
    unsigned next = graph->exits[block].targets[0];
    Flow flow;
    graph_flow(graph, &flow);
    if (graph->exits[block].count != 1 || flow.predecessors[next] != only_block(block))
        return false;
    FOR_BLOCKS(target, graph_successors(graph, next))
    if (!inherit_incoming(routine, block, next, target))
        return false;
    for (guint i = 0; i < routine->nodes->len; i++) {
        FuzzNode *node = node_at(routine, i);
        if (is_phi_in(node, next))
            replace_node(routine, i, *phi_incoming(node, block));
        if (node->block == next)
            node->block = block;
    }
    graph->exits[block] = graph->exits[next];
    routine->ends[block] = routine->ends[next];
    return true;
}

static bool drop_edge(Exits *exits, unsigned position)
{
    if (exits->count < 2 || position >= exits->count)
        return false;
    exits->count--;
    memmove(&exits->targets[position], &exits->targets[position + 1], exits->count - position);
    return true;
}

static bool set_end(Routine *routine, unsigned block, Term term)
{
    unsigned exits = routine->graph.exits[block].count;
    routine->ends[block] = term;
    return exits ? term.type == TYPE_I32 || (exits == 2 && term.type == TYPE_I1)
                 : term.type == routine->result;
}

static bool change(FuzzKernel *kernel, const Edit *edit)
{
    Routine *routine = &kernel->routines[edit->routine];
    switch (edit->kind) {
    case EDIT_PROMOTE:
        kernel->entry = edit->routine;
        kernel->required_size[0] = 0;
        return !routine->sourceless && !(kernel_traits(kernel) & WITH(LOCAL_MEMORY));
    case EDIT_FORGET:
        routine->sourceless = false;
        kernel->required_size[0] = 0;
        return true;
    case EDIT_SWITCH_OFF: kernel->options[edit->at] = false; return true;
    case EDIT_PLAIN: node_at(routine, edit->at)->modifier = NULL; return true;
    case EDIT_INPUT: return load_instead(routine, edit->at, edit->part);
    case EDIT_FOCUS: return focus(routine, edit->at);
    case EDIT_PROBE: return probe(routine, edit->at, kernel->wave_size);
    case EDIT_REMOVE: return node_at(routine, edit->at)->removed = true;
    case EDIT_REPLACE: return replace_node(routine, edit->at, edit->term);
    case EDIT_OPERAND: return set_operand(node_at(routine, edit->at), edit->part, edit->term);
    case EDIT_END: return set_end(routine, edit->at, edit->term);
    case EDIT_RETURN:
        routine->graph.exits[edit->at].count = 0;
        return set_end(routine, edit->at, constant_term(routine->result, 0));
    case EDIT_DROP_EDGE: return drop_edge(&routine->graph.exits[edit->at], edit->part);
    case EDIT_THREAD_EDGE: return thread_edge(routine, edit->at, edit->part, edit->term.value);
    case EDIT_MERGE: return merge_blocks(routine, edit->at);
    }
    return false;
}

// Every block must still be able to reach a return, or the result could never serve as a test.
static bool can_end(const FuzzKernel *kernel, const Liveness *live, unsigned index)
{
    const Graph *graph = &kernel->routines[index].graph;
    BlockSet reachable = live->routines[index] ? live->flows[index].reachable : 0, ending = 0;
    for (BlockSet before = ~ending; before != ending;) {
        before = ending;
        FOR_BLOCKS(block, reachable)
        if (!graph->exits[block].count || graph_successors(graph, block) & ending)
            ending |= only_block(block);
    }
    return ending == reachable;
}

FuzzKernel *edit_apply(const FuzzKernel *kernel, const Edit *edit, unsigned *weight)
{
    g_autoptr(FuzzKernel) edited = kernel_copy(kernel);
    if (!change(edited, edit))
        return NULL;
    Liveness live;
    kernel_liveness(edited, &live);
    *weight = live.weight;
    return live.valid && can_end(edited, &live, edit->routine) ? g_steal_pointer(&edited) : NULL;
}
