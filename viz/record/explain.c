#include "viz/record/explain.h"

#include "ir/attributes.h"
#include "ir/text.h"
#include "viz/record/history.h"
#include "viz/record/snapshots.h"
#include "viz/record/words.h"

enum { MAX_LINKS = 24 };

// Each `follow_` function that applies ends the sentence, and sets the step to go on with.
typedef struct {
    Recording *recording;
    uint32_t step, next;
    unsigned a, b;
    GString *sentence;
} Explainer;

static Mask pair_of(const Explainer *explainer)
{
    return lane_bit(explainer->a) | lane_bit(explainer->b);
}

static const IrValue *value_of(const Explainer *explainer)
{
    return explainer->recording->steps[explainer->step].value;
}

// The lanes are apart in `visit` or just before it: goes on with the branch that did that.
static void follow_parting(Explainer *explainer, const Visit *visit)
{
    const Recording *recording = explainer->recording;
    const Split *split = NULL;
    do
        split = split_log_parting(&recording->partings, pair_of(explainer), split);
    while (split && (split->time >= visit->first_step || split->depth != visit->call_depth));
    // They may have met again since, and been parted by a call through a pointer.
    for (const Visit *later = visit; split && later && later->first_step > split->time;
         later = history_earlier(recording, later))
        split = later != visit && (later->exec & pair_of(explainer)) == pair_of(explainer) ? NULL
                                                                                           : split;
    if (!split || site_ir_value(split->branch)->function != visit->block->function)
        return;
    explainer->next = split->time;
    g_autofree char *line = describe_line(recording->steps[explainer->next].value);
    g_string_append_printf(explainer->sentence, "; they parted at the branch in %%%s (%s)",
                           ir_block_name(site_ir_value(split->branch)->block), line);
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
    if (a->step == b->step) {
        g_string_append_printf(explainer->sentence, ", because %s differs", ir_value_name(operand));
        explainer->next = a->step;
        return true;
    }
    g_string_append_printf(explainer->sentence,
                           ", because they bring %s from different rounds (%s and %s)",
                           ir_value_name(operand), a->text, b->text);
    follow_parting(explainer, visit_at(recording, MAX(a->step, b->step)));
    return true;
}

static LLVMValueRef incoming_from(const IrValue *phi, const IrBlock *block)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++)
        if (LLVMGetIncomingBlock(phi->llvm, i) == block->llvm)
            return LLVMGetIncomingValue(phi->llvm, i);
    return NULL;
}

static bool follow_phi(Explainer *explainer)
{
    const Recording *recording = explainer->recording;
    const Visit *visit = visit_at(recording, explainer->step);
    const Visit *a = history_of_lane(recording, visit, explainer->a);
    const Visit *b = history_of_lane(recording, visit, explainer->b);
    if (!a || !b)
        return false;
    LLVMValueRef incoming = incoming_from(value_of(explainer), a->block);
    if (incoming == incoming_from(value_of(explainer), b->block))
        return follow_operand(explainer, incoming, visit_end(recording, MAX(a, b)) - 1);
    g_string_append_printf(explainer->sentence, ", because they came from %%%s and %%%s",
                           ir_block_name(a->block), ir_block_name(b->block));
    follow_parting(explainer, visit);
    return true;
}

static bool follow_route(Explainer *explainer, const Holding *result)
{
    Mask a = result->cells[explainer->a].sources, b = result->cells[explainer->b].sources;
    if (a == b)
        return false;
    g_string_append(explainer->sentence, ", because it is a cross-lane operation: ");
    for (int side = 0; side < 2; side++) {
        g_autofree char *sources = describe_lanes(side ? b : a);
        g_string_append_printf(explainer->sentence, "%slane %u reads %s%s", side ? " and " : "",
                               side ? explainer->b : explainer->a,
                               *sources ? "lane " : "no other lane", sources);
    }
    return true;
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
    if (exits[0] != exits[1]) {
        g_string_append(explainer->sentence, ", because they returned separately");
        follow_parting(explainer, MAX(exits[0], exits[1]));
        return true;
    }
    uint32_t call = explainer->step;
    explainer->step = visit_end(recording, exits[0]) - 1;
    bool followed =
        value_of(explainer)->opcode == LLVMRet &&
        follow_operand(explainer, LLVMGetOperand(value_of(explainer)->llvm, 0), explainer->step);
    explainer->step = call;
    return followed;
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
    const IrValue *last = recording->steps[before].value;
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

static bool follow_cause(Explainer *explainer, const Holding *result)
{
    const IrValue *value = value_of(explainer);
    if (!value->block)
        return follow_argument(explainer);
    if (value->opcode == LLVMPHI)
        return follow_phi(explainer);
    if (follow_route(explainer, result) || follow_return(explainer) ||
        (value->opcode == LLVMSelect && follow_select(explainer)))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value->llvm); i++)
        if (follow_operand(explainer, LLVMGetOperand(value->llvm, i), explainer->step))
            return true;
    return false;
}

