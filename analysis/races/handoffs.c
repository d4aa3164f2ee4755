#include "analysis/races/handoffs.h"

// How far a hand-off goes. One between workgroups goes within each of them too.
typedef enum { WITHIN_GROUP, BETWEEN_GROUPS, REACH_COUNT } Reach;

// A release that is allocated only once a flag takes it, since most fences are those of barriers.
typedef struct {
    Release value; // empty if its time is 0
    const Release *kept;
} Snapshot;

// A wave's part in the hand-offs of one reach. The arrays are by the region of the flag.
typedef struct {
    Snapshot fenced[SHARED_REGIONS];     // what its relaxed writes hand on
    const Release *seen[SHARED_REGIONS]; // what its next acquire fence will add
    const Release *last_flag; // what the flag it last used held then, so that spinning adds nothing
    Release *written;         // what it last put in a flag
} Channel;

typedef struct {
    uint64_t ordered_time;   // barriers hand on what it did before this
    uint64_t acquired_time;  // of the last barrier that it has acquired from
    uint64_t released_time;  // of its last release fence
    uint64_t signalled_time; // that time when it signalled
    bool has_signalled;
    const Release *known;     // what it has acquired from flags
    Release own;              // its last release, while that is still up to date but for flags
    const Release *last_kept; // the snapshot that was last allocated
    Channel channels[REACH_COUNT];
    ReleaseWalk known_walk, seen_walk;
} WaveHandoffs;

struct Handoffs {
    Region region;
    uint32_t wave_count;
    WaveHandoffs *waves;
    uint64_t group;
    bool is_used; // the region, by this workgroup; unused local memory has nothing to hand on
    uint64_t barrier_time, ordered_time; // of the last barrier, and the latest of the waves' times
    const Release *known;                // by any wave at that barrier
    const Release *fenced;               // by any wave before it, for other workgroups
    GHashTable *flags[REACH_COUNT][SHARED_REGIONS]; // an address to the Release that it holds
    GPtrArray *pool;
};

Handoffs *handoffs_new(Region region, uint32_t wave_count)
{
    Handoffs *handoffs = g_new(Handoffs, 1);
    *handoffs = (Handoffs){region, wave_count, g_new0(WaveHandoffs, wave_count),
                           .pool = g_ptr_array_new_with_free_func(g_free)};
    for (Reach reach = 0; reach < REACH_COUNT; reach++)
        for (Region at = 0; at <= REGION_LOCAL; at++)
            handoffs->flags[reach][at] = g_hash_table_new(NULL, NULL);
    return handoffs;
}

void handoffs_start_group(Handoffs *handoffs, uint64_t group)
{
    for (uint32_t wave = 0; wave < handoffs->wave_count; wave++) {
        release_walk_clear(&handoffs->waves[wave].known_walk);
        release_walk_clear(&handoffs->waves[wave].seen_walk);
        handoffs->waves[wave] = (WaveHandoffs){0};
    }
    for (Region at = 0; at <= REGION_LOCAL; at++)
        g_hash_table_remove_all(handoffs->flags[WITHIN_GROUP][at]);
    if (!g_hash_table_size(handoffs->flags[BETWEEN_GROUPS][REGION_GLOBAL]))
        g_ptr_array_set_size(handoffs->pool, 0);
    handoffs->group = group;
    handoffs->is_used = false;
    handoffs->barrier_time = handoffs->ordered_time = 0;
    handoffs->known = handoffs->fenced = NULL;
}

void handoffs_free(Handoffs *handoffs)
{
    handoffs_start_group(handoffs, 0);
    for (Reach reach = 0; reach < REACH_COUNT; reach++)
        for (Region at = 0; at <= REGION_LOCAL; at++)
            g_hash_table_unref(handoffs->flags[reach][at]);
    g_ptr_array_unref(handoffs->pool);
    g_free(handoffs->waves);
    g_free(handoffs);
}

// The first reach that a scope does not have, through a flag in the region `at`.
static Reach reach_limit(const Handoffs *handoffs, MemoryScope scope, Region at)
{
    if (scope_reaches(scope, SCOPE_AGENT) && at == REGION_GLOBAL &&
        handoffs->region == REGION_GLOBAL)
        return REACH_COUNT;
    return scope_reaches(scope, SCOPE_WORKGROUP) ? BETWEEN_GROUPS : WITHIN_GROUP;
}

