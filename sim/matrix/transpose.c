#include "sim/matrix/matrix.h"

// Item r of a lane is item p % n of lane r * 16 / n + p / n in its row, where p is its place there.
static inline __attribute__((always_inline)) void
transpose_items(unsigned bits, const LaneWords in[2], LaneWords out[2])
{
    const unsigned count = 64 / bits;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        unsigned place = lane % 16, start = place % count * bits;
        const uint32_t *sources = &in[start / 32][lane - place + place / count];
        uint64_t result = 0;
#pragma GCC unroll 16
        for (unsigned item = 0; item < count; item++)
            result |= (uint64_t)(sources[item * (16 / count)] >> start % 32 & ((1U << bits) - 1))
                      << item * bits;
        out[0][lane] = result;
        out[1][lane] = result >> 32;
    }
}

void matrix_transpose(unsigned item_bits, const LaneWords in[2], LaneWords out[2])
{
    if (item_bits == 16)
        transpose_items(16, in, out);
    else
        transpose_items(item_bits, in, out);
}
