#include "viz/record/stores.h"

typedef struct {
    const Recording *recording;
    unsigned lane;
    uint32_t step;       // that is running
    uint32_t *stores;    // by the step of a load
    GHashTable *writers; // by address, a step plus one
    GArray *read;        // uint32_t: the writers of the bytes that this step has read
    guint copied;        // how many of those it has written again
    bool done;
} StoreSearch;

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    StoreSearch *search = context;
    if (access->lane != search->lane || search->done || !recording_follows(search->recording, wave))
        return;
    bool is_private = access->object->region == REGION_PRIVATE;
    for (unsigned i = 0; i < access->size; i++) {
        void *key = GSIZE_TO_POINTER(access->object->base + access->offset + i);
        uint32_t writer = search->step;
        if (access->kind == ACCESS_READ) {
            writer = is_private ? GPOINTER_TO_UINT(g_hash_table_lookup(search->writers, key)) - 1
                                : NO_STEP;
            g_array_append_val(search->read, writer);
        } else if (is_private) {
            if (search->copied < search->read->len)
                writer = g_array_index(search->read, uint32_t, search->copied++);
            g_hash_table_insert(search->writers, key, GUINT_TO_POINTER(writer + 1));
        }
    }
}

static void watch_value(void *context, const Sample *sample)
{
    StoreSearch *search = context;
    if (search->done || !recording_follows(search->recording, sample->wave))
        return;
    if (search->read->len)
        search->stores[search->step] = g_array_index(search->read, uint32_t, 0);
    g_array_set_size(search->read, search->copied = 0);
    search->done = ++search->step == search->recording->step_count;
}

uint32_t stores_find(Recording *recording, uint32_t load, unsigned lane)
{
    if (recording->stores[lane])
        return recording->stores[lane][load];
    uint32_t *stores = recording->stores[lane] = g_new(uint32_t, recording->step_count);
    for (uint32_t step = 0; step < recording->step_count; step++)
        stores[step] = NO_STEP;
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) read = g_array_new(false, false, sizeof(uint32_t));
    StoreSearch search = {recording, lane, 0, stores, writers, read};
    outcome_free(recording_replay(recording,
                                  &(Observer){&search, .value = watch_value, .access = watch_access,
                                              .has_enough = &search.done}));
    return stores[load];
}
