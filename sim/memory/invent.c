#include "sim/memory/invent.h"

#include "sim/memory/slots.h"
#include "sim/value/floats.h"
#include "sim/value/resource.h"

#include <math.h>

enum { CHUNK_NUMBERS = 256 };

typedef enum {
    SOURCE_SMALL,
    SOURCE_MEDIUM,
    SOURCE_BOUNDARY,
    SOURCE_FAVOURITE,
    SOURCE_RANDOM
} Source;

void favourites_add(Favourites *favourites, ScalarType type, Word bits)
{
    if (is_float(type)) {
        if (favourites->float_count < MAX_FAVOURITES)
            favourites->floats[favourites->float_count++] = float_decode(bits, type);
        return;
    }
    int64_t value = (int64_t)sign_extend(bits, type.width);
    for (uint32_t i = 0; i < favourites->integer_count; i++)
        if (favourites->integers[i] == value)
            return;
    if (favourites->integer_count < MAX_FAVOURITES)
        favourites->integers[favourites->integer_count++] = value;
}

bool inventor_is_tame(const Inventor *inventor)
{
    return inventor->seed % 3 == 0;
}

static Source choose_source(const Inventor *inventor, uint64_t key)
{
    static const Source odds[3][8] = {
        {SOURCE_SMALL, SOURCE_SMALL, SOURCE_SMALL, SOURCE_SMALL, SOURCE_SMALL, SOURCE_MEDIUM,
         SOURCE_MEDIUM, SOURCE_MEDIUM},
        {SOURCE_SMALL, SOURCE_SMALL, SOURCE_SMALL, SOURCE_MEDIUM, SOURCE_FAVOURITE,
         SOURCE_FAVOURITE, SOURCE_FAVOURITE, SOURCE_BOUNDARY},
        {SOURCE_SMALL, SOURCE_MEDIUM, SOURCE_FAVOURITE, SOURCE_FAVOURITE, SOURCE_BOUNDARY,
         SOURCE_BOUNDARY, SOURCE_RANDOM, SOURCE_RANDOM},
    };
    return odds[inventor->seed % 3][key % 8];
}

G_ALWAYS_INLINE static inline Word boundary_integer(uint64_t draw, unsigned width)
{
    // The edges of the narrower types matter too: they are where extensions go wrong.
    unsigned edge = draw & 8 ? width : MIN(width, 8U << (draw >> 4) % 3);
    // Each is a multiple of that edge's sign bit, and a little more.
    static const int8_t values[8][2] = {{0, 0},  {0, -1}, {1, 0},  {1, -1},
                                        {0, -2}, {0, -1}, {-1, 0}, {2, -1}};
    return sign_bit(edge) * (Word)values[draw % 8][0] + (Word)values[draw % 8][1];
}

G_ALWAYS_INLINE static inline Word invent_integer(const Inventor *inventor, Source source,
                                                  uint64_t key, unsigned width)
{
    uint64_t draw = key >> 8;
    if (source == SOURCE_FAVOURITE && inventor->favourites.integer_count)
        return (Word)
                   inventor->favourites.integers[(draw >> 2) % inventor->favourites.integer_count] +
               (draw % 4 == 0) - (draw % 4 == 1);
    switch (source) {
    case SOURCE_MEDIUM: return 1 + draw % 127;
    case SOURCE_BOUNDARY: return boundary_integer(draw, width);
    case SOURCE_RANDOM: return random_bits(key, width);
    default: return draw % 8 + inventor_is_tame(inventor);
    }
}

G_ALWAYS_INLINE static inline Word invent_float(const Inventor *inventor, Source source,
                                                uint64_t key, ScalarType type)
{
    static const double boundaries[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -1.0, 1e-40, 65504.0};
    uint64_t draw = key >> 8;
    if (source == SOURCE_FAVOURITE && inventor->favourites.float_count)
        return float_encode(inventor->favourites.floats[draw % inventor->favourites.float_count],
                            type);
    switch (source) {
    case SOURCE_MEDIUM: return float_encode((double)(1 + draw % 1000) / 10, type);
    case SOURCE_BOUNDARY: return float_encode(boundaries[draw % G_N_ELEMENTS(boundaries)], type);
    case SOURCE_RANDOM: return random_bits(key, type.width);
    default:
        return float_encode((double)(1 + draw % 16) / 2 - (inventor_is_tame(inventor) ? 0 : 4),
                            type);
    }
}

G_ALWAYS_INLINE static inline Word invent_seeded(const Inventor *inventor, Source source,
                                                 uint64_t key, ScalarType type)
{
    if (is_float(type))
        return invent_float(inventor, source, key, type);
    return type.width == 1 ? key >> 8 : invent_integer(inventor, source, key, type.width);
}

Number number_of_bits(Word bits, ScalarType type)
{
    return is_float(type) ? (Number){true, .real = float_decode(bits, type)}
                          : (Number){.integer = (int64_t)sign_extend(bits, type.width)};
}

static Word convert(Number number, ScalarType type)
{
    if (is_float(type))
        return float_encode(number_real(number), type);
    if (!number.is_float)
        return (Word)number.integer;
    // The code may read an integer's bits as a float.
    return float_encode(number.real, (ScalarType){type.width > 32 ? KIND_DOUBLE : KIND_FLOAT,
                                                  type.width > 32 ? 64 : 32});
}

