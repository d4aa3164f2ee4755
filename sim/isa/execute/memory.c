#include "sim/isa/execute/memory.h"

#include "sim/isa/execute/lane_access.h"
#include "sim/isa/lanes/kit.h"
#include "sim/runtime/access.h"
#include "sim/value/resource.h"

enum { MAX_SCALAR_WORDS = 16 };

static bool transfer_each_lane(MachineWave *wave, const Instruction *instruction,
                               const Transfer *transfer, const LaneAddresses *addresses)
{
    FOR_EACH_LANE (lane, addresses->lanes)
        if (!access_transfer(&(LaneAccessRequest){wave, instruction, transfer, lane,
                                                  lane_address(addresses, lane), addresses->space}))
            return false;
    return true;
}

// False if the run has ended.
static bool transfer_lanes(MachineWave *wave, const Instruction *instruction,
                           const Transfer *transfer, const LaneAddresses *addresses)
{
    Worker *worker = wave->wave.worker;
    bool is_shared = transfer->order.is_atomic && !space_is_narrow(addresses->space);
    worker->depends_on_others |= is_shared && transfer->result != NO_VECTOR;
    GRecMutex *lock = is_shared ? worker->lock : NULL;
    if (lock)
        g_rec_mutex_lock(lock);
    bool goes_on = !addresses->lanes || wave->code->kit->transfer(wave, transfer, addresses) ||
                   transfer_each_lane(wave, instruction, transfer, addresses);
    if (lock)
        g_rec_mutex_unlock(lock);
    return goes_on;
}

static const VectorRegister *vector_or_zero(const MachineWave *wave, unsigned vector)
{
    return vector == NO_VECTOR ? &zero_vector : &wave->vectors[vector];
}

static LaneAddresses addresses_of(const MachineWave *wave, const MemoryOperation *operation)
{
    const VectorRegister *low = vector_or_zero(wave, operation->vector);
    return (LaneAddresses){low, operation->vector_words == 2 ? low + 1 : &zero_vector,
                           scalar_read(wave, operation->base) + operation->offsets[0],
                           operation->space, wave->wave.exec};
}

// A bit for each Region that a lane's address lies in.
static unsigned regions_of(const LaneAddresses *addresses)
{
    if (addresses->space != SPACE_FLAT)
        return addresses->lanes ? 1 << region_of_space(addresses->space) : 0;
    unsigned regions = 0;
    FOR_EACH_LANE (lane, addresses->lanes)
        regions |= 1 << address_of(lane_address(addresses, lane), SPACE_FLAT).region;
    return regions;
}

static const Instruction *lacks_scratch(MachineWave *wave, const Instruction *instruction,
                                        const char *what)
{
    return machine_fault(wave, instruction, NO_LANE, FAULT_UNDEFINED_BEHAVIOUR,
                         "%s does not point to the wave's scratch memory", what);
}

const Instruction *run_memory(MachineWave *wave, const Instruction *instruction)
{
    const MemoryOperation *operation = &instruction->memory;
    LaneAddresses addresses = addresses_of(wave, operation);
    VectorRegister by_lane;
    if (operation->adds_lane) {
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            by_lane.lanes[lane] = 4 * lane;
        addresses.low = &by_lane;
        addresses.bias -= operation->space == SPACE_LOCAL ? wave->scalars[SGPR_M0] & ~0xffffU : 0;
    }
    unsigned regions = regions_of(&addresses);
    if (regions & 1 << REGION_PRIVATE && wave->code->checks_scratch_base &&
        scalar_read(wave, scalar_pair(SGPR_FLAT_SCRATCH)) != SCRATCH_BASE)
        return lacks_scratch(wave, instruction, "FLAT_SCRATCH");
    waits_issue(&wave->waits, instruction,
                (regions & 1 << REGION_LOCAL ? COUNTER_LOCAL : 0) |
                    (regions & ~(1U << REGION_LOCAL) ? COUNTER_VECTOR : 0));
    return transfer_lanes(wave, instruction, &operation->transfer, &addresses) ? instruction->next
                                                                               : NULL;
}

