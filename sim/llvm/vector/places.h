// Where the lanes of an access lie, when all reach one object: one range check for the wave.
#ifndef SIM_LLVM_VECTOR_PLACES_H
#define SIM_LLVM_VECTOR_PLACES_H

#include "sim/llvm/machine/access.h"
#include "sim/llvm/vector/parts.h"

typedef enum {
    PATTERN_UNUSUAL,   // left to the reference
    PATTERN_SAME,      // all lanes reach the offset `start`
    PATTERN_RUN,       // the active lanes are neighbours, and so are their elements from `start` on
    PATTERN_SCATTERED, // each reaches its entry in `indices`
} Pattern;

typedef struct {
    Object *object;
    uint64_t start;
    uint64_t origin; // the pointer that stands for offset 0
    // Into the object's storage. Inactive lanes that a walk visits have one that can be read.
    uint32_t *indices;
} Places;

// Whether the pointer of each active lane is `origin` plus `size` times its number.
typedef bool Consecutive(const uint8_t *pointers, Mask exec, uint64_t origin, unsigned size);
Consecutive ENGINE(are_consecutive_4), ENGINE(are_consecutive_8);

// Checks PATTERN_SCATTERED, and sets its indices.
typedef Pattern Scatter(const Wave *wave, const Op *op, const Places *places, unsigned size);
Scatter ENGINE(scatter_4), ENGINE(scatter_8);

// Whether the handlers can move this type through the op's pointer.
bool ENGINE(is_usual_access)(const Op *op, ScalarType type);

// False if the bytes lie outside the object, or so far off that only their own pages are wanted.
SPECIALIZED bool reaches(Object *object, uint64_t offset, uint64_t size)
{
    uint64_t end = offset + size;
    return offset <= object->limit && (G_LIKELY(end <= object_size(object)) ||
                                       (object_is_near(object, end) && object_reach(object, end)));
}

static inline bool is_private(const Object *object)
{
    return object->region == REGION_PRIVATE;
}

// The chunk at `lane` of the pointers less `origin`, as words. `far` gains the bits that do not
// fit.
SPECIALIZED U32 read_offsets(const uint8_t *pointers, size_t lane, uint64_t origin, Mask lanes,
                             bool masked, unsigned pointer_size, U64 *far)
{
    if (pointer_size == 4)
        return (read_chunk(pointers, EVERY_LANE, lane, 4, 4) - (uint32_t)origin) &
               (masked ? expand_mask(lanes, lane, 4) : ~(Chunk){0});
    size_t next = lane + WORDS / 2;
    U64 first = (U64)read_chunk(pointers, EVERY_LANE, lane, 8, 8) - origin,
        second = (U64)read_chunk(pointers, EVERY_LANE, next, 8, 8) - origin;
    first &= masked ? (U64)expand_mask(lanes, lane, 8) : ~(U64){0};
    second &= masked ? (U64)expand_mask(lanes, next, 8) : ~(U64){0};
    *far |= first | second;
    return narrow_pair(first, second);
}

static inline bool is_one_run(Mask lanes)
{
    return !((lanes + (lanes & -lanes)) & lanes);
}

// For a run of lanes, the first of which has `pointer`.
SPECIALIZED bool are_neighbours(const Register *pointers, Mask exec, uint64_t pointer,
                                unsigned size, unsigned pointer_size)
{
    unsigned first = first_lane(exec), last = last_lane(exec);
    if (register_is_linear(pointers))
        return pointers->line.stride == size;
    return read_lane(pointers, last, pointer_size) - pointer == (last - first) * size &&
           (pointer_size == 4 ? ENGINE(are_consecutive_4) : ENGINE(are_consecutive_8))(
               pointers->lanes, exec, pointer - first * size, size);
}

// All but PATTERN_SCATTERED are checked.
SPECIALIZED Pattern find_pattern(const Wave *wave, const Op *op, Places *places, unsigned size,
                                 unsigned pointer_size, bool writes)
{
    Register *pointers = wave_register(wave, op->operands[0]);
    Mask exec = wave->exec;
    unsigned first = first_lane(exec), last = last_lane(exec);
    uint64_t pointer = register_is_linear(pointers) ? lane_line_at(pointers->line, first)
                                                    : read_lane(pointers, first, pointer_size);
    Address address = address_of(pointer, op->operands[0].type.space);
    Object *object = view_find(&wave->memory, address);
    if (pointers->marked & exec || !object || wave_watches(wave, object, writes, op->order) ||
        (writes && object->read_only) || pointer & (MAX(op->alignment, 1) - 1))
        return PATTERN_UNUSUAL;
    uint64_t offset = address.value + op->immediate - object->base;
    *places = (Places){object, offset, pointer - offset, ir_worker(wave)->indices};
    if (!register_varies(pointers) || first == last)
        return reaches(object, offset, size) &&
                       !(is_private(object) && offset % MIN(size, PRIVATE_WORD))
                   ? PATTERN_SAME
                   : PATTERN_UNUSUAL;
    if (!is_private(object) && is_one_run(exec) && op->alignment <= size &&
        are_neighbours(pointers, exec, pointer, size, pointer_size))
        return reaches(object, offset, (last - first + 1) * size) ? PATTERN_RUN : PATTERN_UNUSUAL;
    if (pointers->form == FORM_LINEAR_ONLY)
        register_store_line(pointers, op->operands[0].type);
    return PATTERN_SCATTERED;
}

