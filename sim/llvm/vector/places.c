#include "sim/llvm/vector/places.h"

enum { OBJECT_ALIGNMENT = 4096 };

SPECIALIZED bool are_consecutive(const uint8_t *pointers, Mask exec, uint64_t origin, unsigned size,
                                 unsigned pointer_size, bool masked)
{
    Chunk expected = add_to_lanes(lane_numbers(pointer_size) * size, origin, pointer_size);
    Chunk differences = {0};
    FOR_EACH_CHUNK (lane, exec, pointer_size) {
        Chunk difference =
            read_chunk(pointers, EVERY_LANE, lane, pointer_size, pointer_size) ^ expected;
        differences |= masked ? difference & expand_mask(exec, lane, pointer_size) : difference;
        expected = add_to_lanes(expected, CHUNK_BYTES / pointer_size * size, pointer_size);
    }
    return is_zero(differences);
}

// Sets the indices to the pointers less `origin`. Returns the greatest, or UINT32_MAX if one is
// too far away or has a bit of `misaligned`.
SPECIALIZED uint32_t find_offsets(uint32_t *indices, const uint8_t *pointers, Mask exec,
                                  uint64_t origin, uint32_t misaligned, unsigned pointer_size,
                                  bool masked)
{
    U32 most = {0}, seen = {0};
    U64 far = {0};
    FOR_EACH_CHUNK (lane, exec, 4) {
        U32 offsets = read_offsets(pointers, lane, origin, exec, masked, pointer_size, &far);
        *(U32 *)(indices + lane) = offsets;
        most = greater_words(most, offsets);
        seen |= offsets;
    }
    return is_zero((Chunk)(far >> 32) | (seen & misaligned)) ? greatest_word(most) : UINT32_MAX;
}

// As object_index does.
static void interleave(uint32_t *indices, Mask exec)
{
    LOOP_OVER_CHUNKS (lane, exec, 4) {
        U32 *at = (U32 *)(indices + lane);
        *at = *at / PRIVATE_WORD * PRIVATE_ROW + *at % PRIVATE_WORD +
              (lane_numbers(4) + (uint32_t)lane) * PRIVATE_WORD;
    }
}

SPECIALIZED Pattern scatter(const Wave *wave, const Op *op, const Places *places, unsigned size,
                            unsigned pointer_size)
{
    const uint64_t origin = places->origin;
    const uint8_t *pointers = wave_register(wave, op->operands[0])->lanes;
    Object *object = places->object;
    Mask exec = wave->exec;
    uint32_t misaligned = MAX(op->alignment, is_private(object) ? MIN(size, PRIVATE_WORD) : 1) - 1;
    uint32_t most =
        fills_walk(exec)
            ? find_offsets(places->indices, pointers, exec, origin, misaligned, pointer_size, false)
            : find_offsets(places->indices, pointers, exec, origin, misaligned, pointer_size, true);
    if (most > INT32_MAX || !reaches(object, most, size))
        return PATTERN_UNUSUAL;
    if (is_private(object))
        interleave(places->indices, exec);
    return PATTERN_SCATTERED;
}

#define FOR_POINTERS_OF(pointer_size)                                                              \
    bool ENGINE(are_consecutive_##pointer_size)(const uint8_t *pointers, Mask exec,                \
                                                uint64_t origin, unsigned size)                    \
    {                                                                                              \
        return fills_walk(exec)                                                                    \
                   ? are_consecutive(pointers, exec, origin, size, pointer_size, false)            \
                   : are_consecutive(pointers, exec, origin, size, pointer_size, true);            \
    }                                                                                              \
    Pattern ENGINE(scatter_##pointer_size)(const Wave *wave, const Op *op, const Places *places,   \
                                           unsigned size)                                          \
    {                                                                                              \
        return scatter(wave, op, places, size, pointer_size);                                      \
    }
FOR_POINTERS_OF(4)
FOR_POINTERS_OF(8)

void ENGINE(record_places)(const Places *places, Pattern pattern, Mask exec, unsigned size)
{
    uint64_t count = pattern == PATTERN_RUN ? count_lanes(exec) : 1;
    if (pattern != PATTERN_SCATTERED)
        journal_record(places->object, places->start, places->start + count * size);
    FOR_EACH_LANE (lane, pattern == PATTERN_SCATTERED ? exec : 0)
        journal_record(places->object, places->indices[lane], places->indices[lane] + size);
}

bool ENGINE(is_usual_access)(const Op *op, ScalarType type)
{
    unsigned pointer_width = op->operands[0].type.width;
    // An offset is then aligned exactly if its address is.
    bool plain_alignment = op->alignment <= OBJECT_ALIGNMENT && !(op->alignment && op->immediate);
    return type.width >= 8 && !(type.width & (type.width - 1)) && plain_alignment &&
           op->immediate <= MAX_NARROW_OBJECT_BYTES && (pointer_width == 32 || pointer_width == 64);
}
