#include "sim/memory/journal.h"

// Bytes without contents are copied as they are. Undoing takes their contents away again.
typedef struct {
    uint64_t size;
    uint8_t bytes[PAGE_BYTES], marks[PAGE_BYTES], known[PAGE_BYTES];
} SavedPage;

typedef struct Journal {
    uint64_t size, marked_count, far_pages, far_end;
    GList *far_numbers; // of the pages that had contents
    SavedPage **pages;  // by number; NULL for one that has not been written
    GArray *written;    // their numbers
} Journal;

void journal_begin(Object *object)
{
    uint64_t count = object_page_count(object);
    object->journal = g_new(Journal, 1);
    *object->journal = (Journal){object->size,
                                 object->marked_count,
                                 object->far_pages,
                                 object->far_end,
                                 object->pages ? g_hash_table_get_keys(object->pages) : NULL,
                                 g_new0(SavedPage *, count),
                                 g_array_new(false, false, sizeof(uint64_t))};
}

static void save_page(Object *object, uint64_t number)
{
    uint64_t start = number * PAGE_BYTES;
    SavedPage *page = g_new0(SavedPage, 1);
    page->size = MIN(PAGE_BYTES, object->capacity - start);
    memcpy(page->bytes, object->bytes + start, page->size);
    if (object->marks)
        memcpy(page->marks, object->marks + start, page->size);
    if (object->known)
        memcpy(page->known, object->known + start, page->size);
    g_array_append_val(object->journal->written, number);
    __atomic_store_n(&object->journal->pages[number], page, __ATOMIC_RELEASE);
}

void journal_record(Object *object, uint64_t start, uint64_t end)
{
    SavedPage **pages = object->journal->pages;
    for (uint64_t number = start / PAGE_BYTES; number * PAGE_BYTES < end; number++) {
        if (__atomic_load_n(&pages[number], __ATOMIC_ACQUIRE))
            continue;
        object_lock(object);
        if (!pages[number])
            save_page(object, number);
        object_unlock(object);
    }
}

static void restore_page(Object *object, uint64_t start, const SavedPage *page)
{
    memcpy(object->bytes + start, page->bytes, page->size);
    if (object->marks)
        memcpy(object->marks + start, page->marks, page->size);
    if (object->known)
        memcpy(object->known + start, page->known, page->size);
}

void journal_end(Object *object, bool undo)
{
    g_autofree Journal *journal = g_steal_pointer(&object->journal);
    for (guint i = 0; i < journal->written->len; i++) {
        uint64_t number = g_array_index(journal->written, uint64_t, i);
        if (undo)
            restore_page(object, number * PAGE_BYTES, journal->pages[number]);
        g_free(journal->pages[number]);
    }
    if (undo) {
        object->size = journal->size;
        object->marked_count = journal->marked_count;
        object->far_pages = journal->far_pages;
        object->far_end = journal->far_end;
        if (object->pages)
            g_hash_table_remove_all(object->pages);
        for (const GList *link = journal->far_numbers; link; link = link->next)
            g_hash_table_add(object->pages, link->data);
    }
    g_array_unref(journal->written);
    g_list_free(journal->far_numbers);
    g_free(journal->pages);
}
