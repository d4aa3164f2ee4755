// Passes the events of a run on, as the rule sees them.
#include "analysis/races/races.h"

#include "analysis/races/conflicts.h"

enum { PAGE_BITS = 9 };

// The instruction whose lanes are making their accesses.
typedef struct {
    const Wave *wave; // NULL after any other event
    Site site;
    Mask exec, done;
    unsigned lane; // the last
    const MemoryOp *op;
} Current;

struct Races {
    Detector detector; // it has no ordering until the first event
    Current current;
    bool met_bare_barrier;
};

Races *races_new(RaceRule rule, RaceFound *found, void *context)
{
    Races *races = g_new0(Races, 1);
    races->detector =
        (Detector){rule,
                   found,
                   context,
                   op_table_make(),
                   .fences = rule == RACES_OF_MODEL ? fence_log_new() : NULL,
                   .shadows = {shadow_new(PAGE_BITS), shadow_new(PAGE_BITS)},
                   .reported = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return races;
}

void races_free(Races *races)
{
    if (!races)
        return;
    Detector *detector = &races->detector;
    g_clear_pointer(&detector->ordering, ordering_free);
    g_clear_pointer(&detector->fences, fence_log_free);
    shadow_free(detector->shadows[REGION_GLOBAL]);
    shadow_free(detector->shadows[REGION_LOCAL]);
    op_table_clear(&detector->ops);
    g_hash_table_unref(detector->reported);
    g_free(races);
}

void *races_context(const Races *races)
{
    return races->detector.context;
}

bool races_met_bare_barrier(const Races *races)
{
    return races->met_bare_barrier;
}

static void start_group(Races *races, const Wave *wave)
{
    Detector *detector = &races->detector;
    if (!detector->ordering)
        detector->ordering =
            ordering_new(wave->worker->wave_count,
                         detector->rule == RACES_OF_MODEL ? SCOPE_WORKGROUP : SCOPE_SYSTEM);
    ordering_start_group(detector->ordering, wave->place.workgroup_index);
    if (detector->fences)
        fence_log_start_group(detector->fences, wave->place.workgroup_index);
    shadow_join_cells(detector->shadows[REGION_GLOBAL]);
    races->current.wave = NULL;
}

// Every event starts with this.
static Ordering *enter(Races *races, const Wave *wave)
{
    const Ordering *ordering = races->detector.ordering;
    if (!ordering || ordering->group != wave->place.workgroup_index)
        start_group(races, wave);
    return races->detector.ordering;
}

// Every event but an access starts with this.
static Ordering *interrupt(Races *races, const Wave *wave)
{
    races->current.wave = NULL;
    return enter(races, wave);
}

static MemoryOrder widened(MemoryOrder order)
{
    return (MemoryOrder){order.is_atomic, order.is_volatile, order.acquires, order.releases};
}

// A volatile variable between fences is the older way to write a flag. A store to it has the scope
// of the fences before it.
static MemoryOp describe_access(const Detector *detector, const Wave *wave, const Access *access)
{
    bool is_model = detector->rule == RACES_OF_MODEL,
         is_local = access->object->region == REGION_LOCAL;
    MemoryOp op = {access->site, access->kind, is_model ? access->order : widened(access->order),
                   .is_assembly = wave->host || detector->rule == RACES_OF_MACHINE_CODE};
    if (detector->rule == RACES_OF_ORDER)
        return op;
    if (op.order.is_volatile && !op.order.is_atomic && op.kind != ACCESS_READ)
        op.order.scope = detector->ordering->waves[wave->place.wave].fenced_scope;
    op.is_flag = op.order.is_atomic ||
                 (op.order.is_volatile && scope_reaches(op.order.scope, SCOPE_WORKGROUP));
    op.order.skips_global = op.order.is_one_space && is_local;
    op.order.skips_local = op.order.is_one_space && !is_local;
    return op;
}

// The clock stands still while a wave stays at one site, so that the elements of a vector get equal
// stamps. But collisions are within one instruction.
static void start_instruction(Races *races, const Wave *wave, const Access *access)
{
    Detector *detector = &races->detector;
    Current *current = &races->current;
    const MemoryOp *op =
        op_table_intern(&detector->ops, wave, describe_access(detector, wave, access));
    if (current->wave != wave || current->op->site_index != op->site_index || op_may_collide(op) ||
        op->is_flag || current->op->is_flag)
        ordering_start_access(detector->ordering, wave->place.wave);
    *current = (Current){wave, access->site, wave->exec, .op = op};
    if (detector->fences && (op->order.acquires || op->order.releases))
        fence_log_add(detector->fences, op, wave->place.wave, detector->ordering->time);
}

// One lane may make several accesses in a row. A flat pointer may lead each to another region.
static bool goes_on(const Current *current, const Wave *wave, const Access *access)
{
    return current->wave == wave && same_site(current->site, access->site) &&
           current->exec == wave->exec && current->op->kind == access->kind &&
           (!has_lane(current->done, access->lane) ||
            (access->lane == current->lane && wave->exec != lane_bit(access->lane))) &&
           order_covers(current->op->order, access->object->region);
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    Races *races = context;
    Address address = {access->object->region, access->object->base + access->offset};
    if (address.region == REGION_PRIVATE || access->object->read_only)
        return;
    Ordering *ordering = enter(races, wave);
    Current *current = &races->current;
    if (!goes_on(current, wave, access))
        start_instruction(races, wave, access);
    current->lane = access->lane;
    current->done |= lane_bit(access->lane);
    const MemoryOp *op = current->op;
    if (!op->is_flag)
        handoffs_plain_access(ordering->handoffs[address.region], wave->place.wave);
    else if (op->kind & ACCESS_READ)
        ordering_read_flag(ordering, wave->place.wave, access->lane, address, op->order);
    check_access(&races->detector, wave, access, op);
    if (op->is_flag && op->kind & ACCESS_WRITE)
        ordering_write_flag(ordering, wave->place.wave, address, op->order);
}

static void watch_fence(void *context, const Wave *wave, Site site, MemoryOrder order)
{
    Races *races = context;
    Detector *detector = &races->detector;
    Ordering *ordering = interrupt(races, wave);
    bool is_model = detector->rule == RACES_OF_MODEL;
    MemoryOp *fence = op_table_intern(&detector->ops, wave,
                                      (MemoryOp){site, .order = is_model ? order : widened(order)});
    ordering_fence(ordering, wave->place.wave,
                   is_model && wave->exec != wave->launched ? wave->exec : ~(Mask)0, fence);
    if (is_model)
        fence_log_add(detector->fences, fence, wave->place.wave, ordering->time);
}

static void watch_lockstep(void *context, const Wave *wave, Site site, bool holds_memory)
{
    if (holds_memory)
        watch_fence(context, wave, site, (MemoryOrder){.scope = SCOPE_WAVE});
    else
        ordering_exchange(interrupt(context, wave), wave->place.wave);
}

static void watch_block(void *context, const Wave *wave, G_GNUC_UNUSED Site start)
{
    Ordering *ordering = enter(context, wave);
    Meetings *meetings = &ordering->waves[wave->place.wave].meetings;
    if (wave->exec != meetings->active)
        meetings_add(meetings, wave->exec, ordering->time);
}

static void watch_signal(void *context, const Wave *wave)
{
    Races *races = context;
    Ordering *ordering = interrupt(races, wave);
    ordering_signal(ordering, wave->place.wave);
    races->met_bare_barrier |= ordering->waves[wave->place.wave].signalled_bare;
}

static void watch_barrier(void *context, const Wave *wave)
{
    ordering_barrier(interrupt(context, wave));
}

Observer races_observer(Races *races)
{
    bool is_model = races->detector.rule == RACES_OF_MODEL;
    return (Observer){races,
                      .block = is_model ? watch_block : NULL,
                      .access = watch_access,
                      .fence = watch_fence,
                      .lockstep = is_model ? watch_lockstep : NULL,
                      .signal = watch_signal,
                      .barrier = watch_barrier};
}
