#include "analysis/races/races.h"

#include "analysis/races/ordering.h"

enum { WORD_BYTES = 4 };

// An instruction that accesses memory, or a call that leads to one.
typedef struct {
    Site site;
    uint32_t index; // in Races.sites
    bool in_main_file;
} KnownSite;

typedef struct __attribute__((packed)) {
    uint64_t time : 48;
    uint8_t lane : 6, kind : 2; // an AccessKind
    bool is_atomic;
    uint32_t wave, site;
} Stamp;

// The accesses to a byte that a later one may race with. Of those that do not race with each other,
// two are kept, so that one is likely to be another wave's.
typedef struct {
    Stamp write, reads[2];
    Stamp atomics[2]; // with RACES_OF_ORDER: stores that changed nothing
} Cell;

typedef struct {
    unsigned grain; // bytes per cell: a word, until an access splits one
    Cell *cells;
} Page;

struct Races {
    RaceRule rule;
    RaceFound *found;
    void *context;
    uint32_t waves_per_group;
    Ordering *ordering;   // NULL until the first event
    GHashTable *pages[2]; // global and local, by page number
    GHashTable *site_of;  // KnownSite, by handle
    GPtrArray *sites;
    GHashTable *reported; // pairs of sites
};

static void page_free(void *page)
{
    g_free(((Page *)page)->cells);
    g_free(page);
}

