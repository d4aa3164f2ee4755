#include "sim/memory/object.h"

#include "sim/memory/storage.h"

// Reaching this far costs too little to be worth keeping pages apart.
enum { ALWAYS_NEAR_BYTES = 1 << 20, NEAR_GAP_BYTES = 1 << 18, PAGES_PER_TOUCHED_PAGE = 4 };

static uint64_t storage_for(const Object *object, uint64_t size)
{
    return object->region == REGION_PRIVATE ? (size + PRIVATE_WORD - 1) / PRIVATE_WORD * PRIVATE_ROW
                                            : size;
}

static void reserve(Object *object, uint64_t needed)
{
    if (needed <= object->capacity)
        return;
    if (object->limit >= HUGE_STORAGE_BYTES)
        needed = object->limit;
    object->capacity = MAX(needed, MIN(2 * object->capacity, storage_for(object, object->limit)));
    object->bytes = storage_grow(object->bytes, object->capacity);
    if (object->marks)
        object->marks = g_realloc(object->marks, object->capacity);
    if (object->known)
        object->known = g_realloc(object->known, object->capacity);
}

static void invent_at(Object *object, uint64_t offset, uint64_t size, uint64_t index)
{
    uint64_t start = object->slice_start + offset;
    invent_bytes(object->inventor, object->key, object->record, start, start + size,
                 object->bytes + index);
}

static void invent_private(Object *object, uint64_t from, uint64_t to)
{
    for (uint64_t row = from / PRIVATE_ROW; row < to / PRIVATE_ROW; row++)
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            invent_at(object, lane * object->slice_bytes + row * PRIVATE_WORD, PRIVATE_WORD,
                      object_index(object, row * PRIVATE_WORD, lane));
}

static void need_marks(Object *object)
{
    if (!object->marks)
        object->marks = storage_new(object->capacity);
}

void object_share(Object *object, GRecMutex *lock)
{
    if (lock)
        reserve(object, object->limit);
    object->lock = lock;
}

void garbage_bytes(uint64_t key, uint64_t from, uint64_t to, uint8_t *out)
{
    for (uint64_t at = from, count; at < to; at += count) {
        uint64_t bits = stir(key, at / 8) >> at % 8 * 8;
        count = MIN(8 - at % 8, to - at);
        if (count == sizeof bits)
            memcpy(out + (at - from), &bits, sizeof bits);
        else
            memcpy(out + (at - from), &bits, count);
    }
}

// Gives a range of the storage its first contents.
static void fill(Object *object, uint64_t from, uint64_t to)
{
    bool is_unwritten = !object->source.write && !object->inventor && !object->starts_as_garbage &&
                        !object->starts_as_zero;
    if (object->source.write) {
        object->source.write(object->source.context, object->source.key, from, to, object->bytes);
    } else if (object->starts_as_zero) {
        memset(object->bytes + from, 0, to - from);
    } else if (object->starts_as_garbage) {
        garbage_bytes(object->key, from, to, object->bytes + from);
    } else if (is_unwritten) {
        need_marks(object);
        object_count_marks(object, to - from);
    } else if (object->region == REGION_PRIVATE) {
        invent_private(object, from, to);
    } else {
        invent_at(object, from, to - from, from);
    }
    if (object->marks)
        memset(object->marks + from, is_unwritten ? MARK_UNWRITTEN : 0, to - from);
}

static void fill_missing_pages(Object *object, uint64_t from, uint64_t to)
{
    for (uint64_t next; from < to; from = next) {
        next = MIN(to, (from / PAGE_BYTES + 1) * PAGE_BYTES);
        if (!g_hash_table_contains(object->pages, GSIZE_TO_POINTER(from / PAGE_BYTES)))
            fill(object, from, next);
    }
}

static void grow(Object *object, uint64_t end)
{
    uint64_t from = storage_for(object, object->size), to = storage_for(object, end);
    reserve(object, to);
    (object->pages ? fill_missing_pages : fill)(object, from, to);
    __atomic_store_n(&object->far_pages, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&object->size, end, __ATOMIC_RELEASE);
}

