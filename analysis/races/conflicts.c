#include "analysis/races/conflicts.h"

// An access on its way through the cells that it covers.
typedef struct {
    Detector *detector;
    const Wave *wave;
    const Access *access;
    const MemoryOp *op;
    Region region;
    Stamp stamp;
    uint64_t offset; // of the current cell
} Probe;

static const MemoryOp *op_of(const Probe *now, Stamp stamp)
{
    return op_table_get(&now->detector->ops, stamp.op);
}

// The narrowest scope that includes both work-items.
static inline MemoryScope distance_to(const Probe *now, Stamp earlier)
{
    if (earlier.time < now->detector->ordering->group_start)
        return SCOPE_AGENT;
    if (earlier.wave != now->stamp.wave)
        return SCOPE_WORKGROUP;
    return earlier.low == now->stamp.low && earlier.high == now->stamp.low ? SCOPE_LANE
                                                                           : SCOPE_WAVE;
}

static bool spans_lane(Stamp stamp, unsigned lane)
{
    return stamp.low <= lane && lane <= stamp.high;
}

// A wave runs in step, so its lanes race only where the compiler may move an access.
static bool are_lanes_ordered(const Probe *now, Stamp earlier)
{
    const Ordering *ordering = now->detector->ordering;
    if (ordering_lane_follows(ordering, earlier.wave, now->stamp.low, now->region, earlier.time))
        return true;
    if (now->detector->rule != RACES_OF_MODEL)
        return now->detector->rule != RACES_OF_ORDER || earlier.time < ordering->barrier_time;
    const MemoryOp *op = op_of(now, earlier);
    MemoryOrder first = op->order, second = now->op->order;
    if (first.is_atomic && second.is_atomic)
        return false;
    if (op->is_assembly || now->op->is_assembly ||
        ((first.is_atomic || first.is_volatile) && (second.is_atomic || second.is_volatile)))
        return true;
    // A cross-lane operation waits for the loads that give its operands.
    if (op->kind == ACCESS_READ)
        return earlier.time < ordering->waves[earlier.wave].exchange_time;
    // This lane stored the same value.
    return !op->is_flag && spans_lane(earlier, now->stamp.low);
}

// Whether an earlier access cannot race with this one, as far as that is cheap to see. Each
// workgroup has its own local memory.
static inline bool is_plainly_ordered(const Probe *now, Stamp earlier)
{
    if (!earlier.time)
        return true;
    switch (distance_to(now, earlier)) {
    case SCOPE_LANE: return true;
    case SCOPE_WAVE: return are_lanes_ordered(now, earlier);
    case SCOPE_WORKGROUP:
        return handoffs_barrier_orders(now->detector->ordering->handoffs[now->region], earlier.time,
                                       earlier.wave, now->stamp.wave);
    default: return now->region == REGION_LOCAL;
    }
}

// Whether a store leaves `size` of its bytes, from `offset` in the object on, as they are.
static bool changes_nothing(const Access *access, uint64_t offset, unsigned size)
{
    if (access->kind != ACCESS_WRITE)
        return false;
    Lane old = object_read(access->object, offset, size, access->lane, 0);
    return is_defined(old) &&
           old.bits == (access->value.bits >> 8 * (offset - access->offset) & low_bits(8 * size));
}

// The same for a whole store. For an author, bits such as padding that are undefined in both count
// as equal.
static bool stores_same_value(const Probe *now)
{
    const Access *access = now->access;
    if (now->detector->rule != RACES_OF_MODEL || access->kind != ACCESS_WRITE ||
        is_defined(access->value))
        return changes_nothing(access, access->offset, access->size);
    Lane old = object_read(access->object, access->offset, access->size, access->lane, 0),
         new = access->value;
    return old.marks & new.marks & MARK_POISON ||
           (old.undefined && !((old.bits ^ new.bits) & ~(old.undefined & new.undefined)));
}

