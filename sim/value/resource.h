// Buffer resources: the 128 bits that say where a buffer is and which accesses are in range.
#ifndef SIM_VALUE_RESOURCE_H
#define SIM_VALUE_RESOURCE_H

#include "sim/value/lane.h"

// The range checks that gfx10 and later choose from, in their order there.
typedef enum {
    CHECK_INDEX_AND_OFFSET,
    CHECK_INDEX,
    CHECK_NOT_EMPTY,
    CHECK_OFFSET,
    CHECK_BYTES
} RangeCheck;

typedef struct {
    uint64_t base, stride, records;
    bool is_swizzled; // or it adds the lane to the index
    RangeCheck check;
} BufferResource;

BufferResource resource_decode(Word bits);

// `end` is where this part of the access ends in its record, without the scalar offset.
bool resource_is_in_range(BufferResource resource, unsigned generation, bool has_index,
                          uint64_t index, uint64_t end);

#endif
