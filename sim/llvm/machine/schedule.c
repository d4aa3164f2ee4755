#include "sim/llvm/machine/schedule.h"

#include "sim/llvm/machine/handlers.h"

enum { NO_SLOT = UINT32_MAX };

static inline void add_lanes(Frame *frame, uint32_t slot, Mask lanes)
{
    frame->waiting[slot] |= lanes;
    frame->pending[slot / 64] |= lane_bit(slot % 64);
    frame->first_word = MIN(frame->first_word, slot / 64);
}

// The same for one of the first 64 slots. `lanes` may be empty.
static inline void add_to_first_word(Frame *frame, uint32_t slot, Mask lanes)
{
    frame->waiting[slot] |= lanes;
    frame->pending[0] |= (Mask)(lanes != 0) << slot;
    frame->first_word = 0;
}

static inline Mask remove_lanes(Frame *frame, uint32_t slot)
{
    Mask lanes = frame->waiting[slot];
    frame->waiting[slot] = 0;
    frame->pending[slot / 64] &= ~lane_bit(slot % 64);
    return lanes;
}

static inline uint32_t first_slot(Frame *frame)
{
    if (G_LIKELY(frame->pending[0]))
        return first_lane(frame->pending[0]);
    for (; frame->first_word * 64 < frame->code->slot_count; frame->first_word++)
        if (frame->pending[frame->first_word])
            return frame->first_word * 64 + first_lane(frame->pending[frame->first_word]);
    return NO_SLOT;
}

// The wave's mask is set.
static inline const Op *start_slot(Wave *wave, uint32_t index)
{
    const Code *code = ir_wave(wave)->frame->code;
    const CodeSlot *slot = &code->slots[index];
    const Op *first = &code->ops[slot->first_op];
    wave->fuel -= slot->steps;
    if (G_LIKELY(wave->fuel >= 0))
        return first;
    wave_pause_at(wave, first, slot->origin);
    return NULL;
}

static inline const Op *start_first_slot(Wave *wave)
{
    Frame *frame = ir_wave(wave)->frame;
    uint32_t index = first_slot(frame);
    if (index == NO_SLOT)
        return call_finish(wave);
    wave_set_exec(wave, remove_lanes(frame, index));
    return start_slot(wave, index);
}

const Op *schedule_next(Wave *wave)
{
    return start_first_slot(wave);
}

const Op *schedule_entry(Wave *wave)
{
    wave_set_exec(wave, ir_wave(wave)->frame->live);
    return start_slot(wave, 0);
}

void schedule_start(Wave *wave, uint32_t first)
{
    const Frame *frame = ir_wave(wave)->frame;
    wave_set_exec(wave, frame->live);
    wave->fuel -= frame->code->slots[0].steps;
    wave_pause_at(wave, &frame->code->ops[first], frame->code->slots[0].origin);
}

static Mask contest_bit(uint32_t edge)
{
    return lane_bit(MIN(edge, MAX_LANES - 1));
}

// Goes to the phi copies of the first taken edge from `index` on, or else to the next block.
static inline const Op *run_copies_from(Wave *wave, const Branch *branch, uint32_t index)
{
    for (; index < branch->edge_count; index++) {
        const BranchEdge *edge = &branch->edges[index];
        if (!ir_wave(wave)->taken[index] || edge->copies == NO_COPIES)
            continue;
        wave_set_exec(wave, ir_wave(wave)->taken[index]);
        // Lanes still in the cycle's body read the header's phis of the current round.
        if (ir_wave(wave)->contested & contest_bit(index) ||
            (edge->to_header && first_slot(ir_wave(wave)->frame) < edge->slot))
            ir_wave(wave)->keep |= KEEP_WAITING;
        return &ir_wave(wave)->frame->code->ops[edge->copies];
    }
    return start_first_slot(wave);
}

// Lanes that leave through llvm.amdgcn.loop wait until no lane takes its back edge.
static void park(Wave *wave, const BranchEdge *edge, Mask leaving)
{
    if (leaving == wave->exec)
        add_lanes(ir_wave(wave)->frame, edge->slot,
                  leaving | remove_lanes(ir_wave(wave)->frame, edge->parking));
    else
        add_lanes(ir_wave(wave)->frame, edge->parking, leaving);
}

static const Op *follow_edges(Wave *wave, const Op *op)
{
    const Branch *branch = op->detail;
    Frame *frame = ir_wave(wave)->frame;
    ir_wave(wave)->contested = 0;
    ir_wave(wave)->goes_straight = false;
    for (uint32_t i = 0; i < branch->edge_count; i++) {
        const BranchEdge *edge = &branch->edges[i];
        if (!ir_wave(wave)->taken[i])
            continue;
        if (frame->waiting[edge->slot])
            ir_wave(wave)->contested |= contest_bit(i);
        if (edge->parking == NO_PARKING)
            add_lanes(frame, edge->slot, ir_wave(wave)->taken[i]);
        else
            park(wave, edge, ir_wave(wave)->taken[i]);
        if (wave->events & EVENT_EDGE && edge->target)
            NOTIFY(wave, edge, wave, op_site(op), ir_site(edge->target->instructions),
                   ir_wave(wave)->taken[i]);
    }
    return run_copies_from(wave, branch, 0);
}

