// The clock of a run, and what its fences and barriers order: between waves, which is the job of
// handoffs.h, and between the lanes of a wave. Workgroups must run one after another.
//
// A barrier orders what the fences beside it do. One without fences orders all memory, since its
// author then waits for memory by hand.
#ifndef ANALYSIS_RACES_ORDERING_H
#define ANALYSIS_RACES_ORDERING_H

#include "analysis/races/handoffs.h"
#include "analysis/races/meetings.h"

// Where a wave stands, by what it did last.
typedef enum {
    AWAY_FROM_BARRIER,
    AFTER_BARE_BARRIER,   // and has yet to acquire
    AFTER_FENCED_BARRIER, // the same, unless it comes to an acquire fence first
} BarrierStage;

typedef struct {
    // By region: each lane is ordered after all that the wave did before the later of these.
    uint64_t all_synced[SHARED_REGIONS], synced[SHARED_REGIONS][MAX_LANES];
    uint64_t exchange_time; // of its last cross-lane operation
    Meetings meetings;
    MemoryOp *release; // the release fence that it has just passed, or NULL
    // The widest scope of the release fences that were not a barrier's; and that before `release`.
    MemoryScope fenced_scope, earlier_scope;
    bool signalled_bare;
    BarrierStage stage;
} WaveOrder;

typedef struct {
    uint64_t time, group_start, barrier_time;
    uint64_t group;
    uint32_t wave_count;
    MemoryScope bare_scope; // of what a barrier without fences acquires
    WaveOrder *waves;       // of the current workgroup
    Handoffs *handoffs[SHARED_REGIONS];
    GArray *starts; // of the workgroups so far
} Ordering;

Ordering *ordering_new(uint32_t wave_count, MemoryScope bare_scope);
void ordering_free(Ordering *ordering);

// The events of a run, in order. Each moves the clock on.
void ordering_start_group(Ordering *ordering, uint64_t group);
void ordering_start_access(Ordering *ordering, uint32_t wave);
void ordering_fence(Ordering *ordering, uint32_t wave, Mask lanes, MemoryOp *fence);
void ordering_exchange(Ordering *ordering, uint32_t wave);
void ordering_signal(Ordering *ordering, uint32_t wave);
void ordering_barrier(Ordering *ordering);

// These are part of an access.
void ordering_read_flag(Ordering *ordering, uint32_t wave, unsigned lane, Address flag,
                        MemoryOrder order);
void ordering_write_flag(Ordering *ordering, uint32_t wave, Address flag, MemoryOrder order);

// The workgroup that ran at a time.
uint64_t ordering_group_at(const Ordering *ordering, uint64_t time);

// Whether a lane has passed a barrier or a fence that orders it after what its wave did at `time`.
static inline bool ordering_lane_follows(const Ordering *ordering, uint32_t wave, unsigned lane,
                                         Region region, uint64_t time)
{
    const WaveOrder *order = &ordering->waves[wave];
    return time < order->all_synced[region] || time < order->synced[region][lane];
}

#endif
