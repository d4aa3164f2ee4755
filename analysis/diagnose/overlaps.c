#include "analysis/diagnose/overlaps.h"

#include "sim/runtime/wave.h"

// The first store to an address.
typedef struct {
    Site site;
    uint64_t item, workgroup;
    bool is_counted;
} FirstStore;

typedef struct {
    Overlaps overlaps;
    GHashTable *stores;   // FirstStore
    GHashTable *accessed; // each workgroup's addresses
    uint64_t *digests;    // of those, by workgroup
} OverlapWatch;

static void count_overlap(Overlaps *overlaps, FirstStore *first, FirstStore now,
                          const Access *access)
{
    bool is_displaced = first->workgroup != now.workgroup || !same_site(first->site, now.site);
    if (access->object->region == REGION_GLOBAL) {
        overlaps->global++;
        overlaps->displaced += is_displaced;
    } else if (!is_displaced) {
        overlaps->local++;
        overlaps->local_length = access->object->limit / access->size;
    }
    first->is_counted = true;
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    OverlapWatch *watch = context;
    Region region = access->object->region;
    FirstStore now = {access->site, wave->place.first_item + access->lane,
                      wave->place.workgroup_index};
    uint64_t address = access->object->base + access->offset, own = stir(address, now.workgroup);
    if (region == REGION_GLOBAL && g_hash_table_add(watch->accessed, GSIZE_TO_POINTER(own)))
        watch->digests[now.workgroup] += stir(address, 0);
    if (region == REGION_PRIVATE || access->kind != ACCESS_WRITE || access->order.is_atomic)
        return;
    void *key = GSIZE_TO_POINTER(region == REGION_GLOBAL ? address : own);
    FirstStore *first = g_hash_table_lookup(watch->stores, key);
    if (!first)
        g_hash_table_insert(watch->stores, key, g_memdup2(&now, sizeof now));
    else if (first->item != now.item && !first->is_counted)
        count_overlap(&watch->overlaps, first, now, access);
}

Overlaps find_overlaps(const Executable *executable, const Launch *launch, RunOptions options)
{
    g_autoptr(GHashTable) stores = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          accessed = g_hash_table_new(NULL, NULL);
    g_autofree uint64_t *digests = g_new0(uint64_t, volume(launch->grid));
    OverlapWatch watch = {.stores = stores, accessed, digests};
    options.observers = OBSERVERS({&watch, .access = watch_access});
    outcome_free(run_kernel(executable, launch, options));
    for (uint64_t i = 1; i < volume(launch->grid); i++)
        watch.overlaps.has_twin_workgroups |= digests[i] == digests[0];
    return watch.overlaps;
}
