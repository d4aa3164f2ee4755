#include "analysis/diff/last_stores.h"

#include "sim/runtime/access.h"

// A byte of a mismatch.
typedef struct {
    uint8_t after;
    int8_t to_first : 5; // the distance to the first byte of its element that differs
    bool is_wanted : 1, may_be_after : 1, may_be_anything : 1;
} WantedByte;

typedef struct {
    WantedByte *wanted;
    uint8_t value;
    bool is_marked;
} LastStore;

struct LastStores {
    const Writers *writers;
    GHashTable *pages;  // by number: arrays of WantedByte
    GHashTable *latest; // by address and work-item: a LastStore
    uint64_t workgroup; // that those are of
};

// NULL if no byte of its page is wanted.
static WantedByte *byte_at(const LastStores *stores, uint64_t address)
{
    WantedByte *page = g_hash_table_lookup(stores->pages, GSIZE_TO_POINTER(address / PAGE_BYTES));
    return page ? &page[address % PAGE_BYTES] : NULL;
}

static void want(LastStores *stores, const Mismatch *mismatch)
{
    for (unsigned i = 0; i < size_in_memory(mismatch->type); i++) {
        uint64_t address = mismatch->object->base + mismatch->offset + i;
        if (!byte_at(stores, address))
            g_hash_table_insert(stores->pages, GSIZE_TO_POINTER(address / PAGE_BYTES),
                                g_new0(WantedByte, PAGE_BYTES));
        *byte_at(stores, address) = (WantedByte){
            mismatch->after.bits >> 8 * i, (int8_t)(mismatch->byte - mismatch->offset - i), true};
    }
}

static gboolean settle(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *context)
{
    const LastStore *store = value;
    store->wanted->may_be_anything |= store->is_marked;
    store->wanted->may_be_after |= store->value == store->wanted->after;
    return true;
}

static void watch_store(void *context, const Wave *wave, const Access *access)
{
    LastStores *stores = context;
    if (stores->workgroup != wave->place.workgroup_index)
        g_hash_table_foreach_remove(stores->latest, settle, NULL);
    stores->workgroup = wave->place.workgroup_index;
    Location at = access_output(access);
    for (unsigned i = 0; at.object && access->kind == ACCESS_WRITE && i < access->size; i++) {
        uint64_t address = at.object->base + at.offset + i;
        LastStore store = {byte_at(stores, address), access->value.bits >> 8 * i,
                           access->value.marks};
        if (store.wanted && store.wanted->is_wanted &&
            writers_find(stores->writers, address + store.wanted->to_first).place.workgroup_index ==
                stores->workgroup)
            g_hash_table_insert(
                stores->latest,
                GSIZE_TO_POINTER(stir(address, wave->place.first_item + access->lane)),
                g_memdup2(&store, sizeof store));
    }
}

LastStores *last_stores_find(const Behaviour *old, const AccessHistory *history,
                             const MismatchList *mismatches, const bool *chosen)
{
    LastStores *stores = g_new(LastStores, 1);
    *stores = (LastStores){history->writers, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    FOR_EACH_MISMATCH (walk, mismatches)
        if (chosen[walk.index] && history_writer(history, old, &walk.mismatch).site.handle)
            want(stores, &walk.mismatch);
    behaviour_free(
        behaviour_record_like(old, old->options, (Observer){stores, .output_write = watch_store}));
    g_hash_table_foreach_remove(stores->latest, settle, NULL);
    return stores;
}

void last_stores_free(LastStores *stores)
{
    g_hash_table_unref(stores->pages);
    g_hash_table_unref(stores->latest);
    g_free(stores);
}

bool last_stores_allow(const LastStores *stores, const Mismatch *mismatch)
{
    bool allows = mismatch->object;
    for (unsigned i = 0; allows && i < size_in_memory(mismatch->type); i++) {
        const WantedByte *byte = byte_at(stores, mismatch->object->base + mismatch->offset + i);
        bool is_same =
            (uint8_t)(mismatch->before.bits >> 8 * i) == (uint8_t)(mismatch->after.bits >> 8 * i);
        allows = byte && (byte->may_be_anything || (!(mismatch->after.marks & MARK_POISON) &&
                                                    (is_same || byte->may_be_after)));
    }
    return allows;
}
