#include "analysis/diff/mismatches.h"

enum { SET_WORD_BITS = 64 };

typedef struct {
    Object *old, *new;
    uint64_t start;
    const WrittenAs *written;                    // may be NULL
    uint64_t firsts[PAGE_BYTES / SET_WORD_BITS]; // of each element, the first byte that differs
} MismatchPage;

// The element that holds a byte. A byte of padding, or past the last whole record, stands alone.
static Mismatch element_by_record(const Object *object, uint64_t byte)
{
    const Shape *record = object->record;
    uint64_t number = byte / record->stride, start = number * record->stride;
    // Every compared element comes here, and a division is slow.
    int64_t first = record->count * (object->origin ? ((int64_t)start - (int64_t)object->origin) /
                                                          (int64_t)record->stride
                                                    : (int64_t)number);
    for (uint32_t i = 0; i < record->count; i++) {
        uint64_t offset = start + record->elements[i].offset,
                 size = size_in_memory(record->elements[i].type);
        if (offset <= byte && byte < offset + size && offset + size <= object->limit)
            return (Mismatch){object, byte, first + i, offset, .type = record->elements[i].type};
    }
    return (Mismatch){object, byte, first, byte, .type = integer_type(8)};
}

// The record is only a guess, so a float that was stored there goes before it.
Mismatch element_around(const Object *object, uint64_t byte, WrittenAs written)
{
    static const ScalarType floats[] = {[WRITTEN_HALF] = {KIND_HALF, 16},
                                        [WRITTEN_BFLOAT] = {KIND_BFLOAT, 16},
                                        [WRITTEN_FLOAT] = {KIND_FLOAT, 32},
                                        [WRITTEN_DOUBLE] = {KIND_DOUBLE, 64}};
    Mismatch element = element_by_record(object, byte);
    ScalarType type = floats[written];
    unsigned size = size_in_memory(type);
    if (!size || type.kind == element.type.kind || byte - byte % size + size > object->limit)
        return element;
    uint64_t offset = byte - byte % size;
    return (Mismatch){object, byte, (int64_t)(offset - object->origin) / size, offset,
                      .type = type};
}

static Lane read_element(Object *object, const Mismatch *element)
{
    unsigned size = size_in_memory(element->type);
    if (!object_reach_range(object, element->offset, element->offset + size))
        return (Lane){.marks = MARK_POISON};
    return object_read(object, element->offset, size, 0, 0);
}

Lane behaviour_value(const Behaviour *behaviour, const Mismatch *mismatch)
{
    if (mismatch->object) {
        Object *object = behaviour_object(behaviour, mismatch->object);
        return object ? read_element(object, mismatch) : mismatch->before;
    }
    const Effect *wanted = mismatch->effect,
                 *own = mismatch->effect_index < behaviour->effects.list->len
                            ? effect_at(&behaviour->effects, mismatch->effect_index)
                            : NULL;
    bool is_same = own && own->item == wanted->item && own->key == wanted->key &&
                   same_site(own->site, wanted->site);
    return is_same ? own->value : with_marks(mismatch->before, MARK_UNDEF, mismatch->type.width);
}

MismatchList *mismatches_new(void)
{
    MismatchList *list = g_new(MismatchList, 1);
    *list = (MismatchList){g_ptr_array_new_with_free_func(g_free),
                           g_array_new(false, false, sizeof(Mismatch))};
    return list;
}

void mismatches_free(MismatchList *list)
{
    g_ptr_array_unref(list->pages);
    g_array_unref(list->effects);
    g_free(list);
}

static void toggle_byte(MismatchPage *page, unsigned byte)
{
    page->firsts[byte / SET_WORD_BITS] ^= (uint64_t)1 << byte % SET_WORD_BITS;
}

// The next from `byte` on that is in the page's set, or PAGE_BYTES.
static unsigned find_byte(const MismatchPage *page, unsigned byte)
{
    for (; byte < PAGE_BYTES; byte += SET_WORD_BITS - byte % SET_WORD_BITS) {
        uint64_t rest = page->firsts[byte / SET_WORD_BITS] >> byte % SET_WORD_BITS;
        if (rest)
            return byte + __builtin_ctzll(rest);
    }
    return PAGE_BYTES;
}

void mismatches_add_element(MismatchList *list, Object *old, Object *new, uint64_t byte,
                            const WrittenAs *written)
{
    uint64_t start = byte - byte % PAGE_BYTES;
    MismatchPage *page = list->pages->len ? list->pages->pdata[list->pages->len - 1] : NULL;
    if (!page || page->old != old || page->start != start) {
        g_ptr_array_add(list->pages, page = g_new(MismatchPage, 1));
        *page = (MismatchPage){old, new, start, written};
    }
    toggle_byte(page, byte - start);
    list->element_count++;
}

void mismatches_drop(MismatchList *list, const bool *dropped)
{
    for (guint i = 0; i < list->pages->len; i++) {
        MismatchPage *page = list->pages->pdata[i];
        for (unsigned byte = 0; (byte = find_byte(page, byte)) < PAGE_BYTES; byte++) {
            if (*dropped++) {
                toggle_byte(page, byte);
                list->element_count--;
            }
        }
    }
    Mismatch *effects = (Mismatch *)list->effects->data;
    guint kept = 0;
    for (guint i = 0; i < list->effects->len; i++)
        if (!dropped[i])
            effects[kept++] = effects[i];
    g_array_set_size(list->effects, kept);
}

void mismatches_drop_all(MismatchList *list)
{
    g_ptr_array_set_size(list->pages, 0);
    g_array_set_size(list->effects, 0);
    list->element_count = 0;
}

static void walk_to_element(MismatchWalk *walk)
{
    const GPtrArray *pages = walk->list->pages;
    unsigned byte = find_byte(pages->pdata[walk->page], walk->next_byte);
    while (byte == PAGE_BYTES)
        byte = find_byte(pages->pdata[++walk->page], 0);
    walk->next_byte = byte + 1;
    const MismatchPage *page = pages->pdata[walk->page];
    walk->mismatch = element_around(page->old, page->start + byte,
                                    page->written ? page->written[byte] : WRITTEN_NOT);
    walk->mismatch.before = read_element(page->old, &walk->mismatch);
    walk->mismatch.after = read_element(page->new, &walk->mismatch);
}

bool mismatch_walk_next(MismatchWalk *walk)
{
    const MismatchList *list = walk->list;
    if (walk->visited == mismatches_count(list))
        return false;
    walk->index = walk->visited++;
    if (walk->index < list->element_count)
        walk_to_element(walk);
    else
        walk->mismatch = g_array_index(list->effects, Mismatch, walk->index - list->element_count);
    return true;
}

Mismatch mismatches_first(const MismatchList *list)
{
    MismatchWalk walk = {list};
    mismatch_walk_next(&walk);
    return walk.mismatch;
}
