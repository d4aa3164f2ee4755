// Addresses and range checks through one buffer resource for the whole wave.
#include "sim/llvm/machine/resource.h"
#include "sim/llvm/vector/parts.h"

static const Register *input(const Wave *wave, const Op *op, unsigned position)
{
    return wave_register(wave, op->inputs.regs[position]);
}

static bool is_usual(const Wave *wave, const Op *op)
{
    return !must_keep(wave, op) && !register_varies(input(wave, op, INPUT_RESOURCE)) &&
           !register_varies(input(wave, op, INPUT_INDEX)) &&
           !register_varies(input(wave, op, INPUT_SCALAR_OFFSET)) &&
           !(input(wave, op, INPUT_OFFSET)->marked & wave->exec);
}

static Mask lanes_up_to(const Register *offsets, uint32_t most, Mask exec)
{
    Mask lanes = 0;
    LOOP_OVER_CHUNKS (lane, exec, 4)
        lanes |= (Mask)sign_bits(
                     (Chunk)(read_chunk(offsets->lanes, reach_of(offsets), lane, 4, 4) <= most), 4)
                 << lane;
    return lanes;
}

static const Op *locate(Wave *wave, const Op *op)
{
    if (!is_usual(wave, op))
        return op->reference(wave, op);
    const BufferAccess *access = op->detail;
    BufferResource resource = resource_decode(*(const Word *)input(wave, op, INPUT_RESOURCE)->lanes,
                                              wave_program(wave)->target.gfx, access->addressing);
    if (resource_obstacle(wave, &resource))
        return op->reference(wave, op);
    const Register *offsets = input(wave, op, INPUT_OFFSET);
    uint32_t index = read_lane(input(wave, op, INPUT_INDEX), 0, 4),
             scalar_offset = read_lane(input(wave, op, INPUT_SCALAR_OFFSET), 0, 4);
    Register *address = wave_register(wave, op->outputs.regs[0]);
    address->marked = 0;
    address->form = register_varies(offsets) ? FORM_LANES : FORM_UNIFORM;
    FOR_EACH_CHUNK (lane, wave->exec, 8)
        *(Chunk *)(address->lanes + 8 * lane) =
            add_to_lanes(read_chunk(offsets->lanes, reach_of(offsets), lane, 4, 8),
                         resource.base + index * resource.stride + scalar_offset, 8);
    uint64_t room = resource_room(&resource, index, 0, scalar_offset), end = access->start;
    for (uint32_t part = 1; part < op->outputs.count; part++) {
        Register *guard = wave_register(wave, op->outputs.regs[part]);
        end += access->part_bytes;
        guard->marked = 0;
        guard->truth =
            end > room ? 0 : lanes_up_to(offsets, MIN(room - end, UINT32_MAX), wave->exec);
    }
    return op + 1;
}

Handler *ENGINE(choose_buffer)(const Program *program, const Op *op)
{
    bool compares_checks = program->options.as_in_llc &&
                           ((const BufferAccess *)op->detail)->addressing == BUFFER_SCALAR;
    return op->flags & FLAG_TRACK_NONDETERMINISM || compares_checks ? NULL : locate;
}
