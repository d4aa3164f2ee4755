// Vector clocks would cost a word per wave of the launch at each hand-off. Instead, releases form a
// graph, and a wave reads the part behind it only when it must be ordered after some access.
#include "analysis/races/ordering.h"

// All that a wave had done or learnt when it released; or, with no times, the union of two.
typedef struct Release {
    const struct Release *newer, *older;
    uint32_t wave;
    uint64_t plain_time, atomic_time, barrier_time;
} Release;

typedef struct {
    const Release *known;     // what it has acquired
    const Release *seen;      // what its next acquire fence will add
    const Release *fenced;    // what its relaxed writes hand on
    Release *own;             // its last release, while that is still up to date but for atomics
    const Release *last_flag; // what the flag it last used held then, so that spinning adds nothing
    Release *written;         // what it last put in a flag
    uint64_t fence_time;
    uint64_t signal_time;  // 0 if it has not signalled since the last barrier
    uint64_t ordered_time; // barriers order what it did before this
    // The reading of `known` so far:
    GPtrArray *unread;
    GHashTable *visited;
    GHashTable *by_wave[2], *by_group; // the latest times: of plain accesses, atomics and barriers
} WaveOrder;

struct Ordering {
    uint64_t time, barrier_time;
    uint32_t group, waves_per_group;
    WaveOrder *waves;     // of the current group
    GHashTable *flags[2]; // global and local: an address to the Release that it holds
    GPtrArray *releases;
};

Ordering *ordering_new(uint32_t waves_per_group)
{
    Ordering *ordering = g_new(Ordering, 1);
    *ordering = (Ordering){.waves_per_group = waves_per_group,
                           .waves = g_new0(WaveOrder, waves_per_group),
                           .flags = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                           .releases = g_ptr_array_new_with_free_func(g_free)};
    return ordering;
}

static void forget_group(Ordering *ordering)
{
    for (WaveOrder *wave = ordering->waves; wave < ordering->waves + ordering->waves_per_group;
         wave++) {
        g_clear_pointer(&wave->unread, g_ptr_array_unref);
        g_clear_pointer(&wave->visited, g_hash_table_unref);
        g_clear_pointer(&wave->by_wave[false], g_hash_table_unref);
        g_clear_pointer(&wave->by_wave[true], g_hash_table_unref);
        g_clear_pointer(&wave->by_group, g_hash_table_unref);
        *wave = (WaveOrder){0};
    }
    g_hash_table_remove_all(ordering->flags[true]);
    ordering->barrier_time = 0;
}

void ordering_free(Ordering *ordering)
{
    forget_group(ordering);
    g_hash_table_unref(ordering->flags[false]);
    g_hash_table_unref(ordering->flags[true]);
    g_ptr_array_unref(ordering->releases);
    g_free(ordering->waves);
    g_free(ordering);
}

static WaveOrder *order_of(Ordering *ordering, uint32_t wave)
{
    if (wave / ordering->waves_per_group != ordering->group)
        forget_group(ordering);
    ordering->group = wave / ordering->waves_per_group;
    return &ordering->waves[wave % ordering->waves_per_group];
}

static Release *keep(Ordering *ordering, Release release)
{
    Release *kept = g_memdup2(&release, sizeof release);
    g_ptr_array_add(ordering->releases, kept);
    return kept;
}

static const Release *join(Ordering *ordering, const Release *newer, const Release *older)
{
    if (!newer || !older)
        return newer ? newer : older;
    if (newer == older || newer == older->newer)
        return older;
    return keep(ordering, (Release){newer, older});
}

static void acquire(Ordering *ordering, WaveOrder *order)
{
    if (!order->seen)
        return;
    order->known = join(ordering, order->seen, order->known);
    order->seen = NULL;
    order->own = NULL;
}

static const Release *release(Ordering *ordering, uint32_t wave)
{
    WaveOrder *order = order_of(ordering, wave);
    if (!order->own)
        order->own = keep(ordering, (Release){.older = order->known,
                                              .wave = wave,
                                              .plain_time = ordering->time,
                                              .atomic_time = ordering->time,
                                              .barrier_time = ordering->barrier_time});

    return order->own;
}

Moment ordering_now(Ordering *ordering, uint32_t wave, bool is_atomic)
{
    WaveOrder *order = order_of(ordering, wave);
    if (!is_atomic)
        order->own = NULL;
    return (Moment){++ordering->time, wave, is_atomic};
}

void ordering_fence(Ordering *ordering, uint32_t wave, Strength strength)
{
    WaveOrder *order = order_of(ordering, wave);
    order->fence_time = ++ordering->time;
    if (strength.acquires)
        acquire(ordering, order);
    if (strength.releases)
        order->fenced = release(ordering, wave);
}

void ordering_signal(Ordering *ordering, uint32_t wave)
{
    order_of(ordering, wave)->signal_time = ++ordering->time;
}

