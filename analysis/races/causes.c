#include "analysis/races/causes.h"

typedef struct {
    const MemoryOp *op;
    uint64_t times[MAX_WAVES];
} Passed;

typedef struct {
    const MemoryOp *op;
    uint64_t group, time;
} PassedBefore;

struct FenceLog {
    uint64_t group;
    GPtrArray *passed;     // Passed, by this workgroup
    GHashTable *passed_at; // the same, by op
    GArray *history;       // PassedBefore: the releases of earlier workgroups
};

FenceLog *fence_log_new(void)
{
    FenceLog *log = g_new(FenceLog, 1);
    *log = (FenceLog){.passed = g_ptr_array_new_with_free_func(g_free),
                      .passed_at = g_hash_table_new(NULL, NULL),
                      .history = g_array_new(false, false, sizeof(PassedBefore))};
    return log;
}

void fence_log_free(FenceLog *log)
{
    g_ptr_array_unref(log->passed);
    g_hash_table_unref(log->passed_at);
    g_array_unref(log->history);
    g_free(log);
}

void fence_log_start_group(FenceLog *log, uint64_t group)
{
    for (guint i = 0; i < log->passed->len; i++) {
        const Passed *passed = log->passed->pdata[i];
        PassedBefore entry = {passed->op, log->group};
        for (uint32_t wave = 0; wave < MAX_WAVES; wave++)
            entry.time = MAX(entry.time, passed->times[wave]);
        if (passed->op->order.releases)
            g_array_append_val(log->history, entry);
    }
    g_ptr_array_set_size(log->passed, 0);
    g_hash_table_remove_all(log->passed_at);
    log->group = group;
}

void fence_log_add(FenceLog *log, const MemoryOp *op, uint32_t wave, uint64_t time)
{
    Passed *passed = g_hash_table_lookup(log->passed_at, op);
    if (!passed) {
        passed = g_new0(Passed, 1);
        passed->op = op;
        g_ptr_array_add(log->passed, passed);
        g_hash_table_insert(log->passed_at, (void *)op, passed);
    }
    passed->times[wave] = time;
}

static bool is_wave_barrier(const MemoryOp *op)
{
    return !op->kind && !op->order.is_atomic;
}

RaceCause cause_at(CauseKind kind, const MemoryOp *op)
{
    return (RaceCause){kind, op->site, op->order,
                       op->kind              ? SYNC_ATOMIC
                       : is_wave_barrier(op) ? SYNC_WAVE_BARRIER
                       : op->is_of_barrier   ? SYNC_BARRIER
                                             : SYNC_FENCE};
}

// The ops on one side of a hand-off: one that suffices, and the nearest miss.
typedef struct {
    const MemoryOp *enough, *miss;
} Suspects;

static unsigned nearness(const MemoryOp *op, const Unordered *pair)
{
    return 4 * scope_reaches(op->order.scope, pair->distance) +
           2 * scope_reaches(op->order.scope, SCOPE_WORKGROUP) + !op->is_of_barrier;
}

static void consider(Suspects *suspects, const MemoryOp *op, const Unordered *pair)
{
    if (scope_reaches(op->order.scope, pair->distance) && order_covers(op->order, pair->region))
        suspects->enough = op;
    else if (!suspects->miss || nearness(op, pair) > nearness(suspects->miss, pair))
        suspects->miss = op;
}

static Suspects find_releases(const FenceLog *log, const Unordered *pair)
{
    Suspects suspects = {0};
    Moment earlier = pair->earlier;
    for (guint i = 0; earlier.group != log->group && i < log->history->len; i++) {
        const PassedBefore *entry = &g_array_index(log->history, PassedBefore, i);
        if (entry->group == earlier.group && entry->time > earlier.time)
            consider(&suspects, entry->op, pair);
    }
    for (guint i = 0; earlier.group == log->group && i < log->passed->len; i++) {
        const Passed *passed = log->passed->pdata[i];
        const MemoryOp *op = passed->op;
        if ((op->order.releases || is_wave_barrier(op)) &&
            passed->times[earlier.wave] > earlier.time &&
            (!op->is_of_barrier || pair->has_barrier_between))
            consider(&suspects, op, pair);
    }
    return suspects;
}

static Suspects find_acquires(const FenceLog *log, const Unordered *pair)
{
    Suspects suspects = {0};
    for (guint i = 0; i < log->passed->len; i++) {
        const Passed *passed = log->passed->pdata[i];
        if (passed->op->order.acquires && passed->times[pair->wave] > pair->earlier.time)
            consider(&suspects, passed->op, pair);
    }
    return suspects;
}

static RaceCause blame(const MemoryOp *miss, const Unordered *pair)
{
    if (!miss)
        return (RaceCause){CAUSE_NONE};
    return cause_at(scope_reaches(miss->order.scope, pair->distance) ? CAUSE_SPACE : CAUSE_SCOPE,
                    miss);
}

RaceCause fence_log_explain(const FenceLog *log, const Unordered *pair)
{
    Suspects releases = find_releases(log, pair), acquires = find_acquires(log, pair);
    const MemoryOp *release = releases.enough;
    if (pair->distance == SCOPE_WAVE && (release || acquires.enough))
        return cause_at(CAUSE_INACTIVE_LANE, release ? release : acquires.enough);
    if (!release)
        return blame(releases.miss, pair);
    if (!acquires.enough && acquires.miss &&
        (pair->lacks_only_acquire || pair->has_barrier_between))
        return blame(acquires.miss, pair);
    if (release->order.is_one_space && !pair->lacks_only_acquire)
        return release->kind ? (RaceCause){CAUSE_NONE} : cause_at(CAUSE_ONE_SPACE, release);
    if (acquires.enough && acquires.enough->order.is_one_space && !acquires.enough->kind)
        return cause_at(CAUSE_ONE_SPACE, acquires.enough);
    return pair->lacks_only_acquire ? cause_at(CAUSE_NO_ACQUIRE, release) : (RaceCause){CAUSE_NONE};
}
