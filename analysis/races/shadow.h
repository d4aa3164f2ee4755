// For each byte of one region of memory, the accesses that a later one may race with.
//
// A cell covers as many bytes as the narrowest access to its page, and a page has an array for each
// slot only once that is used. So a word that is only read or only written costs 10 bytes.
#ifndef ANALYSIS_RACES_SHADOW_H
#define ANALYSIS_RACES_SHADOW_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// An access by one or more lanes of a wave. The time tells the workgroup; 0 is never.
typedef struct {
    uint64_t time;
    uint32_t op;       // the index of a MemoryOp
    uint8_t wave;      // in its workgroup
    uint8_t low, high; // the lowest and the highest of the lanes
} Stamp;

// From the lowest bit on: 40 bits of time, 23 of the op, 1 and 4 of the wave, and 6 for each lane.
// Bit-fields would be far slower.
typedef struct __attribute__((packed)) {
    uint64_t head;
    uint16_t tail;
} PackedStamp;

enum { LOW_LANE_SHIFT = 4, HIGH_LANE_SHIFT = 10 }; // in the tail

// Of accesses that do not race with each other, two are kept, so that one is likely to be another
// work-item's.
typedef enum {
    SLOT_OF_WRITE,
    SLOT_OF_READ,
    SLOT_OF_SPARE_READ,
    SLOT_OF_FLAG,
    SLOT_OF_SPARE_FLAG,
    STAMP_SLOTS
} StampSlot;

typedef struct {
    PackedStamp *slots[STAMP_SLOTS]; // by cell; NULL while all are empty
    uint16_t cell_count;
    uint8_t grain_bits; // the logarithm of the bytes in a cell
    uint8_t fold_bits;  // each cell stands for 2 to this power narrower ones, of rising lanes
    uint8_t joins;      // how often its cells were to be joined
    bool is_listed;     // for the next shadow_join_cells
} ShadowPage;

typedef struct {
    ShadowPage *page;
    unsigned index;
} Cell;

typedef struct Shadow Shadow;

// A page covers 2 to the power of `page_bits` bytes, which is at least 8.
Shadow *shadow_new(unsigned page_bits);
void shadow_free(Shadow *shadow);

// The cell that starts at `address` and has at most `size` bytes. It is valid until the next call.
Cell shadow_cell(Shadow *shadow, uint64_t address, unsigned size);

// Makes words again of narrow cells that have come to be equal, as after a memcpy.
// Those of neighbouring lanes take the room of a word until their page is next used.
void shadow_join_cells(Shadow *shadow);

static inline unsigned cell_bytes(Cell cell)
{
    return 1U << cell.page->grain_bits;
}

static inline Stamp cell_get(Cell cell, StampSlot slot)
{
    if (!cell.page->slots[slot])
        return (Stamp){0};
    uint64_t head = cell.page->slots[slot][cell.index].head;
    unsigned tail = cell.page->slots[slot][cell.index].tail;
    return (Stamp){head << 24 >> 24, head << 1 >> 41, head >> 63 | (tail & 15) << 1,
                   tail >> LOW_LANE_SHIFT & 63, tail >> HIGH_LANE_SHIFT};
}

static inline void cell_set(Cell cell, StampSlot slot, Stamp stamp)
{
    if (!cell.page->slots[slot])
        cell.page->slots[slot] = g_new0(PackedStamp, cell.page->cell_count);
    cell.page->slots[slot][cell.index] = (PackedStamp){
        stamp.time | (uint64_t)stamp.op << 40 | (uint64_t)stamp.wave << 63,
        stamp.wave >> 1 | stamp.low << LOW_LANE_SHIFT | stamp.high << HIGH_LANE_SHIFT};
}

#endif
