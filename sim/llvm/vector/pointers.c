// getelementptr and addrspacecast.
#include "sim/llvm/machine/access.h"
#include "sim/llvm/vector/kernel.h"

enum { WRAP_FLAGS = FLAG_IN_BOUNDS | FLAG_NO_SIGNED_WRAP | FLAG_NO_UNSIGNED_WRAP };

// The numbers from `low` to `low + span`, among which a pointer can move without becoming poison.
typedef struct {
    uint64_t low, span;
} Bounds;

// A step's second operand.
typedef struct {
    const Register *lanes;
    unsigned width;
} VectorIndex;

static inline VectorIndex index_of(const Wave *wave, const Op *op)
{
    return (VectorIndex){wave_register(wave, op->operands[1]), op->operands[1].type.width};
}

// False if the flags need an object and `pointer` names none.
SPECIALIZED bool find_bounds(const Wave *wave, const Op *op, uint64_t pointer, unsigned size,
                             Bounds *bounds)
{
    *bounds = (Bounds){0, size == 4 ? UINT32_MAX : INT64_MAX};
    if (!(op->flags & FLAG_IN_BOUNDS))
        return true;
    Address address = address_of(pointer, op->result.type.space);
    const Object *object = view_find(&wave->memory, address);
    if (object)
        *bounds = (Bounds){pointer - address.value + object->base, object->limit};
    return object;
}

SPECIALIZED int64_t signed_index(uint64_t index, unsigned width)
{
    unsigned padding = 64 - width;
    return (int64_t)(index << padding) >> padding;
}

SPECIALIZED bool step_is_safe(const Op *op, Bounds bounds, uint64_t pointer, int64_t index)
{
    int64_t offset = (int64_t)(int32_t)index * (int64_t)op->immediate;
    return index == (int32_t)index && (index >= 0 || !(op->flags & FLAG_NO_UNSIGNED_WRAP)) &&
           (op->result.type.width == 64 || offset == (int32_t)offset) &&
           pointer - bounds.low <= bounds.span && pointer + offset - bounds.low <= bounds.span;
}

// The lanes whose step may give poison, found one by one.
static Mask unsafe_lanes(const Wave *wave, const Op *op, Bounds bounds)
{
    const Register *base = wave_register(wave, op->operands[0]),
                   *index = wave_register(wave, op->operands[1]);
    bool wide = op->result.type.width == 64, wide_index = op->operands[1].type.width > 32;
    Mask unsafe = 0;
    FOR_EACH_LANE (lane, wave->exec) {
        uint64_t pointer = wide ? read_lane(base, lane, 8) : read_lane(base, lane, 4);
        uint64_t count = wide_index ? read_lane(index, lane, 8) : read_lane(index, lane, 4);
        unsafe |= (Mask)!step_is_safe(op, bounds, pointer,
                                      signed_index(count, op->operands[1].type.width))
                  << lane;
    }
    return unsafe;
}

// The greatest words of the active lanes: of their indices, and of how far their pointers lie into
// the bounds before and after the step.
typedef struct {
    U32 index, depth;
} Extremes;

// The index is taken as signed. With `bias` added, it is small and positive in all usual steps.
SPECIALIZED Extremes step_lanes(const Wave *wave, const Op *op, VectorIndex by, Register *room,
                                Bounds bounds, uint32_t bias, unsigned size, unsigned index_size)
{
    const Register *base = wave_register(wave, op->operands[0]), *index = by.lanes;
    const size_t base_reach = reach_of(base), index_reach = reach_of(index);
    const Mask exec = wave->exec;
    const uint64_t scale = op->immediate, sign = (uint64_t)1 << (by.width - 1);
    Extremes most = {0};
    LOOP_OVER_CHUNKS (lane, exec, size) {
        Chunk from = read_chunk(base->lanes, base_reach, lane, size, size), to, depth;
        Chunk count = read_chunk(index->lanes, index_reach, lane, index_size, size);
        if (size == 4) {
            count = (count ^ (uint32_t)sign) + (bias - (uint32_t)sign);
            to = from + (count - bias) * (uint32_t)scale;
            depth = greater_words(from - (uint32_t)bounds.low, to - (uint32_t)bounds.low);
        } else {
            count = (Chunk)(((U64)count ^ sign) + (bias - sign));
            to = (Chunk)((U64)from + multiply_words((U64)count, (U64)splat(scale, 8)) -
                         bias * scale);
            depth = greater_words((Chunk)((U64)from - bounds.low), (Chunk)((U64)to - bounds.low));
        }
        *(Chunk *)(room->lanes + lane * size) = to;
        Chunk active = fills_walk(exec) ? ~(Chunk){0} : expand_mask(exec, lane, size);
        most.index = greater_words(most.index, count & active);
        most.depth = greater_words(most.depth, depth & active);
    }
    return most;
}