static Moment moment_of(const Probe *now, Stamp stamp)
{
    return (Moment){stamp.time, ordering_group_at(now->detector->ordering, stamp.time), stamp.wave,
                    op_of(now, stamp)->is_flag};
}

static RaceParty party_of(const Probe *now, Stamp stamp, unsigned lane)
{
    const MemoryOp *op = op_of(now, stamp);
    return (RaceParty){op->site,
                       op->kind,
                       op->is_flag || op->order.is_atomic,
                       op->order.is_volatile && !op->order.is_atomic,
                       moment_of(now, stamp).group,
                       stamp.wave,
                       lane};
}

static void report(const Probe *now, Stamp earlier, RaceCause cause)
{
    const Access *access = now->access;
    unsigned other = earlier.high != access->lane ? earlier.high : earlier.low;
    now->detector->found(now->detector->context,
                         &(Race){now->wave, access, now->offset,
                                 party_of(now, now->stamp, access->lane),
                                 party_of(now, earlier, other),
                                 changes_nothing(access, access->offset, access->size), cause});
}

typedef enum { PAIR_OF_WAVES, PAIR_OF_LANES, PAIR_IN_STEP, PAIR_BEFORE_SWAP } PairKind;

static uint64_t pair_key(PairKind kind, const MemoryOp *a, const MemoryOp *b)
{
    return (uint64_t)kind << 62 | (uint64_t)MAX(a->site_index, b->site_index) << 32 |
           MIN(a->site_index, b->site_index);
}

// False if the key was there already.
static bool add_key(GHashTable *keys, uint64_t key)
{
    return !g_hash_table_contains(keys, &key) &&
           g_hash_table_add(keys, g_memdup2(&key, sizeof key));
}

// A volatile load passes the caches by, as an acquire would make it. A store cannot overtake the
// atomics that its wave has seen, so the last workgroup may reset a counter.
static bool needs_no_acquire(const Probe *now, const MemoryOp *earlier)
{
    return now->op->order.is_volatile || (earlier->is_flag && now->op->kind == ACCESS_WRITE);
}

static bool is_handed_on(const Probe *now, Stamp earlier)
{
    Handoffs *handoffs = now->detector->ordering->handoffs[now->region];
    Moment moment = moment_of(now, earlier);
    return handoffs_have_ordered(handoffs, moment, now->stamp.wave) ||
           (now->detector->rule == RACES_OF_MODEL && needs_no_acquire(now, op_of(now, earlier)) &&
            handoffs_would_order(handoffs, moment, now->stamp.wave));
}

static RaceCause find_cause(const Probe *now, Stamp earlier)
{
    const Detector *detector = now->detector;
    if (!detector->fences)
        return (RaceCause){CAUSE_NONE};
    const MemoryOp *op = op_of(now, earlier);
    MemoryScope distance = distance_to(now, earlier);
    const MemoryOp *narrower = now->op->order.scope > op->order.scope ? now->op : op;
    if (op->is_flag && now->op->is_flag && narrower->order.is_atomic)
        return cause_at(CAUSE_SCOPE, narrower);
    Unordered pair = {moment_of(now, earlier), now->stamp.wave, now->region, distance,
                      distance != SCOPE_AGENT && earlier.time < detector->ordering->barrier_time};
    pair.lacks_only_acquire =
        handoffs_would_order(detector->ordering->handoffs[now->region], pair.earlier, pair.wave);
    return fence_log_explain(detector->fences, &pair);
}

// Atomics do not race if the scope of each includes the other's work-item.
static bool are_both_atomic(const Probe *now, Stamp earlier)
{
    const MemoryOp *op = op_of(now, earlier);
    return op->is_flag && now->op->is_flag &&
           scope_reaches(MAX(op->order.scope, now->op->order.scope), distance_to(now, earlier));
}

// Whether this lane was among those that stored to the cell last, and stores the same again.
static bool repeats_store(const Probe *now, Cell cell)
{
    Stamp write = cell_get(cell, SLOT_OF_WRITE);
    return write.time && distance_to(now, write) >= SCOPE_WAVE &&
           spans_lane(write, now->stamp.low) && stores_same_value(now);
}