const Instruction *run_memory_twice(MachineWave *wave, const Instruction *instruction)
{
    const MemoryOperation *operation = &instruction->memory;
    LaneAddresses addresses = addresses_of(wave, operation);
    // The first load may overwrite the address.
    const VectorRegister low = *addresses.low;
    addresses.low = &low;
    waits_issue(&wave->waits, instruction, addresses.lanes ? COUNTER_LOCAL : 0);
    Transfer second = operation->transfer;
    second.data[0] = second.data[1];
    second.result += second.result == NO_VECTOR ? 0 : second.bytes / 4;
    if (!transfer_lanes(wave, instruction, &operation->transfer, &addresses))
        return NULL;
    addresses.bias = operation->offsets[1];
    return transfer_lanes(wave, instruction, &second, &addresses) ? instruction->next : NULL;
}

static BufferResource resource_of(const MachineWave *wave, const MemoryOperation *operation,
                                  BufferAddressing addressing)
{
    Word bits;
    memcpy(&bits, &wave->scalars[operation->resource], sizeof bits);
    return resource_decode(bits, wave->code->gfx, addressing);
}

// Invented bits point nowhere, and the IR has no result there either.
static bool points_nowhere(const MachineWave *wave, BufferResource resource)
{
    return wave->wave.worker->options.mode != MODE_DIAGNOSING &&
           !view_find(&wave->wave.memory, machine_address(wave, resource.base, SPACE_GLOBAL));
}

static bool is_near_scratch(uint64_t base)
{
    return base - SCRATCH_BASE + ((uint64_t)1 << 32) < (uint64_t)1 << 33;
}

// Its upper words are those that the kernel was given, but its address has been overwritten.
static bool is_damaged_scratch(const MachineWave *wave, const MemoryOperation *operation,
                               BufferResource resource)
{
    return wave->code->checks_scratch_base && !is_near_scratch(resource.base) &&
           scalar_read(wave, scalar_pair(operation->resource + 2)) == scratch_resource(0) >> 64;
}

// The scalar offset, and what is added to the base, count the bytes of the whole wave.
static const Instruction *access_scratch(MachineWave *wave, const Instruction *instruction,
                                         BufferResource resource)
{
    const MemoryOperation *operation = &instruction->memory;
    uint64_t moved = wave->code->checks_scratch_base ? resource.base - SCRATCH_BASE : 0;
    if (!is_near_scratch(SCRATCH_BASE + moved))
        return machine_fault(wave, instruction, NO_LANE, FAULT_UNMODELLED,
                             "a swizzled buffer that is not scratch memory is not modelled");
    int32_t offset = (int32_t)(moved + scalar_read(wave, operation->scalar_offset));
    LaneAddresses addresses = {vector_or_zero(wave, operation->vector), &zero_vector,
                               offset / (int32_t)wave->wave.size + operation->offsets[0],
                               SPACE_PRIVATE, wave->wave.exec};
    return transfer_lanes(wave, instruction, &operation->transfer, &addresses) ? instruction->next
                                                                               : NULL;
}

