// Loads, stores and atomics in which all lanes reach one object, with one range check for the wave.
#include "sim/memory/access.h"
#include "sim/vector/parts.h"

typedef enum {
    PATTERN_UNUSUAL,   // left to the reference
    PATTERN_SAME,      // all lanes reach `start`
    PATTERN_RUN,       // the active lanes are neighbours, and so are their elements from `start` on
    PATTERN_SCATTERED, // each reaches `start` plus its entry in `indices`
} Pattern;

// Where the lanes of an access lie in an object's storage.
typedef struct {
    Object *object;
    uint64_t start;
    size_t second_word; // how far the second half of 8 bytes lies from the first
    // An inactive lane in a half with active ones has an index that can be read.
    _Alignas(CHUNK_BYTES) uint32_t indices[MAX_LANES];
} Places;

static inline bool is_one_run(Mask lanes)
{
    return !((lanes + (lanes & -lanes)) & lanes);
}

// Whether the pointer of each active lane is `origin` plus `size` times its number.
SPECIALIZED bool are_consecutive(const uint8_t *pointers, Mask exec, uint64_t origin, unsigned size,
                                 unsigned pointer_size)
{
    Chunk differences = {0};
    FOR_EACH_HALF (half, exec) {
        Chunk first = pointer_size == 4
                          ? lane_numbers(4) * size + (uint32_t)(origin + half * size)
                          : (Chunk)((U64)lane_numbers(8) * size + (origin + half * size));
        bool whole = (uint32_t)(exec >> half) == UINT32_MAX;
        FOR_EACH_CHUNK (lane, pointer_size) {
            Chunk pointer =
                read_chunk(pointers, VECTOR_BYTES, half, lane, pointer_size, pointer_size);
            Chunk difference = pointer ^ (pointer_size == 4 ? first + lane * size
                                                            : (Chunk)((U64)first + lane * size));
            differences |=
                whole ? difference : difference & expand_mask(exec >> half, lane, pointer_size);
        }
    }
    return is_zero(differences);
}

// Sets the indices to the pointers less `origin`. Returns the greatest, or UINT32_MAX if one is
// too far away or has a bit of `misaligned`.
SPECIALIZED uint32_t find_offsets(Places *places, const uint8_t *pointers, Mask exec,
                                  uint64_t origin, uint32_t misaligned, unsigned pointer_size,
                                  bool masked)
{
    U32 most = {0}, low_bits_seen = {0};
    U64 far = {0};
    FOR_EACH_HALF (half, exec) {
        FOR_EACH_CHUNK (lane, 4) {
            U32 offsets;
            if (pointer_size == 4) {
                offsets = read_chunk(pointers, VECTOR_BYTES, half, lane, 4, 4) - (uint32_t)origin;
                offsets &= masked ? expand_mask(exec >> half, lane, 4) : ~(Chunk){0};
            } else {
                U64 pair[2];
                for (unsigned i = 0, at = lane; i < 2; i++, at += WORDS / 2) {
                    pair[i] = (U64)read_chunk(pointers, VECTOR_BYTES, half, at, 8, 8) - origin;
                    pair[i] &= masked ? (U64)expand_mask(exec >> half, at, 8) : ~(U64){0};
                }
                far |= pair[0] | pair[1];
                offsets = narrow_pair(pair[0], pair[1]);
            }
            *(U32 *)(places->indices + half + lane) = offsets;
            most = greater_words(most, offsets);
            low_bits_seen |= offsets;
        }
    }
    return is_zero((Chunk)(far >> 32) | (low_bits_seen & misaligned)) ? greatest_word(most)
                                                                      : UINT32_MAX;
}

static void interleave(Places *places, Mask exec)
{
    FOR_EACH_HALF (half, exec) {
        FOR_EACH_CHUNK (lane, 4) {
            U32 *at = (U32 *)(places->indices + half + lane);
            *at = *at / PRIVATE_WORD * PRIVATE_ROW + *at % PRIVATE_WORD +
                  (lane_numbers(4) + half + lane) * PRIVATE_WORD;
        }
    }
}

