// Loads and stores whose lanes all lie in one object.
#include "sim/isa/lanes/build.h"
#include "sim/memory/storage.h"
#include "sim/runtime/access.h"

// Where the lanes lie, from the start of the part of an object that is within 32 bits of them.
typedef struct {
    VectorRegister offsets;
    uint32_t most;   // of those
    uint32_t traits; // their two low bits ORed together, and the bits below
} LaneOffsets;

enum {
    SOME_STRAY = 4,    // a lane lies further away
    SOME_UNEVEN = 8,   // a lane's word does not follow its neighbour's
    SOME_UNEQUAL = 16, // not all are the same
};

typedef uint32_t __attribute__((vector_size(32), may_alias)) EightLanes;

static inline void find_offsets(const LaneAddresses *addresses, uint64_t bias, uint32_t expected,
                                LaneOffsets *found)
{
    const EightLanes *low = (const EightLanes *)addresses->low,
                     *high = (const EightLanes *)addresses->high,
                     bits = {1, 2, 4, 8, 16, 32, 64, 128};
    EightLanes line =
        (EightLanes){0, 4, 8, 12, 16, 20, 24, 28} + (expected - 4 * first_lane(addresses->lanes));
    EightLanes most = {0}, stray = {0}, any_bits = {0}, uneven = {0}, unequal = {0};
    unsigned count = addresses->lanes >> HALF_WAVE ? 8 : 4;
    for (unsigned i = 0; i < count; i++, line += 32) {
        EightLanes choice = (EightLanes)((bits & (uint32_t)(addresses->lanes >> 8 * i)) == bits),
                   offset = low[i] + (uint32_t)bias;
        stray |= (high[i] + (uint32_t)(bias >> 32) - (EightLanes)(offset < low[i])) & choice;
        uneven |= (offset ^ line) & choice;
        unequal |= (offset ^ expected) & choice;
        ((EightLanes *)&found->offsets)[i] = offset &= choice;
        any_bits |= offset;
        most += (offset - most) & (EightLanes)(offset > most);
    }
    uint32_t strays = space_is_narrow(addresses->space) ? 0 : SOME_STRAY;
    EightLanes traits = (any_bits & 3) | ((EightLanes)(stray != 0) & strays) |
                        ((EightLanes)(uneven != 0) & SOME_UNEVEN) |
                        ((EightLanes)(unequal != 0) & SOME_UNEQUAL);
    uint32_t all_traits = 0, largest = 0;
    for (unsigned i = 0; i < 8; i++) {
        all_traits |= traits[i];
        largest = MAX(largest, most[i]);
    }
    found->most = largest;
    found->traits = all_traits;
}

static inline void move_word(const Transfer *transfer, uint32_t *word, uint8_t *memory)
{
    if (transfer->kind == ACCESS_READ)
        memcpy(word, memory, sizeof *word);
    else
        memcpy(memory, word, sizeof *word);
}

static void move_small(const Transfer *transfer, uint32_t *word, uint8_t *memory)
{
    uint32_t bits = *word >> transfer->shift;
    if (transfer->kind == ACCESS_READ) {
        bits = transfer->bytes == 1 ? *memory : memory[0] | memory[1] << 8;
        *word = transfer_place(transfer, bits, *word);
        return;
    }
    memory[0] = bits;
    if (transfer->bytes == 2)
        memory[1] = bits >> 8;
}

// Private memory holds each word of all lanes side by side.
static void move_private(const Transfer *transfer, VectorRegister *data, const Object *object,
                         const LaneOffsets *found, Mask lanes)
{
    uint8_t *row = object->bytes + object_index(object, found->most, 0);
    for (unsigned word = 0; word < (transfer->bytes + 3U) / 4; word++, row += PRIVATE_ROW) {
        bool is_whole_row = !(found->traits & SOME_UNEQUAL) && transfer->bytes >= 4;
        if (is_whole_row && transfer->kind == ACCESS_READ)
            copy_lanes(&data[word], row, lanes);
        else if (is_whole_row)
            copy_lanes(row, &data[word], lanes);
        FOR_EACH_LANE (lane, is_whole_row ? 0 : lanes)
            (transfer->bytes < 4 ? move_small : move_word)(
                transfer, &data[word].lanes[lane],
                object->bytes + object_index(object, found->offsets.lanes[lane] + 4 * word, lane));
    }
}

// An inactive lane has the offset 0, which can be read.
static inline void gather(VectorRegister *data, const uint8_t *bytes, const LaneOffsets *found,
                          Mask lanes)
{
    VectorRegister loaded, *room = lanes == UINT64_MAX || lanes == UINT32_MAX ? data : &loaded;
    for (unsigned first = 0; first < MAX_LANES; first += HALF_WAVE) {
        if (!(uint32_t)(lanes >> first))
            continue;
#pragma GCC unroll 8
        for (unsigned lane = first; lane < first + HALF_WAVE; lane++)
            memcpy(&room->lanes[lane], bytes + found->offsets.lanes[lane], sizeof(uint32_t));
    }
    if (room != data)
        copy_lanes(data, room, lanes);
}

