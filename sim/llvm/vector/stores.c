#include "sim/llvm/vector/places.h"

static void unmark_row(Object *object, size_t row, Mask exec, uint32_t covered)
{
    U8 counts = {0};
    uint8_t *marks = object->marks + row;
    FOR_EACH_CHUNK (lane, exec, 4) {
        Chunk old = load_chunk(marks + lane * 4), written = expand_mask(exec, lane, 4) & covered;
        counts -= (U8)((U8)(old & written) != 0);
        store_chunk(marks + lane * 4, old & ~written);
    }
    for (unsigned i = 0; i < CHUNK_BYTES / 8; i++)
        object->marked_count -= ((U64)counts)[i] * 0x0101010101010101 >> 56;
}

// One word of each lane's value.
SPECIALIZED Chunk word_of(const Register *value, size_t reach, size_t lane, unsigned word,
                          unsigned size)
{
    if (size < 8)
        return read_chunk(value->lanes, reach, lane, 4, 4);
    return narrow_pair((U64)read_chunk(value->lanes, reach, lane, 8, 8) >> 32 * word,
                       (U64)read_chunk(value->lanes, reach, lane + WORDS / 2, 8, 8) >> 32 * word);
}

// All lanes write their own copy of one private element.
SPECIALIZED void store_row(const Places *places, const Register *value, Mask exec, unsigned size)
{
    Object *object = places->object;
    size_t row = places->start / PRIVATE_WORD * PRIVATE_ROW, reach = reach_of(value);
    uint32_t covered = covered_bytes(places->start, size);
    unsigned shift = size < 4 ? 8 * (places->start % PRIVATE_WORD) : 0;
    for (unsigned word = 0; word < (size + 3) / 4; word++, row += PRIVATE_ROW) {
        uint8_t *words = object->bytes + row;
        LOOP_OVER_CHUNKS (lane, exec, 4) {
            Chunk part = word_of(value, reach, lane, word, size) << shift;
            if (size < 4 || !fills_walk(exec))
                part =
                    blend(expand_mask(exec, lane, 4) & covered, part, load_chunk(words + lane * 4));
            store_chunk(words + lane * 4, part);
        }
        if (object->marked_count)
            unmark_row(object, row, exec, covered);
    }
}

SPECIALIZED void store_run(const Places *places, const Register *value, Mask exec, unsigned size)
{
    uint8_t *bytes = places->object->bytes + places->start;
    size_t first = first_lane(exec), count = last_lane(exec) - first + 1;
    uint64_t only = read_lane(value, 0, MAX(size, 4));
    if (!register_varies(value))
        for (size_t i = 0; i < count; i++)
            put(bytes + i * size, 4, size, only);
    else if (size >= 4)
        copy_run(bytes, value->lanes + first * size, count, size);
    else
        for (size_t i = 0; i < count; i++)
            put(bytes + i * size, 4, size, ((const uint32_t *)value->lanes)[first + i]);
    if (object_has_marks(places->object))
        object_unmark(places->object, places->start, count * size);
}

SPECIALIZED void store_scattered(const Places *places, const Register *value, Mask exec,
                                 unsigned size)
{
    Object *object = places->object;
    uint8_t *bytes = object->bytes;
    const uint32_t *indices = places->indices;
    const size_t second_word = second_word_of(object), reach = reach_of(value),
                 lane_size = MAX(size, 4);
    FOR_EACH_LANE (lane, exec)
        put(bytes + indices[lane], second_word, size,
            get(value->lanes + (lane * lane_size & reach), 4, size));
    if (!object_has_marks(object))
        return;
    uint8_t *marks = object->marks;
    uint64_t cleared = 0;
    FOR_EACH_LANE (lane, exec) {
        cleared += count_marked_bytes(get(marks + indices[lane], second_word, size));
        put(marks + indices[lane], second_word, size, 0);
    }
    object_count_marks(object, -cleared);
}

SPECIALIZED const Op *store(Wave *wave, const Op *op, unsigned size, unsigned pointer_size)
{
    const Register *value = wave_register(wave, op->operands[1]);
    Mask exec = wave->exec;
    Places places;
    Pattern pattern = value->marked & exec
                          ? PATTERN_UNUSUAL
                          : find_places_to_write(wave, op, &places, size, pointer_size);
    if (pattern == PATTERN_UNUSUAL)
        return op->reference(wave, op);
    if (pattern == PATTERN_SCATTERED) {
        store_scattered(&places, value, exec, size);
    } else if (is_private(places.object)) {
        store_row(&places, value, exec, size);
    } else {
        // Of lanes that write one place, the last wins.
        store_run(&places, value, pattern == PATTERN_SAME ? lane_bit(last_lane(exec)) : exec, size);
    }
    return op + 1;
}

ACCESS_HANDLERS(store)

static Handler *store_for(const Op *op)
{
    return stores[first_lane(op->operands[1].type.width / 8)][op->operands[0].type.width == 64];
}

static const Op *guarded_store(Wave *wave, const Op *op)
{
    return with_guard(wave, op, store_for(op));
}

Handler *ENGINE(choose_store)(const Program *program, const Op *op)
{
    ScalarType type = op->operands[1].type;
    if (!ENGINE(is_usual_access)(op, type) ||
        (type.kind == KIND_POINTER && program->options.track_nondeterminism))
        return NULL;
    return op->reference == run_store ? store_for(op) : guarded_store;
}
