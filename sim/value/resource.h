// Buffer resources: the 128 bits that say where a buffer is and which accesses are in range.
// docs/modelled.md has the rules.
#ifndef SIM_VALUE_RESOURCE_H
#define SIM_VALUE_RESOURCE_H

#include "sim/value/lane.h"

#include <glib.h>

// What llvm.amdgcn.make.buffer.rsrc gives.
Word resource_encode(unsigned gfx, uint64_t base, uint16_t stride, uint64_t records,
                     uint32_t flags);

// A resource for `size` bytes. An invented one has a stride, so that an index matters.
Word resource_for_buffer(unsigned gfx, uint64_t base, uint64_t size, bool is_invented);

typedef enum { BUFFER_RAW, BUFFER_INDEXED, BUFFER_SCALAR } BufferAddressing;

// A resource as one kind of access sees it. Each limit is UINT64_MAX if it is not checked.
typedef struct {
    uint64_t base, stride;
    bool is_swizzled;    // or it adds the lane to the index
    uint64_t indices;    // an index must be less
    uint64_t record_end; // how far the offset may reach
    uint64_t raw_end;    // and the offset with the scalar offset
    uint64_t whole_end;  // and those two with index times stride
} BufferResource;

BufferResource resource_decode(Word bits, unsigned gfx, BufferAddressing addressing);

// How many bytes are in range from where an access starts.
static inline uint64_t resource_room(const BufferResource *resource, uint32_t index,
                                     uint64_t offset, uint32_t scalar_offset)
{
    uint64_t raw = offset + scalar_offset, whole = index * resource->stride + raw;
    uint64_t in_record = resource->record_end - MIN(resource->record_end, offset),
             in_raw = resource->raw_end - MIN(resource->raw_end, raw),
             in_whole = resource->whole_end - MIN(resource->whole_end, whole);
    return index < resource->indices ? MIN(in_record, MIN(in_raw, in_whole)) : 0;
}

#endif