// The range is checked word by word. What is out of it reads as zero.
static bool access_buffer_part(MachineWave *wave, const Instruction *instruction,
                               BufferResource resource, const VectorRegister operands[2],
                               unsigned start)
{
    const MemoryOperation *operation = &instruction->memory;
    Transfer part = operation->transfer;
    part.bytes = part.kind == ACCESS_UPDATE ? part.bytes : MIN(part.bytes, 4);
    part.result += part.result == NO_VECTOR ? 0 : start / 4;
    part.data[0] += part.data[0] == NO_VECTOR ? 0 : start / 4;
    VectorRegister words[2];
    uint32_t scalar_offset = scalar_read(wave, operation->scalar_offset);
    LaneAddresses addresses = {&words[0], &words[1], resource.base + scalar_offset + start,
                               SPACE_GLOBAL};
    bool is_nowhere = points_nowhere(wave, resource);
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        uint64_t index = operands[0].lanes[lane],
                 offset = operands[1].lanes[lane] + operation->offsets[0];
        words[0].lanes[lane] = index * resource.stride + offset;
        words[1].lanes[lane] = (index * resource.stride + offset) >> 32;
        addresses.lanes |=
            (Mask)(!is_nowhere &&
                   start + part.bytes <= resource_room(&resource, index, offset, scalar_offset))
            << lane;
    }
    FOR_EACH_LANE (lane, part.result == NO_VECTOR ? 0 : wave->wave.exec & ~addresses.lanes)
        for (unsigned word = 0; 4 * word < part.bytes; word++) {
            uint32_t *result = &wave->vectors[part.result + word].lanes[lane];
            *result = part.bytes < 4 ? transfer_place(&part, 0, *result) : 0;
        }
    addresses.lanes &= wave->wave.exec;
    return transfer_lanes(wave, instruction, &part, &addresses);
}

const Instruction *run_buffer(MachineWave *wave, const Instruction *instruction)
{
    const MemoryOperation *operation = &instruction->memory;
    const Transfer *transfer = &operation->transfer;
    BufferResource resource =
        resource_of(wave, operation, operation->index == NO_VECTOR ? BUFFER_RAW : BUFFER_INDEXED);
    waits_issue(&wave->waits, instruction, wave->wave.exec ? COUNTER_VECTOR : 0);
    if (!wave->wave.exec)
        return instruction->next;
    if (is_damaged_scratch(wave, operation, resource))
        return lacks_scratch(wave, instruction, "the scratch descriptor");
    if (resource.is_swizzled)
        return access_scratch(wave, instruction, resource);
    const VectorRegister operands[] = {*vector_or_zero(wave, operation->index),
                                       *vector_or_zero(wave, operation->vector)};
    for (unsigned start = 0; start < (transfer->kind == ACCESS_UPDATE ? 1 : transfer->bytes);
         start += 4)
        if (!access_buffer_part(wave, instruction, resource, operands, start))
            return NULL;
    return instruction->next;
}

const Instruction *run_transposed_load(MachineWave *wave, const Instruction *instruction)
{
    const MemoryOperation *operation = &instruction->memory;
    if (!run_memory(wave, instruction))
        return NULL;
    if (wave->wave.exec != wave->wave.all && wave->wave.worker->options.mode == MODE_DIAGNOSING)
        wave_note_gap(&wave->wave, wave_site(wave, instruction),
                      "a transposing load with inactive lanes");
    VectorRegister *result = &wave->vectors[operation->transfer.result], moved[2];
    matrix_transpose(operation->transposed_bits, (const LaneWords *)result, (LaneWords *)moved);
    FOR_EACH_LANE (lane, wave->wave.exec)
        for (unsigned word = 0; word < 2; word++)
            result[word].lanes[lane] = moved[word].lanes[lane];
    return instruction->next;
}

// M0 says where the first lane's data goes.
const Instruction *run_load_to_local(MachineWave *wave, const Instruction *instruction)
{
    const MemoryOperation *operation = &instruction->memory;
    if (!operation->load(wave, instruction))
        return NULL;
    Transfer store = {ACCESS_WRITE, .bytes = operation->transfer.bytes, .result = NO_VECTOR,
                      .data = {operation->transfer.result, NO_VECTOR}};
    VectorRegister by_lane;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        by_lane.lanes[lane] = lane * (store.bytes == 4 ? 4 : 16);
    LaneAddresses addresses = {&by_lane, &zero_vector,
                               wave->scalars[SGPR_M0] + operation->offsets[0], SPACE_LOCAL,
                               wave->wave.exec};
    return transfer_lanes(wave, instruction, &store, &addresses) ? instruction->next : NULL;
}

