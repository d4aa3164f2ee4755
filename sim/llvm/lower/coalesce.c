// Copy coalescing within cycles, after Chaitin: registers that are never live at once become one.
//
// Liveness is that of a single lane. It holds for a wave if an op leaves alone the lanes that wait
// where its result is live, so each such op gets those slots as its `keep`.
#include "sim/llvm/lower/builder.h"

enum { MAX_CANDIDATES = 64, MAX_NODES = 4 * KEEP_SLOT_COUNT };

typedef uint64_t CandidateSet;

// A row of ops that lanes enter at the top: a block, or the copies of an edge.
typedef struct {
    Op *first, *end;
    const Branch *branch; // that ends the block, or that the edge belongs to; may be NULL
    BranchEdge *edge;     // NULL for a block
    uint32_t first_edge;  // the node of the branch's edge 0
    CandidateSet live_in;
} FlowNode;

typedef struct {
    LowerBuilder *b;
    FlowNode *nodes; // the blocks by slot, and then the edges
    uint32_t node_count;
    CandidateSet *bits; // by virtual register: its own, or none
    uint32_t registers[MAX_CANDIDATES], count;
    CandidateSet conflicts[MAX_CANDIDATES];
    CandidateSet groups[MAX_CANDIDATES]; // those that share each one's register
} Coalescer;

// Whether lanes wait and run only where the graph of blocks says, and each slot has a bit in a
// KeepSet.
static bool can_coalesce(const LowerBuilder *b)
{
    bool can = !b->live_tokens && !b->parks_lanes && !b->program->options.scalarize &&
               b->code->slot_count <= KEEP_SLOT_COUNT;
    for (uint32_t i = 0; can && i < b->function->value_count; i++)
        can = !b->lane_modes[i];
    return can;
}

static bool is_branch(const Op *op)
{
    return op->reference == run_jump || op->reference == run_branch || op->reference == run_switch;
}

// False if there are too many.
static bool add_edges(Coalescer *c, FlowNode *block)
{
    Op *ops = (Op *)(void *)c->b->ops->data;
    if (c->node_count + block->branch->edge_count > MAX_NODES)
        return false;
    block->first_edge = c->node_count;
    for (uint32_t i = 0; i < block->branch->edge_count; i++) {
        BranchEdge *edge = &block->branch->edges[i];
        Op *first = ops + edge->copies, *end = first;
        while (edge->copies != NO_COPIES && end->reference != run_end_of_edge)
            end++;
        c->nodes[c->node_count++] = (FlowNode){first, end, block->branch, edge, block->first_edge};
    }
    return true;
}

static bool find_nodes(Coalescer *c)
{
    const Code *code = c->b->code;
    Op *ops = (Op *)(void *)c->b->ops->data, *last = ops + c->b->ops->len;
    c->node_count = code->slot_count;
    for (uint32_t slot = 0; slot < code->slot_count; slot++) {
        FlowNode *block = &c->nodes[slot];
        Op *first = ops + code->slots[slot].first_op;
        *block = (FlowNode){first, first};
        for (; !block->branch && block->end < last &&
               (!block->end->origin->block || block->end->origin->block == code->slots[slot].block);
             block->end++)
            block->branch = is_branch(block->end) ? block->end->detail : NULL;
        if (block->branch && !add_edges(c, block))
            return false;
    }
    return true;
}

// A value that leaves its cycle differs between lanes, and would spoil one that is uniform within.
static bool is_worth_removing(const Coalescer *c, const FlowNode *node, const Op *copy)
{
    const IrCycles *cycles = c->b->cycles;
    const IrCycle *cycle = cycles->innermost[copy->origin->block->index];
    const VirtualRegister *source = builder_virtual(c->b, copy->operands[0]);
    unsigned size = lane_bytes(copy->result.type);
    return cycle && ir_cycle_contains(cycles, cycle, node->edge->target) && !source->is_constant &&
           source->home && (size == 4 || size == 8);
}

static void add_candidate(Coalescer *c, Reg reg)
{
    if (c->bits[reg.offset] || c->count == MAX_CANDIDATES)
        return;
    c->bits[reg.offset] = c->groups[c->count] = (CandidateSet)1 << c->count;
    c->registers[c->count++] = reg.offset;
}

