// Buffers and sub-buffers.
#ifndef PROGRAMS_OPENCL_BUFFER_H
#define PROGRAMS_OPENCL_BUFFER_H

#include "programs/opencl/object.h"

typedef struct Mapping {
    size_t offset, size;
    bool is_written;
    LIST_ENTRY(Mapping) link;
} Mapping;

struct _cl_mem {
    ApiObject object;
    cl_mem_flags flags;
    DeviceBuffer memory; // of a sub-buffer, its part of its parent's
    cl_mem parent;       // held; may be NULL
    // With CL_MEM_USE_HOST_PTR. The device has a copy, and only maps bring the two together.
    uint8_t *host;
    LIST_HEAD(, Mapping) mappings; // newest first
    Callbacks destructors;         // likewise
};

static inline bool buffer_contains(cl_mem buffer, size_t offset, size_t size)
{
    return offset <= buffer->memory.size && size <= buffer->memory.size - offset;
}

static inline bool buffer_is_readable_by_host(cl_mem buffer)
{
    return !(buffer->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS));
}

static inline bool buffer_is_writable_by_host(cl_mem buffer)
{
    return !(buffer->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS));
}

#endif