// Many work-items may store one value; the outcome is the same in any order.
static bool is_harmless(const Probe *now, Cell cell, StampSlot slot, Stamp earlier)
{
    if (slot == SLOT_OF_WRITE)
        return now->detector->rule != RACES_DATA_STRICT && stores_same_value(now);
    return op_of(now, earlier)->kind == ACCESS_READ && distance_to(now, earlier) == SCOPE_WAVE &&
           repeats_store(now, cell);
}

// Whether other lanes' loads come first in any run of this code, and none of them also stores. Only
// a compiler that parts the lanes anew could then put the store first.
static bool follows_in_step(const Probe *now, Stamp load)
{
    Mask self = lane_bit(now->stamp.low),
         others = (Mask)(low_bits(load.high + 1) & ~low_bits(load.low)) & ~self;
    return op_of(now, load)->kind == ACCESS_READ && !(others & now->wave->exec) &&
           meetings_have_met(&now->detector->ordering->waves[load.wave].meetings,
                             self | lane_bit(load.low) | lane_bit(load.high), load.time);
}

static PairKind pair_kind(const Probe *now, Stamp earlier)
{
    const MemoryOp *op = op_of(now, earlier);
    if ((op->precedes_swap && now->op->order.is_atomic) ||
        (now->op->precedes_swap && op->order.is_atomic))
        return PAIR_BEFORE_SWAP;
    return distance_to(now, earlier) != SCOPE_WAVE ? PAIR_OF_WAVES
           : follows_in_step(now, earlier)         ? PAIR_IN_STEP
                                                   : PAIR_OF_LANES;
}

static void check_data_race(const Probe *now, Cell cell, StampSlot slot)
{
    Stamp earlier = cell_get(cell, slot);
    if (!earlier.time || !((now->op->kind | op_of(now, earlier)->kind) & ACCESS_WRITE) ||
        are_both_atomic(now, earlier) || is_plainly_ordered(now, earlier) ||
        is_harmless(now, cell, slot, earlier))
        return;
    PairKind kind = pair_kind(now, earlier);
    uint64_t key = pair_key(kind, now->op, op_of(now, earlier));
    if (g_hash_table_contains(now->detector->reported, &key) ||
        (distance_to(now, earlier) != SCOPE_WAVE && is_handed_on(now, earlier)))
        return;
    add_key(now->detector->reported, key);
    RaceCause cause =
        kind == PAIR_BEFORE_SWAP ? (RaceCause){CAUSE_BEFORE_SWAP} : find_cause(now, earlier);
    // An author who wrote a fence of the wrong kind did not mean to rely on the wave's step.
    if (kind == PAIR_IN_STEP && cause.kind != CAUSE_SPACE && cause.kind != CAUSE_SCOPE)
        cause = (RaceCause){CAUSE_ONLY_IN_STEP};
    report(now, earlier, cause);
}

static bool is_same_instruction(const Probe *now, Stamp earlier)
{
    return earlier.time == now->stamp.time && earlier.op == now->stamp.op;
}

// Whether this lane and others have loaded the cell since they were last ordered.
static bool lanes_have_loaded(const Probe *now, Cell cell)
{
    for (StampSlot slot = SLOT_OF_FLAG; slot <= SLOT_OF_SPARE_FLAG; slot++) {
        Stamp load = cell_get(cell, slot);
        if (load.time && op_of(now, load)->kind == ACCESS_READ &&
            distance_to(now, load) == SCOPE_WAVE && spans_lane(load, now->stamp.low) &&
            !ordering_lane_follows(now->detector->ordering, load.wave, now->stamp.low, now->region,
                                   load.time))
            return true;
    }
    return false;
}

