#include "analysis/diff/comparison.h"

#include "analysis/diff/machine_results.h"

static Marks marks_at(const Object *object, uint64_t byte)
{
    return object->marked_count ? object->marks[byte] : 0;
}

static bool is_defined_at(const Object *object, uint64_t byte)
{
    return !(marks_at(object, byte) & (MARKS_UNDEFINED | MARK_UNWRITTEN));
}

// Undef in the new run is an over-approximation, so only its bits count.
static bool differs_at(const Object *old, const Object *new, uint64_t byte)
{
    return marks_at(new, byte) & (MARK_POISON | MARK_UNWRITTEN | MARK_UNMODELLED) ||
           old->bytes[byte] != new->bytes[byte];
}

// Two objects on their way through a comparison.
typedef struct {
    Object *old, *new;
    uint64_t counted_to, listed_to; // an element is counted once, and listed once
} ObjectPair;

static void compare_byte(ObjectPair *pair, uint64_t byte, const WrittenAs *page,
                         Comparison *comparison)
{
    WrittenAs written = page ? page[byte % PAGE_BYTES] : WRITTEN_NOT;
    bool defined = is_defined_at(pair->old, byte), counts = byte >= pair->counted_to && written;
    bool differs = byte >= pair->listed_to && defined && differs_at(pair->old, pair->new, byte);
    if (!counts && !differs)
        return;
    Mismatch element = element_around(pair->old, byte, written);
    uint64_t end = element.offset + size_in_memory(element.type);
    if (counts) {
        *(defined ? &comparison->compared : &comparison->undefined) += 1;
        comparison->lost_to_unmodelled |= marks_at(pair->old, byte) & MARK_UNMODELLED;
        pair->counted_to = end;
    }
    if (differs) {
        // Reaching its end now keeps the objects as they are while the list is walked.
        object_reach_range(pair->old, element.offset, end);
        object_reach_range(pair->new, element.offset, end);
        mismatches_add_element(comparison->mismatches, pair->old, pair->new, byte, page);
        pair->listed_to = end;
    }
}

// The first byte from `byte` on that was written; `to` or more if there is none before that.
static uint64_t next_written(const WrittenAs *page, uint64_t byte, uint64_t to)
{
    static const WrittenAs none[8] = {WRITTEN_NOT};
    while (byte + sizeof none <= to && memcmp(page + byte % PAGE_BYTES, none, sizeof none) == 0)
        byte += sizeof none;
    while (byte < to && !page[byte % PAGE_BYTES])
        byte++;
    return byte;
}

// The bytes lie in one page. `written` has its entries, or is NULL.
static void compare_page(ObjectPair *pair, uint64_t from, uint64_t to, const WrittenAs *written,
                         Comparison *comparison)
{
    object_reach_range(pair->old, from, to);
    object_reach_range(pair->new, from, to);
    bool is_equal = !pair->new->marked_count &&
                    memcmp(pair->old->bytes + from, pair->new->bytes + from, to - from) == 0;
    for (uint64_t byte = from; !is_equal && byte < to; byte++)
        compare_byte(pair, byte, written, comparison);
    for (uint64_t byte = from; is_equal && written &&
                               (byte = next_written(written, MAX(byte, pair->counted_to), to)) < to;
         byte++)
        compare_byte(pair, byte, written, comparison);
}

// A page that neither run has reached is the same for both. `writer` may be NULL.
static void compare_objects(Object *old, Object *new, const Behaviour *writer,
                            Comparison *comparison)
{
    ObjectPair pair = {old, new};
    // Unless only one of them is zero there.
    if (old->starts_as_zero != new->starts_as_zero)
        object_reach(old, old->limit);
    uint64_t size = MIN(MAX(object_extent(old), object_extent(new)), MIN(old->limit, new->limit));
    g_autoptr(GArray) pages = g_array_new(false, false, sizeof(uint64_t));
    object_list_pages(old, pages);
    object_list_pages(new, pages);
    g_array_sort(pages, by_number);
    for (guint i = 0; i < pages->len; i++) {
        uint64_t page = g_array_index(pages, uint64_t, i), from = page * PAGE_BYTES;
        if (from < size && (!i || page != g_array_index(pages, uint64_t, i - 1)))
            compare_page(&pair, from, MIN(from + PAGE_BYTES, size),
                         writer ? behaviour_written(writer, old, from) : NULL, comparison);
    }
}

static bool is_result(const Object *object)
{
    return object && object->is_output && !object->read_only;
}

// A run that does not use a variable leaves it as it was before the other run.
static void compare_memory(Behaviour *old, Behaviour *new, Comparison *comparison)
{
    const Memory *before = old->outcome->arguments.memory, *after = new->outcome->arguments.memory;
    for (uint32_t slot = 0; slot < before->slot_count; slot++) {
        Object *object = before->objects[slot];
        if (!is_result(object))
            continue;
        Object *other = behaviour_object(new, object);
        compare_objects(object, other ? other : behaviour_initial_object(old, object), old,
                        comparison);
    }
    for (uint32_t slot = 0; slot < after->slot_count; slot++) {
        Object *object = after->objects[slot];
        if (is_result(object) && !behaviour_object(old, object))
            compare_objects(behaviour_initial_object(new, object), object, NULL, comparison);
    }
}

// The effects of one work-item and kind in both runs.
typedef struct {
    const Effects *old, *new;
    size_t old_start, old_end, new_start, new_end;
} EffectRange;