// Whether lanes can take an edge without waiting in its slot, because no other lane waits anywhere.
static inline bool can_go_straight(const Wave *wave, const BranchEdge *edge)
{
    return wave->exec == ir_wave(wave)->frame->live && edge->parking == NO_PARKING &&
           !(wave->events & EVENT_EDGE);
}

static inline const Op *go_straight(Wave *wave, const BranchEdge *edge)
{
    if (edge->copies == NO_COPIES)
        return start_slot(wave, edge->slot);
    ir_wave(wave)->goes_straight = true;
    return &ir_wave(wave)->frame->code->ops[edge->copies];
}

// Whether the branch's edges are neither parked nor observed, and lie in the first word of
// `pending`. The first edge has the highest slot.
static inline bool is_plain(const Wave *wave, const Branch *branch)
{
    return branch->edges[0].slot < 64 && branch->edges[branch->true_edge].parking == NO_PARKING &&
           !(wave->events & EVENT_EDGE);
}

// Whether the lanes that take an edge of a plain branch run next, with no copies to make first.
static inline bool is_next(const Frame *frame, const BranchEdge *edge)
{
    return edge->copies == NO_COPIES && !(frame->pending[0] & (lane_bit(edge->slot) - 1));
}

// The op that this returns does not depend on the lanes, so that the processor can run ahead.
static inline const Op *start_next(Wave *wave, const BranchEdge *edge, Mask lanes)
{
    Frame *frame = ir_wave(wave)->frame;
    if (frame->pending[0] & lane_bit(edge->slot))
        lanes |= remove_lanes(frame, edge->slot);
    wave_set_exec(wave, lanes);
    return start_slot(wave, edge->slot);
}

// What follow_edges does for the one or two edges of a plain branch. Either mask may be empty.
static inline const Op *follow_plain_edges(Wave *wave, const Branch *branch, unsigned count,
                                           const Mask taken[2])
{
    Frame *frame = ir_wave(wave)->frame;
    Mask contested = 0, copying = 0;
    for (unsigned i = 0; i < count; i++) {
        const BranchEdge *edge = &branch->edges[i];
        contested |= (Mask)(frame->waiting[edge->slot] != 0) << i;
        add_to_first_word(frame, edge->slot, taken[i]);
        copying |= edge->copies == NO_COPIES ? 0 : taken[i];
    }
    if (!copying)
        return start_first_slot(wave);
    memcpy(ir_wave(wave)->taken, taken, count * sizeof *taken);
    ir_wave(wave)->contested = contested;
    ir_wave(wave)->goes_straight = false;
    return run_copies_from(wave, branch, 0);
}

const Op *run_end_of_edge(Wave *wave, const Op *op)
{
    const Branch *branch = op->detail;
    return ir_wave(wave)->goes_straight ? start_slot(wave, branch->edges[op->immediate].slot)
                                        : run_copies_from(wave, branch, op->immediate + 1);
}

const Op *run_jump(Wave *wave, const Op *op)
{
    const Branch *branch = op->detail;
    if (can_go_straight(wave, branch->edges))
        return go_straight(wave, branch->edges);
    if (is_plain(wave, branch))
        return is_next(ir_wave(wave)->frame, branch->edges)
                   ? start_next(wave, branch->edges, wave->exec)
                   : follow_plain_edges(wave, branch, 1, (Mask[2]){wave->exec});
    ir_wave(wave)->taken[0] = wave->exec;
    return follow_edges(wave, op);
}

static inline bool may_branch(Wave *wave, const Op *op)
{
    FOR_EACH_LANE (lane, wave_register(wave, op->operands[0])->marked & wave->exec)
        if (!wave_may_rely_on(wave, op_site(op), lane, wave_read(wave, op->operands[0], lane).marks,
                              "a branch"))
            return false;
    return true;
}

static __attribute__((noinline)) const Op *branch_by_any_edges(Wave *wave, const Op *op)
{
    if (!may_branch(wave, op))
        return NULL;
    const Branch *branch = op->detail;
    Mask exec = wave->exec, truth = wave_register(wave, op->operands[0])->truth & exec;
    ir_wave(wave)->taken[branch->true_edge] = 0;
    ir_wave(wave)->taken[branch->default_edge] = exec & ~truth;
    ir_wave(wave)->taken[branch->true_edge] |= truth;
    return follow_edges(wave, op);
}

static __attribute__((noinline)) const Op *split_lanes(Wave *wave, const Branch *branch, Mask later,
                                                       Mask sooner)
{
    return follow_plain_edges(wave, branch, 2, (Mask[2]){later, sooner});
}

