// The operations that make and use buffer resources.
#include "sim/llvm/machine/resource.h"

#include "sim/llvm/machine/handlers.h"
#include "sim/llvm/machine/lanewise.h"

MEANING(make_resource, resource_encode(e->gfx, e->a, e->b, e->c, e->d))

const Operation resource_operations[] = {
    {NULL, make_resource, .id = OP_MAKE_RESOURCE},
    {NULL},
};

// Invented bits point nowhere; that should not end the run.
const char *resource_obstacle(const Wave *wave, const BufferResource *resource)
{
    if (wave->worker->options.mode != MODE_DIAGNOSING &&
        !view_find(&wave->memory, (Address){REGION_GLOBAL, resource->base}))
        return "a buffer resource that points to no object";
    return resource->is_swizzled ? "a swizzled buffer" : NULL;
}

static uint64_t end_of_access(const Op *op)
{
    const BufferAccess *access = op->detail;
    return access->start + (uint64_t)(op->outputs.count - 1) * access->part_bytes;
}

// llc makes a vector load of a scalar one whose offset it takes for divergent.
static void compare_range_checks(const Wave *wave, const Op *op, const Word *in, uint64_t room)
{
    BufferResource raw =
        resource_decode(in[INPUT_RESOURCE], wave_program(wave)->target.gfx, BUFFER_RAW);
    uint64_t end = end_of_access(op);
    if (MIN(end, room) !=
        MIN(end, resource_room(&raw, 0, in[INPUT_OFFSET], in[INPUT_SCALAR_OFFSET])))
        wave->worker->outcome->void_reason =
            "an s.buffer.load that a vector load would check otherwise";
}

// Passes take a fat pointer for any other: they forward a store to a load, and merge or split
// accesses.
static void note_fat_access(const Wave *wave, const Op *op, uint64_t offset, uint64_t room)
{
    Outcome *outcome = wave->worker->outcome;
    uint64_t end = end_of_access(op);
    if (room && (offset + room) % 4 && room < end + 4)
        outcome->left_to_passes =
            "an access through a fat pointer to a word that is partly out of range";
    if (end > room && op->origin->opcode == LLVMLoad && outcome->has_dropped_store)
        outcome->left_to_passes = "a store and a load through fat pointers that are out of range";
    outcome->has_dropped_store |= end > room && op->origin->opcode == LLVMStore;
}

static void locate_lane(Wave *wave, const Op *op, unsigned lane)
{
    const BufferAccess *access = op->detail;
    Word in[BUFFER_INPUT_COUNT];
    Marks marks = 0;
    for (unsigned i = 0; i < BUFFER_INPUT_COUNT; i++) {
        Lane value = wave_read(wave, op->inputs.regs[i], lane);
        in[i] = value.bits;
        marks |= value.marks;
    }
    BufferResource resource =
        resource_decode(in[INPUT_RESOURCE], wave_program(wave)->target.gfx, access->addressing);
    uint64_t offset = in[INPUT_OFFSET] + in[INPUT_SCALAR_OFFSET], end = access->start;
    uint64_t address = resource.base + in[INPUT_INDEX] * resource.stride + offset;
    uint64_t room =
        resource_room(&resource, in[INPUT_INDEX], in[INPUT_OFFSET], in[INPUT_SCALAR_OFFSET]);
    if (op->origin->opcode != LLVMCall)
        note_fat_access(wave, op, offset, room);
    if (access->addressing == BUFFER_SCALAR)
        compare_range_checks(wave, op, in, room);
    wave_write(wave, op->outputs.regs[0], lane, with_marks(defined_lane(address), marks, 64));
    for (uint32_t part = 1; part < op->outputs.count; part++) {
        end += access->part_bytes;
        // Passes take it that the offset wraps, which the manuals do not say.
        const char *obstacle = (offset + end) >> 32 && op->flags & FLAG_TRACK_NONDETERMINISM
                                   ? "a buffer offset past 4 GiB"
                                   : resource_obstacle(wave, &resource);
        if (obstacle && !(marks & MARK_UNMODELLED) && !is_idle_lane(wave, lane))
            wave_note_gap(wave, op_site(op), obstacle);
        wave_write(wave, op->outputs.regs[part], lane,
                   with_marks(defined_lane(end <= room),
                              marks | (obstacle ? MARK_UNDEF | MARK_UNMODELLED : 0), 1));
    }
}

const Op *run_locate_in_buffer(Wave *wave, const Op *op)
{
    wave_count_lane_steps(wave, (uint64_t)count_lanes(wave->exec) * op->outputs.count);
    FOR_EACH_LANE (lane, wave->exec)
        locate_lane(wave, op, lane);
    return op + 1;
}