// One wave's fence before the barrier also serves another's flag after it.
void ordering_barrier(Ordering *ordering, uint32_t wave)
{
    order_of(ordering, wave);
    WaveOrder *end = ordering->waves + ordering->waves_per_group;
    const Release *known = NULL, *fenced = NULL;
    ordering->barrier_time = ++ordering->time;
    for (WaveOrder *order = ordering->waves; order < end; order++) {
        // Barriers stand between fences, which acquire what any wave saw before.
        acquire(ordering, order);
        known = join(ordering, order->known, known);
        fenced = order->fenced ? order->fenced : fenced;
    }
    if (fenced)
        fenced =
            keep(ordering,
                 (Release){.older = known, .wave = wave, .barrier_time = ordering->barrier_time});
    for (WaveOrder *order = ordering->waves; order < end; order++) {
        order->known = known;
        order->fenced = fenced;
        order->ordered_time = order->signal_time ? order->signal_time : ordering->barrier_time;
        order->signal_time = 0;
        order->own = NULL;
    }
}

void ordering_read_flag(Ordering *ordering, uint32_t wave, uint64_t address, bool is_local,
                        bool acquires)
{
    WaveOrder *order = order_of(ordering, wave);
    const Release *held = g_hash_table_lookup(ordering->flags[is_local], GSIZE_TO_POINTER(address));
    if (held != order->last_flag)
        order->seen = join(ordering, held, order->seen);
    order->last_flag = held;
    // What another wave has read must no longer change.
    if (held && held->newer->wave != wave)
        ordering->waves[held->newer->wave % ordering->waves_per_group].written = NULL;
    if (acquires)
        acquire(ordering, order);
}

void ordering_write_flag(Ordering *ordering, uint32_t wave, uint64_t address, bool is_local,
                         bool releases)
{
    WaveOrder *order = order_of(ordering, wave);
    const Release *given = releases ? release(ordering, wave) : order->fenced;
    if (!given)
        return;
    const Release *held = g_hash_table_lookup(ordering->flags[is_local], GSIZE_TO_POINTER(address));
    // The write to a flag goes with what it hands on, so that the taker may reset the flag.
    if (!order->written || order->written->older != given || !held || held->newer != order->written)
        order->written = keep(ordering, (Release){.older = given, .wave = wave});
    order->written->atomic_time = ordering->time;
    const Release *both = held && held->newer == order->written
                              ? held
                              : keep(ordering, (Release){order->written, held});
    g_hash_table_insert(ordering->flags[is_local], GSIZE_TO_POINTER(address), (void *)both);
    if (held == order->last_flag)
        order->last_flag = both;
}

bool ordering_has_fenced(Ordering *ordering, uint32_t wave)
{
    return order_of(ordering, wave)->fenced;
}

bool ordering_is_fenced_off(const Ordering *ordering, Moment earlier)
{
    const WaveOrder *order = &ordering->waves[earlier.wave % ordering->waves_per_group];
    return earlier.time < MAX(ordering->barrier_time, order->fence_time);
}

bool ordering_is_plainly_before(const Ordering *ordering, Moment earlier, uint32_t wave)
{
    return !earlier.time || earlier.wave == wave ||
           (earlier.wave / ordering->waves_per_group == ordering->group &&
            earlier.time < ordering->waves[earlier.wave % ordering->waves_per_group].ordered_time);
}

static void raise_time(GHashTable *times, uint32_t key, uint64_t time)
{
    if (time > GPOINTER_TO_SIZE(g_hash_table_lookup(times, GUINT_TO_POINTER(key))))
        g_hash_table_insert(times, GUINT_TO_POINTER(key), GSIZE_TO_POINTER(time));
}

static bool reaches(GHashTable *times, uint32_t key, uint64_t time)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(times, GUINT_TO_POINTER(key))) >= time;
}

static void read_release(const Ordering *ordering, WaveOrder *order, const Release *next)
{
    if (!next || !g_hash_table_add(order->visited, (void *)next))
        return;
    raise_time(order->by_wave[false], next->wave, next->plain_time);
    raise_time(order->by_wave[true], next->wave, next->atomic_time);
    raise_time(order->by_group, next->wave / ordering->waves_per_group, next->barrier_time);
    g_ptr_array_add(order->unread, (void *)next->older);
    g_ptr_array_add(order->unread, (void *)next->newer);
}

bool ordering_is_before(Ordering *ordering, Moment earlier, uint32_t wave)
{
    WaveOrder *order = order_of(ordering, wave);
    if (ordering_is_plainly_before(ordering, earlier, wave))
        return true;
    if (!order->known)
        return false;
    if (!order->unread) {
        order->unread = g_ptr_array_new();
        order->visited = g_hash_table_new(NULL, NULL);
        order->by_wave[false] = g_hash_table_new(NULL, NULL);
        order->by_wave[true] = g_hash_table_new(NULL, NULL);
        order->by_group = g_hash_table_new(NULL, NULL);
    }
    read_release(ordering, order, order->known);
    while (!reaches(order->by_wave[earlier.is_atomic], earlier.wave, earlier.time) &&
           !reaches(order->by_group, earlier.wave / ordering->waves_per_group, earlier.time)) {
        if (!order->unread->len)
            return false;
        read_release(ordering, order,
                     g_ptr_array_steal_index(order->unread, order->unread->len - 1));
    }
    return true;
}
