// Compares which lanes met at cross-lane calls in two runs.
#include "analysis/diff/history.h"

#include "ir/attributes.h"
#include "ir/settled.h"

// Calls cannot be matched one to one across a pass, so a converged call is known by its intrinsic,
// its wave and its lanes.
static uint64_t intrinsic_key(const ConvergedCall *converged)
{
    // Passes turn these into one another.
    const char *const ballots[] = {"llvm.amdgcn.ballot", "llvm.amdgcn.icmp", "llvm.amdgcn.fcmp",
                                   "llvm.read_register"};
    for (size_t i = 0; i < G_N_ELEMENTS(ballots); i++)
        if (ir_is_intrinsic(converged->call->llvm, ballots[i]))
            return 0;
    return LLVMGetIntrinsicID(ir_callee(converged->call->llvm));
}

static void *converged_key(const ConvergedCall *converged)
{
    return GSIZE_TO_POINTER(
        stir(stir(intrinsic_key(converged), converged->first_item), converged->lanes));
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

static bool has_partial_call(const AccessHistory *history)
{
    for (guint i = 0; i < history->converged_calls->len; i++)
        if (g_array_index(history->converged_calls, ConvergedCall, i).is_partial)
            return true;
    return false;
}

// All work-items meet at a barrier, however their lanes are grouped.
static bool may_regroup(const IrSettled *settled, const IrValue *call)
{
    size_t length;
    return !g_str_has_prefix(ir_intrinsic_name(call->llvm, &length), "llvm.amdgcn.s.barrier") &&
           !ir_call_is_settled(settled, call);
}

const ConvergedCall *find_regrouped_call(const Program *program, const AccessHistory *old,
                                         const AccessHistory *new, bool unsettled)
{
    // Whole waves in both runs are no other grouping, even if the calls are fewer.
    if (unsettled && !has_partial_call(old) && !has_partial_call(new))
        return NULL;
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) intrinsics = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < new->converged_calls->len; i++) {
        const ConvergedCall *converged = &g_array_index(new->converged_calls, ConvergedCall, i);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, converged_key(converged)));
        g_hash_table_insert(counts, converged_key(converged), GSIZE_TO_POINTER(count + 1));
        g_hash_table_add(intrinsics, GSIZE_TO_POINTER(intrinsic_key(converged)));
    }
    g_autoptr(IrSettled) settled = ir_settled_new(program_function(program, 0));
    for (guint i = 0; i < old->converged_calls->len; i++) {
        const ConvergedCall *converged = &g_array_index(old->converged_calls, ConvergedCall, i);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, converged_key(converged)));
        if (!unsettled) {
            // Where the intrinsic is gone altogether, it was folded and no lanes were regrouped.
            if (!count &&
                g_hash_table_contains(intrinsics, GSIZE_TO_POINTER(intrinsic_key(converged))))
                return converged;
        } else if (may_regroup(settled, converged->call)) {
            if (!count)
                return converged;
            g_hash_table_insert(counts, converged_key(converged), GSIZE_TO_POINTER(count - 1));
        }
    }
    return NULL;
}