static void name_source(Explainer *explainer)
{
    const VizSubject *subject = explainer->recording->subject;
    const IrValue *value = value_of(explainer);
    const char *reason = subject->source_reason ? subject->source_reason(value) : NULL;
    if (reason)
        g_string_append_printf(explainer->sentence, ", because %s", reason);
    else
        g_string_append(explainer->sentence, value->block
                                                 ? ", although no defined operand differs"
                                                 : ", because each lane has its own argument");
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

// `again` says that the value was explained for a later round already.
static char *explain_step(Explainer *explainer, bool again)
{
    Holding result;
    snapshots_result(explainer->recording, explainer->step, &result);
    choose_lanes(explainer, &result);
    const IrValue *value = value_of(explainer);
    g_autofree char *name = describe_value(value);
    explainer->sentence = g_string_new(again ? "When it first differs, " : "");
    g_string_append_printf(explainer->sentence, "%s %s %s in lane %u and %s in lane %u", name,
                           ir_value_has_result(value) ? "is" : "gets",
                           result.cells[explainer->a].text, explainer->a,
                           result.cells[explainer->b].text, explainer->b);
    explainer->next = NO_STEP;
    if (!follow_cause(explainer, &result))
        name_source(explainer);
    explainer->sentence->str[0] = g_ascii_toupper(explainer->sentence->str[0]);
    return g_string_free(g_string_append_c(explainer->sentence, '.'), false);
}

// A branch says no more than its condition does, unless lanes bring that from different rounds.
static uint32_t skip_branch(Explainer *explainer, uint32_t step)
{
    const IrValue *value = explainer->recording->steps[step].value;
    LLVMValueRef llvm = value->block ? ir_branch_condition(value) : NULL;
    const IrValue *condition = llvm ? ir_function_value(value->function, llvm) : NULL;
    if (!condition)
        return step;
    uint32_t writes[MAX_LANES];
    history_writes(explainer->recording, condition, step, pair_of(explainer), writes);
    return writes[explainer->a] == writes[explainer->b] ? writes[explainer->a] : step;
}

static void clear_link(void *link)
{
    g_free(((Link *)link)->sentence);
}

GArray *explain_difference(Recording *recording, uint32_t step, unsigned lane)
{
    GArray *links = g_array_new(false, false, sizeof(Link));
    g_array_set_clear_func(links, clear_link);
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    const uint8_t *lanes = recording->steps[step].lanes;
    Explainer explainer = {recording, .a = lane == NO_LANE ? lanes[0] : lane, .b = lanes[1]};
    while (step != NO_STEP && recording->steps[step].signs & SIGN_DIFFERS) {
        // Going back round by round would take as long as the loop did.
        const IrValue *value = recording->steps[step].value;
        bool again = !g_hash_table_add(explained, (void *)value);
        explainer.step = again ? history_find(recording, value, SIGN_DIFFERS, 0, 1) : step;
        if (links->len == MAX_LINKS) {
            g_autofree char *name = describe_value(value);
            Link last = {step, g_strdup_printf("The chain goes on from %s.", name)};
            g_array_append_val(links, last);
            break;
        }
        Link link = {explainer.step, NULL};
        link.sentence = explain_step(&explainer, again);
        g_array_append_val(links, link);
        step = explainer.next == NO_STEP ? NO_STEP : skip_branch(&explainer, explainer.next);
    }
    return links;
}
