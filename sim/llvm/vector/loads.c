#include "sim/llvm/vector/places.h"

#include "sim/memory/storage.h"

static bool row_has_marks(const uint8_t *marks, Mask exec, uint32_t covered)
{
    Chunk found = {0};
    FOR_EACH_CHUNK (lane, exec, 4)
        found |= load_chunk(marks + lane * 4) & expand_mask(exec, lane, 4);
    return !is_zero(found & covered);
}

SPECIALIZED Chunk read_row(const uint8_t *words, size_t lane, unsigned shift, unsigned size)
{
    if (size < 8)
        return load_chunk(words + lane * 4) >> (size < 4 ? shift : 0) & covered_bytes(0, size);
    HalfU32 low, high;
    memcpy(&low, words + lane * 4, sizeof low);
    memcpy(&high, words + PRIVATE_ROW + lane * 4, sizeof high);
    return (Chunk)(widen(low) | widen(high) << 32);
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
    const uint8_t *words = object->bytes + row, *elements = words + places->start % PRIVATE_WORD;
    unsigned shift = 8 * (places->start % PRIVATE_WORD), lane_size = MAX(size, 4);
    // Unoptimized code keeps everything here, so it pays to see what is equal.
    uint64_t first = get(elements + first_lane(exec) * 4, PRIVATE_ROW, size);
    if (first == get(elements + last_lane(exec) * 4, PRIVATE_ROW, size)) {
        Chunk differences = {0};
        LOOP_OVER_CHUNKS (lane, exec, lane_size)
            differences |= (read_row(words, lane, shift, size) ^ splat(first, lane_size)) &
                           (fills_walk(exec) ? ~(Chunk){0} : expand_mask(exec, lane, lane_size));
        if (is_zero(differences)) {
            write_uniform(room, splat(first, lane_size));
            return true;
        }
    }
    LOOP_OVER_CHUNKS (lane, exec, lane_size)
        *(Chunk *)(room->lanes + lane * lane_size) = read_row(words, lane, shift, size);
    return true;
}

SPECIALIZED bool load_run(const Places *places, Register *room, Mask exec, unsigned size)
{
    const uint8_t *bytes = places->object->bytes + places->start;
    unsigned first = first_lane(exec), count = last_lane(exec) - first + 1;
    if (object_has_marks(places->object) &&
        object_range_has_marks(places->object, places->start, count * size))
        return false;
    storage_prefetch_after(bytes, MAX_LANES * size);
    if (size >= 4)
        copy_run(room->lanes + first * size, bytes, count, size);
    for (size_t i = 0; size < 4 && i < count; i++)
        ((uint32_t *)room->lanes)[first + i] = get(bytes + i * size, 4, size);
    return true;
}

SPECIALIZED bool load_scattered(const Places *places, Register *room, Mask exec, unsigned size)
{
    if (scattered_have_marks(places, exec, size))
        return false;
    const uint8_t *bytes = places->object->bytes;
    const uint32_t *indices = places->indices;
    size_t second_word = second_word_of(places->object);
    LOOP_OVER_CHUNKS (lane, exec, 4) {
        UNROLLED for (size_t i = 0; i < WORDS; i++) write_lane(
            room, lane + i, MAX(size, 4), get(bytes + indices[lane + i], second_word, size));
    }
    return true;
}

// Loads words when those of each chunk lie within one vector's length, as in the rows and columns
// of a tile. False if they do not, and `room` is then spoilt. A window is in bounds, so its lanes
// need no other check.
SPECIALIZED bool load_windows(const Wave *wave, const Op *op, const Places *places, Register *room,
                              unsigned pointer_size)
{
    const Register *pointers = wave_register(wave, op->operands[0]);
    const Object *object = places->object;
    const uint64_t size = object_size(object), origin = places->origin;
    // The first test only turns most other loads away early.
    if (read_lane(pointers, WORDS - 1, pointer_size) - read_lane(pointers, 0, pointer_size) >=
            CHUNK_BYTES ||
        !fills_walk(wave->exec) || is_private(object) || op->alignment > 4 ||
        object_has_marks(object) || size - CHUNK_BYTES > INT32_MAX)
        return false;
    const uint8_t *bytes = object->bytes;
    const uint32_t last_start = size - CHUNK_BYTES;
    const uint8_t *lanes = pointers->lanes;
    uint32_t starts = 0;
    U32 outside = {0};
    U64 far = {0};
    FOR_EACH_CHUNK (lane, wave->exec, 4) {
        const uint32_t *first = (const uint32_t *)(lanes + lane * pointer_size);
        uint32_t start = *first - origin;
        U32 within = read_offsets(lanes, lane, origin, 0, false, pointer_size, &far) +
                     (uint32_t)origin - splat(*first, 4);
        if (G_UNLIKELY(start > last_start)) {
            within += start - last_start;
            start = last_start;
        }
        starts |= start;
        outside |= within;
        *(U32 *)(room->lanes + lane * 4) = permute_words(load_chunk(bytes + start), within / 4);
    }
    return !(starts % 4) && is_zero((outside & ~(CHUNK_BYTES - 4)) | (Chunk)(far >> 32));
}

SPECIALIZED bool load_apart(const Wave *wave, const Op *op, const Places *places, Register *room,
                            unsigned size, unsigned pointer_size)
{
    return (size == 4 && load_windows(wave, op, places, room, pointer_size)) ||
           (check_scattered(wave, op, places, size, pointer_size) == PATTERN_SCATTERED &&
            load_scattered(places, room, wave->exec, size));
}

SPECIALIZED const Op *load(Wave *wave, const Op *op, unsigned size, unsigned pointer_size)
{
    Places places;
    Pattern pattern = find_pattern(wave, op, &places, size, pointer_size, false);
    if (pattern == PATTERN_UNUSUAL)
        return op->reference(wave, op);
    const Object *object = places.object;
    if (pattern == PATTERN_SAME && !is_private(object)) {
        if (object_has_marks(object) && get(object->marks + places.start, 4, size))
            return op->reference(wave, op);
        return finish_uniform(wave, op,
                              splat(get(object->bytes + places.start, 4, size), MAX(size, 4)));
    }
    Register *room = result_room(wave, op);
    room->marked = 0;
    room->form = FORM_LANES;
    bool loaded = pattern == PATTERN_SAME ? load_row(&places, room, wave->exec, size)
                  : pattern == PATTERN_RUN
                      ? load_run(&places, room, wave->exec, size)
                      : load_apart(wave, op, &places, room, size, pointer_size);
    return loaded ? finish(wave, op, room, 0) : op->reference(wave, op);
}

ACCESS_HANDLERS(load)

static Handler *load_for(const Op *op)
{
    return loads[first_lane(op->result.type.width / 8)][op->operands[0].type.width == 64];
}

static const Op *guarded_load(Wave *wave, const Op *op)
{
    return with_guard(wave, op, load_for(op));
}

Handler *ENGINE(choose_load)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    if (!ENGINE(is_usual_access)(op, op->result.type))
        return NULL;
    return op->reference == run_load ? load_for(op) : guarded_load;
}
