#include "analysis/uniformity/joins.h"

#include "analysis/uniformity/routes.h"
#include "ir/attributes.h"
#include "ir/dominators.h"

enum { BASE_BUDGET = 1 << 18, BUDGET_PER_EDGE = 16, FREE_STEPS_PER_SIDE = 16 };
enum { MAX_PARTIAL_JOINS = 4 };
#define NO_GROUP UINT32_MAX

// The state of one position in the schedule. A group is named for the position where it formed.
typedef struct {
    uint32_t group;      // of the lanes that wait here
    uint32_t group_size; // at how many positions the group of this name waits
    uint32_t stretch;    // the last position before this one that no lane can bypass
    uint32_t came_from;  // the position that the first of the waiting lanes came from
    uint32_t partial_joins[MAX_PARTIAL_JOINS]; // the JoinEdges reported so far, encoded; 0 is free
    bool is_join, has_divergent_exit, has_mixed_rounds, is_given_up;
} JoinPlace;

struct Joins {
    const IrCycles *cycles;
    JoinEvents events;
    Routes *routes;
    JoinPlace *places;
    uint32_t *waiting; // a min-heap of the positions that have a group
    uint32_t waiting_count, group_count;
    int64_t budget;
    const IrValue *branch;
    GPtrArray *mix_worklist; // IrCycle: those whose rounds have yet to be mixed
};

