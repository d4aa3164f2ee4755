#include "viz/explain/causes.h"

#include "ir/cycles.h"
#include "ir/phi.h"
#include "viz/record/history.h"
#include "viz/record/stores.h"
#include "viz/record/words.h"

// Each `follow_` function that applies fills in the cause, and sets the step to go on with.
typedef struct {
    Recording *recording;
    uint32_t step, next;
    unsigned a, b;
    Cause *cause;
} Explainer;

static Mask pair_of(const Explainer *explainer)
{
    return lane_bit(explainer->a) | lane_bit(explainer->b);
}

static const IrValue *value_of(const Explainer *explainer)
{
    return step_value(explainer->recording, explainer->step);
}

uint32_t causes_parting(const Recording *recording, uint32_t step, Mask pair)
{
    const Visit *visit = visit_at(recording, step);
    const Split *split = NULL;
    do
        split = split_log_parting(&recording->partings, pair, split);
    while (split && (split->time >= visit->first_step || split->depth != visit->call_depth));
    // They may have met again since, and been parted by a call through a pointer.
    for (const Visit *later = visit; split && later && later->first_step > split->time;
         later = history_earlier(recording, later))
        split = later != visit && (later->exec & pair) == pair ? NULL : split;
    return split && site_ir_value(split->branch)->function == visit->block->function ? split->time
                                                                                     : NO_STEP;
}

// The lanes are apart at `step` or just before its visit: goes on with the branch that did that.
static bool follow_parting(Explainer *explainer, DifferenceCause kind, uint32_t step)
{
    explainer->cause->kind = kind;
    explainer->next = explainer->cause->parting =
        causes_parting(explainer->recording, step, pair_of(explainer));
    return true;
}

// `as_of` is a step at which the lanes hold what the instruction read.
static bool follow_operand(Explainer *explainer, LLVMValueRef llvm, uint32_t as_of)
{
    Recording *recording = explainer->recording;
    const IrValue *operand = ir_function_value(value_of(explainer)->function, llvm);
    if (!operand)
        return false;
    Holding held;
    snapshots_held(recording, operand, as_of, pair_of(explainer), &held);
    if (!holding_differs(&held, explainer->a, explainer->b))
        return false;
    const LaneCell *a = &held.cells[explainer->a], *b = &held.cells[explainer->b];
    Cause *cause = explainer->cause;
    cause->operand = operand;
    cause->operand_cells[0] = *a;
    cause->operand_cells[1] = *b;
    if (a->step != b->step)
        return follow_parting(explainer, CAUSE_ROUNDS, MAX(a->step, b->step));
    cause->kind = CAUSE_OPERAND;
    explainer->next = a->step;
    return true;
}

// The same for the first operand of another step.
static bool follow_operand_at(Explainer *explainer, uint32_t step)
{
    uint32_t own = explainer->step;
    explainer->step = step;
    bool followed = follow_operand(explainer, LLVMGetOperand(value_of(explainer)->llvm, 0), step);
    explainer->step = own;
    return followed;
}

static bool follow_phi(Explainer *explainer)
{
    const Recording *recording = explainer->recording;
    const Visit *visit = visit_at(recording, explainer->step);
    const Visit *a = history_of_lane(recording, visit, explainer->a);
    const Visit *b = history_of_lane(recording, visit, explainer->b);
    if (!a || !b)
        return false;
    LLVMValueRef incoming = ir_phi_incoming(value_of(explainer), a->block);
    if (incoming == ir_phi_incoming(value_of(explainer), b->block))
        return follow_operand(explainer, incoming, visit_end(recording, MAX(a, b)) - 1);
    explainer->cause->from[0] = a->block;
    explainer->cause->from[1] = b->block;
    return follow_parting(explainer, CAUSE_JOIN, explainer->step);
}

static bool follow_route(Explainer *explainer)
{
    Cause *cause = explainer->cause;
    bool differs = cause->cells[0].sources != cause->cells[1].sources;
    cause->kind = differs ? CAUSE_ROUTE : cause->kind;
    return differs;
}

// A load from one address in private memory.
static bool follow_store(Explainer *explainer)
{
    Recording *recording = explainer->recording;
    uint32_t a = stores_find(recording, explainer->step, explainer->a),
             b = stores_find(recording, explainer->step, explainer->b);
    if (a == NO_STEP || b == NO_STEP)
        return false;
    return a != b
               ? follow_parting(explainer, CAUSE_STORES, MAX(a, b))
               : step_value(recording, a)->opcode == LLVMStore && follow_operand_at(explainer, a);
}

// A call of a function that ran: its result is what the lanes returned.
static bool follow_return(Explainer *explainer)
{
    const Recording *recording = explainer->recording;
    const Visit *visit = visit_at(recording, explainer->step), *exits[2] = {visit, visit};
    if (!visit->resumes || visit->first_step != explainer->step)
        return false;
    for (int side = 0; side < 2; side++) {
        do
            exits[side]--;
        while (!has_lane(exits[side]->exec, side ? explainer->b : explainer->a));
        if (exits[side]->call_depth != visit->call_depth + 1)
            return false;
    }
    uint32_t last = visit_end(recording, MAX(exits[0], exits[1])) - 1;
    return exits[0] != exits[1] ? follow_parting(explainer, CAUSE_RETURNS, last)
                                : step_value(recording, last)->opcode == LLVMRet &&
                                      follow_operand_at(explainer, last);
}