SPECIALIZED uint64_t greatest_lane(U32 words, unsigned size)
{
    return size == 4 ? greatest_word(words) : greatest_word_pair(words);
}

// The usual step: from one pointer, by indices that are not negative. False if it is another.
SPECIALIZED bool step_forwards(const Wave *wave, const Op *op, VectorIndex by, Register *room,
                               uint64_t pointer, Bounds bounds, unsigned size, unsigned index_size,
                               bool masked)
{
    const uint8_t *indices = by.lanes->lanes;
    const Mask exec = wave->exec;
    const Chunk from = splat(pointer, size), scale = splat(op->immediate, size);
    U32 most = {0};
    FOR_EACH_CHUNK (lane, exec, size) {
        Chunk count = read_chunk(indices, EVERY_LANE, lane, index_size, size);
        *(Chunk *)(room->lanes + lane * size) =
            size == 4 ? from + count * scale
                      : (Chunk)((U64)from + multiply_words((U64)count, (U64)scale));
        most = greater_words(most, masked ? count & expand_mask(exec, lane, size) : count);
    }
    uint64_t greatest = greatest_lane(most, size);
    return !(greatest >> (MIN(by.width, 32) - 1)) &&
           (!(op->flags & WRAP_FLAGS) || step_is_safe(op, bounds, pointer, (int64_t)greatest));
}

// The other usual step: many pointers by one index, as to a field. False if it may give poison.
SPECIALIZED bool step_together(const Wave *wave, const Op *op, Register *room, int64_t count,
                               Bounds bounds, unsigned size)
{
    const uint8_t *bases = wave_register(wave, op->operands[0])->lanes;
    const Mask exec = wave->exec;
    const uint64_t offset = count * op->immediate;
    U32 most = {0};
    FOR_EACH_CHUNK (lane, exec, size) {
        Chunk from = read_chunk(bases, EVERY_LANE, lane, size, size);
        *(Chunk *)(room->lanes + lane * size) = add_to_lanes(from, offset, size);
        Chunk depth = add_to_lanes(from, -bounds.low, size);
        most =
            greater_words(most, fills_walk(exec) ? depth : depth & expand_mask(exec, lane, size));
    }
    uint64_t depth = greatest_lane(most, size);
    return !(op->flags & WRAP_FLAGS) ||
           (count >= 0 && (depth <= UINT32_MAX || !(op->flags & FLAG_IN_BOUNDS)) &&
            step_is_safe(op, bounds, bounds.low + depth, count));
}

SPECIALIZED const Op *step_apart(Wave *wave, const Op *op, VectorIndex by, Bounds bounds,
                                 unsigned size, unsigned index_size)
{
    Register *room = result_room(wave, op);
    // Offsets then stay within 31 bits, so that nothing wraps.
    uint32_t reach = size == 4 ? (1U << 30) / (uint32_t)op->immediate : 1U << 30;
    uint32_t bias = op->flags & FLAG_NO_UNSIGNED_WRAP ? 0 : reach;
    Extremes most = step_lanes(wave, op, by, room, bounds, bias, size, index_size);
    uint64_t index = greatest_lane(most.index, size), depth = greatest_lane(most.depth, size);
    Mask redo = (wave_register(wave, op->operands[0])->marked | by.lanes->marked) & wave->exec;
    // Without inbounds, it is enough that pointers stay in the lower half of their range.
    bool inside = op->flags & FLAG_IN_BOUNDS
                      ? depth <= bounds.span && depth <= UINT32_MAX
                      : !(op->flags & WRAP_FLAGS) || !(depth >> (8 * size - 1));
    if (index > bias + reach)
        redo = wave->exec;
    else if (!inside)
        redo |= unsafe_lanes(wave, op, bounds);
    return finish_lanes(wave, op, room, redo);
}