static void check_collision(const Probe *now, Cell cell)
{
    Stamp other = cell_get(cell, now->op->is_flag ? SLOT_OF_FLAG : SLOT_OF_WRITE);
    if (!is_same_instruction(now, other) || distance_to(now, other) != SCOPE_WAVE)
        return;
    CauseKind kind = !stores_same_value(now) ? CAUSE_DIFFERENT_VALUES
                     : !now->op->is_assembly && lanes_have_loaded(now, cell) ? CAUSE_SAME_UPDATE
                                                                             : CAUSE_NONE;
    if (kind && add_key(now->detector->reported, pair_key(PAIR_IN_STEP, now->op, now->op)))
        report(now, other, (RaceCause){kind});
}

// Whether all that races with an earlier access from now on races with this one too. A later atomic
// does not stand for one that writes more, or has a narrower scope.
static inline bool supersedes(const Probe *now, Stamp earlier)
{
    if (!is_plainly_ordered(now, earlier))
        return false;
    if (now->detector->rule != RACES_OF_MODEL ||
        earlier.time < now->detector->ordering->group_start)
        return true;
    const MemoryOp *op = op_of(now, earlier);
    return !(op->kind & ~now->op->kind & ACCESS_WRITE) &&
           scope_reaches(op->order.scope, now->op->order.scope);
}

// The spare slot goes to what is hardest to be ordered after: a write, or another workgroup. Where
// those count, so do a narrow scope and another wave.
static inline bool spare_is_better(const Probe *now, Stamp spare, Stamp last)
{
    if (supersedes(now, spare))
        return false;
    const MemoryOp *spare_op = op_of(now, spare), *last_op = op_of(now, last);
    if (now->detector->rule == RACES_OF_MODEL && spare_op->order.scope != last_op->order.scope &&
        !scope_reaches(MAX(spare_op->order.scope, last_op->order.scope), SCOPE_AGENT))
        return spare_op->order.scope > last_op->order.scope;
    return spare_op->kind & ~last_op->kind & ACCESS_WRITE ||
           distance_to(now, spare) == SCOPE_AGENT ||
           (now->detector->rule == RACES_OF_MODEL &&
            distance_to(now, spare) < distance_to(now, last));
}

static inline Stamp with_lane(Stamp stamp, unsigned lane)
{
    stamp.low = MIN(stamp.low, lane);
    stamp.high = MAX(stamp.high, lane);
    return stamp;
}

// Puts the access in a slot that has a spare one after it.
static void remember(const Probe *now, Cell cell, StampSlot slot)
{
    Stamp last = cell_get(cell, slot);
    if (is_same_instruction(now, last) && now->detector->rule != RACES_OF_ORDER) {
        cell_set(cell, slot, with_lane(last, now->stamp.low));
        return;
    }
    if (!supersedes(now, last) && !spare_is_better(now, cell_get(cell, slot + 1), last))
        cell_set(cell, slot + 1, last);
    cell_set(cell, slot, now->stamp);
}

// The lanes of a wave that store one value are remembered together.
static void remember_write(const Probe *now, Cell cell)
{
    Stamp last = cell_get(cell, SLOT_OF_WRITE), stamp = now->stamp;
    if (last.time && distance_to(now, last) == SCOPE_WAVE &&
        !ordering_lane_follows(now->detector->ordering, last.wave, stamp.low, now->region,
                               last.time) &&
        stores_same_value(now))
        stamp = with_lane(with_lane(stamp, last.low), last.high);
    cell_set(cell, SLOT_OF_WRITE, stamp);
}

// The usual loop around a compare-and-swap starts with a plain load, whose value the swap checks.
static void mark_load_before_swap(const Probe *now, Cell cell)
{
    const Ordering *ordering = now->detector->ordering;
    Stamp load = cell_get(cell, SLOT_OF_READ);
    if (load.time >= MAX(ordering->group_start, ordering->barrier_time) &&
        load.wave == now->stamp.wave && spans_lane(load, now->stamp.low))
        op_table_get(&now->detector->ops, load.op)->precedes_swap = true;
}