SPECIALIZED bool reaches(Object *object, uint64_t offset, uint64_t size)
{
    return offset <= object->limit &&
           (G_LIKELY(offset + size <= object_size(object)) || object_reach(object, offset + size));
}

SPECIALIZED Pattern scatter(const Wave *wave, const Op *op, Places *places, uint64_t origin,
                            unsigned size, unsigned pointer_size)
{
    const uint8_t *pointers = wave_register(wave, op->operands[0])->lanes;
    Object *object = places->object;
    Mask exec = wave->exec;
    bool private = object->region == REGION_PRIVATE;
    uint32_t misaligned = MAX(op->alignment, private ? MIN(size, PRIVATE_WORD) : 1) - 1;
    uint32_t most =
        exec == UINT64_MAX || exec == UINT32_MAX
            ? find_offsets(places, pointers, exec, origin, misaligned, pointer_size, false)
            : find_offsets(places, pointers, exec, origin, misaligned, pointer_size, true);
    if (most > INT32_MAX || !reaches(object, most, size))
        return PATTERN_UNUSUAL;
    places->start = 0;
    if (private)
        interleave(places, exec);
    return PATTERN_SCATTERED;
}

SPECIALIZED Pattern find_places(const Wave *wave, const Op *op, Places *places, unsigned size,
                                unsigned pointer_size, bool writes)
{
    const Register *pointers = wave_register(wave, op->operands[0]);
    Mask exec = wave->exec;
    unsigned first = first_lane(exec), last = last_lane(exec);
    uint64_t pointer = read_lane(pointers, first, pointer_size);
    Address address = address_of(pointer, op->operands[0].type.space);
    Object *object = places->object = find_object(wave, address);
    if (pointers->marked & exec || !object || (writes && object->read_only) ||
        pointer & (MAX(op->alignment, 1) - 1))
        return PATTERN_UNUSUAL;
    uint64_t offset = places->start = address.value + op->immediate - object->base;
    bool private = object->region == REGION_PRIVATE;
    places->second_word = private ? PRIVATE_ROW : 4;
    if (!pointers->step)
        return reaches(object, offset, size) && !(private && offset % MIN(size, PRIVATE_WORD))
                   ? PATTERN_SAME
                   : PATTERN_UNUSUAL;
    if (read_lane(pointers, last, pointer_size) - pointer == (last - first) * size && !private &&
        is_one_run(exec) && op->alignment <= size &&
        are_consecutive(pointers->lanes, exec, pointer - first * size, size, pointer_size))
        return reaches(object, offset, (last - first + 1) * size) ? PATTERN_RUN : PATTERN_UNUSUAL;
    return scatter(wave, op, places, pointer - offset, size, pointer_size);
}

// An element of `size` bytes in an object's bytes or marks.
SPECIALIZED uint64_t get(const uint8_t *at, size_t second_word, unsigned size)
{
    uint32_t low = 0, high = 0;
    memcpy(&low, at, MIN(size, 4));
    if (size == 8)
        memcpy(&high, at + second_word, 4);
    return (uint64_t)high << 32 | low;
}

SPECIALIZED void put(uint8_t *at, size_t second_word, unsigned size, uint64_t value)
{
    uint32_t low = value, high = value >> 32;
    memcpy(at, &low, MIN(size, 4));
    if (size == 8)
        memcpy(at + second_word, &high, 4);
}

SPECIALIZED void write_lane(Register *target, unsigned lane, unsigned size, uint64_t value)
{
    memcpy(target->lanes + lane * MAX(size, 4), &value, MAX(size, 4));
}

