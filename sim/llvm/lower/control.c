// Terminators, the slots that lanes wait in, and the phi copies on edges.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"
#include "ir/phi.h"

// The cycle in which lanes that leave `block` through llvm.amdgcn.loop must be parked, or NULL.
// If they leave the cycle, the order of the blocks already makes them wait.
static const IrCycle *parking_cycle(const LowerBuilder *b, const IrBlock *block)
{
    const IrValue *terminator = ir_block_terminator(block);
    LLVMValueRef condition =
        terminator->opcode == IR_BRANCH ? ir_branch_condition(terminator) : NULL;
    if (!condition || !ir_is_intrinsic(condition, "llvm.amdgcn.loop") ||
        !ir_is_back_edge(b->cycles, block, block->successors[1]))
        return NULL;
    const IrCycle *cycle = b->cycles->innermost[block->successors[1]->index];
    bool stays = ir_cycle_contains(b->cycles, cycle, block->successors[0]);
    return stays && block->successors[0] != block->successors[1] ? cycle : NULL;
}

// A parking slot comes right after its cycle's header, so it runs only if no lane is left to take
// the back edge.
void assign_slots(LowerBuilder *b)
{
    const IrCycles *cycles = b->cycles;
    b->slot_of = g_new0(uint32_t, b->function->block_count);
    b->parking_of = g_new0(uint32_t, b->function->block_count);
    g_autofree uint32_t *parking_count = g_new0(uint32_t, b->function->block_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cycles->order_count; i++) {
        const IrCycle *cycle = parking_cycle(b, cycles->order[i]);
        if (cycle)
            b->parking_of[cycles->order[i]->index] = ++parking_count[cycle->header->index];
        b->parks_lanes |= cycle != NULL;
        b->slot_of[cycles->order[i]->index] = count;
        count += 1 + parking_count[cycles->order[i]->index] + count_rejoins(b, cycles->order[i]);
    }
    b->code->slot_count = count;
    b->code->slots = builder_allocate(b, count * sizeof(CodeSlot));
}

static RegisterList incoming_value(LowerBuilder *b, const IrValue *phi, const IrBlock *from,
                                   bool *undefined)
{
    LLVMValueRef value = ir_phi_incoming(phi, from);
    RegisterList list = builder_registers_of(b, value);
    *undefined = LLVMIsUndef(value);
    if (!*undefined || !b->program->options.track_nondeterminism)
        return list;
    RegisterList noted = builder_new_list(b, list.count);
    for (uint32_t i = 0; i < list.count; i++) {
        Lane lane = builder_virtual(b, list.regs[i])->value;
        lane.marks |= MARK_CONVENTION;
        noted.regs[i] = builder_constant(b, list.regs[i].type, lane);
    }
    return noted;
}

// The copies of an edge happen at once, so a source that another of them overwrites is saved first.
static RegisterList save_overwritten(LowerBuilder *b, RegisterList source, RegisterList target,
                                     const IrBlock *to)
{
    RegisterList saved = builder_new_list(b, source.count);
    for (uint32_t i = 0; i < source.count; i++) {
        const VirtualRegister *virtual = builder_virtual(b, source.regs[i]);
        bool overwritten = virtual->is_shared && virtual->home == to &&
                           source.regs[i].offset != target.regs[i].offset;
        saved.regs[i] = overwritten ? builder_emit_value(b, run_copy, source.regs[i].type,
                                                         (Op){.operands = {source.regs[i]}})
                                    : source.regs[i];
    }
    return saved;
}

static void emit_phi_copies(LowerBuilder *b, const IrBlock *from, const IrBlock *to)
{
    g_autofree RegisterList *sources = g_new(RegisterList, to->phi_count);
    for (uint32_t i = 0; i < to->phi_count; i++) {
        const IrValue *phi = &to->instructions[i];
        bool undefined;
        sources[i] = incoming_value(b, phi, from, &undefined);
        if (!is_believed_uniform(b, phi))
            sources[i] = save_overwritten(b, sources[i], b->values[phi->index], to);
        else if (sources[i].regs == b->values[phi->index].regs || // the phi feeds itself
                 (undefined && (!b->is_structured || ir_is_back_edge(b->cycles, from, to))))
            sources[i].count = 0;
    }
    // Scalar registers first: their sources may be phis that the other copies overwrite.
    for (int scalar = 1; scalar >= 0; scalar--) {
        for (uint32_t i = 0; i < to->phi_count; i++) {
            const IrValue *phi = &to->instructions[i];
            RegisterList target = (scalar ? b->scalars : b->values)[phi->index];
            for (uint32_t j = 0; is_believed_uniform(b, phi) == scalar && j < sources[i].count; j++)
                if (target.regs[j].offset != sources[i].regs[j].offset)
                    builder_emit(b, scalar ? run_first_lane : run_copy,
                                 (Op){.result = target.regs[j],
                                      .operands = {sources[i].regs[j]},
                                      .immediate = scalar,
                                      .keep = KEEP_WAITING});
        }
    }
}

static int by_falling_slot(const void *left, const void *right)
{
    uint32_t a = ((const BranchEdge *)left)->slot, b = ((const BranchEdge *)right)->slot;
    return (a < b) - (a > b);
}

static int by_value(const void *left, const void *right)
{
    Word a = ((const SwitchCase *)left)->value, b = ((const SwitchCase *)right)->value;
    return (a > b) - (a < b);
}

