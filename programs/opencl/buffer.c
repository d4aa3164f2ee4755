#include "programs/opencl/buffer.h"

#include "programs/opencl/platform.h"
#include "programs/opencl/query.h"
#include "programs/opencl/storage.h"

#include <stdlib.h>

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    PLACEMENT = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

typedef void BufferNotify(cl_mem buffer, void *data);

static void clear_buffer(void *object)
{
    cl_mem buffer = object;
    for (Mapping *mapping = LIST_FIRST(&buffer->mappings), *next; mapping; mapping = next) {
        next = LIST_NEXT(mapping, link);
        free(mapping);
    }
    for (Callback *callback; (callback = STAILQ_FIRST(&buffer->destructors));) {
        STAILQ_REMOVE_HEAD(&buffer->destructors, link);
        callback_post(callback);
    }
    if (buffer->parent)
        object_drop(buffer->parent);
    else if (buffer->memory.address)
        storage_give_back(buffer->memory, buffer->flags & CL_MEM_READ_ONLY);
}

static cl_mem buffer_new(cl_context context, cl_mem_flags flags)
{
    cl_mem buffer = object_new(OBJECT_BUFFER, sizeof *buffer, context, clear_buffer);
    if (buffer) {
        buffer->flags = flags;
        STAILQ_INIT(&buffer->destructors);
    }
    return buffer;
}

static bool are_flags_valid(cl_mem_flags flags)
{
    return !(flags & ~(cl_mem_flags)(KERNEL_ACCESS | HOST_ACCESS | PLACEMENT)) &&
           __builtin_popcountll(flags & KERNEL_ACCESS) <= 1 &&
           __builtin_popcountll(flags & HOST_ACCESS) <= 1 &&
           (!(flags & CL_MEM_USE_HOST_PTR) || (flags & PLACEMENT) == CL_MEM_USE_HOST_PTR);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *error)
{
    LOCK_DRIVER();
    if (!object_is(context, OBJECT_CONTEXT))
        return api_failure(CL_INVALID_CONTEXT, error);
    if (!are_flags_valid(flags))
        return api_failure(CL_INVALID_VALUE, error);
    if (!size || size > driver_facts()->max_buffer_bytes)
        return api_failure(CL_INVALID_BUFFER_SIZE, error);
    if (!host != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return api_failure(CL_INVALID_HOST_PTR, error);
    cl_mem buffer = buffer_new(context, flags ? flags : CL_MEM_READ_WRITE);
    if (!buffer)
        return api_failure(CL_OUT_OF_HOST_MEMORY, error);
    DeviceBuffer memory;
    if (!storage_take(size, flags & CL_MEM_READ_ONLY, host, &memory)) {
        object_unref(buffer);
        return api_failure(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
    }
    buffer->memory = memory;
    buffer->host = flags & CL_MEM_USE_HOST_PTR ? host : NULL;
    return api_success(buffer, error);
}

// Whether a sub-buffer asks for no access that its parent lacks.
static bool are_flags_within(cl_mem_flags own, cl_mem_flags parent)
{
    cl_mem_flags kernel = own & KERNEL_ACCESS, host = own & HOST_ACCESS;
    return (!kernel || (kernel & parent) || !(parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))) &&
           (!host || (host & (parent | CL_MEM_HOST_NO_ACCESS)) || !(parent & HOST_ACCESS));
}

static cl_mem_flags inherit_flags(cl_mem_flags own, cl_mem_flags parent)
{
    return own | (parent & PLACEMENT) | (own & KERNEL_ACCESS ? 0 : parent & KERNEL_ACCESS) |
           (own & HOST_ACCESS ? 0 : parent & HOST_ACCESS);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *details, cl_int *error)
{
    LOCK_DRIVER();
    if (!object_is(parent, OBJECT_BUFFER) || parent->parent)
        return api_failure(CL_INVALID_MEM_OBJECT, error);
    const cl_buffer_region *region = details;
    if (!are_flags_valid(flags) || (flags & PLACEMENT) || !are_flags_within(flags, parent->flags) ||
        type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
        !buffer_contains(parent, region->origin, region->size))
        return api_failure(CL_INVALID_VALUE, error);
    if (!region->size)
        return api_failure(CL_INVALID_BUFFER_SIZE, error);
    if (region->origin % LARGEST_TYPE_BYTES)
        return api_failure(CL_MISALIGNED_SUB_BUFFER_OFFSET, error);
    cl_mem buffer = buffer_new(parent->object.context, inherit_flags(flags, parent->flags));
    if (!buffer)
        return api_failure(CL_OUT_OF_HOST_MEMORY, error);
    buffer->parent = object_hold(parent);
    buffer->memory = (DeviceBuffer){parent->memory.address + region->origin, region->size,
                                    parent->memory.bytes + region->origin, MEMORY_DEVICE};
    buffer->host = parent->host ? parent->host + region->origin : NULL;
    return api_success(buffer, error);
}

static void deliver(const Callback *callback)
{
    ((BufferNotify *)callback->function)(callback->subject, callback->data);
}

cl_int clSetMemObjectDestructorCallback(cl_mem buffer, BufferNotify *notify, void *data)
{
    LOCK_DRIVER();
    if (!object_is(buffer, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    if (!notify)
        return CL_INVALID_VALUE;
    Callback *callback = callback_new((Callback){deliver, (void (*)(void))notify, buffer, data});
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    STAILQ_INSERT_HEAD(&buffer->destructors, callback, link);
    return CL_SUCCESS;
}

static cl_uint count_mappings(cl_mem buffer)
{
    cl_uint count = 0;
    for (Mapping *each = LIST_FIRST(&buffer->mappings); each; each = LIST_NEXT(each, link))
        count++;
    return count;
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t room, void *value, size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(buffer, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    Query query = {room, value, size};
    cl_mem whole = buffer->parent ? buffer->parent : buffer;
    switch (name) {
    case CL_MEM_TYPE: return ANSWER(query, cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS: return ANSWER(query, cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE: return ANSWER(query, size_t, buffer->memory.size);
    case CL_MEM_HOST_PTR: return ANSWER(query, void *, buffer->host);
    case CL_MEM_MAP_COUNT: return ANSWER(query, cl_uint, count_mappings(buffer));
    case CL_MEM_REFERENCE_COUNT: return ANSWER(query, cl_uint, buffer->object.references);
    case CL_MEM_CONTEXT: return ANSWER(query, cl_context, buffer->object.context);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return ANSWER(query, cl_mem, buffer->parent);
    case CL_MEM_OFFSET: return ANSWER(query, size_t, buffer->memory.bytes - whole->memory.bytes);
    default: return CL_INVALID_VALUE;
    }
}

// A fair question to a device without images, so it is not refused.
cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                  __attribute__((unused)) cl_mem_object_type type, cl_uint room,
                                  cl_image_format *formats, cl_uint *count)
{
    LOCK_DRIVER();
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!are_flags_valid(flags) || (formats && !room))
        return CL_INVALID_VALUE;
    if (count)
        *count = 0;
    return CL_SUCCESS;
}
