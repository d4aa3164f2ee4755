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
} Inquiry;

static Mask pair_of(const Inquiry *inquiry)
{
    return lane_bit(inquiry->a) | lane_bit(inquiry->b);
}

static const IrValue *value_of(const Inquiry *inquiry)
{
    return inquiry->recording->steps[inquiry->step].value;
}

// The lanes are apart in `visit` or just before it: goes on with the branch that did that.
static void follow_parting(Inquiry *inquiry, const Visit *visit)
{
    const Recording *recording = inquiry->recording;
    const Visit *together = history_together(recording, visit, pair_of(inquiry));
    if (!together || together->way_count < 2)
        return;
    inquiry->next = visit_end(recording, together) - 1;
    g_autofree char *line = describe_line(recording->steps[inquiry->next].value);
    g_string_append_printf(inquiry->sentence, "; they parted at the branch in %%%s (%s)",
                           ir_block_name(together->block), line);
}

// `as_of` is a step at which the lanes hold what the instruction read.
static bool follow_operand(Inquiry *inquiry, LLVMValueRef llvm, uint32_t as_of)
{
    Recording *recording = inquiry->recording;
    const IrValue *operand = ir_function_value(value_of(inquiry)->function, llvm);
    if (!operand)
        return false;
    Holding held;
    snapshots_held(recording, operand, as_of, pair_of(inquiry), &held);
    if (!holding_differs(&held, inquiry->a, inquiry->b))
        return false;
    const Cell *a = &held.cells[inquiry->a], *b = &held.cells[inquiry->b];
    if (a->step == b->step) {
        g_string_append_printf(inquiry->sentence, ", because %s differs", ir_value_name(operand));
        inquiry->next = a->step;
        return true;
    }
    g_string_append_printf(inquiry->sentence,
                           ", because they bring %s from different rounds (%s and %s)",
                           ir_value_name(operand), a->text, b->text);
    follow_parting(inquiry, visit_at(recording, MAX(a->step, b->step)));
    return true;
}

static LLVMValueRef incoming_from(const IrValue *phi, const IrBlock *block)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++)
        if (LLVMGetIncomingBlock(phi->llvm, i) == block->llvm)
            return LLVMGetIncomingValue(phi->llvm, i);
    return NULL;
}

static bool follow_phi(Inquiry *inquiry)
{
    const Recording *recording = inquiry->recording;
    const Visit *visit = visit_at(recording, inquiry->step);
    const Visit *a = history_together(recording, visit, lane_bit(inquiry->a));
    const Visit *b = history_together(recording, visit, lane_bit(inquiry->b));
    if (!a || !b)
        return false;
    LLVMValueRef incoming = incoming_from(value_of(inquiry), a->block);
    if (incoming == incoming_from(value_of(inquiry), b->block))
        return follow_operand(inquiry, incoming, visit_end(recording, MAX(a, b)) - 1);
    g_string_append_printf(inquiry->sentence, ", because they came from %%%s and %%%s",
                           ir_block_name(a->block), ir_block_name(b->block));
    follow_parting(inquiry, visit);
    return true;
}

static bool follow_route(Inquiry *inquiry, const Holding *result)
{
    Mask a = result->cells[inquiry->a].sources, b = result->cells[inquiry->b].sources;
    if (a == b)
        return false;
    g_string_append(inquiry->sentence, ", because it is a cross-lane operation: ");
    for (int side = 0; side < 2; side++) {
        g_autofree char *sources = describe_lanes(side ? b : a);
        g_string_append_printf(inquiry->sentence, "%slane %u reads %s%s", side ? " and " : "",
                               side ? inquiry->b : inquiry->a, *sources ? "lane " : "no other lane",
                               sources);
    }
    return true;
}

// A call of a function that ran: its result is what the lanes returned.
static bool follow_return(Inquiry *inquiry)
{
    const Recording *recording = inquiry->recording;
    const Visit *visit = visit_at(recording, inquiry->step), *exits[2] = {visit, visit};
    if (!visit->resumes || visit->first_step != inquiry->step)
        return false;
    for (int side = 0; side < 2; side++) {
        do
            exits[side]--;
        while (!has_lane(exits[side]->exec, side ? inquiry->b : inquiry->a));
        if (exits[side]->call_depth != visit->call_depth + 1)
            return false;
    }
    if (exits[0] != exits[1]) {
        g_string_append(inquiry->sentence, ", because they returned separately");
        follow_parting(inquiry, MAX(exits[0], exits[1]));
        return true;
    }
    uint32_t call = inquiry->step;
    inquiry->step = visit_end(recording, exits[0]) - 1;
    bool followed =
        value_of(inquiry)->opcode == LLVMRet &&
        follow_operand(inquiry, LLVMGetOperand(value_of(inquiry)->llvm, 0), inquiry->step);
    inquiry->step = call;
    return followed;
}

// An argument of a called function: the call follows the caller's last step, or leads its block.
static bool follow_argument(Inquiry *inquiry)
{
    const Recording *recording = inquiry->recording;
    const IrValue *argument = value_of(inquiry);
    const Visit *visit = visit_at(recording, inquiry->step), *caller = visit - 1;
    if (!visit->call_depth || caller->call_depth != visit->call_depth - 1 || !visit->first_step)
        return false;
    uint32_t own = inquiry->step, before = visit->first_step - 1;
    const IrValue *last = recording->steps[before].value;
    if (last->function != caller->block->function)
        return false;
    const IrValue *call = before >= caller->first_step ? last + 1 : caller->block->instructions;
    inquiry->step = before;
    bool followed = follow_operand(inquiry, LLVMGetOperand(call->llvm, argument->index), before);
    inquiry->step = own;
    return followed;
}