Races *races_new(RaceRule rule, RaceFound *found, void *context)
{
    Races *races = g_new(Races, 1);
    *races = (Races){rule,
                     found,
                     context,
                     .pages = {g_hash_table_new_full(NULL, NULL, NULL, page_free),
                               g_hash_table_new_full(NULL, NULL, NULL, page_free)},
                     .site_of = g_hash_table_new(NULL, NULL),
                     .sites = g_ptr_array_new_with_free_func(g_free),
                     .reported = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return races;
}

void races_free(Races *races)
{
    if (!races)
        return;
    g_clear_pointer(&races->ordering, ordering_free);
    g_hash_table_unref(races->pages[false]);
    g_hash_table_unref(races->pages[true]);
    g_hash_table_unref(races->site_of);
    g_hash_table_unref(races->reported);
    g_ptr_array_unref(races->sites);
    g_free(races);
}

static const KnownSite *known_site(Races *races, Site site)
{
    KnownSite *known = g_hash_table_lookup(races->site_of, site.handle);
    if (known)
        return known;
    known = g_new(KnownSite, 1);
    *known = (KnownSite){site, races->sites->len, site_is_in_main_file(site)};
    g_ptr_array_add(races->sites, known);
    g_hash_table_insert(races->site_of, (void *)site.handle, known);
    return known;
}

// Where the user's own file leads to an instruction.
static const KnownSite *shown_site(Races *races, const Wave *wave, Site site)
{
    const KnownSite *own = known_site(races, site), *shown = own;
    for (unsigned up = 0; !shown->in_main_file && up < wave->depth; up++)
        shown = known_site(races, wave_caller(wave, up));
    return shown->in_main_file ? shown : own;
}

// Counts a wave through the whole launch. Every event starts with this.
static uint32_t number_of(Races *races, const Wave *wave)
{
    if (!races->ordering) {
        races->waves_per_group = wave->worker->wave_count;
        races->ordering = ordering_new(races->waves_per_group);
    }
    return wave->place.workgroup_index * races->waves_per_group + wave->place.wave;
}

static Moment moment_of(Stamp stamp)
{
    return (Moment){stamp.time, stamp.wave, stamp.is_atomic};
}

static RaceParty party_of(const Races *races, Stamp stamp)
{
    return (RaceParty){((const KnownSite *)races->sites->pdata[stamp.site])->site,
                       stamp.kind,
                       stamp.is_atomic,
                       stamp.wave / races->waves_per_group,
                       stamp.wave % races->waves_per_group,
                       stamp.lane};
}

// An access on its way through the cells that it covers.
typedef struct {
    const Wave *wave;
    const Access *access;
    Stamp stamp;
    uint64_t offset; // of the current cell
} Probe;

// Whether an earlier access plainly cannot race with this one. Each workgroup has its own local
// memory.
static bool is_plainly_ordered(const Races *races, const Probe *now, Stamp earlier)
{
    if (races->rule == RACES_OF_ORDER && earlier.time && earlier.wave == now->stamp.wave)
        return earlier.lane == now->stamp.lane ||
               ordering_is_fenced_off(races->ordering, moment_of(earlier));
    return ordering_is_plainly_before(races->ordering, moment_of(earlier), now->stamp.wave) ||
           (now->access->object->region == REGION_LOCAL &&
            earlier.wave / races->waves_per_group != now->stamp.wave / races->waves_per_group);
}

// False also for a pair of sites that has raced before.
static bool is_new_data_race(Races *races, Stamp now, Stamp earlier)
{
    uint64_t pair = (uint64_t)MAX(now.site, earlier.site) << 32 | MIN(now.site, earlier.site);
    return !g_hash_table_contains(races->reported, &pair) &&
           !ordering_is_before(races->ordering, moment_of(earlier), now.wave) &&
           g_hash_table_add(races->reported, g_memdup2(&pair, sizeof pair));
}

// Whether a store leaves `size` of its bytes, from `offset` in the object on, as they are.
static bool changes_nothing(const Access *access, uint64_t offset, unsigned size)
{
    Lane old = object_read(access->object, offset, size, access->lane, 0);
    return access->kind == ACCESS_WRITE && is_defined(old) &&
           old.bits == (access->value.bits >> 8 * (offset - access->offset) & low_bits(8 * size));
}

static void check_pair(Races *races, const Probe *now, Stamp earlier)
{
    if (!((now->stamp.kind | earlier.kind) & ACCESS_WRITE) ||
        is_plainly_ordered(races, now, earlier) ||
        (races->rule != RACES_OF_ORDER && !is_new_data_race(races, now->stamp, earlier)))
        return;
    const Access *access = now->access;
    races->found(races->context, &(Race){now->wave, access, now->offset,
                                         party_of(races, now->stamp), party_of(races, earlier),
                                         changes_nothing(access, access->offset, access->size)});
}

// The spare place goes to what is hardest to be ordered after: a write, then another workgroup.
static void remember(const Races *races, const Probe *now, Stamp kept[2])
{
    bool spare_is_better =
        !is_plainly_ordered(races, now, kept[1]) &&
        ((kept[1].kind & ~kept[0].kind & ACCESS_WRITE) ||
         kept[1].wave / races->waves_per_group != now->stamp.wave / races->waves_per_group);
    if (!spare_is_better && !is_plainly_ordered(races, now, kept[0]))
        kept[1] = kept[0];
    kept[0] = now->stamp;
}

static void check_cell(Races *races, const Probe *now, Cell *cell)
{
    const Access *access = now->access;
    // A store of what is there already matters only to a later store of something else.
    if (races->rule == RACES_OF_ORDER && cell->write.time &&
        changes_nothing(access, now->offset, 1)) {
        remember(races, now, cell->atomics);
        return;
    }
    // Many waves may set a flag to one value; the outcome is the same in any order.
    if (!is_plainly_ordered(races, now, cell->write) &&
        (races->rule == RACES_DATA_STRICT ||
         !changes_nothing(access, access->offset, access->size)))
        check_pair(races, now, cell->write);
    bool is_exempt = now->stamp.is_atomic && races->rule != RACES_OF_ORDER;
    for (int i = 0; i < 2; i++) {
        check_pair(races, now, cell->reads[i]);
        if (races->rule != RACES_OF_ORDER ? !is_exempt : access->kind & ACCESS_WRITE)
            check_pair(races, now, cell->atomics[i]);
    }
    if (is_exempt || access->kind == ACCESS_READ)
        remember(races, now, is_exempt ? cell->atomics : cell->reads);
    else
        cell->write = now->stamp;
}

// A rule that looks at every byte has four times the cells, so it wastes less in small pages.
static unsigned page_bytes(const Races *races)
{
    return races->rule != RACES_OF_ORDER ? 256 : 8;
}

static Page *page_at(Races *races, uint64_t address, bool is_local, bool splits_words)
{
    void *number = GSIZE_TO_POINTER(address / page_bytes(races));
    Page *page = g_hash_table_lookup(races->pages[is_local], number);
    if (!page) {
        page = g_new(Page, 1);
        *page = (Page){WORD_BYTES, g_new0(Cell, page_bytes(races) / WORD_BYTES)};
        g_hash_table_insert(races->pages[is_local], number, page);
    }
    if (splits_words && page->grain > 1) {
        page->cells = g_renew(Cell, page->cells, page_bytes(races));
        for (unsigned i = page_bytes(races); i-- > 0;)
            page->cells[i] = page->cells[i / WORD_BYTES];
        page->grain = 1;
    }
    return page;
}

static void check_cells(Races *races, Probe *now)
{
    const Access *access = now->access;
    bool is_local = access->object->region == REGION_LOCAL;
    wave_count_overhead_steps(now->wave, races->rule != RACES_OF_ORDER ? 2 : access->size);
    bool by_bytes = races->rule == RACES_OF_ORDER || (access->offset | access->size) % WORD_BYTES;
    for (now->offset = access->offset; now->offset < access->offset + access->size;) {
        uint64_t address = access->object->base + now->offset;
        Page *page = page_at(races, address, is_local, by_bytes);
        check_cell(races, now, &page->cells[address % page_bytes(races) / page->grain]);
        now->offset += page->grain;
    }
}

// A volatile variable between fences is the older way to write a flag.
static bool is_flag(Races *races, uint32_t number, const Access *access)
{
    return races->rule != RACES_OF_ORDER &&
           (access->order.is_atomic ||
            (access->order.is_volatile &&
             (access->kind == ACCESS_READ || ordering_has_fenced(races->ordering, number))));
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    Races *races = context;
    if (access->object->region == REGION_PRIVATE || access->object->read_only)
        return;
    uint32_t number = number_of(races, wave);
    uint64_t start = access->object->base + access->offset;
    bool is_local = access->object->region == REGION_LOCAL, flag = is_flag(races, number, access);
    Stamp stamp = {ordering_now(races->ordering, number, flag).time,
                   access->lane,
                   access->kind,
                   flag || access->order.is_atomic,
                   number,
                   shown_site(races, wave, access->site)->index};
    if (flag && access->kind & ACCESS_READ)
        ordering_read_flag(races->ordering, number, start, is_local, access->order.acquires);
    check_cells(races, &(Probe){wave, access, stamp});
    if (flag && access->kind & ACCESS_WRITE)
        ordering_write_flag(races->ordering, number, start, is_local, access->order.releases);
}

static void watch_fence(void *context, const Wave *wave, G_GNUC_UNUSED Site site, MemoryOrder order)
{
    Races *races = context;
    uint32_t number = number_of(races, wave);
    ordering_fence(races->ordering, number, (Strength){order.acquires, order.releases});
}

static void watch_signal(void *context, const Wave *wave)
{
    Races *races = context;
    uint32_t number = number_of(races, wave);
    ordering_signal(races->ordering, number);
}

static void watch_barrier(void *context, const Wave *wave)
{
    Races *races = context;
    uint32_t number = number_of(races, wave);
    ordering_barrier(races->ordering, number);
}

Observer races_observer(Races *races)
{
    return (Observer){races, .access = watch_access, .fence = watch_fence, .signal = watch_signal,
                      .barrier = watch_barrier};
}