// An argument of a called function: the call follows the caller's last step, or leads its block.
static bool follow_argument(Explainer *explainer)
{
    const Recording *recording = explainer->recording;
    const IrValue *argument = value_of(explainer);
    const Visit *visit = visit_at(recording, explainer->step), *caller = visit - 1;
    if (!visit->call_depth || caller->call_depth != visit->call_depth - 1 || !visit->first_step)
        return false;
    uint32_t own = explainer->step, before = visit->first_step - 1;
    const IrValue *last = step_value(recording, before);
    if (last->function != caller->block->function)
        return false;
    const IrValue *call = before >= caller->first_step ? last + 1 : caller->block->instructions;
    explainer->step = before;
    bool followed = follow_operand(explainer, LLVMGetOperand(call->llvm, argument->index), before);
    explainer->step = own;
    return followed;
}

// With an equal condition, only the operand that it picks matters.
static bool follow_select(Explainer *explainer)
{
    const IrValue *select = value_of(explainer);
    LLVMValueRef llvm = LLVMGetOperand(select->llvm, 0);
    if (follow_operand(explainer, llvm, explainer->step))
        return true;
    const IrValue *condition = ir_function_value(select->function, llvm);
    if (!condition)
        return false;
    Holding held;
    snapshots_held(explainer->recording, condition, explainer->step, pair_of(explainer), &held);
    bool picks_second = g_str_equal(held.cells[explainer->a].text, "false");
    return follow_operand(explainer, LLVMGetOperand(select->llvm, 1 + picks_second),
                          explainer->step);
}

static bool follow_cause(Explainer *explainer)
{
    const IrValue *value = value_of(explainer);
    if (!value->block)
        return follow_argument(explainer);
    if (value->opcode == LLVMPHI)
        return follow_phi(explainer);
    if (follow_route(explainer) || follow_return(explainer) ||
        (value->opcode == LLVMSelect && follow_select(explainer)))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value->llvm); i++)
        if (follow_operand(explainer, LLVMGetOperand(value->llvm, i), explainer->step))
            return true;
    return value->opcode == LLVMLoad && follow_store(explainer);
}

char *cause_describe_end(const Recording *recording, const Cause *cause)
{
    const VizSubject *subject = recording->subject;
    const IrValue *value = step_value(recording, cause->step);
    if (cause->kind != CAUSE_ROUTE) {
        const char *reason = subject->source_reason ? subject->source_reason(value) : NULL;
        return g_strdup(reason || value->block ? reason : "each lane has its own argument");
    }
    GString *text = g_string_new("it is a cross-lane operation: ");
    for (int side = 0; side < 2; side++) {
        g_autofree char *sources = describe_lanes(cause->cells[side].sources);
        g_string_append_printf(text, "%slane %u reads %s%s", side ? " and " : "",
                               cause->lanes[side], *sources ? "lane " : "no other lane", sources);
    }
    return g_string_free(text, false);
}

static void choose_lanes(Explainer *explainer, const Holding *result)
{
    if (holding_differs(result, explainer->a, explainer->b))
        return;
    FOR_EACH_LANE (lane, result->lanes) {
        if (holding_differs(result, explainer->a, lane)) {
            explainer->b = lane;
            return;
        }
    }
    explainer->a = explainer->recording->steps[explainer->step].lanes[0];
    explainer->b = explainer->recording->steps[explainer->step].lanes[1];
}

static void find_cause(Explainer *explainer, Cause *cause)
{
    Holding result;
    snapshots_result(explainer->recording, cause->step, &result);
    explainer->step = cause->step;
    choose_lanes(explainer, &result);
    *cause = (Cause){cause->step,
                     {explainer->a, explainer->b},
                     {result.cells[explainer->a], result.cells[explainer->b]},
                     cause->is_first_time,
                     CAUSE_SOURCE,
                     .parting = NO_STEP};
    explainer->cause = cause;
    explainer->next = NO_STEP;
    follow_cause(explainer);
}

// Going back round by round would take as long as the loop did. `met` has the earlier instructions
// of cycles, with what called them.
static uint32_t skip_rounds(const Recording *recording, GHashTable *met, uint32_t step)
{
    const VizInstruction *instruction = recording->steps[step].instruction;
    const Visit *visit = visit_at(recording, step);
    void *caller;
    bool again =
        g_hash_table_lookup_extended(met, instruction, NULL, &caller) && caller == visit->caller;
    if (ir_cycles(visit->block->function)->innermost[visit->block->index])
        g_hash_table_insert(met, (void *)instruction, (void *)visit->caller);
    uint32_t first = again ? history_find(recording, instruction, SIGN_DIFFERS, 0, 1) : NO_STEP;
    while (first != NO_STEP && visit_at(recording, first)->caller != visit->caller)
        first = history_find(recording, instruction, SIGN_DIFFERS, first + 1, 1);
    return first;
}

GArray *causes_of(Recording *recording, uint32_t step, const unsigned lanes[2], guint limit)
{
    GArray *causes = g_array_new(false, false, sizeof(Cause));
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    Explainer explainer = {recording, .a = lanes[0], .b = lanes[1]};
    for (; step != NO_STEP && recording->steps[step].signs & SIGN_DIFFERS && causes->len < limit;
         step = explainer.next) {
        uint32_t first = skip_rounds(recording, met, step);
        Cause cause = {first == NO_STEP ? step : first, .is_first_time = first != NO_STEP};
        find_cause(&explainer, &cause);
        g_array_append_val(causes, cause);
    }
    return causes;
}
