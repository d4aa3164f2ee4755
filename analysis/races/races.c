#include "analysis/races/races.h"

#include "analysis/races/ordering.h"
#include "ir/position.h"

#include <inttypes.h>

enum { PAGE_BYTES = 1024, WORD_BYTES = 4 };

// An instruction that accesses memory, or a call that leads to one.
typedef struct {
    const IrValue *value;
    uint32_t index; // in Races.sites
    bool in_main_file, is_volatile;
    Strength strength;
} Site;

typedef struct __attribute__((packed)) {
    uint64_t time : 48;
    uint8_t lane : 6, kind : 2; // an AccessKind
    bool is_atomic;
    uint32_t wave, site;
} Stamp;

// The accesses to a byte that a later one may race with. Of those that do not race with each other,
// two are kept, so that one is likely to be another wave's.
typedef struct {
    Stamp write, reads[2], atomics[2];
} Cell;

typedef struct {
    unsigned grain; // bytes per cell: a word, until an access splits one
    Cell *cells;
} Page;

struct Races {
    const IrFunction *entry;
    const Launch *launch;
    Report *report;
    uint32_t waves_per_group;
    Ordering *ordering;
    GHashTable *pages[2]; // global and local, by page number
    GHashTable *site_of;  // by IrValue
    GPtrArray *sites;
    GHashTable *reported; // pairs of sites
};

static void page_free(void *page)
{
    g_free(((Page *)page)->cells);
    g_free(page);
}