static void compare_values(const Effects *old, size_t index, const Effect *after,
                           Comparison *comparison)
{
    const Effect *before = effect_at(old, index);
    bool is_discarded = before->kind == EFFECT_DISCARDED_STORE;
    comparison->lost_to_unmodelled |= before->value.marks & MARK_UNMODELLED;
    // A pass may forget the value of a store that is undefined behaviour.
    bool is_skipped = !is_defined(before->value) || (is_discarded && !is_defined(after->value));
    if (before->part == PART_VALUE && (is_discarded || is_skipped))
        *(is_skipped ? &comparison->undefined : &comparison->compared) += 1;
    if (!is_skipped && (before->value.bits != after->value.bits ||
                        after->value.marks & (MARK_POISON | MARK_UNMODELLED)))
        g_array_append_vals(comparison->mismatches->effects,
                            &(Mismatch){.effect = before,
                                        .new_effect = after,
                                        .effect_index = index,
                                        .type = before->type,
                                        .before = before->value,
                                        .after = after->value},
                            1);
}

// The memory that only one of two calls can reach is not compared.
static void compare_parts(const EffectRange *range, size_t old_index, size_t new_index,
                          Comparison *comparison)
{
    size_t old_end = effect_end(range->old, old_index), new_end = effect_end(range->new, new_index);
    for (size_t i = old_index + 1, next = new_index + 1; i < old_end; i++) {
        const Effect *before = effect_at(range->old, i);
        for (size_t j = next; j < new_end; j++) {
            const Effect *after = effect_at(range->new, j);
            if (after->part == before->part && after->key == before->key) {
                compare_values(range->old, i, after, comparison);
                next = j + 1;
                break;
            }
        }
    }
}

// The first pair that is not of one sort. False if there is none.
static bool find_unmatched(const EffectRange *range, const Effect **old, const Effect **new)
{
    size_t i = range->old_start, j = range->new_start;
    while (i < range->old_end && j < range->new_end &&
           effect_at(range->old, i)->key == effect_at(range->new, j)->key) {
        i = effect_end(range->old, i);
        j = effect_end(range->new, j);
    }
    *old = i < range->old_end ? effect_at(range->old, i) : NULL;
    *new = j < range->new_end ? effect_at(range->new, j) : NULL;
    return *old || *new;
}

static bool has_value(const EffectRange *range, const Effect *wanted)
{
    for (size_t j = range->new_start; j < range->new_end; j++)
        if (effect_at(range->new, j)->part == PART_VALUE &&
            effect_at(range->new, j)->value.bits == wanted->value.bits)
            return true;
    return false;
}

// A pass may reorder stores that are not volatile.
static void excuse_reordering(const EffectRange *range, Comparison *comparison, guint first)
{
    GArray *effects = comparison->mismatches->effects;
    for (guint i = effects->len; i-- > first;) {
        const Effect *effect = g_array_index(effects, Mismatch, i).effect;
        if (!LLVMGetVolatile(site_ir_value(effect->site)->llvm) && has_value(range, effect))
            g_array_remove_index(effects, i);
    }
}

static void compare_range(const EffectRange *range, EffectKind kind, Comparison *comparison)
{
    const Effect *old, *new;
    if (find_unmatched(range, &old, &new)) {
        comparison->changes_idiom |= kind == EFFECT_DISCARDED_STORE;
        if (kind != EFFECT_DISCARDED_STORE && !comparison->old_effect && !comparison->new_effect) {
            comparison->old_effect = old;
            comparison->new_effect = new;
        }
        return;
    }
    guint first = comparison->mismatches->effects->len;
    for (size_t i = range->old_start, j = range->new_start; i < range->old_end;
         i = effect_end(range->old, i), j = effect_end(range->new, j)) {
        comparison->compared += kind != EFFECT_DISCARDED_STORE;
        compare_parts(range, i, j, comparison);
    }
    if (kind == EFFECT_DISCARDED_STORE)
        excuse_reordering(range, comparison, first);
}

static size_t range_end(const Effects *effects, size_t start, const Effect *like)
{
    while (start < effects->list->len && effect_at(effects, start)->kind == like->kind &&
           effect_at(effects, start)->item == like->item)
        start++;
    return start;
}

static void compare_effects(const Effects *old, const Effects *new, Comparison *comparison)
{
    for (EffectRange range = {old, new};
         range.old_end < old->list->len || range.new_end < new->list->len;) {
        range.old_start = range.old_end;
        range.new_start = range.new_end;
        const Effect *a = range.old_start < old->list->len ? effect_at(old, range.old_start) : NULL;
        const Effect *b = range.new_start < new->list->len ? effect_at(new, range.new_start) : NULL;
        const Effect *first = !b || (a && effects_order(a, b) < 0) ? a : b;
        range.old_end = range_end(old, range.old_start, first);
        range.new_end = range_end(new, range.new_start, first);
        compare_range(&range, first->kind, comparison);
    }
}

Comparison behaviour_compare(Behaviour *old, Behaviour *new)
{
    Comparison comparison = {.mismatches = mismatches_new()};
    if (!new->program)
        forget_divergent_returns(old);
    compare_memory(old, new, &comparison);
    if (new->program) {
        compare_effects(&old->effects, &new->effects, &comparison);
    } else {
        compare_volatile_stores(old, new, &comparison);
        equate_nans(&comparison);
    }
    return comparison;
}

void comparison_clear(Comparison *comparison)
{
    g_clear_pointer(&comparison->mismatches, mismatches_free);
}