typedef void CopyVisit(Coalescer *c, const Op *copy);

static void visit_copies(Coalescer *c, CopyVisit *visit)
{
    for (const FlowNode *node = c->nodes + c->b->code->slot_count; node < c->nodes + c->node_count;
         node++)
        for (const Op *copy = node->first; copy < node->end; copy++)
            if (is_worth_removing(c, node, copy))
                visit(c, copy);
}

static void add_candidates(Coalescer *c, const Op *copy)
{
    add_candidate(c, copy->result);
    add_candidate(c, copy->operands[0]);
}

static CandidateSet set_of(const Coalescer *c, const Reg *regs, uint32_t count)
{
    CandidateSet set = 0;
    for (uint32_t i = 0; i < count; i++)
        set |= c->bits[regs[i].offset];
    return set;
}

static CandidateSet written_by(const Coalescer *c, const Op *op)
{
    return set_of(c, &op->result, op->result.type.width != 0);
}

static CandidateSet read_by(const Coalescer *c, const Op *op)
{
    return set_of(c, op->operands, op->operand_count) |
           set_of(c, op->inputs.regs, op->inputs.count);
}

// Notes the conflicts of what an op writes, and returns what is live before it.
static CandidateSet step_back(Coalescer *c, const Op *op, CandidateSet live)
{
    CandidateSet written = written_by(c, op), read = read_by(c, op),
                 outputs = set_of(c, op->outputs.regs, op->outputs.count);
    // Only lanewise ops can write over an operand, and only those with one result get a `keep`.
    CandidateSet conflicts = op->reference == run_copy       ? live & ~read
                             : op->reference == run_lanewise ? live
                                                             : live | read;
    if (written)
        c->conflicts[first_lane(written)] |= conflicts & ~written;
    FOR_EACH_LANE (output, outputs)
        c->conflicts[output] = ~(CandidateSet)0;
    return (live & ~(written | outputs)) | read;
}

static CandidateSet live_out(const Coalescer *c, const FlowNode *node)
{
    if (node->edge)
        return c->nodes[node->edge->slot].live_in;
    CandidateSet live = 0;
    for (uint32_t i = 0; node->branch && i < node->branch->edge_count; i++)
        live |= c->nodes[node->first_edge + i].live_in;
    return live;
}

// Returns whether more has become live.
static bool walk_back(Coalescer *c, FlowNode *node)
{
    CandidateSet live = live_out(c, node), before = node->live_in;
    for (const Op *op = node->end; op > node->first;)
        live = step_back(c, --op, live);
    node->live_in = live;
    return live != before;
}

static void find_conflicts(Coalescer *c)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (FlowNode *block = c->nodes + c->b->code->slot_count; block-- > c->nodes;) {
            for (uint32_t i = 0; block->branch && i < block->branch->edge_count; i++)
                walk_back(c, &c->nodes[block->first_edge + i]);
            changed |= walk_back(c, block);
        }
    }
}

static bool any_conflicts_with(const Coalescer *c, CandidateSet some, CandidateSet others)
{
    FOR_EACH_LANE (member, some)
        if (c->conflicts[member] & others)
            return true;
    return false;
}

// The candidates that share a register with the one in `set`.
static CandidateSet group_of(const Coalescer *c, CandidateSet set)
{
    return set ? c->groups[first_lane(set)] : 0;
}

static void join_groups(Coalescer *c, const Op *copy)
{
    CandidateSet a = group_of(c, written_by(c, copy)), b = group_of(c, read_by(c, copy));
    if (a && b && !any_conflicts_with(c, a, b) && !any_conflicts_with(c, b, a))
        FOR_EACH_LANE (member, a | b)
            c->groups[member] = a | b;
}

// Whether an op leaves alone what a pure one may depend on, such as MODE and the set of objects.
static bool can_be_passed(const Op *op)
{
    return op_is_pure(op) || op->reference == run_load || op->reference == run_store;
}