static void check_cell(const Probe *now, Cell cell)
{
    RaceRule rule = now->detector->rule;
    bool is_for_author = rule == RACES_OF_MODEL || rule == RACES_OF_MACHINE_CODE;
    if (now->op->compares && is_for_author)
        mark_load_before_swap(now, cell);
    for (StampSlot slot = 0; slot < STAMP_SLOTS; slot++) {
        bool both_read =
            now->op->kind == ACCESS_READ && (slot == SLOT_OF_READ || slot == SLOT_OF_SPARE_READ);
        if (cell.page->slots[slot] && !both_read)
            check_data_race(now, cell, slot);
    }
    if (op_may_collide(now->op) && is_for_author)
        check_collision(now, cell);
    if (now->op->is_flag || now->op->kind == ACCESS_READ)
        remember(now, cell, now->op->is_flag ? SLOT_OF_FLAG : SLOT_OF_READ);
    else
        remember_write(now, cell);
}

// How many bytes of a cell that was written before a store leaves as they are.
static unsigned count_unchanged(const Probe *now, Cell cell)
{
    unsigned count = 0;
    for (unsigned i = 0; cell_get(cell, SLOT_OF_WRITE).time && i < cell_bytes(cell); i++)
        count += changes_nothing(now->access, now->offset + i, 1);
    return count;
}

static void report_each_byte(Probe now, Cell cell, const Stamp *earlier, size_t count)
{
    for (uint64_t end = now.offset + cell_bytes(cell); count && now.offset < end; now.offset++)
        for (size_t i = 0; i < count; i++)
            report(&now, earlier[i], (RaceCause){CAUSE_NONE});
}

// For RACES_OF_ORDER. The slots of flags hold the stores that changed nothing, which matter only to
// a later store of something else. False if that holds for only some of the cell's bytes.
static bool check_cell_for_order(const Probe *now, Cell cell)
{
    static const StampSlot slots[] = {SLOT_OF_WRITE, SLOT_OF_READ, SLOT_OF_FLAG, SLOT_OF_SPARE_READ,
                                      SLOT_OF_SPARE_FLAG};
    unsigned unchanged = count_unchanged(now, cell);
    if (unchanged == cell_bytes(cell))
        remember(now, cell, SLOT_OF_FLAG);
    if (unchanged)
        return unchanged == cell_bytes(cell);
    bool writes = now->op->kind & ACCESS_WRITE;
    Stamp unordered[G_N_ELEMENTS(slots)];
    size_t count = 0;
    for (size_t i = 0; i < (writes ? G_N_ELEMENTS(slots) : 1); i++)
        if (!is_plainly_ordered(now, cell_get(cell, slots[i])))
            unordered[count++] = cell_get(cell, slots[i]);
    report_each_byte(*now, cell, unordered, count);
    if (writes)
        cell_set(cell, SLOT_OF_WRITE, now->stamp);
    else
        remember(now, cell, SLOT_OF_READ);
    return true;
}

void check_access(Detector *detector, const Wave *wave, const Access *access, const MemoryOp *op)
{
    Probe now = {
        detector,
        wave,
        access,
        op,
        access->object->region,
        {detector->ordering->time, op->index, wave->place.wave, access->lane, access->lane},
        access->offset};
    bool is_for_order = detector->rule == RACES_OF_ORDER;
    wave_count_overhead_steps(wave, is_for_order ? access->size : 2);
    Shadow *shadow = detector->shadows[now.region];
    for (uint64_t end = access->offset + access->size; now.offset < end;) {
        uint64_t address = access->object->base + now.offset;
        Cell cell = shadow_cell(shadow, address, end - now.offset);
        if (!is_for_order)
            check_cell(&now, cell);
        else if (!check_cell_for_order(&now, cell))
            check_cell_for_order(&now, cell = shadow_cell(shadow, address, 1));
        now.offset += cell_bytes(cell);
    }
}
