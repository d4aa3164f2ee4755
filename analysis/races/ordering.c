#include "analysis/races/ordering.h"

typedef struct {
    uint64_t time, group;
} GroupStart;

Ordering *ordering_new(uint32_t wave_count, MemoryScope bare_scope)
{
    Ordering *ordering = g_new(Ordering, 1);
    *ordering = (Ordering){.wave_count = wave_count,
                           .bare_scope = bare_scope,
                           .waves = g_new0(WaveOrder, wave_count),
                           .handoffs = {handoffs_new(REGION_GLOBAL, wave_count),
                                        handoffs_new(REGION_LOCAL, wave_count)},
                           .starts = g_array_new(false, false, sizeof(GroupStart))};
    return ordering;
}

void ordering_free(Ordering *ordering)
{
    handoffs_free(ordering->handoffs[REGION_GLOBAL]);
    handoffs_free(ordering->handoffs[REGION_LOCAL]);
    g_array_unref(ordering->starts);
    g_free(ordering->waves);
    g_free(ordering);
}

// The times of earlier workgroups are all before this one's accesses, so they may stay.
void ordering_start_group(Ordering *ordering, uint64_t group)
{
    ordering->group = group;
    ordering->group_start = ++ordering->time;
    g_array_append_vals(ordering->starts, &(GroupStart){ordering->time, group}, 1);
    for (Region region = 0; region <= REGION_LOCAL; region++)
        handoffs_start_group(ordering->handoffs[region], group);
    for (WaveOrder *order = ordering->waves; order < ordering->waves + ordering->wave_count;
         order++) {
        order->release = NULL;
        order->fenced_scope = SCOPE_LANE;
        order->stage = AWAY_FROM_BARRIER;
    }
}

uint64_t ordering_group_at(const Ordering *ordering, uint64_t time)
{
    const GroupStart *starts = (const GroupStart *)ordering->starts->data;
    guint low = 0, high = ordering->starts->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(starts[middle].time <= time ? &low : &high) = middle;
    }
    return starts[low].group;
}

static void pass_fence(Ordering *ordering, uint32_t wave, MemoryOrder order)
{
    for (Region region = 0; region <= REGION_LOCAL; region++)
        handoffs_fence(ordering->handoffs[region], wave, order, ordering->time);
}

// A wave does something else than acquire, so its last barrier has no fence after it, if it still
// waits for one.
static WaveOrder *move_on(Ordering *ordering, uint32_t wave)
{
    WaveOrder *order = &ordering->waves[wave];
    if (order->stage != AWAY_FROM_BARRIER)
        pass_fence(ordering, wave, (MemoryOrder){.acquires = true, .scope = ordering->bare_scope});
    order->stage = AWAY_FROM_BARRIER;
    order->release = NULL;
    ordering->time++;
    return order;
}

void ordering_start_access(Ordering *ordering, uint32_t wave)
{
    move_on(ordering, wave);
}

void ordering_exchange(Ordering *ordering, uint32_t wave)
{
    ordering->waves[wave].exchange_time = ++ordering->time;
}

static void sync_lanes(Ordering *ordering, WaveOrder *order, Mask lanes, MemoryOrder fence)
{
    for (Region region = 0; region <= REGION_LOCAL; region++) {
        if (fence.scope == SCOPE_LANE || !order_covers(fence, region))
            continue;
        if (lanes == ~(Mask)0)
            order->all_synced[region] = ordering->time;
        else
            FOR_EACH_LANE (lane, lanes)
                order->synced[region][lane] = ordering->time;
    }
}

void ordering_fence(Ordering *ordering, uint32_t wave, Mask lanes, MemoryOp *fence)
{
    WaveOrder *order = &ordering->waves[wave];
    bool ends_barrier = order->stage == AFTER_FENCED_BARRIER && fence->order.acquires;
    if (ends_barrier) {
        order->stage = AWAY_FROM_BARRIER;
        fence->is_of_barrier = true;
    }
    move_on(ordering, wave);
    sync_lanes(ordering, order, lanes, fence->order);
    pass_fence(ordering, wave, fence->order);
    if (!fence->order.releases)
        return;
    order->release = fence;
    order->earlier_scope = order->fenced_scope;
    if (!ends_barrier || scope_reaches(fence->order.scope, SCOPE_AGENT))
        order->fenced_scope = MIN(order->fenced_scope, fence->order.scope);
}

void ordering_signal(Ordering *ordering, uint32_t wave)
{
    MemoryOp *release = ordering->waves[wave].release;
    WaveOrder *order = move_on(ordering, wave);
    order->signalled_bare = !release;
    if (release) {
        release->is_of_barrier = true;
        if (!scope_reaches(release->order.scope, SCOPE_AGENT))
            order->fenced_scope = order->earlier_scope;
    } else {
        MemoryOrder implied = {.releases = true, .scope = SCOPE_WORKGROUP};
        sync_lanes(ordering, order, ~(Mask)0, implied);
        pass_fence(ordering, wave, implied);
    }
    for (Region region = 0; region <= REGION_LOCAL; region++)
        handoffs_signal(ordering->handoffs[region], wave);
}

void ordering_barrier(Ordering *ordering)
{
    ordering->barrier_time = ++ordering->time;
    for (Region region = 0; region <= REGION_LOCAL; region++)
        handoffs_barrier(ordering->handoffs[region], ordering->time);
    WaveOrder *end = ordering->waves + ordering->wave_count;
    MemoryScope widest = SCOPE_LANE;
    for (WaveOrder *order = ordering->waves; order < end; order++)
        widest = MIN(widest, order->fenced_scope);
    for (WaveOrder *order = ordering->waves; order < end; order++) {
        order->fenced_scope = widest;
        order->stage = order->signalled_bare ? AFTER_BARE_BARRIER : AFTER_FENCED_BARRIER;
    }
}

void ordering_read_flag(Ordering *ordering, uint32_t wave, unsigned lane, Address flag,
                        MemoryOrder order)
{
    for (Region region = 0; region <= REGION_LOCAL; region++)
        handoffs_read_flag(ordering->handoffs[region], wave, flag, order);
    if (order.acquires)
        sync_lanes(ordering, &ordering->waves[wave], lane_bit(lane), order);
}

void ordering_write_flag(Ordering *ordering, uint32_t wave, Address flag, MemoryOrder order)
{
    for (Region region = 0; region <= REGION_LOCAL; region++)
        handoffs_write_flag(ordering->handoffs[region], wave, flag, order, ordering->time);
}
