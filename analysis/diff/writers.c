#include "analysis/diff/writers.h"

#include "sim/memory/object.h"

// A work-item, and above it the number of a site, from 1. 0 for no write.
typedef uint64_t WriteId;
enum { ITEM_BITS = 40 };

typedef struct {
    unsigned cell_bytes; // a power of two; no write covers only part of a cell
    // While `cells` is NULL, `length` of them from `start` on count up from `first`.
    unsigned start, length;
    WriteId first;
    WriteId *cells;
    bool *contested; // by byte; NULL while none is
} WriterPage;

struct Writers {
    const Launch *launch;
    unsigned wave_size;
    GHashTable *pages;   // WriterPage, by number
    GArray *sites;       // Site, by number
    GHashTable *numbers; // of those, by handle
};

static void page_free(void *pointer)
{
    WriterPage *page = pointer;
    g_free(page->cells);
    g_free(page->contested);
    g_free(page);
}

Writers *writers_new(const Launch *launch, unsigned wave_size)
{
    Writers *writers = g_new(Writers, 1);
    *writers = (Writers){launch, wave_size, g_hash_table_new_full(NULL, NULL, NULL, page_free),
                         g_array_new(false, false, sizeof(Site)), g_hash_table_new(NULL, NULL)};
    g_array_append_vals(writers->sites, &NO_SITE, 1);
    return writers;
}

void writers_free(Writers *writers)
{
    g_hash_table_unref(writers->pages);
    g_array_unref(writers->sites);
    g_hash_table_unref(writers->numbers);
    g_free(writers);
}

static WriterPage *page_around(Writers *writers, uint64_t address)
{
    void *number = GSIZE_TO_POINTER(address / PAGE_BYTES);
    WriterPage *page = g_hash_table_lookup(writers->pages, number);
    if (!page) {
        g_hash_table_insert(writers->pages, number, page = g_new(WriterPage, 1));
        *page = (WriterPage){.cell_bytes = PAGE_BYTES};
    }
    return page;
}

static WriteId write_at(const WriterPage *page, unsigned byte)
{
    unsigned cell = byte / page->cell_bytes;
    if (page->cells)
        return page->cells[cell];
    return cell - page->start < page->length ? page->first + (cell - page->start) : 0;
}

static void make_cells(WriterPage *page, unsigned cell_bytes)
{
    WriteId *cells = g_new(WriteId, PAGE_BYTES / cell_bytes);
    for (unsigned i = 0; i < PAGE_BYTES / cell_bytes; i++)
        cells[i] = write_at(page, i * cell_bytes);
    g_free(page->cells);
    page->cells = cells;
    page->cell_bytes = cell_bytes;
}

static void set_cell(WriterPage *page, unsigned cell, WriteId write)
{
    if (write_at(page, cell * page->cell_bytes) == write)
        return;
    if (!page->cells && cell == page->start + page->length && write == page->first + page->length) {
        page->length++;
        return;
    }
    if (!page->cells)
        make_cells(page, page->cell_bytes);
    page->cells[cell] = write;
}

static void note_in_page(WriterPage *page, unsigned byte, unsigned size, WriteId write)
{
    unsigned grain = 1U << __builtin_ctz(byte | size);
    if (!page->length)
        *page = (WriterPage){grain, byte / grain, 1, write, .contested = page->contested};
    else if (grain < page->cell_bytes)
        make_cells(page, grain);
    for (unsigned at = byte; at < byte + size; at += page->cell_bytes)
        set_cell(page, at / page->cell_bytes, write);
}

static uint64_t site_number(Writers *writers, Site site)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(writers->numbers, site.handle));
    if (!number) {
        number = writers->sites->len;
        g_array_append_val(writers->sites, site);
        g_hash_table_insert(writers->numbers, (void *)site.handle, GUINT_TO_POINTER(number));
    }
    return number;
}

void writers_note(Writers *writers, uint64_t address, unsigned size, Site site, uint64_t item)
{
    WriteId write = site_number(writers, site) << ITEM_BITS | item;
    for (uint64_t end = address + size; address < end; address += size) {
        size = MIN(end - address, PAGE_BYTES - address % PAGE_BYTES);
        note_in_page(page_around(writers, address), address % PAGE_BYTES, size, write);
    }
}

void writers_contest(Writers *writers, uint64_t address)
{
    WriterPage *page = page_around(writers, address);
    if (!page->contested)
        page->contested = g_new0(bool, PAGE_BYTES);
    page->contested[address % PAGE_BYTES] = true;
}

Writer writers_find(const Writers *writers, uint64_t address)
{
    const WriterPage *page =
        g_hash_table_lookup(writers->pages, GSIZE_TO_POINTER(address / PAGE_BYTES));
    WriteId write = page ? write_at(page, address % PAGE_BYTES) : 0;
    if (!write)
        return (Writer){0};
    uint64_t item = write & low_bits(ITEM_BITS), block = volume(writers->launch->block);
    unsigned lane = item % block % writers->wave_size;
    Writer writer = {g_array_index(writers->sites, Site, write >> ITEM_BITS),
                     {.workgroup_index = item / block,
                      .wave = item % block / writers->wave_size,
                      .first_item = item - lane},
                     lane,
                     page->contested && page->contested[address % PAGE_BYTES]};
    launch_workgroup_id(writers->launch, writer.place.workgroup_index, writer.place.workgroup);
    return writer;
}