// With an equal condition, only the operand that it picks matters.
static bool follow_select(Inquiry *inquiry)
{
    const IrValue *select = value_of(inquiry);
    LLVMValueRef llvm = LLVMGetOperand(select->llvm, 0);
    if (follow_operand(inquiry, llvm, inquiry->step))
        return true;
    const IrValue *condition = ir_function_value(select->function, llvm);
    if (!condition)
        return false;
    Holding held;
    snapshots_held(inquiry->recording, condition, inquiry->step, pair_of(inquiry), &held);
    bool picks_second = g_str_equal(held.cells[inquiry->a].text, "false");
    return follow_operand(inquiry, LLVMGetOperand(select->llvm, 1 + picks_second), inquiry->step);
}

static bool follow_cause(Inquiry *inquiry, const Holding *result)
{
    const IrValue *value = value_of(inquiry);
    if (!value->block)
        return follow_argument(inquiry);
    if (value->opcode == LLVMPHI)
        return follow_phi(inquiry);
    if (follow_route(inquiry, result) || follow_return(inquiry) ||
        (value->opcode == LLVMSelect && follow_select(inquiry)))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value->llvm); i++)
        if (follow_operand(inquiry, LLVMGetOperand(value->llvm, i), inquiry->step))
            return true;
    return false;
}

static void name_source(Inquiry *inquiry)
{
    const Subject *subject = inquiry->recording->subject;
    const IrValue *value = value_of(inquiry);
    const char *reason = subject->source_reason ? subject->source_reason(value) : NULL;
    if (reason)
        g_string_append_printf(inquiry->sentence, ", because %s", reason);
    else
        g_string_append(inquiry->sentence, value->block
                                               ? ", although no defined operand differs"
                                               : ", because each lane has its own argument");
}

static void choose_lanes(Inquiry *inquiry, const Holding *result)
{
    if (holding_differs(result, inquiry->a, inquiry->b))
        return;
    FOR_EACH_LANE (lane, result->lanes) {
        if (holding_differs(result, inquiry->a, lane)) {
            inquiry->b = lane;
            return;
        }
    }
    inquiry->a = inquiry->recording->steps[inquiry->step].lanes[0];
    inquiry->b = inquiry->recording->steps[inquiry->step].lanes[1];
}

// `again` says that the value was explained for a later round already.
static char *explain_step(Inquiry *inquiry, bool again)
{
    Holding result;
    snapshots_result(inquiry->recording, inquiry->step, &result);
    choose_lanes(inquiry, &result);
    const IrValue *value = value_of(inquiry);
    g_autofree char *name = describe_value(value);
    inquiry->sentence = g_string_new(again ? "When it first differs, " : "");
    g_string_append_printf(inquiry->sentence, "%s %s %s in lane %u and %s in lane %u", name,
                           ir_value_has_result(value) ? "is" : "gets",
                           result.cells[inquiry->a].text, inquiry->a, result.cells[inquiry->b].text,
                           inquiry->b);
    inquiry->next = NO_STEP;
    if (!follow_cause(inquiry, &result))
        name_source(inquiry);
    inquiry->sentence->str[0] = g_ascii_toupper(inquiry->sentence->str[0]);
    return g_string_free(g_string_append_c(inquiry->sentence, '.'), false);
}

// A branch says no more than its condition does, unless lanes bring that from different rounds.
static uint32_t skip_branch(Inquiry *inquiry, uint32_t step)
{
    const IrValue *value = inquiry->recording->steps[step].value;
    LLVMValueRef llvm = value->block ? ir_branch_condition(value) : NULL;
    const IrValue *condition = llvm ? ir_function_value(value->function, llvm) : NULL;
    if (!condition)
        return step;
    uint32_t writes[MAX_LANES];
    history_writes(inquiry->recording, condition, step, pair_of(inquiry), writes);
    return writes[inquiry->a] == writes[inquiry->b] ? writes[inquiry->a] : step;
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
    Inquiry inquiry = {recording, .a = lane == NO_LANE ? lanes[0] : lane, .b = lanes[1]};
    while (step != NO_STEP && recording->steps[step].signs & SIGN_DIFFERS) {
        // Going back round by round would take as long as the loop did.
        const IrValue *value = recording->steps[step].value;
        bool again = !g_hash_table_add(explained, (void *)value);
        inquiry.step = again ? history_find(recording, value, SIGN_DIFFERS, 0, 1) : step;
        if (links->len == MAX_LINKS) {
            g_autofree char *name = describe_value(value);
            Link last = {step, g_strdup_printf("The chain goes on from %s.", name)};
            g_array_append_val(links, last);
            break;
        }
        Link link = {inquiry.step, NULL};
        link.sentence = explain_step(&inquiry, again);
        g_array_append_val(links, link);
        step = inquiry.next == NO_STEP ? NO_STEP : skip_branch(&inquiry, inquiry.next);
    }
    return links;
}