SPECIALIZED Pattern check_scattered(const Wave *wave, const Op *op, const Places *places,
                                    unsigned size, unsigned pointer_size)
{
    return (pointer_size == 4 ? ENGINE(scatter_4) : ENGINE(scatter_8))(wave, op, places, size);
}

// Tells the object's journal of the bytes that the active lanes are about to write.
void ENGINE(record_places)(const Places *places, Pattern pattern, Mask exec, unsigned size);

SPECIALIZED Pattern find_places_to_write(const Wave *wave, const Op *op, Places *places,
                                         unsigned size, unsigned pointer_size)
{
    Pattern pattern = find_pattern(wave, op, places, size, pointer_size, true);
    if (pattern == PATTERN_SCATTERED)
        pattern = check_scattered(wave, op, places, size, pointer_size);
    if (pattern != PATTERN_UNUSUAL && G_UNLIKELY(places->object->journal))
        ENGINE(record_places)(places, pattern, wave->exec, size);
    return pattern;
}

// How far the second half of 8 bytes lies from the first.
static inline size_t second_word_of(const Object *object)
{
    return is_private(object) ? PRIVATE_ROW : 4;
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

SPECIALIZED void copy_run(uint8_t *to, const uint8_t *from, unsigned count, unsigned size)
{
    if (count % HALF_WAVE) {
        memcpy(to, from, count * size);
        return;
    }
    FOR_EACH_CHUNK (lane, (Mask)(count - HALF_WAVE) << HALF_WAVE, size)
        store_chunk(to + lane * size, load_chunk(from + lane * size));
}

SPECIALIZED bool scattered_have_marks(const Places *places, Mask exec, unsigned size)
{
    const Object *object = places->object;
    uint64_t marks = 0;
    FOR_EACH_LANE (lane, object_has_marks(object) ? exec : 0)
        marks |= get(object->marks + places->indices[lane], second_word_of(object), size);
    return marks;
}

// The bytes of each private word that an access of `size` at `offset` covers.
SPECIALIZED uint32_t covered_bytes(uint64_t offset, unsigned size)
{
    return size >= 4 ? UINT32_MAX : ((1U << 8 * size) - 1) << 8 * (offset % PRIVATE_WORD);
}

// Runs an access for the lanes whose guard, the last operand, is true.
static inline const Op *with_guard(Wave *wave, const Op *op, Handler *access)
{
    const Register *guard = wave_register(wave, op->operands[op->operand_count - 1]);
    Mask exec = wave->exec;
    if (guard->marked & exec || !(guard->truth & exec))
        return op->reference(wave, op);
    wave->exec &= guard->truth;
    const Op *next = access(wave, op);
    wave->exec = exec;
    return next;
}

// Defines `action`s: handlers by the logarithm of the size, and by whether the pointer has 64 bits.
#define ACCESS(name, action, size, pointer_size)                                                   \
    static const Op *name(Wave *wave, const Op *op)                                                \
    {                                                                                              \
        return action(wave, op, size, pointer_size);                                               \
    }
#define ACCESS_PAIR(action, size)                                                                  \
    ACCESS(action##_##size##_narrow, action, size, 4)                                              \
    ACCESS(action##_##size##_wide, action, size, 8)
#define ACCESS_HANDLERS(action)                                                                    \
    ACCESS_PAIR(action, 1)                                                                         \
    ACCESS_PAIR(action, 2)                                                                         \
    ACCESS_PAIR(action, 4)                                                                         \
    ACCESS_PAIR(action, 8)                                                                         \
    static Handler *const action##s[][2] = {{action##_1_narrow, action##_1_wide},                  \
                                            {action##_2_narrow, action##_2_wide},                  \
                                            {action##_4_narrow, action##_4_wide},                  \
                                            {action##_8_narrow, action##_8_wide}};

#endif
