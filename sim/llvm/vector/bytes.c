// memcpy, memmove and memset of one size in all lanes, when each pointer stays in one object.
#include "sim/llvm/vector/places.h"

// One pointer operand.
typedef struct {
    Object *object;
    uint64_t offsets[MAX_LANES];
    bool is_same, is_aligned; // all lanes have one offset; each is a multiple of PRIVATE_WORD
} Ranges;

static bool find_ranges(const Wave *wave, Reg reg, uint64_t size, Ranges *ranges)
{
    const Register *pointers = wave_register(wave, reg);
    unsigned first = first_lane(wave->exec);
    bool wide = reg.type.width == 64;
    uint64_t pointer = wide ? read_lane(pointers, first, 8) : read_lane(pointers, first, 4);
    Address address = address_of(pointer, reg.type.space);
    Object *object = ranges->object = view_find(&wave->memory, address);
    if (!object || pointers->marked & wave->exec)
        return false;
    uint64_t origin = pointer - address.value + object->base, most = 0, seen = 0;
    FOR_EACH_LANE (lane, wave->exec) {
        uint64_t offset =
            (wide ? read_lane(pointers, lane, 8) : read_lane(pointers, lane, 4)) - origin;
        ranges->offsets[lane] = offset;
        most = MAX(most, offset);
        seen |= offset;
    }
    ranges->is_same = !register_varies(pointers);
    ranges->is_aligned = seen % PRIVATE_WORD == 0;
    // Whether it fits is all that is asked here: the reference may stop before it reaches so far.
    return most <= object->limit && size <= object->limit - most;
}

static void open_ranges(const Ranges *ranges, Mask exec, uint64_t size, AccessKind kind)
{
    FOR_EACH_LANE (lane, ranges->is_same ? exec & -exec : exec)
        location_open((Location){ranges->object, ranges->offsets[lane]},
                      &(AccessRange){.size = size, .kind = kind});
}

// The size, or 0 if the op is for the reference.
static uint64_t common_size(const Wave *wave, const Op *op)
{
    const Register *sizes = wave_register(wave, op->operands[2]);
    uint64_t size =
        op->operands[2].type.width > 32 ? read_lane(sizes, 0, 8) : read_lane(sizes, 0, 4);
    return register_varies(sizes) || wave->outer_exec ? 0 : size;
}

// How many bytes from one place on lie together in storage.
static uint64_t piece_size(const Ranges *to, const Ranges *from, uint64_t size)
{
    if (!is_private(to->object) && !is_private(from->object))
        return size;
    return to->is_aligned && from->is_aligned && size % PRIVATE_WORD == 0 ? PRIVATE_WORD : 1;
}

// Whether whole rows of private memory can be moved at once.
static bool fills_rows(const Wave *wave, const Ranges *ranges, uint64_t piece)
{
    return is_private(ranges->object) && ranges->is_same && piece == PRIVATE_WORD &&
           is_one_run(wave->exec);
}

static void move_piece(Object *to, uint64_t to_index, const Object *from, uint64_t from_index,
                       uint64_t size)
{
    if (size == PRIVATE_WORD)
        memcpy(to->bytes + to_index, from->bytes + from_index, PRIVATE_WORD);
    else
        memcpy(to->bytes + to_index, from->bytes + from_index, size);
    if (object_has_marks(to))
        object_unmark(to, to_index, size);
}

static bool piece_has_marks(const Object *object, uint64_t index, uint64_t size)
{
    return object_has_marks(object) && object_range_has_marks(object, index, size);
}

static void charge(Wave *wave, uint64_t size)
{
    wave->fuel -= (int64_t)(size / BYTES_PER_STEP * count_lanes(wave->exec));
    wave_count_lane_steps(wave, size / 4 * count_lanes(wave->exec));
}

// Between two objects, so that no lane reads what another wrote.
static const Op *move_bytes(Wave *wave, const Op *op)
{
    Ranges to, from;
    uint64_t size = common_size(wave, op);
    if (!size || !find_ranges(wave, op->operands[0], size, &to) ||
        !find_ranges(wave, op->operands[1], size, &from) || to.object->read_only ||
        wave_watches(wave, to.object, true, op->order) || to.object == from.object)
        return op->reference(wave, op);
    open_ranges(&to, wave->exec, size, ACCESS_WRITE);
    open_ranges(&from, wave->exec, size, ACCESS_READ);
    uint64_t piece = piece_size(&to, &from, size);
    bool by_rows = fills_rows(wave, &to, piece) && fills_rows(wave, &from, piece);
    uint64_t length = by_rows ? piece * count_lanes(wave->exec) : piece;
    FOR_EACH_LANE (lane, by_rows ? wave->exec & -wave->exec : wave->exec) {
        for (uint64_t at = 0; at < size; at += piece) {
            uint64_t source = object_index(from.object, from.offsets[lane] + at, lane);
            // What has been moved so far does no harm if it is moved again.
            if (piece_has_marks(from.object, source, length))
                return op->reference(wave, op);
            move_piece(to.object, object_index(to.object, to.offsets[lane] + at, lane), from.object,
                       source, length);
        }
    }
    charge(wave, size);
    return op + 1;
}

static const Op *set_bytes(Wave *wave, const Op *op)
{
    Ranges to;
    const Register *values = wave_register(wave, op->operands[1]);
    uint64_t size = common_size(wave, op);
    if (!size || values->marked & wave->exec || !find_ranges(wave, op->operands[0], size, &to) ||
        to.object->read_only || wave_watches(wave, to.object, true, op->order))
        return op->reference(wave, op);
    open_ranges(&to, wave->exec, size, ACCESS_WRITE);
    uint64_t piece = piece_size(&to, &to, size);
    bool by_rows = fills_rows(wave, &to, piece) && !register_varies(values);
    uint64_t length = by_rows ? piece * count_lanes(wave->exec) : piece;
    FOR_EACH_LANE (lane, by_rows ? wave->exec & -wave->exec : wave->exec) {
        for (uint64_t at = 0; at < size; at += piece) {
            uint64_t index = object_index(to.object, to.offsets[lane] + at, lane);
            memset(to.object->bytes + index, (int)read_lane(values, lane, 4), length);
            if (object_has_marks(to.object))
                object_unmark(to.object, index, length);
        }
    }
    charge(wave, size);
    return op + 1;
}

static bool is_usual_pointer(ScalarType type)
{
    return type.width == 32 || type.width == 64;
}

Handler *ENGINE(choose_bytes)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    if (!is_usual_pointer(op->operands[0].type) || op->operands[2].type.width == 1 ||
        op->alignment || op->immediate)
        return NULL;
    if (op->reference == run_set_bytes)
        return set_bytes;
    return is_usual_pointer(op->operands[1].type) ? move_bytes : NULL;
}