Races *races_new(const IrFunction *entry, const Launch *launch, Report *report)
{
    unsigned size = ir_target(entry).wave_size;
    uint32_t waves = (volume(launch->block) + size - 1) / size;
    Races *races = g_new(Races, 1);
    *races = (Races){entry,
                     launch,
                     report,
                     waves,
                     ordering_new(waves),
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
    ordering_free(races->ordering);
    g_hash_table_unref(races->pages[false]);
    g_hash_table_unref(races->pages[true]);
    g_hash_table_unref(races->site_of);
    g_hash_table_unref(races->reported);
    g_ptr_array_unref(races->sites);
    g_free(races);
}

static Strength strength_of(const IrValue *value)
{
    bool has_ordering = value->opcode == LLVMLoad || value->opcode == LLVMStore ||
                        value->opcode == LLVMAtomicRMW || value->opcode == LLVMFence;
    LLVMAtomicOrdering ordering = value->opcode == LLVMAtomicCmpXchg
                                      ? LLVMGetCmpXchgSuccessOrdering(value->llvm)
                                  : has_ordering ? LLVMGetOrdering(value->llvm)
                                                 : LLVMAtomicOrderingNotAtomic;
    bool on_failure = value->opcode == LLVMAtomicCmpXchg &&
                      LLVMGetCmpXchgFailureOrdering(value->llvm) >= LLVMAtomicOrderingAcquire;
    return (Strength){.acquires = on_failure || (ordering >= LLVMAtomicOrderingAcquire &&
                                                 ordering != LLVMAtomicOrderingRelease),
                      .releases = ordering >= LLVMAtomicOrderingRelease};
}

static const Site *site_of(Races *races, const IrValue *value)
{
    Site *site = g_hash_table_lookup(races->site_of, value);
    if (site)
        return site;
    bool is_volatile =
        (value->opcode == LLVMLoad || value->opcode == LLVMStore) && LLVMGetVolatile(value->llvm);
    site = g_new(Site, 1);
    *site = (Site){value, races->sites->len, ir_is_in_main_file(value), is_volatile,
                   strength_of(value)};
    g_ptr_array_add(races->sites, site);
    g_hash_table_insert(races->site_of, (void *)value, site);
    return site;
}

// Where the user's own file leads to an instruction.
static const Site *shown_site(Races *races, const Wave *wave, const Site *own)
{
    const Site *site = own;
    for (unsigned up = 0; !site->in_main_file && up < wave_call_depth(wave); up++)
        site = site_of(races, wave_caller(wave, up));
    return site->in_main_file ? site : own;
}

static uint32_t number_of(const Races *races, const Wave *wave)
{
    return wave_place(wave)->workgroup_index * races->waves_per_group + wave_place(wave)->wave;
}

static Moment moment_of(Stamp stamp)
{
    return (Moment){stamp.time, stamp.wave, stamp.is_atomic};
}

static const char *verb(Stamp stamp)
{
    static const char *const words[][2] = {[ACCESS_READ] = {"load", "atomic load"},
                                           [ACCESS_WRITE] = {"store", "atomic store"},
                                           [ACCESS_UPDATE] = {"atomic", "atomic"}};
    return words[stamp.kind][stamp.is_atomic];
}

static const IrValue *value_at(const Races *races, Stamp stamp)
{
    return ((const Site *)races->sites->pdata[stamp.site])->value;
}

static void report_race(Races *races, const Wave *wave, const Access *access, Stamp now,
                        Stamp earlier)
{
    const uint32_t *grid = races->launch->grid;
    uint32_t group = earlier.wave / races->waves_per_group,
             other = earlier.wave % races->waves_per_group;
    uint32_t at[] = {group % grid[0], group / grid[0] % grid[1], group / grid[0] / grid[1]};
    Finding *finding = finding_add(
        races->report->findings, "data-race", value_at(races, now),
        "%s at offset %" PRIu64 " of %s races with another %s's %s", verb(now), access->offset,
        access->object->name, group == wave_place(wave)->workgroup_index ? "wave" : "workgroup",
        verb(earlier));
    g_autofree char *lane = g_strdup_printf(", lane %u", access->lane);
    finding_locate(finding, races->entry, races->launch->inventor.seed, wave_place(wave), lane);
    finding_remark(finding, value_at(races, earlier),
                   "the other %s is here, in workgroup %u,%u,%u, wave %u, lane %u", verb(earlier),
                   at[0], at[1], at[2], other, (unsigned)earlier.lane);
    json_object_update_new(finding->facts,
                           json_pack("{si s{s[III] si si}}", "lane", access->lane, "other",
                                     "workgroup", (json_int_t)at[0], (json_int_t)at[1],
                                     (json_int_t)at[2], "wave", other, "lane", (int)earlier.lane));
}

// Each workgroup has its own local memory.
static bool is_void(const Races *races, const Access *access, Stamp now, Stamp earlier)
{
    return access->object->region == REGION_LOCAL &&
           earlier.wave / races->waves_per_group != now.wave / races->waves_per_group;
}

static bool is_settled(const Races *races, const Access *access, Stamp now, Stamp earlier)
{
    return ordering_is_plainly_before(races->ordering, moment_of(earlier), now.wave) ||
           is_void(races, access, now, earlier);
}

static void check_pair(Races *races, const Wave *wave, const Access *access, Stamp now,
                       Stamp earlier)
{
    if (!((now.kind | earlier.kind) & ACCESS_WRITE) || is_settled(races, access, now, earlier))
        return;
    uint64_t pair = (uint64_t)MAX(now.site, earlier.site) << 32 | MIN(now.site, earlier.site);
    if (g_hash_table_contains(races->reported, &pair) ||
        ordering_is_before(races->ordering, moment_of(earlier), now.wave))
        return;
    g_hash_table_add(races->reported, g_memdup2(&pair, sizeof pair));
    report_race(races, wave, access, now, earlier);
}

// The spare place goes to what is hardest to be ordered after: a write, then another workgroup.
static void remember(const Races *races, const Access *access, Stamp kept[2], Stamp now)
{
    bool spare_is_better =
        !is_settled(races, access, now, kept[1]) &&
        ((kept[1].kind & ~kept[0].kind & ACCESS_WRITE) ||
         kept[1].wave / races->waves_per_group != now.wave / races->waves_per_group);
    if (!spare_is_better && !is_settled(races, access, now, kept[0]))
        kept[1] = kept[0];
    kept[0] = now;
}

// Many waves may set a flag to one value; the outcome is the same in any order.
static bool changes_nothing(const Access *access)
{
    Lane old = object_read(access->object, access->offset, access->size, access->lane, 0);
    return access->kind == ACCESS_WRITE && is_defined(old) && old.bits == access->value.bits;
}

static void check_cell(Races *races, const Wave *wave, const Access *access, Cell *cell, Stamp now)
{
    if (!is_settled(races, access, now, cell->write) && !changes_nothing(access))
        check_pair(races, wave, access, now, cell->write);
    for (int i = 0; i < 2; i++) {
        check_pair(races, wave, access, now, cell->reads[i]);
        if (!now.is_atomic)
            check_pair(races, wave, access, now, cell->atomics[i]);
    }
    if (now.is_atomic || now.kind == ACCESS_READ)
        remember(races, access, now.is_atomic ? cell->atomics : cell->reads, now);
    else
        cell->write = now;
}

static Page *page_at(Races *races, uint64_t address, bool is_local, bool splits_words)
{
    void *number = GSIZE_TO_POINTER(address / PAGE_BYTES);
    Page *page = g_hash_table_lookup(races->pages[is_local], number);
    if (!page) {
        page = g_new(Page, 1);
        *page = (Page){WORD_BYTES, g_new0(Cell, PAGE_BYTES / WORD_BYTES)};
        g_hash_table_insert(races->pages[is_local], number, page);
    }
    if (splits_words && page->grain > 1) {
        page->cells = g_renew(Cell, page->cells, PAGE_BYTES);
        for (unsigned i = PAGE_BYTES; i-- > 0;)
            page->cells[i] = page->cells[i / WORD_BYTES];
        page->grain = 1;
    }
    return page;
}

void races_access(Races *races, const Wave *wave, const Access *access)
{
    if (access->object->region == REGION_PRIVATE || access->object->read_only)
        return;
    const Site *site = site_of(races, access->instruction);
    uint32_t number = number_of(races, wave);
    uint64_t start = access->object->base + access->offset;
    bool is_local = access->object->region == REGION_LOCAL;
    // A volatile variable between fences is the older way to write a flag.
    bool is_flag = access->atomic ||
                   (site->is_volatile &&
                    (access->kind == ACCESS_READ || ordering_has_fenced(races->ordering, number)));
    Stamp now = {ordering_now(races->ordering, number, is_flag).time,
                 access->lane,
                 access->kind,
                 is_flag,
                 number,
                 shown_site(races, wave, site)->index};
    if (is_flag && access->kind & ACCESS_READ)
        ordering_read_flag(races->ordering, number, start, is_local, site->strength.acquires);
    for (uint64_t at = start; at < start + access->size;) {
        Page *page = page_at(races, at, is_local, (start | access->size) % WORD_BYTES != 0);
        check_cell(races, wave, access, &page->cells[at % PAGE_BYTES / page->grain], now);
        at += page->grain;
    }
    if (is_flag && access->kind & ACCESS_WRITE)
        ordering_write_flag(races->ordering, number, start, is_local, site->strength.releases);
}

void races_fence(Races *races, const Wave *wave, const IrValue *instruction)
{
    ordering_fence(races->ordering, number_of(races, wave), site_of(races, instruction)->strength);
}

void races_barrier(Races *races, const Wave *wave)
{
    ordering_barrier(races->ordering, number_of(races, wave));
}
