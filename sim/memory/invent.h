// Seeded values for inputs that nobody gave. A value depends only on the inventor and a key, so
// memory can be filled lazily and still be the same in two runs.
#ifndef SIM_MEMORY_INVENT_H
#define SIM_MEMORY_INVENT_H

#include "sim/value/shape.h"

enum { MAX_FAVOURITES = 32 };

// The constants that a kernel compares and computes with.
typedef struct {
    int64_t integers[MAX_FAVOURITES];
    double floats[MAX_FAVOURITES];
    uint32_t integer_count, float_count;
} Favourites;

typedef struct {
    uint64_t seed;
    bool only_zeros; // every number is zero
    Favourites favourites;
} Inventor;

// The first ones get the places.
void favourites_add(Favourites *favourites, ScalarType type, Word bits);

// A third of the seeds give only small positive numbers, which keep most kernels in bounds.
bool inventor_is_tame(const Inventor *inventor);

// The other seeds mix in boundary values, the function's constants and random bits. A pointer
// points into a spare buffer.
Word invent_scalar(const Inventor *inventor, uint64_t key, ScalarType type);

// Writes bytes `from` to `to` of an endless array of records to `out`.
void invent_bytes(const Inventor *inventor, uint64_t key, const Shape *record, uint64_t from,
                  uint64_t to, uint8_t *out);

#endif