SPECIALIZED void copy_run(uint8_t *to, const uint8_t *from, size_t bytes)
{
    if (bytes % (4 * CHUNK_BYTES))
        memcpy(to, from, bytes);
    else
        for (size_t at = 0; at < bytes; at += 4 * CHUNK_BYTES)
            UNROLLED for (size_t i = 0; i < 4 * CHUNK_BYTES; i += CHUNK_BYTES)
                store_chunk(to + at + i, load_chunk(from + at + i));
}

SPECIALIZED bool scattered_have_marks(const Places *places, Mask exec, unsigned size)
{
    uint64_t marks = 0;
    if (object_has_marks(places->object))
        FOR_EACH_LANE (lane, exec)
            marks |= get(places->object->marks + places->indices[lane], places->second_word, size);
    return marks;
}

// The bytes of each private word that an access of `size` at `offset` covers.
SPECIALIZED uint32_t covered_bytes(uint64_t offset, unsigned size)
{
    return size >= 4 ? UINT32_MAX : ((1U << 8 * size) - 1) << 8 * (offset % PRIVATE_WORD);
}

static bool row_has_marks(const uint8_t *marks, Mask exec, uint32_t covered)
{
    Chunk found = {0};
    FOR_EACH_HALF (half, exec)
        FOR_EACH_CHUNK (lane, 4)
            found |= load_chunk(marks + (half + lane) * 4) & expand_mask(exec >> half, lane, 4);
    return !is_zero(found & covered);
}

// All lanes read their own copy of one private element.
SPECIALIZED bool load_row(const Places *places, Register *room, Mask exec, unsigned size)
{
    const Object *object = places->object;
    size_t row = places->start / PRIVATE_WORD * PRIVATE_ROW;
    uint32_t covered = covered_bytes(places->start, size);
    if (object->marked_count &&
        (row_has_marks(object->marks + row, exec, covered) ||
         (size == 8 && row_has_marks(object->marks + row + PRIVATE_ROW, exec, covered))))
        return false;
    const uint8_t *words = object->bytes + row;
    unsigned shift = 8 * (places->start % PRIVATE_WORD), lane_size = MAX(size, 4);
    uint64_t first = get(words + first_lane(exec) * 4 + shift / 8, PRIVATE_ROW, size);
    Chunk differences = {0};
    FOR_EACH_HALF (half, exec) {
        FOR_EACH_CHUNK (lane, lane_size) {
            Chunk value;
            if (size == 8) {
                HalfU32 low, high;
                memcpy(&low, words + (half + lane) * 4, sizeof low);
                memcpy(&high, words + PRIVATE_ROW + (half + lane) * 4, sizeof high);
                value = (Chunk)(widen(low) | widen(high) << 32);
            } else {
                value = (load_chunk(words + (half + lane) * 4) & covered) >> (size < 4 ? shift : 0);
            }
            *(Chunk *)(room->lanes + (half + lane) * lane_size) = value;
            differences |=
                (value ^ splat(first, lane_size)) & expand_mask(exec >> half, lane, lane_size);
        }
    }
    // Unoptimized code keeps everything here, so it pays to see what is equal.
    if (is_zero(differences))
        write_uniform(room, splat(first, lane_size));
    return true;
}

SPECIALIZED bool load_run(const Places *places, Register *room, Mask exec, unsigned size)
{
    const uint8_t *bytes = places->object->bytes + places->start;
    unsigned first = first_lane(exec), count = last_lane(exec) - first + 1;
    if (object_has_marks(places->object) &&
        object_range_has_marks(places->object, places->start, count * size))
        return false;
    if (size >= 4)
        copy_run(room->lanes + first * size, bytes, count * size);
    for (unsigned i = 0; size < 4 && i < count; i++)
        write_lane(room, first + i, size, get(bytes + i * size, 4, size));
    return true;
}