bool object_reach(Object *object, uint64_t end)
{
    if (end <= object_size(object))
        return true;
    if (end > object->limit)
        return false;
    object_lock(object);
    if (end > object->size)
        grow(object, end);
    object_unlock(object);
    return true;
}

bool object_is_near(const Object *object, uint64_t end)
{
    uint64_t touched = __atomic_load_n(&object->far_pages, __ATOMIC_RELAXED) * PAGE_BYTES;
    return end <= ALWAYS_NEAR_BYTES || object->region != REGION_GLOBAL ||
           end <= object_size(object) + NEAR_GAP_BYTES + PAGES_PER_TOUCHED_PAGE * touched;
}

// The system gives memory to the pages of a large allocation only when they are written.
static void reach_pages(Object *object, uint64_t start, uint64_t end)
{
    reserve(object, object->limit);
    if (!object->pages)
        object->pages = g_hash_table_new(NULL, NULL);
    for (uint64_t page = start / PAGE_BYTES; page * PAGE_BYTES < end; page++) {
        fill_missing_pages(object, MAX(page * PAGE_BYTES, object->size),
                           MIN((page + 1) * PAGE_BYTES, object->limit));
        __atomic_fetch_add(&object->far_pages,
                           g_hash_table_add(object->pages, GSIZE_TO_POINTER(page)),
                           __ATOMIC_RELAXED);
    }
    object->far_end = MAX(object->far_end, end);
}

bool object_reach_range(Object *object, uint64_t start, uint64_t end)
{
    if (end <= object_size(object))
        return true;
    if (end > object->limit || object_is_near(object, end))
        return object_reach(object, end);
    object_lock(object);
    reach_pages(object, start, end);
    object_unlock(object);
    return true;
}

void object_list_pages(const Object *object, GArray *numbers)
{
    for (uint64_t page = 0; page * PAGE_BYTES < object->size; page++)
        g_array_append_val(numbers, page);
    g_autoptr(GList) far = object->pages ? g_hash_table_get_keys(object->pages) : NULL;
    for (const GList *link = far; link; link = link->next)
        g_array_append_vals(numbers, &(uint64_t){GPOINTER_TO_SIZE(link->data)}, 1);
}

void object_make_zero(Object *object)
{
    object->size = object->limit;
    object->capacity = storage_for(object, object->size);
    object->bytes = storage_new(object->capacity);
}

void object_start_as_zero(Object *object)
{
    object->starts_as_zero = object->region == REGION_GLOBAL && object->limit > ALWAYS_NEAR_BYTES;
    if (!object->starts_as_zero)
        object_make_zero(object);
}

void object_borrow(Object *object, uint8_t *bytes)
{
    object->size = object->capacity = object->limit;
    object->bytes = bytes;
    object->is_borrowed = true;
}

void object_reset(Object *object)
{
    object->size = object->marked_count = object->far_pages = object->far_end = 0;
    g_clear_pointer(&object->pages, g_hash_table_unref);
}

void object_reuse(Object *object, Region region, uint32_t slot, const char *name, uint64_t limit)
{
    object_reset(object);
    object->base = slot_address(region, slot);
    object->region = region;
    object->name = name;
    object->limit = limit;
    object->stack_top = 0;
    object->inventor = NULL;
    object->copy = NULL;
    object->is_output = object->starts_as_garbage = false;
}

static void copy_storage(Object *object, const Object *image, uint64_t from, uint64_t to)
{
    memcpy(object->bytes + from, image->bytes + from, to - from);
    if (image->marks)
        memcpy(object->marks + from, image->marks + from, to - from);
}

static void copy_far_pages(Object *object, const Object *image)
{
    object->pages = g_hash_table_new(NULL, NULL);
    object->far_end = image->far_end;
    g_autoptr(GList) pages = g_hash_table_get_keys(image->pages);
    for (const GList *link = pages; link; link = link->next) {
        uint64_t from = GPOINTER_TO_SIZE(link->data) * PAGE_BYTES;
        g_hash_table_add(object->pages, link->data);
        copy_storage(object, image, from, MIN(from + PAGE_BYTES, image->limit));
    }
}

