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

typedef enum __attribute__((packed)) {
    VALUES_SEEDED,
    VALUES_ALL,    // every number is the given one
    VALUES_SOME,   // about a third are, and the others are seeded
    VALUES_BELOW,  // whole numbers from 0 up to, but not including, the given one
    VALUES_RISING, // each is its position times the given one
} ValuePattern;

// An integer or a float. It is converted to the type that is asked for.
typedef struct {
    bool is_float;
    union {
        int64_t integer;
        double real;
    };
} Number;

// An integer is taken as signed.
Number number_of_bits(Word bits, ScalarType type);

static inline double number_real(Number number)
{
    return number.is_float ? number.real : (double)number.integer;
}

typedef struct {
    uint64_t seed;
    bool only_zeros; // every number is zero
    ValuePattern pattern;
    Number number; // of the pattern
    Favourites favourites;
    unsigned gfx; // decides the layout of a buffer resource
} Inventor;

// The first ones get the places.
void favourites_add(Favourites *favourites, ScalarType type, Word bits);

// A third of the seeds give only small positive numbers, which keep most kernels in bounds.
bool inventor_is_tame(const Inventor *inventor);

// The other seeds mix in boundary values, the function's constants and random bits. A pointer
// points into a spare buffer. `position` counts the values of one input.
Word invent_scalar(const Inventor *inventor, uint64_t key, uint64_t position, ScalarType type);

// Writes bytes `from` to `to` of an endless array of records to `out`.
void invent_bytes(const Inventor *inventor, uint64_t key, const Shape *record, uint64_t from,
                  uint64_t to, uint8_t *out);

#endif
