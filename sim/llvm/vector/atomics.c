// atomicrmw on 4 or 8 bytes. Lanes take effect one by one, but they are checked together.
#include "sim/llvm/vector/places.h"

#include <math.h>

// Sets the indices whatever the pattern. False if the reference must run the op.
SPECIALIZED bool find_indices(const Wave *wave, const Op *op, Places *places, unsigned size)
{
    Mask exec = wave->exec;
    if (wave_register(wave, op->operands[1])->marked & exec)
        return false;
    Pattern pattern = op->operands[0].type.width == 64
                          ? find_places_to_write(wave, op, places, size, 8)
                          : find_places_to_write(wave, op, places, size, 4);
    if (pattern == PATTERN_UNUSUAL || is_private(places->object) ||
        (pattern != PATTERN_SCATTERED && places->start > INT32_MAX))
        return false;
    if (pattern != PATTERN_SCATTERED) {
        uint32_t stride = pattern == PATTERN_RUN ? size : 0;
        LOOP_OVER_CHUNKS (lane, exec, 4)
            *(U32 *)(places->indices + lane) =
                (lane_numbers(4) + ((uint32_t)lane - first_lane(exec))) * stride +
                (uint32_t)places->start;
    }
    return !scattered_have_marks(places, exec, size);
}

static __attribute__((noinline)) bool find_indices_of(const Wave *wave, const Op *op,
                                                      Places *places)
{
    return op->result.type.width == 32 ? find_indices(wave, op, places, 4)
                                       : find_indices(wave, op, places, 8);
}

typedef uint64_t Update(const Op *op, uint64_t old, uint64_t value, unsigned size);

// Returns the old value.
SPECIALIZED uint64_t update_at(const Op *op, uint8_t *at, uint64_t value, Update *update,
                               unsigned size)
{
    uint64_t old = get(at, 4, size);
    put(at, 4, size, update(op, old, value, size));
    return old;
}

SPECIALIZED const Op *update_lanes(Wave *wave, const Op *op, Update *update, unsigned size)
{
    Places places;
    if (!find_indices_of(wave, op, &places))
        return op->reference(wave, op);
    const Register *values = wave_register(wave, op->operands[1]);
    const size_t reach = reach_of(values);
    const uint32_t *indices = places.indices;
    uint8_t *bytes = places.object->bytes;
    Register *room = result_room(wave, op);
    wave_count_lane_steps(wave, count_lanes(wave->exec));
    const Mask exec = wave->exec;
    if (exec == UINT64_MAX && !reach) {
        const uint64_t value = read_lane(values, 0, size);
        // Indices are read ahead, so that no load waits for the address of an earlier store.
        enum { AHEAD = 8 };
        for (size_t lane = 0; lane < MAX_LANES; lane += AHEAD) {
            uint32_t at[AHEAD];
            UNROLLED for (size_t i = 0; i < AHEAD; i++) at[i] = indices[lane + i];
            UNROLLED for (size_t i = 0; i < AHEAD; i++)
                write_lane(room, lane + i, size, update_at(op, bytes + at[i], value, update, size));
        }
    } else {
        FOR_EACH_LANE (lane, exec)
            write_lane(room, lane, size,
                       update_at(op, bytes + indices[lane],
                                 get(values->lanes + (lane * size & reach), 4, size), update,
                                 size));
    }
    return finish_lanes(wave, op, room, 0);
}

static inline int64_t as_signed(uint64_t value, unsigned size)
{
    return size == 4 ? (int32_t)value : (int64_t)value;
}

static uint64_t by_meaning(const Op *op, uint64_t old, uint64_t value)
{
    return operation_combine(op->detail, op->result.type, op->flags, (Perturbation){0},
                             defined_lane(old), defined_lane(value))
        .bits;
}

SPECIALIZED uint64_t add_floats(const Op *op, uint64_t old, uint64_t value, unsigned size)
{
    Chunk a = splat(old, size), b = splat(value, size);
    Chunk sum = size == 4 ? (Chunk)((F32)a + (F32)b) : (Chunk)((F64)a + (F64)b);
    bool is_nan = size == 4 ? isnan(((F32)sum)[0]) : isnan(((F64)sum)[0]);
    return is_nan ? by_meaning(op, old, value) : ((U64)sum)[0];
}

#define UPDATE(name, expression)                                                                   \
    SPECIALIZED uint64_t name(G_GNUC_UNUSED const Op *op, G_GNUC_UNUSED uint64_t old,              \
                              uint64_t value, G_GNUC_UNUSED unsigned size)                         \
    {                                                                                              \
        return expression;                                                                         \
    }                                                                                              \
    static const Op *atomic_##name(Wave *wave, const Op *op)                                       \
    {                                                                                              \
        return op->result.type.width == 32 ? update_lanes(wave, op, name, 4)                       \
                                           : update_lanes(wave, op, name, 8);                      \
    }

// clang-format off
UPDATE(swap, value)
UPDATE(add, old + value)
UPDATE(bit_or, old | value)
UPDATE(umin, MIN(old, value))
UPDATE(umax, MAX(old, value))
UPDATE(smin, MIN(as_signed(old, size), as_signed(value, size)))
UPDATE(smax, MAX(as_signed(old, size), as_signed(value, size)))
UPDATE(float_add, add_floats(op, old, value, size))
UPDATE(other, by_meaning(op, old, value))

static const HandlerRow rows[] = {
    {OP_ADD, atomic_add}, {OP_OR, atomic_bit_or}, {OP_FADD, atomic_float_add},
    {OP_UMIN, atomic_umin}, {OP_UMAX, atomic_umax},
    {OP_SMIN, atomic_smin}, {OP_SMAX, atomic_smax},
    {OP_NONE},
};
// clang-format on

Handler *ENGINE(choose_atomic)(const Program *program, const Op *op)
{
    ScalarType type = op->result.type;
    // Unless nondeterminism is tracked, no operation of an atomic marks its result.
    if (type.width < 32 || !ENGINE(is_usual_access)(op, type) ||
        (type.kind != KIND_INTEGER && program->options.track_nondeterminism))
        return NULL;
    if (!op->detail)
        return atomic_swap;
    bool flushes = is_float(type) && op->flags & (FLAGS_FLUSH_SINGLE | FLAGS_FLUSH_OTHERS);
    Handler *handler = flushes ? NULL : ENGINE(find_row)(rows, op);
    return handler ? handler : atomic_other;
}