// Whether an acquire or a release orders this region through a flag in the region `at`.
static bool applies(const Handoffs *handoffs, MemoryOrder order, Region at)
{
    return order_covers(order, handoffs->region) && scope_reaches(order.scope, SCOPE_WORKGROUP) &&
           (!order.is_one_space || at == handoffs->region);
}

static void learn(Handoffs *handoffs, WaveHandoffs *self, const Release *release)
{
    if (!release)
        return;
    self->known = release_join(handoffs->pool, release, self->known);
    self->own.plain_time = 0;
}

static void acquire(Handoffs *handoffs, WaveHandoffs *self, MemoryOrder order)
{
    if (applies(handoffs, order, handoffs->region) &&
        self->acquired_time != handoffs->barrier_time) {
        self->acquired_time = handoffs->barrier_time;
        self->own.plain_time = 0;
        learn(handoffs, self, handoffs->known);
    }
    for (Region at = 0; at <= REGION_LOCAL; at++)
        for (Reach reach = 0;
             applies(handoffs, order, at) && reach < reach_limit(handoffs, order.scope, at);
             reach++)
            learn(handoffs, self, g_steal_pointer(&self->channels[reach].seen[at]));
}

static Snapshot take_snapshot(const Handoffs *handoffs, uint32_t wave, uint64_t time)
{
    WaveHandoffs *self = &handoffs->waves[wave];
    if (!self->own.plain_time)
        self->own = (Release){.newer = handoffs->fenced,
                              .older = self->known,
                              .group = handoffs->group,
                              .wave = wave,
                              .plain_time = time,
                              .flag_time = time,
                              .barrier_time = MIN(self->acquired_time, handoffs->ordered_time)};
    return (Snapshot){self->own};
}

static const Release *keep_snapshot(Handoffs *handoffs, WaveHandoffs *self, Snapshot *snapshot)
{
    if (snapshot->kept || !snapshot->value.plain_time)
        return snapshot->kept;
    if (!self->last_kept || self->last_kept->plain_time != snapshot->value.plain_time ||
        self->last_kept->older != snapshot->value.older)
        self->last_kept = release_keep(handoffs->pool, snapshot->value);
    return snapshot->kept = self->last_kept;
}

void handoffs_plain_access(Handoffs *handoffs, uint32_t wave)
{
    handoffs->waves[wave].own.plain_time = 0;
    handoffs->is_used = true;
}

void handoffs_fence(Handoffs *handoffs, uint32_t wave, MemoryOrder order, uint64_t time)
{
    WaveHandoffs *self = &handoffs->waves[wave];
    if (order.acquires)
        acquire(handoffs, self, order);
    if (!order.releases || !applies(handoffs, order, handoffs->region))
        return;
    self->released_time = time;
    Snapshot snapshot = take_snapshot(handoffs, wave, time);
    for (Region at = 0; at <= REGION_LOCAL; at++)
        for (Reach reach = 0;
             applies(handoffs, order, at) && reach < reach_limit(handoffs, order.scope, at);
             reach++)
            self->channels[reach].fenced[at] = snapshot;
}

void handoffs_read_flag(Handoffs *handoffs, uint32_t wave, Address flag, MemoryOrder order)
{
    WaveHandoffs *self = &handoffs->waves[wave];
    handoffs->is_used |= flag.region == handoffs->region;
    for (Reach reach = 0; reach < reach_limit(handoffs, order.scope, flag.region); reach++) {
        Channel *channel = &self->channels[reach];
        GHashTable *flags = handoffs->flags[reach][flag.region];
        const Release *held = g_hash_table_size(flags)
                                  ? g_hash_table_lookup(flags, GSIZE_TO_POINTER(flag.value))
                                  : NULL;
        if (held != channel->last_flag)
            channel->seen[flag.region] =
                release_join(handoffs->pool, held, channel->seen[flag.region]);
        channel->last_flag = held;
        // What another wave has read must no longer change.
        if (held && held->wave != wave)
            handoffs->waves[held->wave].channels[reach].written = NULL;
    }
    if (order.acquires)
        acquire(handoffs, self, order);
}

// The write to a flag goes with what it hands on, so that the taker may reset the flag.
static void add_to_flag(Handoffs *handoffs, Channel *channel, GHashTable *flags, uint64_t address,
                        Release write)
{
    write.older = g_hash_table_lookup(flags, GSIZE_TO_POINTER(address));
    if (write.older && write.older == channel->written && channel->written->newer == write.newer) {
        channel->written->flag_time = write.flag_time;
        return;
    }
    channel->written = release_keep(handoffs->pool, write);
    g_hash_table_insert(flags, GSIZE_TO_POINTER(address), channel->written);
    if (write.older == channel->last_flag)
        channel->last_flag = channel->written;
}