static Word invent_number(const Inventor *inventor, uint64_t key, uint64_t position,
                          ScalarType type)
{
    Number number = inventor->number;
    uint64_t whole = number.is_float ? 1 : (uint64_t)number.integer;
    if (inventor->pattern == VALUES_ALL ||
        (inventor->pattern == VALUES_SOME && (key >> 40) % 3 == 0))
        return convert(number, type);
    if (inventor->pattern == VALUES_BELOW)
        return convert((Number){.integer = (int64_t)((key >> 8) % MAX(whole, 1))}, type);
    if (inventor->pattern == VALUES_RISING)
        return convert((Number){.integer = (int64_t)(position * whole)}, type);
    return invent_seeded(inventor, choose_source(inventor, key), key, type);
}

Word invent_scalar(const Inventor *inventor, uint64_t key, uint64_t position, ScalarType type)
{
    if (type.kind == KIND_POINTER && type.space == SPACE_BUFFER_FAT)
        return key % 8 * 256;
    if (type.kind == KIND_POINTER && region_of_space(type.space) == REGION_GLOBAL) {
        uint64_t address = slot_address(REGION_GLOBAL, SLOT_SPARE) + key % 8 * (SPARE_BYTES / 8);
        return type.space == SPACE_BUFFER_RESOURCE
                   ? resource_for_buffer(inventor->gfx, address, SPARE_BYTES / 8, true) &
                         low_bits(type.width)
                   : address;
    }
    if (inventor->only_zeros && type.kind != KIND_POINTER)
        return 0;
    return invent_number(inventor, key, position, type) & low_bits(type.width);
}

// The last element that starts at or before an offset into the record; or the first.
static uint32_t element_at(const Shape *record, uint64_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = record->count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(record->elements[middle].offset <= offset ? &low : &high) = middle;
    }
    return low;
}

// Whether the bytes are whole, seeded numbers of one type with nothing between them.
static bool are_plain_numbers(const Inventor *inventor, const Shape *record, uint64_t from,
                              uint64_t to)
{
    ScalarType type = record->count ? record->elements->type : (ScalarType){0};
    unsigned size = type.width / 8;
    if (inventor->pattern != VALUES_SEEDED || inventor->only_zeros ||
        !(type.kind == KIND_INTEGER || is_float(type)) || !size || type.width % 8 || from % size ||
        to % size || record->stride != (uint64_t)record->count * size)
        return false;
    for (uint32_t i = 0; i < record->count; i++) {
        const Element *element = &record->elements[i];
        if (element->type.kind != type.kind || element->type.width != type.width ||
            element->offset != i * size)
            return false;
    }
    return true;
}

// They are sorted by source first, since a branch on that cannot be predicted.
G_ALWAYS_INLINE static inline void invent_numbers(const Inventor *restrict inventor, uint64_t key,
                                                  ScalarType type, uint64_t from, uint64_t to,
                                                  uint8_t *restrict out)
{
    for (size_t size = type.width / 8, count; from < to;
         from += count * size, out += count * size) {
        uint64_t keys[CHUNK_NUMBERS];
        uint8_t members[SOURCE_RANDOM + 1][CHUNK_NUMBERS];
        unsigned counts[SOURCE_RANDOM + 1] = {0};
        count = MIN((to - from) / size, CHUNK_NUMBERS);
        for (size_t i = 0; i < count; i++) {
            Source source = choose_source(inventor, keys[i] = stir(key, from + i * size));
            members[source][counts[source]++] = i;
        }
#pragma GCC unroll 5
        for (Source source = 0; source <= SOURCE_RANDOM; source++) {
            for (const uint8_t *at = members[source]; at < members[source] + counts[source]; at++) {
                Word bits = invent_seeded(inventor, source, keys[*at], type);
                memcpy(out + *at * size, &bits, size);
            }
        }
    }
}

// The usual widths are worth code of their own.
static void invent_plain_numbers(const Inventor *inventor, uint64_t key, ScalarType type,
                                 uint64_t from, uint64_t to, uint8_t *out)
{
    if (type.kind == KIND_FLOAT) {
        invent_numbers(inventor, key, FLOAT_TYPE, from, to, out);
        return;
    }
    switch (type.kind == KIND_INTEGER ? type.width : 0) {
    case 8: invent_numbers(inventor, key, integer_type(8), from, to, out); break;
    case 16: invent_numbers(inventor, key, integer_type(16), from, to, out); break;
    case 32: invent_numbers(inventor, key, integer_type(32), from, to, out); break;
    case 64: invent_numbers(inventor, key, integer_type(64), from, to, out); break;
    default: invent_numbers(inventor, key, type, from, to, out);
    }
}

void invent_bytes(const Inventor *inventor, uint64_t key, const Shape *record, uint64_t from,
                  uint64_t to, uint8_t *out)
{
    key = stir(inventor->seed, key);
    // To look through a long record must not cost more than to invent the bytes.
    if (record->count <= to - from && are_plain_numbers(inventor, record, from, to)) {
        invent_plain_numbers(inventor, key, record->elements->type, from, to, out);
        return;
    }
    memset(out, 0, to - from);
    uint32_t skipped = element_at(record, from % record->stride);
    uint64_t position = from / record->stride * record->count + skipped;
    for (uint64_t start = from - from % record->stride; start < to; start += record->stride) {
        for (uint32_t i = start <= from ? skipped : 0; i < record->count; i++, position++) {
            uint64_t offset = start + record->elements[i].offset;
            if (offset >= to)
                return;
            ScalarType type = record->elements[i].type;
            uint64_t first = MAX(offset, from), last = MIN(offset + size_in_memory(type), to);
            if (first >= last)
                continue;
            Word bits = invent_scalar(inventor, stir(key, offset), position, type);
            // The usual case is worth a copy of known size.
            if (first == offset && last - first == sizeof(uint32_t))
                memcpy(out + (first - from), &bits, sizeof(uint32_t));
            else
                memcpy(out + (first - from), (uint8_t *)&bits + (first - offset), last - first);
        }
    }
}
