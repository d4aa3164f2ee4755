// Compares which lanes met at cross-lane calls in two runs.
#include "analysis/check/diff/history.h"

#include "ir/attributes.h"
#include "ir/cycles.h"
#include "ir/dominators.h"

// How freely LLVM may regroup lanes at some place; nesting adds up.
typedef enum { IN_NO_CYCLE, IN_SIMPLE_CYCLE, UNSETTLED } Freedom;

bool is_cross_lane_call(const IrValue *value)
{
    size_t length;
    if (value->opcode != LLVMCall || !ir_intrinsic_name(value->llvm, &length))
        return false;
    bool matters = !ir_value_has_result(value) || LLVMGetFirstUse(value->llvm);
    return matters && (ir_attribute(value->llvm, LLVMAttributeFunctionIndex, "convergent") ||
                       ir_is_intrinsic(value->llvm, "llvm.read_register"));
}

// Whether the block lies on a side path of its loop that can go on to an exit. Folding a branch may
// then take it out of the loop, where lanes of all rounds meet.
static bool may_drop_out(const IrCycle *cycle, const IrBlock *block, const IrBlock *latch)
{
    const IrCycles *cycles = ir_cycles(block->function);
    const IrDominators *dominators = ir_dominators(block->function);
    if (ir_dominates(dominators, block, latch))
        return false;
    for (uint32_t i = cycles->position[block->index]; i < cycle->last; i++) {
        const IrBlock *later = cycles->order[i];
        for (uint32_t j = 0; j < later->successor_count; j++)
            if (!ir_cycle_contains(cycles, cycle, later->successors[j]) &&
                !ir_dominates(dominators, later, latch))
                return true;
    }
    return false;
}

static Freedom freedom_in_function(const IrBlock *block)
{
    const IrCycles *cycles = ir_cycles(block->function);
    const IrCycle *cycle = cycles->innermost[block->index];
    if (!cycle)
        return IN_NO_CYCLE;
    const IrBlock *latch = NULL;
    for (uint32_t i = 0; i < cycle->header->predecessor_count; i++) {
        if (!ir_cycle_contains(cycles, cycle, cycle->header->predecessors[i]))
            continue;
        if (latch)
            return UNSETTLED;
        latch = cycle->header->predecessors[i];
    }
    bool is_simple = latch && !cycle->parent && !cycle->has_children && cycle->reducible;
    return is_simple && !may_drop_out(cycle, block, latch) ? IN_SIMPLE_CYCLE : UNSETTLED;
}

static Freedom freedom_at(const Freedom *on_entry, const IrValue *value)
{
    return MIN(on_entry[value->function->index] + freedom_in_function(value->block), UNSETTLED);
}

// Inlining puts a callee into its caller's cycles, recursion can become a cycle, and a call that is
// not convergent may be moved anywhere.
static bool raise_callees(const IrFunction *function, Freedom *on_entry)
{
    bool raised = false;
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        const IrValue *call = &function->values[i];
        const IrFunction *callee = call->opcode == LLVMCall
                                       ? ir_module_function(function->module, ir_callee(call->llvm))
                                       : NULL;
        if (!callee)
            continue;
        bool pinned = callee != function &&
                      ir_attribute(call->llvm, LLVMAttributeFunctionIndex, "convergent");
        Freedom freedom = pinned ? freedom_at(on_entry, call) : UNSETTLED;
        raised |= freedom > on_entry[callee->index];
        on_entry[callee->index] = MAX(on_entry[callee->index], freedom);
    }
    return raised;
}

// By function index. Free with g_free.
static Freedom *freedom_on_entry(const Program *program)
{
    Freedom *on_entry = g_new0(Freedom, program_function(program, 0)->module->function_count);
    for (bool raised = true; raised;) {
        raised = false;
        for (uint32_t i = 0; i < program_function_count(program); i++)
            raised |= raise_callees(program_function(program, i), on_entry);
    }
    return on_entry;
}

// Calls cannot be matched one to one across a pass, so a meeting is known by its intrinsic, its
// wave and its lanes.
static uint64_t intrinsic_key(const Meeting *meeting)
{
    // Passes turn these into one another.
    const char *const ballots[] = {"llvm.amdgcn.ballot", "llvm.amdgcn.icmp", "llvm.amdgcn.fcmp",
                                   "llvm.read_register"};
    for (size_t i = 0; i < G_N_ELEMENTS(ballots); i++)
        if (ir_is_intrinsic(meeting->call->llvm, ballots[i]))
            return 0;
    return LLVMGetIntrinsicID(ir_callee(meeting->call->llvm));
}

static void *meeting_key(const Meeting *meeting)
{
    return GSIZE_TO_POINTER(
        stir(stir(intrinsic_key(meeting), meeting->first_item), meeting->lanes));
}

static bool have_same_operands(LLVMValueRef a, LLVMValueRef b)
{
    bool same = LLVMGetNumOperands(a) == LLVMGetNumOperands(b);
    for (int i = 0; same && i < LLVMGetNumOperands(a); i++)
        same = LLVMGetOperand(a, i) == LLVMGetOperand(b, i);
    return same;
}

bool has_twin_call(const IrValue *call)
{
    const IrFunction *function = call->function;
    for (const IrValue *other = function->values; other < function->values + function->value_count;
         other++)
        if (other != call && other->opcode == LLVMCall &&
            have_same_operands(other->llvm, call->llvm))
            return true;
    return false;
}

const Meeting *find_lost_meeting(const Program *program, const History *old, const History *new,
                                 bool unsettled)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) intrinsics = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < new->meetings->len; i++) {
        const Meeting *meeting = &g_array_index(new->meetings, Meeting, i);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, meeting_key(meeting)));
        g_hash_table_insert(counts, meeting_key(meeting), GSIZE_TO_POINTER(count + 1));
        g_hash_table_add(intrinsics, GSIZE_TO_POINTER(intrinsic_key(meeting)));
    }
    g_autofree Freedom *on_entry = freedom_on_entry(program);
    for (guint i = 0; i < old->meetings->len; i++) {
        const Meeting *meeting = &g_array_index(old->meetings, Meeting, i);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, meeting_key(meeting)));
        if (!unsettled) {
            // Where the intrinsic is gone altogether, it was folded and no lanes were regrouped.
            if (!count &&
                g_hash_table_contains(intrinsics, GSIZE_TO_POINTER(intrinsic_key(meeting))))
                return meeting;
        } else if (freedom_at(on_entry, meeting->call) == UNSETTLED) {
            if (!count)
                return meeting;
            g_hash_table_insert(counts, meeting_key(meeting), GSIZE_TO_POINTER(count - 1));
        }
    }
    return NULL;
}
