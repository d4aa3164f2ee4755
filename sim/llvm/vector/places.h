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
    // Into the object's storage. Inactive lanes that a walk visits have one that can be read.
    uint32_t *indices;
} Places;

// Whether the pointer of each active lane is `origin` plus `size` times its number.
typedef bool Consecutive(const uint8_t *pointers, Mask exec, uint64_t origin, unsigned size);
Consecutive ENGINE(are_consecutive_4), ENGINE(are_consecutive_8);

// Checks and sets the indices, for pointers at which `origin` stands for offset 0.
typedef Pattern Scatter(const Wave *wave, const Op *op, const Places *places, uint64_t origin,
                        unsigned size);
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

static inline bool is_one_run(Mask lanes)
{
    return !((lanes + (lanes & -lanes)) & lanes);
}

SPECIALIZED Pattern find_pattern(const Wave *wave, const Op *op, Places *places, unsigned size,
                                 unsigned pointer_size, bool writes)
{
    const Register *pointers = wave_register(wave, op->operands[0]);
    Mask exec = wave->exec;
    unsigned first = first_lane(exec), last = last_lane(exec);
    uint64_t pointer = read_lane(pointers, first, pointer_size);
    Address address = address_of(pointer, op->operands[0].type.space);
    Object *object = view_find(&wave->memory, address);
    if (pointers->marked & exec || !object || wave_watches(wave, object, writes, op->order) ||
        (writes && object->read_only) || pointer & (MAX(op->alignment, 1) - 1))
        return PATTERN_UNUSUAL;
    uint64_t offset = address.value + op->immediate - object->base;
    *places = (Places){object, offset, ir_worker(wave)->indices};
    if (!pointers->step || first == last)
        return reaches(object, offset, size) &&
                       !(is_private(object) && offset % MIN(size, PRIVATE_WORD))
                   ? PATTERN_SAME
                   : PATTERN_UNUSUAL;
    if (read_lane(pointers, last, pointer_size) - pointer == (last - first) * size &&
        !is_private(object) && is_one_run(exec) && op->alignment <= size &&
        (pointer_size == 4 ? ENGINE(are_consecutive_4) : ENGINE(are_consecutive_8))(
            pointers->lanes, exec, pointer - first * size, size))
        return reaches(object, offset, (last - first + 1) * size) ? PATTERN_RUN : PATTERN_UNUSUAL;
    return (pointer_size == 4 ? ENGINE(scatter_4) : ENGINE(scatter_8))(wave, op, places,
                                                                       pointer - offset, size);
}

// Tells the object's journal of the bytes that the active lanes are about to write.
void ENGINE(record_places)(const Places *places, Pattern pattern, Mask exec, unsigned size);

SPECIALIZED Pattern find_places(const Wave *wave, const Op *op, Places *places, unsigned size,
                                unsigned pointer_size, bool writes)
{
    Pattern pattern = find_pattern(wave, op, places, size, pointer_size, writes);
    if (writes && pattern != PATTERN_UNUSUAL && G_UNLIKELY(places->object->journal))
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
