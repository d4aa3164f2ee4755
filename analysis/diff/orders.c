#include "analysis/diff/orders.h"

#include "analysis/diff/float_bounds.h"
#include "ir/attributes.h"
#include "sim/runtime/access.h"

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

// Finds, for each byte that several lanes store to, the values that those of the last workgroup
// store last.
typedef struct {
    GHashTable *wanted; // by the address of such a byte: 1 more than the index of that workgroup
    GHashTable *latest; // by address and work-item: a LastStore
} LastStores;

typedef struct {
    uint64_t address;
    Lane value;
} LastStore;

static void watch_store(void *context, const Wave *wave, const Access *access)
{
    LastStores *stores = context;
    Location at = access_output(access);
    for (unsigned i = 0; at.object && access->kind == ACCESS_WRITE && i < access->size; i++) {
        LastStore store = {at.object->base + at.offset + i,
                           {(uint8_t)(access->value.bits >> 8 * i), .marks = access->value.marks}};
        void *last = g_hash_table_lookup(stores->wanted, GSIZE_TO_POINTER(store.address));
        if (GPOINTER_TO_SIZE(last) == wave->place.workgroup_index + 1)
            g_hash_table_insert(
                stores->latest,
                GSIZE_TO_POINTER(stir(store.address, wave->place.first_item + access->lane)),
                g_memdup2(&store, sizeof store));
    }
}

enum { ANY_BYTE = 256 };

static void *byte_key(uint64_t address, unsigned value)
{
    return GSIZE_TO_POINTER(stir(address, value));
}

// Holds byte_key. A store of a value that is open or undefined may leave any byte.
static GHashTable *find_last_stores(const OrderedRuns *runs, const Comparison *comparison,
                                    const bool *chosen)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL),
                          latest = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        Writer writer = chosen[walk.index] ? history_writer(runs->old_history, runs->old, mismatch)
                                           : (Writer){0};
        for (unsigned j = 0; writer.site.handle && j < size_in_memory(mismatch->type); j++)
            g_hash_table_insert(wanted,
                                GSIZE_TO_POINTER(mismatch->object->base + mismatch->offset + j),
                                GSIZE_TO_POINTER(writer.place.workgroup_index + 1));
    }
    const Behaviour *old = runs->old;
    behaviour_free(behaviour_record(
        old->program, old->launch, old->options,
        (Observer){&(LastStores){wanted, latest}, .output_write = watch_store}, old->effort));
    GHashTable *possible = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) stores = g_hash_table_get_values(latest);
    for (const GList *link = stores; link; link = link->next) {
        const LastStore *store = link->data;
        g_hash_table_add(
            possible,
            byte_key(store->address, store->value.marks ? ANY_BYTE : (unsigned)store->value.bits));
    }
    return possible;
}

static bool is_some_lanes_value(GHashTable *possible, const Mismatch *mismatch)
{
    bool is = mismatch->object;
    for (unsigned i = 0; is && i < size_in_memory(mismatch->type); i++) {
        uint64_t address = mismatch->object->base + mismatch->offset + i;
        uint8_t before = mismatch->before.bits >> 8 * i, after = mismatch->after.bits >> 8 * i;
        is = g_hash_table_contains(possible, byte_key(address, ANY_BYTE)) ||
             (!(mismatch->after.marks & MARK_POISON) &&
              (before == after || g_hash_table_contains(possible, byte_key(address, after))));
    }
    return is;
}

static void judge_one_by_one(const OrderedRuns *runs, const Comparison *comparison,
                             const bool *dependent, OrderVerdict *verdict)
{
    g_autoptr(GHashTable) possible = find_last_stores(runs, comparison, dependent);
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        Writer writer = history_writer(runs->old_history, runs->old, mismatch);
        bool is_shown =
            dependent[walk.index] && writer.contested && is_some_lanes_value(possible, mismatch);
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