SPECIALIZED bool load_scattered(const Places *places, Register *room, Mask exec, unsigned size)
{
    if (scattered_have_marks(places, exec, size))
        return false;
    const uint8_t *bytes = places->object->bytes;
    size_t second_word = places->second_word;
    FOR_EACH_HALF (half, exec) {
        if (size == 4)
            FOR_EACH_CHUNK (lane, 4)
                *(Chunk *)(room->lanes + (half + lane) * 4) =
                    gather_words(bytes, *(const U32 *)(places->indices + half + lane));
        for (unsigned lane = half; size != 4 && lane < half + HALF_WAVE; lane++)
            write_lane(room, lane, size, get(bytes + places->indices[lane], second_word, size));
    }
    return true;
}

SPECIALIZED const Op *load(Wave *wave, const Op *op, unsigned size, unsigned pointer_size)
{
    Places places;
    Pattern pattern = find_places(wave, op, &places, size, pointer_size, false);
    if (pattern == PATTERN_UNUSUAL)
        return op->reference(wave, op);
    const Object *object = places.object;
    if (pattern == PATTERN_SAME && object->region != REGION_PRIVATE) {
        if (object_has_marks(object) && get(object->marks + places.start, 4, size))
            return op->reference(wave, op);
        return finish_uniform(wave, op,
                              splat(get(object->bytes + places.start, 4, size), MAX(size, 4)));
    }
    Register *room = result_room(wave, op);
    room->marked = 0;
    room->step = VECTOR_BYTES;
    bool loaded = pattern == PATTERN_SAME  ? load_row(&places, room, wave->exec, size)
                  : pattern == PATTERN_RUN ? load_run(&places, room, wave->exec, size)
                                           : load_scattered(&places, room, wave->exec, size);
    return loaded ? finish(wave, op, room, 0) : op->reference(wave, op);
}

static void unmark_row(Object *object, size_t row, Mask exec, uint32_t covered)
{
    U8 counts = {0};
    FOR_EACH_HALF (half, exec) {
        FOR_EACH_CHUNK (lane, 4) {
            uint8_t *at = object->marks + row + (half + lane) * 4;
            Chunk marks = load_chunk(at), written = expand_mask(exec >> half, lane, 4) & covered;
            counts -= (U8)((U8)(marks & written) != 0);
            store_chunk(at, marks & ~written);
        }
    }
    for (unsigned i = 0; i < CHUNK_BYTES / 8; i++)
        object->marked_count -= ((U64)counts)[i] * 0x0101010101010101 >> 56;
}

SPECIALIZED void store_row(const Places *places, const Register *value, Mask exec, unsigned size)
{
    Object *object = places->object;
    size_t row = places->start / PRIVATE_WORD * PRIVATE_ROW, step = value->step;
    uint32_t covered = covered_bytes(places->start, size);
    unsigned shift = size < 4 ? 8 * (places->start % PRIVATE_WORD) : 0;
    for (unsigned word = 0; word < (size + 3) / 4; word++, row += PRIVATE_ROW) {
        uint8_t *words = object->bytes + row;
        FOR_EACH_HALF (half, exec) {
            FOR_EACH_CHUNK (lane, 4) {
                Chunk part =
                    size < 8
                        ? read_chunk(value->lanes, step, half, lane, 4, 4) << shift
                        : narrow_pair(
                              (U64)read_chunk(value->lanes, step, half, lane, 8, 8) >> 32 * word,
                              (U64)read_chunk(value->lanes, step, half, lane + WORDS / 2, 8, 8) >>
                                  32 * word);
                uint8_t *at = words + (half + lane) * 4;
                store_chunk(
                    at, blend(expand_mask(exec >> half, lane, 4) & covered, part, load_chunk(at)));
            }
        }
        if (object->marked_count)
            unmark_row(object, row, exec, covered);
    }
}