void object_copy_contents(Object *object, const Object *image)
{
    object_reset(object);
    object->starts_as_zero = image->starts_as_zero;
    uint64_t size = storage_for(image, image->size);
    if (!size && !image->pages)
        return;
    reserve(object, image->pages ? image->limit : size);
    object->size = image->size;
    object->marked_count = image->marked_count;
    g_clear_pointer(&object->known, g_free);
    if (image->marks)
        need_marks(object);
    else
        g_clear_pointer(&object->marks, g_free);
    copy_storage(object, image, 0, size);
    if (image->pages)
        copy_far_pages(object, image);
}

void object_clear(Object *object)
{
    storage_free(object->is_borrowed ? NULL : object->bytes, object->capacity);
    object->bytes = NULL;
    object->is_borrowed = false;
    storage_free(g_steal_pointer(&object->marks), object->capacity);
    storage_free(g_steal_pointer(&object->known), object->capacity);
    g_clear_pointer(&object->pages, g_hash_table_unref);
}

// The usual access is worth a copy of known size.
static bool is_whole_word(const Object *object, unsigned size)
{
    return size == sizeof(uint32_t) && object->region != REGION_PRIVATE;
}

Lane object_read(const Object *object, uint64_t offset, unsigned size, unsigned lane, uint64_t seed)
{
    bool has_marks = object_has_marks(object);
    if (is_whole_word(object, size) &&
        !(has_marks && object_range_has_marks(object, offset, size))) {
        uint32_t word;
        memcpy(&word, object->bytes + offset, sizeof word);
        return (Lane){word};
    }
    Lane value = {0};
    for (unsigned i = 0; i < size; i++) {
        uint64_t index = object_index(object, offset + i, lane);
        Marks marks = has_marks ? object->marks[index] : 0;
        uint8_t byte, undefined = 0;
        if (marks & MARK_UNWRITTEN) {
            byte = stir(seed, object->base + index);
            undefined = UINT8_MAX;
            marks = MARK_UNDEF;
        } else {
            byte = object->bytes[index];
            const uint8_t *known = __atomic_load_n(&object->known, __ATOMIC_ACQUIRE);
            if (marks & MARK_UNDEF)
                undefined = known ? ~known[index] : UINT8_MAX;
        }
        value.bits |= (Word)byte << 8 * i;
        value.undefined |= (Word)undefined << 8 * i;
        value.marks |= marks;
    }
    return value;
}

static void write_marks(Object *object, uint64_t index, Marks marks, uint8_t undefined)
{
    if (!undefined)
        marks &= ~MARKS_UNDEF_WITH_REASONS;
    need_marks(object);
    object_count_marks(object, (marks != 0) - (object->marks[index] != 0));
    object->marks[index] = marks;
    if (!object->known && undefined && undefined != UINT8_MAX)
        g_atomic_pointer_set(&object->known, storage_new(object->capacity));
    if (object->known)
        object->known[index] = ~undefined;
}

void object_write(Object *object, uint64_t offset, unsigned size, unsigned lane, Lane value)
{
    if (is_whole_word(object, size))
        memcpy(object->bytes + offset, &(uint32_t){value.bits}, sizeof(uint32_t));
    else
        for (unsigned i = 0; i < size; i++)
            object->bytes[object_index(object, offset + i, lane)] = value.bits >> 8 * i;
    if (!value.marks && !object_has_marks(object))
        return;
    object_lock(object);
    for (unsigned i = 0; i < size; i++)
        write_marks(object, object_index(object, offset + i, lane), value.marks,
                    value.undefined >> 8 * i);
    object_unlock(object);
}

bool object_range_has_marks(const Object *object, uint64_t index, uint64_t size)
{
    Marks marks = 0;
    for (uint64_t i = 0; i < size; i++)
        marks |= object->marks[index + i];
    return marks;
}

void object_unmark(Object *object, uint64_t index, uint64_t size)
{
    enum { STRETCH = 128 }; // whose count fits a byte, so that the loop works on whole vectors
    uint8_t *marks = object->marks + index;
    uint64_t total = 0;
    for (uint64_t start = 0; start < size; start += STRETCH) {
        uint8_t count = 0;
        for (uint64_t i = start; i < MIN(size, start + STRETCH); i++)
            count += marks[i] != 0;
        total += count;
    }
    if (total) {
        memset(marks, 0, size);
        object_count_marks(object, -total);
    }
}
