#include "sim/value/resource.h"

BufferResource resource_decode(Word bits)
{
    return (BufferResource){.base = bits & low_bits(48),
                            .stride = bits >> 48 & low_bits(14),
                            .records = (uint32_t)(bits >> 64),
                            .is_swizzled = (bits >> 62 & 3) || (bits >> 119 & 1),
                            .check = bits >> 124 & 3};
}

static RangeCheck range_check(BufferResource resource, unsigned generation, bool has_index)
{
    if (generation >= 10)
        return resource.check;
    if (!has_index || !resource.stride)
        return CHECK_OFFSET;
    return generation == 8 ? CHECK_BYTES : CHECK_INDEX;
}

bool resource_is_in_range(BufferResource resource, unsigned generation, bool has_index,
                          uint64_t index, uint64_t end)
{
    switch (range_check(resource, generation, has_index)) {
    case CHECK_INDEX_AND_OFFSET: return index < resource.records && end <= resource.stride;
    case CHECK_INDEX: return index < resource.records;
    case CHECK_NOT_EMPTY: return resource.records != 0;
    case CHECK_OFFSET: return end <= resource.records;
    default: return index * resource.stride + end <= resource.records;
    }
}