const Op *run_branch(Wave *wave, const Op *op)
{
    const Register *condition = wave_register(wave, op->operands[0]);
    const Branch *branch = op->detail;
    const Mask exec = wave->exec, truth = condition->truth & exec;
    if (G_UNLIKELY(condition->marked & exec || branch->edge_count != 2))
        return branch_by_any_edges(wave, op);
    const BranchEdge *later = &branch->edges[0], *sooner = &branch->edges[1];
    const Mask to_sooner = branch->true_edge ? truth : exec & ~truth, to_later = exec & ~to_sooner;
    if (!to_sooner && can_go_straight(wave, later))
        return go_straight(wave, later);
    if (can_go_straight(wave, sooner) && !to_later)
        return go_straight(wave, sooner);
    if (G_UNLIKELY(!is_plain(wave, branch)))
        return branch_by_any_edges(wave, op);
    Frame *frame = ir_wave(wave)->frame;
    if (!to_sooner)
        return is_next(frame, later) ? start_next(wave, later, exec)
                                     : split_lanes(wave, branch, exec, 0);
    if (!is_next(frame, sooner) || (later->copies != NO_COPIES && to_later))
        return split_lanes(wave, branch, to_later, to_sooner);
    add_to_first_word(frame, later->slot, to_later);
    return start_next(wave, sooner, to_sooner);
}

static uint32_t edge_for(const Branch *branch, Word value)
{
    uint32_t low = 0, high = branch->case_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (branch->cases[middle].value == value)
            return branch->cases[middle].edge;
        if (branch->cases[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return branch->default_edge;
}

const Op *run_switch(Wave *wave, const Op *op)
{
    if (!may_branch(wave, op))
        return NULL;
    const Branch *branch = op->detail;
    memset(ir_wave(wave)->taken, 0, branch->edge_count * sizeof(Mask));
    Reg value = op->operands[0];
    if (register_is_plainly_uniform(wave_register(wave, value), value.type, wave->exec))
        ir_wave(wave)
            ->taken[edge_for(branch, wave_read(wave, value, first_lane(wave->exec)).bits)] =
            wave->exec;
    else
        FOR_EACH_LANE (lane, wave->exec)
            ir_wave(wave)->taken[edge_for(branch, wave_read(wave, value, lane).bits)] |=
                lane_bit(lane);
    return follow_edges(wave, op);
}

const Op *schedule_end_lanes(Wave *wave, const Op *op, Mask lanes)
{
    wave->alive &= ~lanes;
    ir_wave(wave)->frame->live &= ~lanes;
    wave_set_exec(wave, wave->exec & ~lanes);
    return wave->exec ? op + 1 : schedule_next(wave);
}

static Mask false_lanes(const Wave *wave, const Op *op)
{
    return wave->exec & ~wave_register(wave, op->operands[0])->truth;
}

const Op *run_kill(Wave *wave, const Op *op)
{
    return may_branch(wave, op) ? schedule_end_lanes(wave, op, false_lanes(wave, op)) : NULL;
}

const Op *run_demote(Wave *wave, const Op *op)
{
    if (!may_branch(wave, op))
        return NULL;
    wave->helpers |= false_lanes(wave, op);
    return schedule_end_lanes(wave, op, wave->exec & ~whole_quads(wave->alive & ~wave->helpers));
}

const Op *run_signal_barrier(Wave *wave, const Op *op)
{
    wave_signal_barrier(wave);
    return op + 1;
}

const Op *run_wait_at_barrier(Wave *wave, const Op *op)
{
    wave_wait_at_barrier(wave, op_site(op));
    wave_pause_at(wave, op + 1, op[1].origin);
    return NULL;
}

const Op *run_barrier(Wave *wave, const Op *op)
{
    wave_signal_barrier(wave);
    return run_wait_at_barrier(wave, op);
}

const Op *run_new_token(Wave *wave, const Op *op)
{
    wave_fill(wave, op, defined_lane(ir_wave(wave)->token_count++));
    return op + 1;
}

const Op *run_split_by_tokens(Wave *wave, const Op *op)
{
    unsigned leader = take_lane(wave, &(Mask){wave->exec});
    Mask others = 0;
    for (const Reg *token = op->inputs.regs; token < op->inputs.regs + op->inputs.count; token++)
        FOR_EACH_LANE (lane, wave->exec)
            if (wave_read(wave, *token, lane).bits != wave_read(wave, *token, leader).bits)
                others |= lane_bit(lane);
    if (others)
        add_lanes(ir_wave(wave)->frame, op->immediate, others);
    wave_set_exec(wave, wave->exec & ~others);
    return op + 1;
}

const Op *run_rejoin(Wave *wave, const Op *op)
{
    add_lanes(ir_wave(wave)->frame, op->immediate, wave->exec);
    return schedule_next(wave);
}