static inline void fill_lanes(VectorRegister *data, const uint8_t *bytes, Mask lanes)
{
    VectorRegister loaded;
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        loaded.lanes[lane] = word;
    copy_lanes(data, &loaded, lanes);
}

// memcpy would become a string instruction, which is slow to start.
static inline void copy_half_wave(void *to, const void *from)
{
    typedef EightLanes __attribute__((aligned(1))) Unaligned;
#pragma GCC unroll 4
    for (unsigned i = 0; i < HALF_WAVE / 8; i++)
        ((Unaligned *)to)[i] = ((const Unaligned *)from)[i];
}

static inline void move_shared(const Wave *wave, const Transfer *transfer, VectorRegister *data,
                               uint8_t *bytes, const LaneOffsets *found, Mask lanes)
{
    bool reads = transfer->kind == ACCESS_READ, is_unequal = found->traits & SOME_UNEQUAL;
    if (transfer->bytes == 4 && !(found->traits & SOME_UNEVEN) && lanes == wave->all) {
        for (unsigned first = 0; first < wave->size; first += HALF_WAVE) {
            void *memory = bytes + found->offsets.lanes[first], *registers = data->lanes + first;
            storage_prefetch_after(memory, HALF_WAVE * sizeof(uint32_t));
            copy_half_wave(reads ? registers : memory, reads ? memory : registers);
        }
    } else if (transfer->bytes == 1 && reads && !transfer->is_half && !transfer->extends_sign) {
        FOR_EACH_LANE (lane, lanes)
            data->lanes[lane] = bytes[found->offsets.lanes[lane]];
    } else if (transfer->bytes < 4) {
        FOR_EACH_LANE (lane, lanes)
            move_small(transfer, &data->lanes[lane], bytes + found->offsets.lanes[lane]);
    } else if (reads && (!is_unequal || 4 * count_lanes(lanes) > wave->size)) {
        for (unsigned word = 0; word < transfer->bytes / 4U; word++)
            is_unequal ? gather(&data[word], bytes + 4 * word, found, lanes)
                       : fill_lanes(&data[word], bytes + found->most + 4 * word, lanes);
    } else {
        FOR_EACH_LANE (lane, lanes)
            for (unsigned word = 0; word < transfer->bytes / 4U; word++)
                move_word(transfer, &data[word].lanes[lane],
                          bytes + found->offsets.lanes[lane] + 4 * word);
    }
}

static inline bool is_open_to(const Wave *wave, const Object *object, const Transfer *transfer)
{
    bool writes = transfer->kind != ACCESS_READ;
    return object && !object_has_marks(object) && !object->copy &&
           !(writes && (object->read_only || object->journal)) &&
           !wave_watches(wave, object, writes, transfer->order);
}

// The only atomic that is worth it: a sum of words.
static void add_words(MachineWave *wave, const Transfer *transfer, uint8_t *bytes,
                      const LaneOffsets *found, Mask lanes)
{
    VectorRegister unused;
    const uint32_t *addends = wave->vectors[transfer->data[0]].lanes;
    uint32_t *results =
        (transfer->result == NO_VECTOR ? &unused : &wave->vectors[transfer->result])->lanes;
    FOR_EACH_LANE (lane, lanes) {
        uint32_t *word = (uint32_t *)(bytes + found->offsets.lanes[lane]), old = *word;
        *word = old + addends[lane];
        results[lane] = old;
    }
}

bool OF_KIT(transfer)(MachineWave *wave, const Transfer *transfer, const LaneAddresses *addresses)
{
    uint64_t pointer = lane_address(addresses, first_lane(addresses->lanes));
    Address address = machine_address(wave, pointer, addresses->space);
    Object *object = view_find(&wave->wave.memory, address);
    if (!is_open_to(&wave->wave, object, transfer) || address.value - object->base > UINT32_MAX)
        return false;
    uint64_t offset = address.value - object->base;
    LaneOffsets found;
    find_offsets(addresses, addresses->bias - (pointer - offset), offset, &found);
    uint64_t end = (uint64_t)found.most + transfer->bytes;
    bool is_private = object->region == REGION_PRIVATE, updates = transfer->kind == ACCESS_UPDATE;
    if (found.traits & SOME_STRAY ||
        ((is_private || updates) && found.traits % MIN(transfer->bytes, 4)) ||
        (updates && (is_private || transfer->bytes != 4 || !transfer->combine ||
                     transfer->combine->id != OP_ADD)) ||
        (end > object_size(object) &&
         !(object_is_near(object, end) && object_reach(object, end))) ||
        object_has_marks(object))
        return false;
    VectorRegister *data =
        &wave->vectors[transfer->kind == ACCESS_READ ? transfer->result : transfer->data[0]];
    if (updates)
        add_words(wave, transfer, object->bytes, &found, addresses->lanes);
    else if (is_private)
        move_private(transfer, data, object, &found, addresses->lanes);
    else
        move_shared(&wave->wave, transfer, data, object->bytes, &found, addresses->lanes);
    return true;
}
