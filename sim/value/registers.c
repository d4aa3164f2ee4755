#include "sim/value/registers.h"

typedef uint32_t Quad __attribute__((vector_size(LEAST_VECTOR_BYTES), may_alias));

static Word load_lane(const uint8_t *lanes, unsigned bytes, unsigned lane)
{
    if (bytes == 4)
        return ((const uint32_t *)lanes)[lane];
    return bytes == 8 ? ((const uint64_t *)lanes)[lane] : ((const Word *)lanes)[lane];
}

static void store_lane(uint8_t *lanes, unsigned bytes, unsigned lane, Word bits)
{
    if (bytes == 4)
        ((uint32_t *)lanes)[lane] = bits;
    else if (bytes == 8)
        ((uint64_t *)lanes)[lane] = bits;
    else
        ((Word *)lanes)[lane] = bits;
}

Lane register_read(const Register *source, ScalarType type, unsigned lane)
{
    unsigned bytes = lane_bytes(type);
    Word bits = !bytes ? has_lane(source->truth, lane)
                : register_is_linear(source)
                    ? lane_line_at(source->line, lane)
                    : load_lane(source->lanes, bytes, register_varies(source) ? lane : 0);
    Marks marks = has_lane(source->marked, lane) ? register_marks(source)[lane] : 0;
    Word undefined = !(marks & MARK_UNDEF) ? 0
                     : bytes               ? load_lane(register_undefined_bits(source), bytes, lane)
                                           : 1;
    return (Lane){bits, undefined, marks};
}

void register_store_line(Register *target, ScalarType type)
{
    const LaneLine line = target->line;
    if (type.width <= 32) {
        Quad values = (Quad){0, 1, 2, 3} * (uint32_t)line.stride + (uint32_t)line.first;
#pragma GCC unroll 8
        for (unsigned i = 0; i < MAX_LANES / 4; i++, values += 4 * (uint32_t)line.stride)
            ((Quad *)target->lanes)[i] = values;
    } else {
        LanePair values = {line.first, lane_line_at(line, 1)};
#pragma GCC unroll 8
        for (unsigned i = 0; i < MAX_LANES / 2; i++, values += 2 * line.stride)
            ((LanePair *)target->lanes)[i] = values;
    }
    target->form = FORM_LINEAR;
}

void register_spread(Register *target, ScalarType type)
{
    Quad *quads = (Quad *)target->lanes;
    if (target->form == FORM_LINEAR_ONLY)
        register_store_line(target, type);
    if (target->form == FORM_UNIFORM)
        for (unsigned i = 1; i < lane_bytes(type) * MAX_LANES / sizeof *quads; i++)
            quads[i] = quads[0];
    target->form = FORM_LANES;
}

void register_write(Register *target, ScalarType type, unsigned lane, Lane value)
{
    unsigned bytes = lane_bytes(type);
    if (bytes) {
        register_spread(target, type);
        store_lane(target->lanes, bytes, lane, value.bits);
    } else {
        target->truth = (target->truth & ~lane_bit(lane)) | (Mask)(value.bits & 1) << lane;
    }
    target->marked = (target->marked & ~lane_bit(lane)) | (Mask)(value.marks != 0) << lane;
    if (value.marks)
        register_marks(target)[lane] = value.marks;
    if (value.marks & MARK_UNDEF && bytes)
        store_lane(register_undefined_bits(target), bytes, lane, value.undefined);
}

void register_fill(Register *target, ScalarType type, Mask lanes, bool keep, Lane value)
{
    if (!keep && !value.marks)
        register_broadcast(target, type, value.bits);
    else
        FOR_EACH_LANE (lane, lanes)
            register_write(target, type, lane, value);
}

void register_copy(Register *target, const Register *source, ScalarType type, Mask lanes, bool keep)
{
    if (keep || source->marked & lanes) {
        FOR_EACH_LANE (lane, lanes)
            register_write(target, type, lane, register_read(source, type, lane));
        return;
    }
    target->marked = 0;
    target->truth = source->truth;
    target->form = source->form;
    target->line = source->line;
    memcpy(target->lanes, source->lanes,
           register_varies(source) ? lane_bytes(type) * MAX_LANES : VECTOR_BYTES);
}

// Whether `lanes` all equal the one at `first`, for lanes of one or two words.
static inline bool all_equal(const uint8_t *values, Mask lanes, size_t first, size_t bytes)
{
    const uint32_t *words = (const uint32_t *)(values + first * bytes);
    const Quad wanted = {words[0], words[bytes / 8], words[0], words[bytes / 8]};
    const Quad bits = bytes == 4 ? (Quad){1, 2, 4, 8} : (Quad){1, 1, 2, 2};
    Quad differences = {0};
    for (const Quad *at = (const Quad *)values; lanes; lanes >>= sizeof(Quad) / bytes, at++)
        differences |= (*at ^ wanted) & (Quad)(((uint32_t)lanes & bits) == bits);
    return !(differences[0] | differences[1] | differences[2] | differences[3]);
}

bool register_is_uniform(const Register *source, ScalarType type, Mask lanes)
{
    size_t bytes = lane_bytes(type), first = first_lane(lanes);
    if (!bytes || !register_varies(source))
        return register_is_plainly_uniform(source, type, lanes);
    if (register_is_linear(source))
        return first == last_lane(lanes);
    Word value = load_lane(source->lanes, bytes, first);
    if (source->marked & lanes || value != load_lane(source->lanes, bytes, last_lane(lanes)))
        return false;
    if (bytes <= 8)
        return bytes == 4 ? all_equal(source->lanes, lanes, first, 4)
                          : all_equal(source->lanes, lanes, first, 8);
    FOR_EACH_LANE (lane, lanes)
        if (load_lane(source->lanes, bytes, lane) != value)
            return false;
    return true;
}
