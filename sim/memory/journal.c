#include "sim/memory/journal.h"

typedef struct Journal {
    uint8_t **pages; // copies, by number; NULL for one that has not been written
    GArray *written; // their numbers
} Journal;

void journal_begin(Object *object)
{
    object->journal = g_new(Journal, 1);
    *object->journal = (Journal){g_new0(uint8_t *, object_page_count(object)),
                                 g_array_new(false, false, sizeof(uint64_t))};
}

static uint64_t page_size(const Object *object, uint64_t number)
{
    return MIN(PAGE_BYTES, object->limit - number * PAGE_BYTES);
}

static void save_page(Object *object, uint64_t number)
{
    uint8_t *page = g_memdup2(object->bytes + number * PAGE_BYTES, page_size(object, number));
    g_array_append_val(object->journal->written, number);
    __atomic_store_n(&object->journal->pages[number], page, __ATOMIC_RELEASE);
}

void journal_record(Object *object, uint64_t start, uint64_t end)
{
    uint8_t **pages = object->journal->pages;
    for (uint64_t number = start / PAGE_BYTES; number * PAGE_BYTES < end; number++) {
        if (__atomic_load_n(&pages[number], __ATOMIC_ACQUIRE))
            continue;
        object_lock(object);
        if (!pages[number])
            save_page(object, number);
        object_unlock(object);
    }
}

void journal_end(Object *object, bool undo)
{
    g_autofree Journal *journal = g_steal_pointer(&object->journal);
    for (guint i = 0; i < journal->written->len; i++) {
        uint64_t number = g_array_index(journal->written, uint64_t, i);
        if (undo)
            memcpy(object->bytes + number * PAGE_BYTES, journal->pages[number],
                   page_size(object, number));
        g_free(journal->pages[number]);
    }
    g_array_unref(journal->written);
    g_free(journal->pages);
}