void handoffs_write_flag(Handoffs *handoffs, uint32_t wave, Address flag, MemoryOrder order,
                         uint64_t time)
{
    WaveHandoffs *self = &handoffs->waves[wave];
    handoffs->is_used |= flag.region == handoffs->region;
    if (!handoffs->is_used && handoffs->region == REGION_LOCAL)
        return;
    bool releases = order.releases && applies(handoffs, order, flag.region);
    for (Reach reach = 0; reach < reach_limit(handoffs, order.scope, flag.region); reach++) {
        Channel *channel = &self->channels[reach];
        const Release *given =
            keep_snapshot(handoffs, self,
                          releases ? (Snapshot[]){take_snapshot(handoffs, wave, time)}
                                   : &channel->fenced[flag.region]);
        if (given)
            add_to_flag(
                handoffs, channel, handoffs->flags[reach][flag.region], flag.value,
                (Release){
                    .newer = given, .group = handoffs->group, .wave = wave, .flag_time = time});
    }
}

void handoffs_signal(Handoffs *handoffs, uint32_t wave)
{
    WaveHandoffs *self = &handoffs->waves[wave];
    self->signalled_time = self->released_time;
    self->has_signalled = true;
}

// One wave's fence before a barrier also serves another's flag after it, and one wave's flag
// another's fence. The GPU orders those, and kernels that count finished workgroups rely on it.
static void share_between_groups(Handoffs *handoffs)
{
    WaveHandoffs *end = handoffs->waves + handoffs->wave_count;
    const Release *fenced = NULL, *seen = NULL;
    for (WaveHandoffs *self = handoffs->waves; self < end; self++) {
        Channel *channel = &self->channels[BETWEEN_GROUPS];
        fenced = release_join(
            handoffs->pool, keep_snapshot(handoffs, self, &channel->fenced[REGION_GLOBAL]), fenced);
        seen = release_join(handoffs->pool, channel->seen[REGION_GLOBAL], seen);
    }
    handoffs->fenced = fenced;
    for (WaveHandoffs *self = handoffs->waves; self < end; self++) {
        Channel *channel = &self->channels[BETWEEN_GROUPS];
        channel->fenced[REGION_GLOBAL] = (Snapshot){.kept = fenced};
        channel->seen[REGION_GLOBAL] = seen;
        channel->written = NULL;
    }
}

void handoffs_barrier(Handoffs *handoffs, uint64_t time)
{
    handoffs->barrier_time = time;
    handoffs->known = NULL;
    for (uint32_t wave = 0; wave < handoffs->wave_count; wave++) {
        WaveHandoffs *self = &handoffs->waves[wave];
        // A wave that has ended has nothing left to wait for.
        self->ordered_time = self->has_signalled ? self->signalled_time : time;
        self->has_signalled = false;
        self->own.plain_time = 0;
        handoffs->ordered_time = MAX(handoffs->ordered_time, self->ordered_time);
        handoffs->known = release_join(handoffs->pool, self->known, handoffs->known);
        // Flags need not hand on what the barrier does.
        for (Region at = 0; at <= REGION_LOCAL; at++)
            if (self->channels[WITHIN_GROUP].fenced[at].value.plain_time <= self->ordered_time)
                self->channels[WITHIN_GROUP].fenced[at] = (Snapshot){0};
    }
    share_between_groups(handoffs);
}

bool handoffs_barrier_orders(const Handoffs *handoffs, uint64_t time, uint32_t other, uint32_t wave)
{
    return time < handoffs->waves[other].ordered_time && time < handoffs->waves[wave].acquired_time;
}

bool handoffs_have_ordered(Handoffs *handoffs, Moment earlier, uint32_t wave)
{
    WaveHandoffs *self = &handoffs->waves[wave];
    return release_walk_covers(&self->known_walk, self->known, earlier);
}

bool handoffs_would_order(Handoffs *handoffs, Moment earlier, uint32_t wave)
{
    WaveHandoffs *self = &handoffs->waves[wave];
    for (Reach reach = 0; reach < REACH_COUNT; reach++)
        for (Region at = 0; at <= REGION_LOCAL; at++)
            if (release_walk_covers(&self->seen_walk, self->channels[reach].seen[at], earlier))
                return true;
    return release_walk_covers(&self->seen_walk, handoffs->known, earlier);
}
