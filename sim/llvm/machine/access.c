#include "sim/llvm/machine/access.h"

#include "ir/attributes.h"
#include "sim/llvm/machine/handlers.h"
#include "sim/value/operation.h"

Location op_locate(Wave *wave, const Op *op, Reg pointer, unsigned lane, uint64_t size,
                   AccessKind kind)
{
    Lane value = wave_read(wave, pointer, lane);
    AccessRange range = {address_of(value.bits, pointer.type.space), op->immediate, size,
                         op->alignment, kind};
    return wave_locate(wave, op_site(op), lane, value.marks, &range);
}

static inline void observe(const Wave *wave, const Op *op, Location at, unsigned lane,
                           AccessKind kind, ScalarType type, const Lane *value)
{
    bool is_watched = wave_watches(wave, at.object, kind & ACCESS_WRITE, op->order);
    bool may_be_marked =
        value ? value->marks : kind == ACCESS_UPDATE || object_has_marks(at.object);
    if (!is_watched && !may_be_marked)
        return;
    Access access = {op_site(op),
                     kind,
                     op->order,
                     lane,
                     at.object,
                     at.offset,
                     size_in_memory(type),
                     type,
                     value ? *value : (Lane){0}};
    if (is_watched)
        wave_announce(wave, at, access);
    // The vector handlers leave all that is marked to this file.
    if (may_be_marked && !is_idle_lane(wave, lane))
        NOTIFY(wave, marked_access, wave, &access);
}

Lane load_element(Wave *wave, const Op *op, Location at, unsigned lane, ScalarType type)
{
    observe(wave, op, at, lane, ACCESS_READ, type, NULL);
    return wave_read_memory(wave, at, lane, type);
}

void store_lane(Wave *wave, const Op *op, Location at, unsigned lane, ScalarType type, Lane value)
{
    observe(wave, op, at, lane, ACCESS_WRITE, type, &value);
    wave_write_memory(wave, at, lane, type, value);
}

void store_element(Wave *wave, const Op *op, Location at, unsigned lane, Reg value)
{
    store_lane(wave, op, at, lane, value.type, wave_read(wave, value, lane));
}

// The backend turns helper lanes off only for exports and for the writes of buffer intrinsics.
static void note_helper_access(const Wave *wave, const Op *op, AccessKind kind)
{
    const char *callee =
        ir_callee(op->origin->llvm) ? ir_raw_name(ir_callee(op->origin->llvm)) : "";
    if (kind == ACCESS_READ ||
        !(strstr(callee, ".buffer.") || g_str_has_prefix(callee, "llvm.amdgcn.exp.")))
        wave->worker->outcome->left_to_backend = "whether helper lanes take part in an access";
}

// As op_locate, but a helper lane writes only to its private memory.
static Location locate_write(Wave *wave, const Op *op, unsigned lane, uint64_t size,
                             AccessKind kind)
{
    Location at = op_locate(wave, op, op->operands[0], lane, size, kind);
    if (!has_lane(wave->helpers, lane) || (at.object && at.object->region == REGION_PRIVATE))
        return at;
    note_helper_access(wave, op, kind);
    return (Location){0};
}

const Op *run_load(Wave *wave, const Op *op)
{
    ScalarType type = op->result.type;
    FOR_EACH_LANE (lane, wave->exec) {
        Location at = op_locate(wave, op, op->operands[0], lane, size_in_memory(type), ACCESS_READ);
        if (!at.object && !is_idle_lane(wave, lane))
            return NULL;
        if (!at.object && has_lane(wave->helpers, lane))
            note_helper_access(wave, op, ACCESS_READ);
        wave_write(wave, op->result, lane,
                   at.object ? load_element(wave, op, at, lane, type)
                             : wave_garbage(wave, op, lane, MARK_UNDEF));
    }
    return op + 1;
}

const Op *run_store(Wave *wave, const Op *op)
{
    for (Mask left = wave->exec; left;) {
        unsigned lane = take_lane(wave, &left);
        Location at =
            locate_write(wave, op, lane, size_in_memory(op->operands[1].type), ACCESS_WRITE);
        if (at.object)
            store_element(wave, op, at, lane, op->operands[1]);
        else if (!is_idle_lane(wave, lane))
            return NULL;
    }
    return op + 1;
}

// The results are undef in a lane that makes no access.
static Location locate_atomic(Wave *wave, const Op *op, unsigned lane)
{
    Location at = locate_write(wave, op, lane, size_in_memory(op->operands[1].type), ACCESS_UPDATE);
    if (at.object)
        return at;
    const Reg *results = op->outputs.count ? op->outputs.regs : &op->result;
    for (uint32_t i = 0; i < MAX(op->outputs.count, 1); i++)
        wave_write(wave, results[i], lane,
                   wave_garbage_of(wave, op, lane, MARK_UNDEF, results[i].type));
    return at;
}

