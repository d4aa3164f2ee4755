// Holds an access against the earlier ones in the shadow, and records it there.
#ifndef ANALYSIS_RACES_CONFLICTS_H
#define ANALYSIS_RACES_CONFLICTS_H

#include "analysis/races/causes.h"
#include "analysis/races/ordering.h"
#include "analysis/races/shadow.h"

typedef struct {
    RaceRule rule;
    RaceFound *found;
    void *context;
    OpTable ops;
    Ordering *ordering;
    FenceLog *fences; // only for RACES_OF_MODEL
    Shadow *shadows[SHARED_REGIONS];
    GHashTable *reported; // pairs of sites
} Detector;

// The access is at the ordering's current time.
void check_access(Detector *detector, const Wave *wave, const Access *access, const MemoryOp *op);

// Whether lanes that store to one byte in this op collide, rather than race.
static inline bool op_may_collide(const MemoryOp *op)
{
    return op->kind == ACCESS_WRITE && !op->order.is_atomic &&
           (op->order.is_volatile || op->is_assembly);
}

#endif