static void push_waiting(Joins *joins, uint32_t position)
{
    uint32_t *heap = joins->waiting, at = joins->waiting_count++;
    for (; at && heap[(at - 1) / 2] > position; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = position;
}

static uint32_t pop_waiting(Joins *joins)
{
    uint32_t *heap = joins->waiting, first = heap[0], count = --joins->waiting_count, at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[count] <= heap[child])
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

static const IrCycle *cycle_headed_at(const Joins *joins, uint32_t position)
{
    const IrCycle *cycle = joins->cycles->innermost[joins->cycles->order[position]->index];
    return cycle && cycle->last == position ? cycle : NULL;
}

static void report_join(Joins *joins, uint32_t position, JoinEdges edges)
{
    JoinPlace *place = &joins->places[position];
    if (place->is_join)
        return;
    uint32_t code = edges.cycle ? 2 * edges.cycle->index + edges.from_inside + 1 : 0, slot = 0;
    for (; slot < MAX_PARTIAL_JOINS && place->partial_joins[slot]; slot++)
        if (place->partial_joins[slot] == code)
            return;
    place->is_join = !code || slot == MAX_PARTIAL_JOINS;
    if (place->is_join)
        edges.cycle = NULL;
    else
        place->partial_joins[slot] = code;
    joins->events.join(joins->events.context, joins->cycles->order[position], edges, joins->branch);
}

static bool strictly_dominates(const IrBlock *above, const IrBlock *below)
{
    return above != below && ir_dominates(ir_dominators(above->function), above, below);
}

// If a cycle can be reached without its parent's header, another choice of headers may make it no
// cycle of its own. Then lanes that have left it do not wait for those that go round.
static bool may_merge_with_parent(const IrCycle *cycle)
{
    return cycle->parent && !cycle->parent->reducible &&
           !strictly_dominates(cycle->parent->header, cycle->header);
}

static void report_divergent_exit(Joins *joins, const IrCycle *cycle)
{
    if (!cycle || joins->places[cycle->last].has_divergent_exit)
        return;
    joins->places[cycle->last].has_divergent_exit = true;
    joins->events.divergent_exit(joins->events.context, cycle, joins->branch);
    if (may_merge_with_parent(cycle))
        g_ptr_array_add(joins->mix_worklist, cycle->parent);
}

static void set_group(Joins *joins, uint32_t position, uint32_t group)
{
    uint32_t old = joins->places[position].group;
    if (old != NO_GROUP)
        joins->group_count -= --joins->places[old].group_size == 0;
    if (group != NO_GROUP)
        joins->group_count += joins->places[group].group_size++ == 0;
    joins->places[position].group = group;
}

static bool holds(const IrCycle *cycle, uint32_t position)
{
    return cycle && cycle->first <= position && position <= cycle->last;
}

static JoinEdges edges_of_join(const Joins *joins, uint32_t from, uint32_t position)
{
    const IrCycle *left = cycle_headed_at(joins, from), *headed = cycle_headed_at(joins, position);
    if (holds(left, joins->places[position].came_from))
        return (JoinEdges){left, true};
    if (headed && headed->reducible)
        return (JoinEdges){headed, ir_cycle_contains(joins->cycles, headed, joins->branch->block)};
    return (JoinEdges){0};
}

// Another header would give an irreducible cycle other rounds. Returns the cycle around a join in
// which that choice decides whether the lanes meet, by LLVM's "diverged entry criterion", or NULL.
// A reducible loop shields the join only if it holds the branch too.
static const IrCycle *cycle_that_depends_on_header(const Joins *joins, uint32_t from,
                                                   uint32_t position)
{
    const IrBlock *branch = joins->branch->block, *join = joins->cycles->order[position];
    const IrCycle *found = NULL;
    for (const IrCycle *cycle = joins->cycles->innermost[join->index]; cycle;
         cycle = cycle->parent) {
        if (ir_cycle_contains(joins->cycles, cycle, branch) &&
            (cycle->reducible || strictly_dominates(branch, join) ||
             strictly_dominates(cycle->header, join)))
            break;
        // Lanes that join as they enter have not entered apart.
        if (!cycle->reducible && holds(cycle, from))
            found = cycle;
    }
    return found;
}

static void note_dependence_on_header(Joins *joins, uint32_t from, uint32_t position)
{
    const IrCycle *cycle = joins->places[position].has_mixed_rounds
                               ? NULL
                               : cycle_that_depends_on_header(joins, from, position);
    if (cycle)
        g_ptr_array_add(joins->mix_worklist, (IrCycle *)cycle);
}

static void arrive(Joins *joins, uint32_t from, uint32_t position, uint32_t group)
{
    uint32_t present = joins->places[position].group;
    if (present == NO_GROUP) {
        push_waiting(joins, position);
        set_group(joins, position, group);
        joins->places[position].came_from = from;
    } else if (present != group) {
        report_join(joins, position, edges_of_join(joins, from, position));
        note_dependence_on_header(joins, from, position);
        set_group(joins, position, position);
    }
}

// The coarse answer: everything between two blocks that no lane can bypass is affected.
static void give_up(Joins *joins, uint32_t position)
{
    uint32_t stretch =
        joins->places[position + (position + 1 < joins->cycles->order_count)].stretch;
    if (joins->places[stretch].is_given_up)
        return;
    joins->places[stretch].is_given_up = true;
    for (uint32_t at = stretch + 1;
         at < joins->cycles->order_count && joins->places[at].stretch == stretch; at++) {
        report_join(joins, at, (JoinEdges){0});
        const IrCycle *cycle = cycle_headed_at(joins, at);
        report_divergent_exit(joins, cycle);
        if (cycle && !cycle->reducible)
            g_ptr_array_add(joins->mix_worklist, (IrCycle *)cycle);
    }
}

// Whether a group other than `group` waits at or before `limit`, in the heap from index `at` down.
static bool other_group_waits(const Joins *joins, uint32_t at, uint32_t group, uint32_t limit,
                              int64_t *steps)
{
    if (at >= joins->waiting_count || joins->waiting[at] > limit)
        return false;
    ++*steps;
    return joins->places[joins->waiting[at]].group != group ||
           other_group_waits(joins, 2 * at + 1, group, limit, steps) ||
           other_group_waits(joins, 2 * at + 2, group, limit, steps);
}

// `group` goes round the cycle after others have left it. If those have all left its parent too, no
// block of the parent sees two rounds at once, so the divergent exit is that of an outer cycle.
static void go_round(Joins *joins, const IrCycle *cycle, uint32_t group, int64_t *steps)
{
    if (!joins->places[cycle->last].has_divergent_exit &&
        (!cycle->parent || other_group_waits(joins, 0, group, cycle->parent->last, steps)))
        report_divergent_exit(joins, cycle);
}

// Moves the waiting groups, which parted at `origin`, until one is left.
static void move_groups(Joins *joins, uint32_t origin)
{
    int64_t free_steps = (int64_t)FREE_STEPS_PER_SIDE * joins->waiting_count, steps = 0;
    // Where the moving group last stood, and where the one before it did.
    uint32_t moving = NO_GROUP, previous = origin, other = origin;
    while (joins->group_count > 1) {
        uint32_t position = joins->waiting[0], group = joins->places[position].group;
        Targets targets = routes_from(joins->routes, position);
        if (steps + 1 + targets.count > free_steps + joins->budget) {
            give_up(joins, origin);
            break;
        }
        steps += 1 + targets.count;
        if (group != moving)
            other = previous;
        moving = group;
        previous = pop_waiting(joins);
        set_group(joins, position, NO_GROUP);
        const IrCycle *cycle = cycle_headed_at(joins, position);
        if (holds(cycle, other))
            go_round(joins, cycle, group, &steps);
        for (uint32_t i = 0; i < targets.count; i++)
            arrive(joins, position, targets.positions[i], group);
    }
    joins->budget -= MAX(steps - free_steps, 0);
    while (joins->waiting_count)
        set_group(joins, joins->waiting[--joins->waiting_count], NO_GROUP);
}

// Lanes that leave through llvm.amdgcn.loop wait while the others go round. If they wait inside
// the cycle, as they do when nested loops share a header, this returns it.
static const IrCycle *cycle_with_mixed_rounds(const IrCycles *cycles, const IrValue *branch)
{
    LLVMValueRef condition = ir_branch_condition(branch);
    if (branch->opcode != IR_BRANCH || !condition ||
        !ir_is_intrinsic(condition, "llvm.amdgcn.loop"))
        return NULL;
    const IrBlock *block = branch->block, *leave = block->successors[0];
    const IrBlock *stay = block->successors[1];
    const IrCycle *cycle =
        cycles->innermost[(ir_is_back_edge(cycles, block, stay) ? stay : block)->index];
    return cycle && ir_cycle_contains(cycles, cycle, leave) ? cycle : NULL;
}

static void mix_rounds(Joins *joins, const IrCycle *cycle)
{
    if (joins->places[cycle->last].has_mixed_rounds)
        return;
    for (uint32_t at = cycle->last + 1; at-- > cycle->first;) {
        const IrCycle *inner = cycle_headed_at(joins, at);
        if (joins->places[at].has_mixed_rounds) {
            at = inner->first;
            continue;
        }
        joins->places[at].has_mixed_rounds = true;
        report_join(joins, at, (JoinEdges){0});
        report_divergent_exit(joins, inner);
        joins->events.mixed_rounds(joins->events.context, joins->cycles->order[at], joins->branch);
    }
    if (!joins->routes)
        return;
    Targets exits = routes_from(joins->routes, cycle->last);
    for (uint32_t i = 0; i < exits.count; i++) {
        report_join(joins, exits.positions[i], (JoinEdges){cycle, true});
        arrive(joins, cycle->last, exits.positions[i], exits.positions[i]);
    }
    move_groups(joins, cycle->last);
}

void joins_add_branch(Joins *joins, const IrValue *branch)
{
    const IrBlock *block = branch->block;
    const uint32_t *position = joins->cycles->position;
    joins->branch = branch;
    const IrCycle *mixed = cycle_with_mixed_rounds(joins->cycles, branch);
    if (mixed)
        g_ptr_array_add(joins->mix_worklist, (IrCycle *)mixed);
    for (uint32_t i = 0; joins->routes && i < block->successor_count; i++) {
        uint32_t side = position[block->successors[i]->index];
        arrive(joins, position[block->index], side, side);
    }
    if (joins->routes)
        move_groups(joins, position[block->index]);
    else
        give_up(joins, position[block->index]);
    while (joins->mix_worklist->len)
        mix_rounds(joins,
                   g_ptr_array_steal_index(joins->mix_worklist, joins->mix_worklist->len - 1));
}

// Returns the number of edges.
static uint64_t find_stretches(Joins *joins)
{
    const IrCycles *cycles = joins->cycles;
    uint64_t edge_count = 0;
    uint32_t stretch = 0, reach = 0;
    for (uint32_t at = 0; at < cycles->order_count; at++) {
        const IrBlock *block = cycles->order[at];
        joins->places[at] = (JoinPlace){.group = NO_GROUP, .stretch = stretch};
        if (reach <= at && !cycles->innermost[block->index])
            stretch = at;
        for (uint32_t i = 0; i < block->successor_count; i++)
            reach = MAX(reach, cycles->position[block->successors[i]->index]);
        edge_count += block->successor_count;
    }
    return edge_count;
}

Joins *joins_new(const IrFunction *function, JoinEvents events)
{
    const IrCycles *cycles = ir_cycles(function);
    Joins *joins = g_new(Joins, 1);
    *joins = (Joins){.cycles = cycles,
                     .events = events,
                     .mix_worklist = g_ptr_array_new(),
                     .places = g_new(JoinPlace, cycles->order_count),
                     .waiting = g_new(uint32_t, cycles->order_count)};
    joins->budget = BASE_BUDGET + BUDGET_PER_EDGE * find_stretches(joins);
    joins->routes = routes_new(function, joins->budget);
    return joins;
}

void joins_free(Joins *joins)
{
    routes_free(joins->routes);
    g_ptr_array_unref(joins->mix_worklist);
    g_free(joins->places);
    g_free(joins->waiting);
    g_free(joins);
}