const Op *run_atomic_update(Wave *wave, const Op *op)
{
    ScalarType type = op->result.type;
    for (Mask left = wave->exec; left;) {
        unsigned lane = take_lane(wave, &left);
        Location at = locate_atomic(wave, op, lane);
        if (!at.object && !is_idle_lane(wave, lane))
            return NULL;
        if (!at.object)
            continue;
        observe(wave, op, at, lane, ACCESS_UPDATE, type, NULL);
        Lane old = wave_read_memory(wave, at, lane, type),
             value = wave_read(wave, op->operands[1], lane);
        if (op->detail)
            value = operation_combine(op->detail, type, op->flags, op_perturbation(wave, op), old,
                                      value);
        wave_write_memory(wave, at, lane, type, value);
        wave_write(wave, op->result, lane, old);
    }
    return op + 1;
}

const Op *run_compare_exchange(Wave *wave, const Op *op)
{
    ScalarType type = op->operands[1].type;
    for (Mask left = wave->exec; left;) {
        unsigned lane = take_lane(wave, &left);
        Location at = locate_atomic(wave, op, lane);
        if (!at.object && !is_idle_lane(wave, lane))
            return NULL;
        if (!at.object)
            continue;
        Lane old = wave_read_memory(wave, at, lane, type),
             expected = wave_read(wave, op->operands[1], lane);
        Marks doubt = old.marks | expected.marks;
        bool equal = old.bits == expected.bits;
        // Other modes compare runs, in which other lanes may succeed.
        bool only_reads = !equal && !doubt && wave->worker->options.mode == MODE_DIAGNOSING;
        observe(wave, op, at, lane, only_reads ? ACCESS_READ : ACCESS_UPDATE, type, NULL);
        wave_write_memory(
            wave, at, lane, type,
            with_marks(equal ? wave_read(wave, op->operands[2], lane) : old, doubt, type.width));
        wave_write(wave, op->outputs.regs[0], lane, old);
        wave_write(wave, op->outputs.regs[1], lane, with_marks(defined_lane(equal), doubt, 1));
    }
    return op + 1;
}

// The size of a memory intrinsic in one lane. False if that stops the run.
static bool read_size(Wave *wave, const Op *op, unsigned lane, uint64_t *size)
{
    Lane value = wave_read(wave, op->operands[2], lane);
    *size = MIN(value.bits, UINT64_MAX);
    wave->fuel -= (int64_t)(MIN(*size, MAX_BUFFER_BYTES) / BYTES_PER_STEP);
    return wave_may_rely_on(wave, op_site(op), lane, value.marks, "a size");
}

static Location advance(Location at, uint64_t bytes)
{
    return (Location){at.object, at.offset + bytes};
}

static bool move_bytes(Wave *wave, const Op *op, unsigned lane, uint64_t size)
{
    Location from = op_locate(wave, op, op->operands[1], lane, size, ACCESS_READ);
    Location to = from.object ? locate_write(wave, op, lane, size, ACCESS_WRITE) : from;
    if (!to.object)
        return false;
    bool backwards = to.offset > from.offset;
    uint64_t distance = backwards ? to.offset - from.offset : from.offset - to.offset;
    if (op->detail && to.object == from.object && distance && distance < size &&
        !wave_survives(wave, op_site(op), lane, FAULT_UNDEFINED_BEHAVIOUR,
                       "a memcpy's two ranges overlap"))
        return false;
    for (uint64_t i = 0; i < size; i++) {
        uint64_t at = backwards ? size - 1 - i : i;
        store_lane(wave, op, advance(to, at), lane, integer_type(8),
                   load_element(wave, op, advance(from, at), lane, integer_type(8)));
    }
    return true;
}

static bool set_bytes(Wave *wave, const Op *op, unsigned lane, uint64_t size)
{
    Location to = locate_write(wave, op, lane, size, ACCESS_WRITE);
    for (uint64_t i = 0; to.object && i < size; i++)
        store_element(wave, op, advance(to, i), lane, op->operands[1]);
    return to.object;
}

static const Op *for_each_range(Wave *wave, const Op *op,
                                bool (*action)(Wave *, const Op *, unsigned, uint64_t))
{
    for (Mask left = wave->exec; left;) {
        unsigned lane = take_lane(wave, &left);
        uint64_t size;
        if (!wave_may_go_on(wave, op_site(op)) || !read_size(wave, op, lane, &size) ||
            (size && !action(wave, op, lane, size) && wave->worker->outcome->stop.kind))
            return NULL;
    }
    return op + 1;
}

const Op *run_move_bytes(Wave *wave, const Op *op)
{
    return for_each_range(wave, op, move_bytes);
}

const Op *run_set_bytes(Wave *wave, const Op *op)
{
    return for_each_range(wave, op, set_bytes);
}

const Op *run_exclusively(Wave *wave, const Op *op)
{
    GRecMutex *lock = wave->worker->lock;
    if (!lock)
        return op->inner(wave, op);
    g_rec_mutex_lock(lock);
    const Op *next = op->inner(wave, op);
    g_rec_mutex_unlock(lock);
    return next;
}

const Op *run_depending_on_others(Wave *wave, const Op *op)
{
    wave->worker->depends_on_others = true;
    return run_exclusively(wave, op);
}
