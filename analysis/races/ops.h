// The accesses and fences of a run, numbered so that a few bits can stand for one.
#ifndef ANALYSIS_RACES_OPS_H
#define ANALYSIS_RACES_OPS_H

#include "sim/runtime/wave.h"

// What a place in the user's file does to memory.
typedef struct {
    Site site;     // in the user's own file, if a call there leads to the instruction
    unsigned kind; // an AccessKind, or 0 for a fence or a wave barrier
    MemoryOrder order;
    bool is_flag;     // atomic, or volatile and used in place of an atomic
    bool is_assembly; // machine code, or inline assembly
    // Set by the table:
    uint32_t index, site_index;
    bool compares; // a compare-and-swap
    // Found out later:
    bool is_of_barrier; // this fence has stood right beside a workgroup barrier
    bool precedes_swap; // a lane has gone on from this load to a compare-and-swap of its address
} MemoryOp;

typedef struct {
    GHashTable *sites;
    GPtrArray *ops; // MemoryOp, by index
} OpTable;

OpTable op_table_make(void);
void op_table_clear(OpTable *table);

// The table's copy of `op`, whose site is the instruction that `wave` is at.
MemoryOp *op_table_intern(OpTable *table, const Wave *wave, MemoryOp op);

static inline MemoryOp *op_table_get(const OpTable *table, uint32_t index)
{
    return table->ops->pdata[index];
}

// Whether a scope includes all that `other` does. wavesim has no clusters, and without them that
// scope is the agent's.
static inline bool scope_reaches(MemoryScope scope, MemoryScope other)
{
    return scope <= MAX(other, SCOPE_CLUSTER);
}

static inline bool order_covers(MemoryOrder order, Region region)
{
    return !(region == REGION_LOCAL ? order.skips_local : order.skips_global);
}

// Races are in global and local memory, which index arrays of this size.
enum { SHARED_REGIONS = REGION_LOCAL + 1 };

#endif
