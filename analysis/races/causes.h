// Finds the fence, barrier or atomic that an author may have trusted to order a race.
#ifndef ANALYSIS_RACES_CAUSES_H
#define ANALYSIS_RACES_CAUSES_H

#include "analysis/races/ops.h"
#include "analysis/races/races.h"
#include "analysis/races/releases.h"

// When each wave of this workgroup, and each earlier workgroup, last passed each op that orders.
typedef struct FenceLog FenceLog;

FenceLog *fence_log_new(void);
void fence_log_free(FenceLog *log);
void fence_log_start_group(FenceLog *log, uint64_t group);
void fence_log_add(FenceLog *log, const MemoryOp *op, uint32_t wave, uint64_t time);

// An access that is not ordered before what a wave of this workgroup does now.
typedef struct {
    Moment earlier;
    uint32_t wave;
    Region region;
    MemoryScope distance; // the narrowest scope that includes both
    bool has_barrier_between, lacks_only_acquire;
} Unordered;

RaceCause fence_log_explain(const FenceLog *log, const Unordered *pair);

// The cause that names `op`.
RaceCause cause_at(CauseKind kind, const MemoryOp *op);

#endif
