#include "analysis/diff/orders.h"

#include "analysis/diff/float_bounds.h"
#include "analysis/diff/last_stores.h"
#include "ir/attributes.h"

// Whether the new run did just what this run of the old code does.
static bool is_witness(Behaviour *candidate, Behaviour *new)
{
    if (!behaviour_is_whole(candidate))
        return false;
    g_auto(Comparison) comparison = behaviour_compare(candidate, new);
    FloatVerdict floats = bound_floats(candidate, &comparison);
    return !comparison_differs(&comparison) && !floats.has_unclear && !floats.path_is_open;
}

typedef struct {
    uint32_t *ranks; // by work-item
    uint32_t next;
} Ranking;

static void rank_first_atomic(void *context, const Wave *wave, const Access *access)
{
    Ranking *ranking = context;
    uint32_t *rank = &ranking->ranks[wave->place.first_item + access->lane];
    if (access->order.is_atomic && *rank == UINT32_MAX)
        *rank = ranking->next++;
}

static void ignore_access(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Wave *wave,
                          G_GNUC_UNUSED const Access *access)
{
}

static bool is_witness_with(const OrderedRuns *runs, const uint32_t *ranks, bool lanes_alone)
{
    const Behaviour *old = runs->old;
    RunOptions options = old->options;
    options.lane_ranks = ranks;
    options.runs_lanes_alone = lanes_alone;
    options.max_work = 0;
    g_autoptr(Behaviour) candidate = behaviour_record(
        old->program, old->launch, options, (Observer){.access = ignore_access}, old->effort);
    return is_witness(candidate, runs->new);
}

static bool lanes_are_independent(const Program *program)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            LLVMValueRef call = function->values[j].llvm;
            if (function->values[j].opcode == LLVMCall &&
                !ir_module_function(function->module, ir_callee(call)) &&
                ir_attribute(call, LLVMAttributeFunctionIndex, "convergent"))
                return false;
        }
    }
    return true;
}

// Tries the mirror; the lanes in the order of their first atomic in the new code, together and one
// after another; and the opposite order of just the lanes. Workgroups keep their order in all runs,
// so no pass can have changed that.
static bool has_witness(const OrderedRuns *runs)
{
    const Behaviour *new = runs->new;
    if (is_witness(runs->mirror, runs->new))
        return true;
    uint64_t items = volume(new->launch->grid) * volume(new->launch->block);
    g_autofree uint32_t *ranks =
        memset(g_new(uint32_t, items), UINT8_MAX, items * sizeof(uint32_t));
    Ranking ranking = {ranks};
    behaviour_free(behaviour_record_like(new, new->options,
                                         (Observer){&ranking, .access = rank_first_atomic}));
    if (ranking.next &&
        (is_witness_with(runs, ranks, false) ||
         (lanes_are_independent(runs->old->program) && is_witness_with(runs, ranks, true))))
        return true;
    for (uint64_t item = 0; item < items; item++)
        ranks[item] = ~item;
    return is_witness_with(runs, ranks, false);
}

// The stores, effects and objects that have something else when the old code runs in the opposite
// order. All that such a store writes depends on the order, even an element that two orders agree
// on.
static GHashTable *find_order_dependent(const OrderedRuns *runs, const Comparison *mirrored)
{
    GHashTable *found = g_hash_table_new(NULL, NULL);
    FOR_EACH_MISMATCH (walk, mirrored->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        Writer writer = history_writer(runs->old_history, runs->old, mismatch);
        g_hash_table_add(found, mismatch->effect ? (void *)mismatch->effect->site.handle
                                                 : (void *)mismatch->object);
        if (writer.site.handle)
            g_hash_table_add(found, (void *)writer.site.handle);
    }
    return found;
}

static bool depends_on_order(const OrderedRuns *runs, GHashTable *dependent,
                             const Mismatch *mismatch)
{
    Writer writer = history_writer(runs->old_history, runs->old, mismatch);
    return writer.contested || !is_defined(behaviour_value(runs->mirror, mismatch)) ||
           g_hash_table_contains(dependent, mismatch->effect     ? mismatch->effect->site.handle
                                            : writer.site.handle ? writer.site.handle
                                                                 : mismatch->object);
}

static void judge_one_by_one(const OrderedRuns *runs, const Comparison *comparison,
                             const bool *dependent, OrderVerdict *verdict)
{
    g_autoptr(LastStores) stores =
        last_stores_find(runs->old, runs->old_history, comparison->mismatches, dependent);
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        Writer writer = history_writer(runs->old_history, runs->old, mismatch);
        bool is_shown =
            dependent[walk.index] && writer.contested && last_stores_allow(stores, mismatch);
        verdict->shown += is_shown;
        if (dependent[walk.index] && !is_shown && !verdict->has_unshown)
            *verdict = (OrderVerdict){verdict->shown, true,
                                      mismatch->effect ? mismatch->effect->site : writer.site};
    }
}

OrderVerdict sift_by_order(const OrderedRuns *runs, Comparison *comparison)
{
    g_auto(Comparison) mirrored = behaviour_compare(runs->old, runs->mirror);
    bound_floats(runs->old, &mirrored);
    g_autoptr(GHashTable) found = find_order_dependent(runs, &mirrored);
    size_t count = mismatches_count(comparison->mismatches);
    g_autofree bool *dependent = g_new(bool, count);
    const Effect *effect = comparison->old_effect ? comparison->old_effect : comparison->new_effect;
    bool effect_depends = effect && (mirrored.old_effect || mirrored.new_effect),
         any = effect_depends;
    FOR_EACH_MISMATCH (walk, comparison->mismatches)
        any |= dependent[walk.index] = depends_on_order(runs, found, &walk.mismatch);
    OrderVerdict verdict = {0};
    // Lanes that each run alone may show what no order of whole waves does.
    if ((any || runs->old_history->has_atomics) && has_witness(runs)) {
        any = true;
        verdict.shown = count + (effect != NULL);
        mismatches_drop_all(comparison->mismatches);
    } else if (any) {
        verdict = (OrderVerdict){0, effect_depends, effect_depends ? effect->site : NO_SITE};
        judge_one_by_one(runs, comparison, dependent, &verdict);
        mismatches_drop(comparison->mismatches, dependent);
        if (!effect_depends)
            return verdict;
    }
    if (any)
        comparison->old_effect = comparison->new_effect = NULL;
    return verdict;
}
