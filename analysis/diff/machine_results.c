#include "analysis/diff/machine_results.h"

#include "sim/runtime/access.h"

enum { ANY_VALUE = 256 };

// The stores of a run. Each byte of each work-item is a key once for each value that it was given,
// and once with ANY_VALUE, which leads to the last Effect there.
static void *store_key(uint64_t item, uint64_t target, unsigned value)
{
    return GSIZE_TO_POINTER(stir(stir(item, target), value));
}

static void watch_store(void *stores, const Wave *wave, const Access *access)
{
    uint64_t item = wave->place.first_item + access->lane, target = store_target(access);
    wave_count_overhead_steps(wave, access->size);
    for (unsigned i = 0; target && i < access->size; i++) {
        Lane byte = defined_lane((uint8_t)(access->value.bits >> 8 * i));
        g_hash_table_insert(stores, store_key(item, target + i, byte.bits), NULL);
        g_hash_table_insert(
            stores, store_key(item, target + i, ANY_VALUE),
            g_memdup2(&(Effect){EFFECT_VOLATILE, .site = access->site, .value = byte},
                      sizeof(Effect)));
    }
}

static bool has_volatile_store(const Behaviour *old)
{
    for (guint i = 0; i < old->effects.list->len; i++)
        if (effect_at(&old->effects, i)->target)
            return true;
    return false;
}

Behaviour *machine_behaviour(const Executable *machine, const Behaviour *old, RunOptions options)
{
    GHashTable *stores = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Behaviour *new = behaviour_record_like(
        &(Behaviour){NULL, machine, old->launch, .effort = old->effort}, options,
        (Observer){stores, .output_write = has_volatile_store(old) ? watch_store : NULL});
    new->stores = stores;
    return new;
}

static void forget_unless_uniform(Object *returned, const Shape *shape, const Element *element,
                                  uint64_t first, uint64_t end)
{
    unsigned size = size_in_memory(element->type);
    Lane model = object_read(returned, first * shape->stride + element->offset, size, 0, 0);
    bool is_uniform = true;
    for (uint64_t item = first; item < end; item++) {
        Lane value = object_read(returned, item * shape->stride + element->offset, size, 0, 0);
        is_uniform &= is_defined(value) && value.bits == model.bits;
    }
    for (uint64_t item = first; !is_uniform && item < end; item++)
        object_write(returned, item * shape->stride + element->offset, size, 0,
                     with_marks(model, MARK_UNDEF, 8 * size));
}

void forget_divergent_returns(Behaviour *old)
{
    const Signature *signature = old->executable->signature;
    const Shape *shape = &signature->returned;
    Object *returned = memory_object(old->outcome->arguments.memory, SLOT_RETURNED);
    uint64_t block = volume(old->launch->block), items = volume(old->launch->grid) * block;
    if (signature->target.convention != CONVENTION_SHADER ||
        !object_reach(returned, items * shape->stride))
        return;
    for (uint64_t first = 0, end; first < items; first = end) {
        end = first + MIN(signature->target.wave_size, block - first % block);
        for (const Element *element = shape->elements; element < shape->elements + shape->count;
             element++)
            if (!is_float(element->type) || element->type.width > 32)
                forget_unless_uniform(returned, shape, element, first, end);
    }
}

void equate_nans(Comparison *comparison)
{
    g_autofree bool *dropped = g_new(bool, mismatches_count(comparison->mismatches));
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        dropped[walk.index] = is_float(mismatch->type) && !mismatch->after.marks &&
                              float_class(mismatch->before.bits, mismatch->type) & CLASS_NAN &&
                              float_class(mismatch->after.bits, mismatch->type) & CLASS_NAN;
    }
    mismatches_drop(comparison->mismatches, dropped);
}

static void compare_store(const Behaviour *old, size_t index, GHashTable *stores,
                          Comparison *comparison)
{
    const Effect *effect = effect_at(&old->effects, index), *last = NULL;
    Mismatch mismatch = {
        .effect = effect, .effect_index = index, .type = effect->type, .before = effect->value};
    bool is_there = true;
    // The bits past a type that is no whole bytes may be anything.
    for (unsigned i = 0; i < effect->type.width / 8U; i++) {
        is_there &=
            g_hash_table_contains(stores, store_key(effect->item, effect->target + i,
                                                    (uint8_t)(effect->value.bits >> 8 * i)));
        last = g_hash_table_lookup(stores, store_key(effect->item, effect->target + i, ANY_VALUE));
        if (!last) {
            comparison->old_effect = comparison->old_effect ? comparison->old_effect : effect;
            return;
        }
        mismatch.after.bits |= last->value.bits << 8 * i;
    }
    mismatch.new_effect = last;
    comparison->compared += last != NULL;
    if (!is_there)
        g_array_append_val(comparison->mismatches->effects, mismatch);
}

void compare_volatile_stores(const Behaviour *old, const Behaviour *new, Comparison *comparison)
{
    for (guint i = 0; i < old->effects.list->len; i++) {
        const Effect *effect = effect_at(&old->effects, i);
        if (effect->target && is_defined(effect->value) && !effect->value.marks &&
            !(effect->type.kind == KIND_POINTER && effect->value.bits == MOVABLE_POINTER))
            compare_store(old, i, new->stores, comparison);
    }
}

bool has_outside_effects(const Behaviour *old)
{
    for (guint i = 0; i < old->effects.list->len; i++)
        if (effect_at(&old->effects, i)->kind == EFFECT_CALL ||
            effect_at(&old->effects, i)->kind == EFFECT_PRINT)
            return true;
    return false;
}

// All results go up, all go down, and twice each goes its own way.
bool sift_approximations(Behaviour *old, const Behaviour *new, Comparison *comparison)
{
    size_t count = comparison->mismatches ? mismatches_count(comparison->mismatches) : 0;
    g_autofree bool *gone = g_new0(bool, count);
    bool any = false;
    for (unsigned round = 0; new->outcome->has_approximated && round < 4; round++) {
        RunOptions options = new->options;
        options.perturbation = (Perturbation){0, round % 2 ? 1 : -1, round >= 2};
        g_autoptr(Behaviour) again = machine_behaviour(new->executable, old, options);
        if (!behaviour_is_whole(again))
            continue;
        g_auto(Comparison) other = behaviour_compare(old, again);
        any |= !comparison_differs(&other);
        if (!count)
            continue;
        FOR_EACH_MISMATCH (walk, comparison->mismatches) {
            const Mismatch *mismatch = &walk.mismatch;
            any |= gone[walk.index] |=
                mismatch->object ? behaviour_value(again, mismatch).bits == mismatch->before.bits
                                 : !comparison_differs(&other);
        }
    }
    if (count)
        mismatches_drop(comparison->mismatches, gone);
    return any;
}
