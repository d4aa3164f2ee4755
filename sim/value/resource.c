#include "sim/value/resource.h"

#include "ir/gpu/names.h"

// The range checks that gfx10 to gfx1201 choose from, in their order there.
typedef enum { CHECK_INDEX_AND_OFFSET, CHECK_INDEX, CHECK_NOT_EMPTY, CHECK_OFFSET } RangeCheck;

static bool has_wide_fields(unsigned gfx)
{
    return gfx >= 0x1250;
}

Word resource_encode(unsigned gfx, uint64_t base, uint16_t stride, uint64_t records, uint32_t flags)
{
    if (has_wide_fields(gfx))
        return (Word)flags << 124 | (Word)stride << 108 | (records & low_bits(45)) << 57 |
               (base & low_bits(57));
    return (Word)flags << 96 | (records & low_bits(32)) << 64 | (Word)stride << 48 |
           (base & low_bits(48));
}

Word resource_for_buffer(unsigned gfx, uint64_t base, uint64_t size, bool is_invented)
{
    return resource_encode(gfx, base, is_invented ? 16 : 0, MIN(size, UINT32_MAX),
                           has_wide_fields(gfx) ? 0 : CHECK_OFFSET << 28);
}

static RangeCheck range_check(Word bits, unsigned generation, bool has_stride_and_index)
{
    return generation >= 10 ? bits >> 124 & 3 : has_stride_and_index ? CHECK_INDEX : CHECK_OFFSET;
}

static void set_limits(BufferResource *resource, Word bits, unsigned generation,
                       BufferAddressing addressing)
{
    uint64_t records = (uint32_t)(bits >> 64);
    RangeCheck check =
        range_check(bits, generation, addressing == BUFFER_INDEXED && resource->stride);
    if (addressing == BUFFER_SCALAR)
        resource->raw_end = MAX(resource->stride, 1) * records;
    else if (check == CHECK_OFFSET)
        resource->raw_end = records;
    else if (generation == 8)
        resource->whole_end = records;
    else if (check != CHECK_NOT_EMPTY || !records)
        resource->indices = records;
    if (addressing != BUFFER_SCALAR && check == CHECK_INDEX_AND_OFFSET)
        resource->record_end = resource->stride;
}

BufferResource resource_decode(Word bits, unsigned gfx, BufferAddressing addressing)
{
    BufferResource resource = {.indices = UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    if (has_wide_fields(gfx)) {
        resource.base = bits & low_bits(57);
        resource.stride = bits >> 108 & low_bits(14);
        resource.is_swizzled = bits >> 124 & 1;
        resource.record_end = bits >> 125 & 1 ? resource.stride : UINT64_MAX;
        resource.whole_end = bits >> 57 & low_bits(45);
    } else {
        resource.base = bits & low_bits(48);
        resource.stride = bits >> 48 & low_bits(14);
        resource.is_swizzled = (bits >> 62 & 3) || (bits >> 119 & 1);
        set_limits(&resource, bits, gpu_generation(gfx), addressing);
    }
    return resource;
}
