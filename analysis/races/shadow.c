#include "analysis/races/shadow.h"

// A page that many workgroups split again is left so after MAX_JOINS.
enum { WORD_BITS = 2, MAX_CELL_BYTES = 8, MAX_JOINS = 16 };

struct Shadow {
    unsigned page_bits;
    GHashTable *pages; // by number
    GPtrArray *narrow; // the pages whose cells may be joined
    ShadowPage *last;  // the one that was last asked for
    uint64_t last_number;
};

static void page_free(void *page)
{
    for (StampSlot slot = 0; slot < STAMP_SLOTS; slot++)
        g_free(((ShadowPage *)page)->slots[slot]);
    g_free(page);
}

Shadow *shadow_new(unsigned page_bits)
{
    Shadow *shadow = g_new(Shadow, 1);
    *shadow =
        (Shadow){page_bits, g_hash_table_new_full(NULL, NULL, NULL, page_free), g_ptr_array_new()};
    return shadow;
}

void shadow_free(Shadow *shadow)
{
    g_hash_table_unref(shadow->pages);
    g_ptr_array_unref(shadow->narrow);
    g_free(shadow);
}

// Each new cell gets the stamps of the old one that held its first byte.
static void set_grain(const Shadow *shadow, ShadowPage *page, unsigned grain_bits)
{
    page->cell_count = 1U << (shadow->page_bits - grain_bits);
    for (StampSlot slot = 0; slot < STAMP_SLOTS; slot++) {
        g_autofree PackedStamp *old = page->slots[slot];
        page->slots[slot] = old ? g_new(PackedStamp, page->cell_count) : NULL;
        for (unsigned i = 0; old && i < page->cell_count; i++)
            page->slots[slot][i] = old[i << grain_bits >> page->grain_bits];
    }
    page->grain_bits = grain_bits;
}

// The same access by the lanes `step` further on.
static PackedStamp step_lanes(PackedStamp stamp, unsigned step)
{
    stamp.tail += stamp.head ? step * (1 << LOW_LANE_SHIFT | 1 << HIGH_LANE_SHIFT) : 0;
    return stamp;
}

static void unfold(const Shadow *shadow, ShadowPage *page)
{
    set_grain(shadow, page, page->grain_bits - page->fold_bits);
    for (StampSlot slot = 0; slot < STAMP_SLOTS; slot++)
        for (unsigned i = 0; page->slots[slot] && i < page->cell_count; i++)
            page->slots[slot][i] = step_lanes(page->slots[slot][i], i % (1U << page->fold_bits));
    page->fold_bits = 0;
}

static ShadowPage *find_page(Shadow *shadow, uint64_t number, unsigned grain_bits)
{
    ShadowPage *page = g_hash_table_lookup(shadow->pages, GSIZE_TO_POINTER(number));
    if (page)
        return page;
    page = g_new0(ShadowPage, 1);
    set_grain(shadow, page, grain_bits);
    g_hash_table_insert(shadow->pages, GSIZE_TO_POINTER(number), page);
    return page;
}

Cell shadow_cell(Shadow *shadow, uint64_t address, unsigned size)
{
    unsigned grain_bits = __builtin_ctzll(address | size | MAX_CELL_BYTES);
    uint64_t number = address >> shadow->page_bits;
    if (!shadow->last || number != shadow->last_number)
        shadow->last = find_page(shadow, number, grain_bits);
    shadow->last_number = number;
    ShadowPage *page = shadow->last;
    if (page->fold_bits)
        unfold(shadow, page);
    if (grain_bits < page->grain_bits)
        set_grain(shadow, page, grain_bits);
    if (page->grain_bits < WORD_BITS && !page->is_listed && page->joins < MAX_JOINS) {
        page->is_listed = true;
        g_ptr_array_add(shadow->narrow, page);
    }
    return (Cell){page, (address - (number << shadow->page_bits)) >> page->grain_bits};
}

// Whether in each run of `length` cells, the stamps differ only by `step` lanes from one to the
// next.
static bool runs_agree(const ShadowPage *page, unsigned length, unsigned step)
{
    for (StampSlot slot = 0; slot < STAMP_SLOTS; slot++) {
        const PackedStamp *stamps = page->slots[slot];
        for (unsigned i = 0; stamps && i < page->cell_count; i++) {
            unsigned place = i & (length - 1);
            PackedStamp wanted = step_lanes(stamps[i - place], place * step);
            if (stamps[i].head != wanted.head || stamps[i].tail != wanted.tail)
                return false;
        }
    }
    return true;
}

void shadow_join_cells(Shadow *shadow)
{
    for (guint i = 0; i < shadow->narrow->len; i++) {
        ShadowPage *page = shadow->narrow->pdata[i];
        while (page->grain_bits < WORD_BITS && runs_agree(page, 2, 0))
            set_grain(shadow, page, page->grain_bits + 1);
        if (page->grain_bits < WORD_BITS &&
            runs_agree(page, 1U << (WORD_BITS - page->grain_bits), 1)) {
            page->fold_bits = WORD_BITS - page->grain_bits;
            set_grain(shadow, page, WORD_BITS);
        }
        page->joins++;
        page->is_listed = false;
    }
    g_ptr_array_set_size(shadow->narrow, 0);
}
