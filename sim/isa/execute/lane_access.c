#include "sim/isa/execute/lane_access.h"

#include "sim/isa/execute/atomics.h"
#include "sim/isa/execute/hostcall.h"
#include "sim/runtime/access.h"

enum { MAX_TRANSFER_WORDS = 4 };

// Some of an access's bytes, which lie in one object or in none.
typedef struct {
    Location at;
    unsigned size;
} AccessPiece;

static AccessRange range_of(const LaneAccessRequest *request, unsigned start, unsigned size)
{
    uint64_t pointer = request->pointer + start;
    return (AccessRange){
        machine_address(request->wave,
                        space_is_narrow(request->space) ? (uint32_t)pointer : pointer,
                        request->space),
        .size = size, .kind = request->transfer->kind};
}

static bool is_in_bounds(const LaneAccessRequest *request, unsigned start, unsigned size,
                         Location *at)
{
    AccessRange range = range_of(request, start, size);
    return view_check(&request->wave->wave.memory, &range, at) != ACCESS_OUT_OF_BOUNDS;
}

// The compiler widens loads and atomics to an aligned word, and three words to four. It may also
// load from LDS or scratch where the IR does not, since that cannot fault.
static bool may_overrun(const LaneAccessRequest *request, unsigned start)
{
    const Transfer *transfer = request->transfer;
    Location at;
    if (transfer->kind == ACCESS_READ &&
        range_of(request, start, 1).pointer.region != REGION_GLOBAL &&
        request->wave->wave.worker->options.mode != MODE_DIAGNOSING)
        return true;
    unsigned before =
        request->is_scalar ? start : (request->pointer + start) % (transfer->bytes == 16 ? 8 : 4);
    return transfer->kind != ACCESS_WRITE &&
           is_in_bounds(request, start - MIN(start, before), 1, &at);
}

// False if the run has ended.
static bool locate_outside(const LaneAccessRequest *request, Location *at)
{
    const MachineCode *code = request->wave->code;
    AccessRange range = range_of(request, 0, request->transfer->bytes);
    if (range.pointer.region == REGION_PRIVATE && slot_of(range.pointer) == SLOT_SEGMENT &&
        code->descriptor.has_dynamic_stack)
        return machine_fault(request->wave, request->instruction, request->lane, FAULT_LIMIT,
                             "the stack is past the limit of %u KiB for each lane",
                             code->private_limit >> 10);
    *at = wave_locate(&request->wave->wave, wave_site(request->wave, request->instruction),
                      request->lane, 0, &range);
    return at->object;
}

// Finds the piece from byte `start` on, of at most `size` bytes. False if the run has ended.
static bool find_piece(const LaneAccessRequest *request, unsigned start, unsigned size,
                       AccessPiece *piece)
{
    *piece = (AccessPiece){.size = is_in_bounds(request, start, size, &piece->at) ? size : 1};
    if (!is_in_bounds(request, start, piece->size, &piece->at)) {
        piece->at.object = NULL;
        return may_overrun(request, start) || locate_outside(request, &piece->at);
    }
    AccessRange range = range_of(request, start, piece->size);
    piece->at = wave_locate(&request->wave->wave, wave_site(request->wave, request->instruction),
                            request->lane, 0, &range);
    return piece->at.object;
}

static uint32_t *word_of(const LaneAccessRequest *request, unsigned vector)
{
    return &request->wave->vectors[vector].lanes[request->lane];
}

static uint64_t atomic_operand(const LaneAccessRequest *request, unsigned vector)
{
    if (vector == NO_VECTOR)
        return 0;
    return *word_of(request, vector) |
           (request->transfer->bytes == 8 ? (uint64_t)*word_of(request, vector + 1) << 32 : 0);
}

// A compare-and-swap that fails only reads. Other modes compare runs, in which it may succeed.
static AccessKind announced_kind(const LaneAccessRequest *request, const AccessPiece *piece)
{
    const Transfer *transfer = request->transfer;
    const Wave *wave = &request->wave->wave;
    if (transfer->kind != ACCESS_UPDATE || piece->size != transfer->bytes ||
        wave->worker->options.mode != MODE_DIAGNOSING)
        return transfer->kind;
    Lane old = wave_read_memory(wave, piece->at, request->lane, integer_type(8 * piece->size));
    return !old.marks &&
                   atomic_fails(transfer, old.bits, atomic_operand(request, transfer->data[0]),
                                atomic_operand(request, transfer->data[1]))
               ? ACCESS_READ
               : ACCESS_UPDATE;
}