static uint32_t edge_to(const LowerBuilder *b, const Branch *branch, const IrBlock *target)
{
    BranchEdge key = {.slot = b->slot_of[target->index]};
    return (BranchEdge *)bsearch(&key, branch->edges, branch->edge_count, sizeof key,
                                 by_falling_slot) -
           branch->edges;
}

static Branch *new_branch(LowerBuilder *b, const IrBlock *block)
{
    Branch *branch = builder_allocate(b, sizeof *branch);
    BranchEdge *edges = branch->edges =
        builder_allocate(b, block->successor_count * sizeof(BranchEdge));
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const IrBlock *target = block->successors[i];
        const IrCycle *cycle = b->cycles->innermost[target->index];
        edges[i] = (BranchEdge){.target = target,
                                .slot = b->slot_of[target->index],
                                .to_header = cycle && cycle->header == target};
    }
    qsort(edges, block->successor_count, sizeof(BranchEdge), by_falling_slot);
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (i == 0 || edges[i].slot != edges[branch->edge_count - 1].slot)
            edges[branch->edge_count++] = edges[i];
    b->program->max_edges = MAX(b->program->max_edges, branch->edge_count);
    return branch;
}

static void add_cases(LowerBuilder *b, Branch *branch, const IrValue *terminator)
{
    const IrBlock *block = terminator->block;
    branch->default_edge = edge_to(b, branch, block->successors[0]);
    branch->case_count = block->successor_count - 1;
    branch->cases = builder_allocate(b, (branch->case_count + 1) * sizeof(SwitchCase));
    for (uint32_t i = 0; i < branch->case_count; i++)
        branch->cases[i] =
            (SwitchCase){literal_bits(LLVMGetSwitchCaseValue(terminator->llvm, i + 1)),
                         edge_to(b, branch, block->successors[i + 1])};
    qsort(branch->cases, branch->case_count, sizeof(SwitchCase), by_value);
}

static void emit_parking(LowerBuilder *b, const IrBlock *block, BranchEdge *edge)
{
    edge->parking = b->slot_of[block->successors[1]->index] +
                    count_rejoins(b, block->successors[1]) + b->parking_of[block->index];
    b->code->slots[edge->parking].first_op = b->ops->len;
    Branch *onward = builder_allocate(b, sizeof *onward);
    onward->edges = builder_allocate(b, sizeof(BranchEdge));
    onward->edges[0].slot = edge->slot;
    onward->edge_count = 1;
    builder_emit(b, run_jump, (Op){.detail = onward});
}

static void lower_branch(LowerBuilder *b, const IrValue *terminator, RegisterList condition)
{
    const IrBlock *block = terminator->block;
    Branch *branch = new_branch(b, block);
    if (condition.count && is_believed_uniform(b, terminator))
        condition = builder_emit_each(b, run_first_lane, condition, false);
    if (condition.count)
        emit_helper_check(b, condition.regs[0]);

    if (!condition.count) {
        builder_emit(b, run_jump, (Op){.detail = branch});
    } else if (terminator->opcode == LLVMSwitch) {
        add_cases(b, branch, terminator);
        builder_emit(b, run_switch, (Op){.operands = {condition.regs[0]}, .detail = branch});
    } else {
        branch->true_edge = edge_to(b, branch, block->successors[0]);
        branch->default_edge = edge_to(b, branch, block->successors[1]);
        builder_emit(b, run_branch, (Op){.operands = {condition.regs[0]}, .detail = branch});
    }
    for (uint32_t i = 0; i < branch->edge_count; i++) {
        uint32_t start = b->ops->len;
        emit_phi_copies(b, block, branch->edges[i].target);
        if (b->ops->len > start) {
            branch->edges[i].copies = start;
            builder_emit(b, run_end_of_edge, (Op){.detail = branch, .immediate = i});
        }
    }
    if (b->parking_of[block->index])
        emit_parking(b, block, &branch->edges[branch->true_edge]);
}

static void lower_return(LowerBuilder *b, LLVMValueRef ret)
{
    RegisterList value = {0};
    if (LLVMGetNumOperands(ret))
        value = keep_attribute_promises(b, builder_operand_registers(b, ret, 0),
                                        LLVMTypeOf(LLVMGetOperand(ret, 0)), b->function->llvm,
                                        LLVMAttributeReturnIndex);
    builder_emit(b, run_return, (Op){.inputs = value});
}

void lower_terminator(LowerBuilder *b, const IrValue *terminator)
{
    LLVMValueRef condition = ir_branch_condition(terminator);
    RegisterList shown = condition ? builder_registers_of(b, condition) : (RegisterList){0};
    emit_observation(b, EVENT_VALUE, shown);
    emit_observation(b, EVENT_DECISION, shown);
    if (terminator->opcode == LLVMRet) {
        lower_return(b, terminator->llvm);
    } else if (terminator->opcode == LLVMUnreachable) {
        builder_emit_stop(b, FAULT_UNDEFINED_BEHAVIOUR, "unreachable code is reached");
    } else if ((terminator->opcode == IR_BRANCH || terminator->opcode == LLVMSwitch) &&
               !has_opaque_element(shown) && shown.count <= 1) {
        lower_branch(b, terminator, shown);
    } else {
        b->values[terminator->index] = builder_emit_unmodelled(b, terminator->llvm, true);
        builder_emit_stop(b, FAULT_UNMODELLED, "this kind of terminator is not modelled");
    }
}