SPECIALIZED void store_run(const Places *places, const Register *value, Mask exec, unsigned size)
{
    uint8_t *bytes = places->object->bytes + places->start;
    unsigned first = first_lane(exec), count = last_lane(exec) - first + 1;
    if (size >= 4 && value->step)
        copy_run(bytes, value->lanes + first * size, count * size);
    else
        for (unsigned i = 0; i < count; i++)
            put(bytes + i * size, 4, size, read_lane(value, first + i, MAX(size, 4)));
    if (object_has_marks(places->object))
        object_unmark(places->object, places->start, count * size);
}

SPECIALIZED void store_scattered(const Places *places, const Register *value, Mask exec,
                                 unsigned size)
{
    Object *object = places->object;
    uint8_t *bytes = object->bytes;
    size_t second_word = places->second_word;
    FOR_EACH_LANE (lane, exec)
        put(bytes + places->indices[lane], second_word, size, read_lane(value, lane, MAX(size, 4)));
    FOR_EACH_LANE (lane, scattered_have_marks(places, exec, size) ? exec : 0) {
        object_unmark(object, places->indices[lane], MIN(size, 4));
        if (size == 8)
            object_unmark(object, places->indices[lane] + second_word, 4);
    }
}

SPECIALIZED const Op *store(Wave *wave, const Op *op, unsigned size, unsigned pointer_size)
{
    const Register *value = wave_register(wave, op->operands[1]);
    Mask exec = wave->exec;
    Places places;
    Pattern pattern = value->marked & exec
                          ? PATTERN_UNUSUAL
                          : find_places(wave, op, &places, size, pointer_size, true);
    if (pattern == PATTERN_UNUSUAL)
        return op->reference(wave, op);
    if (pattern == PATTERN_SCATTERED) {
        store_scattered(&places, value, exec, size);
    } else if (places.object->region == REGION_PRIVATE) {
        store_row(&places, value, exec, size);
    } else {
        // Of lanes that write one place, the last wins.
        store_run(&places, value, pattern == PATTERN_SAME ? lane_bit(last_lane(exec)) : exec, size);
    }
    return op + 1;
}

#define ACCESS(name, action, size, pointer_size)                                                   \
    static const Op *name(Wave *wave, const Op *op)                                                \
    {                                                                                              \
        return action(wave, op, size, pointer_size);                                               \
    }
#define ACCESSES(action, size)                                                                     \
    ACCESS(action##_##size##_narrow, action, size, 4)                                              \
    ACCESS(action##_##size##_wide, action, size, 8)
#define PAIR(action, size) {action##_##size##_narrow, action##_##size##_wide}

// clang-format off
ACCESSES(load, 1) ACCESSES(load, 2) ACCESSES(load, 4) ACCESSES(load, 8)
ACCESSES(store, 1) ACCESSES(store, 2) ACCESSES(store, 4) ACCESSES(store, 8)

// By the logarithm of the size, and whether the pointer has 64 bits.
static Handler *const loads[][2] = {PAIR(load, 1), PAIR(load, 2), PAIR(load, 4), PAIR(load, 8)};
static Handler *const stores[][2] = {PAIR(store, 1), PAIR(store, 2), PAIR(store, 4), PAIR(store, 8)};
// clang-format on

Handler *ENGINE(choose_access)(const Program *program, const Op *op)
{
    bool is_load = op->reference == run_load;
    if ((!is_load && op->reference != run_store) || program->options.observe_memory)
        return NULL;
    ScalarType type = is_load ? op->result.type : op->operands[1].type;
    unsigned pointer_width = op->operands[0].type.width;
    // Objects start at multiples of 4096, so an offset is aligned if its address is.
    if (type.width < 8 || type.width & (type.width - 1) || op->alignment > 4096 ||
        (op->alignment && op->immediate) || op->immediate > MAX_NARROW_OBJECT_BYTES ||
        (pointer_width != 32 && pointer_width != 64))
        return NULL;
    if (!is_load && (program->options.mirrored ||
                     (type.kind == KIND_POINTER && program->options.track_latitude)))
        return NULL;
    return (is_load ? loads : stores)[first_lane(type.width / 8)][pointer_width == 64];
}