static void announce(const LaneAccessRequest *request, const AccessPiece *piece, uint64_t bits)
{
    const Transfer *transfer = request->transfer;
    const Wave *wave = &request->wave->wave;
    if (wave_watches(wave, piece->at.object, transfer->kind != ACCESS_READ, transfer->order))
        wave_announce(wave, piece->at,
                      (Access){wave_site(request->wave, request->instruction),
                               announced_kind(request, piece), transfer->order, request->lane,
                               .type = integer_type(8 * piece->size),
                               .value = defined_lane(bits & low_bits(8 * piece->size))});
}

static uint64_t read_piece(const LaneAccessRequest *request, const AccessPiece *piece,
                           unsigned start)
{
    const Wave *wave = &request->wave->wave;
    Lane value =
        piece->at.object
            ? wave_read_memory(wave, piece->at, request->lane, integer_type(8 * piece->size))
            : garbage_lane(wave_seed(wave) + request->pointer + start, MARK_UNDEF, 8);
    FOR_EACH_LANE (lane, !value.marks         ? 0
                         : request->is_scalar ? wave->all
                                              : lane_bit(request->lane))
        request->wave->loaded_marks[lane] |= value.marks;
    return value.bits;
}

// Reads or writes up to eight bytes of the access. An atomic is announced as it reads.
static bool move_bytes(const LaneAccessRequest *request, unsigned start, unsigned size, bool writes,
                       uint64_t *bits)
{
    if (hostcall_covers(request, start, size))
        return hostcall_access(request, start, size, writes, bits);
    const Wave *wave = &request->wave->wave;
    AccessPiece piece;
    uint64_t read = 0;
    for (unsigned done = 0; done < size; done += piece.size) {
        if (!find_piece(request, start + done, size - done, &piece))
            return false;
        ScalarType type = integer_type(8 * piece.size);
        if (piece.at.object && writes == (request->transfer->kind == ACCESS_WRITE))
            announce(request, &piece, writes ? *bits >> 8 * done : 0);
        if (piece.at.object && writes)
            wave_write_memory(wave, piece.at, request->lane, type, defined_lane(*bits >> 8 * done));
        else if (!writes)
            read |= read_piece(request, &piece, start + done) << 8 * done;
    }
    *bits = writes ? *bits : read;
    return true;
}

bool access_load(const LaneAccessRequest *request, uint32_t *words)
{
    for (unsigned start = 0, size = request->transfer->bytes; start < size; start += 4) {
        uint64_t bits = 0;
        if (!move_bytes(request, start, MIN(size, 4), false, &bits))
            return false;
        words[start / 4] = bits;
    }
    return true;
}

static bool load(const LaneAccessRequest *request)
{
    const Transfer *transfer = request->transfer;
    uint32_t words[MAX_TRANSFER_WORDS];
    if (!access_load(request, words))
        return false;
    if (transfer->bytes < 4)
        words[0] = transfer_place(transfer, words[0], *word_of(request, transfer->result));
    for (unsigned word = 0; 4 * word < transfer->bytes; word++)
        *word_of(request, transfer->result + word) = words[word];
    return true;
}

static bool store(const LaneAccessRequest *request)
{
    const Transfer *transfer = request->transfer;
    for (unsigned start = 0; start < transfer->bytes; start += 4) {
        uint64_t bits = *word_of(request, transfer->data[0] + start / 4) >> transfer->shift;
        if (!move_bytes(request, start, MIN(transfer->bytes, 4), true, &bits))
            return false;
    }
    return true;
}

static bool update(const LaneAccessRequest *request)
{
    const Transfer *transfer = request->transfer;
    uint64_t old = 0;
    if (!move_bytes(request, 0, transfer->bytes, false, &old))
        return false;
    uint64_t new = atomic_apply(transfer, old, atomic_operand(request, transfer->data[0]),
                                atomic_operand(request, transfer->data[1]));
    for (unsigned word = 0; transfer->result != NO_VECTOR && 4 * word < transfer->bytes; word++)
        *word_of(request, transfer->result + word) = old >> 32 * word;
    return move_bytes(request, 0, transfer->bytes, true, &new);
}

bool access_transfer(const LaneAccessRequest *request)
{
    AccessKind kind = request->transfer->kind;
    return (kind == ACCESS_READ ? load : kind == ACCESS_WRITE ? store : update)(request);
}

bool machine_store(MachineWave *wave, const Instruction *instruction, unsigned lane,
                   const AccessRange *range, ScalarType type, Word bits)
{
    Site site = wave_site(wave, instruction);
    Location at = wave_locate(&wave->wave, site, lane, 0, range);
    Lane value = defined_lane(bits & low_bits(type.width));
    if (!at.object)
        return false;
    wave_announce(&wave->wave, at,
                  (Access){site, ACCESS_WRITE, .lane = lane, .type = type, .value = value});
    wave_write_memory(&wave->wave, at, lane, type, value);
    return true;
}