SPECIALIZED const Op *step(Wave *wave, const Op *op, VectorIndex by, unsigned size,
                           unsigned index_size,
                           const Op *apart(Wave *, const Op *, VectorIndex, Bounds))
{
    const Register *base = wave_register(wave, op->operands[0]), *index = by.lanes;
    uint64_t pointer = read_lane(base, first_lane(wave->exec), size);
    Bounds bounds;
    if (!find_bounds(wave, op, pointer, size, &bounds))
        return op->reference(wave, op);
    int64_t count = signed_index(read_lane(index, 0, index_size), by.width);
    if (!register_varies(base) && !register_varies(index))
        return op->flags & WRAP_FLAGS && !step_is_safe(op, bounds, pointer, count)
                   ? op->reference(wave, op)
                   : finish_uniform(wave, op, splat(pointer + count * op->immediate, size));
    Register *room = result_room(wave, op);
    bool done = register_varies(base)
                    ? !register_varies(index) && step_together(wave, op, room, count, bounds, size)
                : fills_walk(wave->exec)
                    ? step_forwards(wave, op, by, room, pointer, bounds, size, index_size, false)
                    : step_forwards(wave, op, by, room, pointer, bounds, size, index_size, true);
    return done ? finish_lanes(wave, op, room, (base->marked | index->marked) & wave->exec)
                : apart(wave, op, by, bounds);
}

#define STEP(name, size, index_size)                                                               \
    static __attribute__((noinline)) const Op *name##_apart(Wave *wave, const Op *op,              \
                                                            VectorIndex by, Bounds bounds)         \
    {                                                                                              \
        return step_apart(wave, op, by, bounds, size, index_size);                                 \
    }                                                                                              \
    static const Op *name##_by(Wave *wave, const Op *op, VectorIndex by)                           \
    {                                                                                              \
        return step(wave, op, by, size, index_size, name##_apart);                                 \
    }                                                                                              \
    static const Op *name(Wave *wave, const Op *op)                                                \
    {                                                                                              \
        return name##_by(wave, op, index_of(wave, op));                                            \
    }
STEP(step_4_4, 4, 4)
STEP(step_8_4, 8, 4)
STEP(step_8_8, 8, 8)

// Unoptimized code gives 32-bit pointers 64-bit indices. Those that fit in 32 are cut.
static const Op *step_4_8(Wave *wave, const Op *op)
{
    const Register *index = wave_register(wave, op->operands[1]);
    const size_t reach = reach_of(index);
    _Alignas(Register) uint8_t room[sizeof(Register) + 4 * MAX_LANES];
    Register *cut = memcpy(room, index, sizeof(Register));
    Mask too_wide = 0;
    FOR_EACH_CHUNK (lane, wave->exec, 8) {
        U64 count = (U64)read_chunk(index->lanes, reach, lane, 8, 8);
        too_wide |= (Mask)sign_bits((Chunk)((count + (1U << 31)) >> 32 != 0), 8) << lane;
        *(HalfU32 *)(cut->lanes + lane * 4) = narrow(count);
    }
    return too_wide & wave->exec ? op->reference(wave, op)
                                 : step_4_4_by(wave, op, (VectorIndex){cut, 32});
}

SPECIALIZED Chunk to_flat(Chunks *k, uint64_t aperture)
{
    return (Chunk)(((U64)k->a | aperture << 32) & (U64)((U64)k->a != UINT32_MAX));
}

SPECIALIZED Chunk among_global(Chunks *k)
{
    U64 aperture = (U64)k->a >> 32;
    k->doubt |= (Chunk)((aperture == LOCAL_APERTURE) | (aperture == PRIVATE_APERTURE));
    return k->a;
}

KERNEL(local_to_flat, to_flat(k, LOCAL_APERTURE), 8, 8, 4, 1)
KERNEL(private_to_flat, to_flat(k, PRIVATE_APERTURE), 8, 8, 4, 1)
KERNEL(global_to_global, among_global(k), 8, 8, 8, 1)

static Handler *choose_space_cast(ScalarType from, ScalarType to)
{
    if (to.width != 64 || region_of_space(to.space) != REGION_GLOBAL)
        return NULL;
    if (from.width == 64)
        return region_of_space(from.space) == REGION_GLOBAL ? global_to_global_any : NULL;
    if (from.width != 32 || to.space != SPACE_FLAT)
        return NULL;
    return from.space == SPACE_LOCAL     ? local_to_flat_any
           : from.space == SPACE_PRIVATE ? private_to_flat_any
                                         : NULL;
}

Handler *ENGINE(choose_pointer)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    if (is_operation(op, OP_ADDRSPACECAST))
        return choose_space_cast(op->operands[0].type, op->result.type);
    if (!is_operation(op, OP_GETELEMENTPTR) || !op->immediate || op->immediate > 1 << 30)
        return NULL;
    unsigned index_size = lane_bytes(op->operands[1].type);
    if (op->result.type.width == 32)
        return index_size == 4 ? step_4_4 : op->operands[1].type.width == 64 ? step_4_8 : NULL;
    return op->result.type.width != 64 || !index_size ? NULL
           : index_size == 4                          ? step_8_4
                                                      : step_8_8;
}