// In `next = i + 1; use(i)` the two would conflict, so the first op moves behind the second.
static void sink_source(Coalescer *c, const Op *copy)
{
    const CandidateSet source = read_by(c, copy), others = group_of(c, source) & ~source;
    const FlowNode *block = &c->nodes[c->b->slot_of[copy->origin->block->index]];
    Op *writer = NULL, *last_reader = NULL;
    for (Op *op = block->first; op < block->end && !is_branch(op); op++) {
        if (writer && (read_by(c, op) & source || !can_be_passed(op)))
            break;
        if (writer && read_by(c, op) & others)
            last_reader = op;
        if (written_by(c, op) & source && op_is_pure(op))
            writer = op;
    }
    if (!last_reader)
        return;
    const Op moved = *writer;
    memmove(writer, writer + 1, (last_reader - writer) * sizeof moved);
    *last_reader = moved;
}

// No conflicts are known yet, so a trial joins all that could share a register. It is then undone.
static void sink_sources(Coalescer *c)
{
    visit_copies(c, join_groups);
    visit_copies(c, sink_source);
    for (uint32_t i = 0; i < c->count; i++)
        c->groups[i] = (CandidateSet)1 << i;
}

static KeepSet keep_slot(uint32_t slot)
{
    return (KeepSet)1 << (KEEP_SLOT_SHIFT + slot);
}

// While an edge's copies run, its own lanes count as waiting in its slot already, so KEEP_WAITING
// stands for any others there. Those of the branch's other edges may not have made their copies
// yet.
static KeepSet keep_in(const Coalescer *c, const FlowNode *node, CandidateSet group)
{
    KeepSet keep = 0;
    for (uint32_t slot = 0; slot < c->b->code->slot_count; slot++)
        keep |= c->nodes[slot].live_in & group ? keep_slot(slot) : 0;
    if (!node->edge)
        return keep;
    for (uint32_t i = 0; i < node->branch->edge_count; i++) {
        const FlowNode *sibling = &c->nodes[node->first_edge + i];
        keep |= sibling->live_in & group ? keep_slot(sibling->edge->slot) : 0;
    }
    return (keep & ~keep_slot(node->edge->slot)) | KEEP_WAITING;
}

static void rename_all(const Coalescer *c, Reg *regs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (c->bits[regs[i].offset])
            regs[i].offset = c->registers[first_lane(group_of(c, c->bits[regs[i].offset]))];
}

static void rewrite_op(const Coalescer *c, const FlowNode *node, Op *op)
{
    CandidateSet group = group_of(c, written_by(c, op));
    rename_all(c, &op->result, op->result.type.width != 0);
    rename_all(c, op->operands, op->operand_count);
    rename_all(c, op->inputs.regs, op->inputs.count);
    if (!(group & (group - 1)))
        return;
    VirtualRegister *result = builder_virtual(c->b, op->result);
    result->is_shared = result->is_coalesced = true;
    op->keep = keep_in(c, node, group) | (read_by(c, op) & group ? KEEP_OPERAND : 0);
}

// The copies that are left move to the end, so that no other op changes its place. The ops before
// them are dead.
static void drop_copies(const Coalescer *c, const FlowNode *node)
{
    Op *left = node->end;
    for (const Op *copy = node->end; copy > node->first;) {
        copy--;
        if (copy->result.offset != copy->operands[0].offset)
            *--left = *copy;
    }
    node->edge->copies = left == node->end ? NO_COPIES : left - (Op *)(void *)c->b->ops->data;
}

void coalesce_phis(LowerBuilder *b)
{
    FlowNode nodes[MAX_NODES];
    Coalescer c = {b, nodes};
    if (!can_coalesce(b) || !find_nodes(&c))
        return;
    g_autofree CandidateSet *bits = g_new0(CandidateSet, b->virtuals->len);
    c.bits = bits;
    visit_copies(&c, add_candidates);
    if (!c.count)
        return;
    sink_sources(&c);
    find_conflicts(&c);
    visit_copies(&c, join_groups);
    for (const FlowNode *node = c.nodes; node < c.nodes + c.node_count; node++) {
        for (Op *op = node->first; op < node->end; op++)
            rewrite_op(&c, node, op);
        if (node->edge)
            drop_copies(&c, node);
    }
}