// A load of whole words ignores the two low bits of its address.
static bool load_scalars(MachineWave *wave, const Instruction *instruction,
                         const Transfer *transfer, uint64_t pointer, uint32_t *words)
{
    pointer &= ~(uint64_t)(MIN(transfer->bytes, 4) - 1);
    Address address = machine_address(wave, pointer, SPACE_GLOBAL);
    const Object *object = view_find(&wave->wave.memory, address);
    uint64_t offset = object ? address.value - object->base : 0;
    if (object && offset < object_size(object) && transfer->bytes <= object_size(object) - offset &&
        !object_has_marks(object) && !wave_watches(&wave->wave, object, false, transfer->order)) {
        memcpy(words, object->bytes + offset, transfer->bytes);
        return true;
    }
    unsigned lane = wave->wave.exec ? first_lane(wave->wave.exec) : 0;
    return access_load(
        &(LaneAccessRequest){wave, instruction, transfer, lane, pointer, SPACE_GLOBAL, true},
        words);
}

static const Instruction *deliver_scalars(MachineWave *wave, const Instruction *instruction,
                                          uint32_t *words)
{
    const Transfer *transfer = &instruction->memory.transfer;
    if (transfer->bytes < 4)
        words[0] = transfer_place(transfer, words[0], 0);
    for (unsigned word = 0; 4 * word < transfer->bytes; word++)
        scalar_write(wave, (ScalarOperand){0, transfer->result + word, SGPR_DISCARD}, words[word]);
    waits_issue(&wave->waits, instruction, COUNTER_SCALAR);
    return instruction->next;
}

// A shader finds its scratch resource in a table of its driver's, whose address has the upper bits
// of its own code's.
static bool is_driver_table(const MachineWave *wave, uint64_t pointer)
{
    return wave->code->is_shader && pointer >> 32 == IMAGE_BASE >> 32 &&
           slot_of(machine_address(wave, pointer, SPACE_GLOBAL)) == SLOT_FUNCTIONS;
}

const Instruction *run_scalar_load(MachineWave *wave, const Instruction *instruction)
{
    const MemoryOperation *operation = &instruction->memory;
    uint32_t words[MAX_SCALAR_WORDS];
    uint64_t pointer = scalar_read(wave, operation->base) +
                       scalar_read(wave, operation->scalar_offset) + operation->offsets[0];
    words[0] = 0;
    if (operation->transfer.bytes <= sizeof(Word) &&
        is_driver_table(wave, scalar_read(wave, operation->base)))
        memcpy(words, &(Word){scratch_resource(SCRATCH_BASE)}, sizeof(Word));
    else if (!load_scalars(wave, instruction, &operation->transfer, pointer, words))
        return NULL;
    return deliver_scalars(wave, instruction, words);
}

const Instruction *run_scalar_buffer_load(MachineWave *wave, const Instruction *instruction)
{
    const MemoryOperation *operation = &instruction->memory;
    BufferResource resource = resource_of(wave, operation, BUFFER_SCALAR);
    Transfer part = operation->transfer;
    part.bytes = MIN(part.bytes, 4);
    uint32_t words[MAX_SCALAR_WORDS] = {0};
    uint64_t offset =
        (uint32_t)(scalar_read(wave, operation->scalar_offset) + operation->offsets[0]);
    if (offset % part.bytes)
        wave->wave.worker->outcome->void_reason = "an s.buffer.load whose offset is not aligned";
    for (unsigned start = 0; start < operation->transfer.bytes && !points_nowhere(wave, resource);
         start += 4)
        if (start + part.bytes <= resource_room(&resource, 0, offset, 0) &&
            !load_scalars(wave, instruction, &part, resource.base + offset + start,
                          &words[start / 4]))
            return NULL;
    return deliver_scalars(wave, instruction, words);
}
