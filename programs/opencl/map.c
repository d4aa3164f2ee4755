// Maps. One points into the device's memory, unless the buffer uses the host's: then a map copies
// its range out, and an unmap copies it back if it may have been written.
#include "programs/opencl/buffer.h"
#include "programs/opencl/command.h"

#include <stdlib.h>
#include <string.h>

enum { MAP_WRITES = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION };

typedef struct {
    void *to;
    const void *from;
    size_t size;
} Update;

static DeviceStatus run_update(const void *data)
{
    const Update *update = data;
    memcpy(update->to, update->from, update->size);
    return DEVICE_OK;
}

static uint8_t *mapped_at(cl_mem buffer, size_t offset)
{
    return (buffer->host ? buffer->host : buffer->memory.bytes) + offset;
}

static cl_int check_map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    if (!size || !buffer_contains(buffer, offset, size) ||
        (flags != CL_MAP_WRITE_INVALIDATE_REGION &&
         (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE))))
        return CL_INVALID_VALUE;
    if (((flags & CL_MAP_READ) && !buffer_is_readable_by_host(buffer)) ||
        ((flags & MAP_WRITES) && !buffer_is_writable_by_host(buffer)))
        return CL_INVALID_OPERATION;
    return CL_SUCCESS;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                         const cl_event *waits, cl_event *event, cl_int *error)
{
    Request request = {CL_COMMAND_MAP_BUFFER, queue, wait_count, waits, event,
                       is_blocking,           1,     &buffer};
    LOCK_DRIVER();
    cl_int status = command_check(&request);
    if (status || (status = check_map(buffer, flags, offset, size)))
        return api_failure(status, error);
    Mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return api_failure(CL_OUT_OF_HOST_MEMORY, error);
    *mapping = (Mapping){offset, size, flags != CL_MAP_READ};
    Update update = {mapped_at(buffer, offset), buffer->memory.bytes + offset, size};
    bool is_copied = buffer->host && flags != CL_MAP_WRITE_INVALIDATE_REGION;
    object_hold(buffer); // another thread may release it while this one blocks
    status = command_submit(&request, is_copied ? run_update : NULL, &update, sizeof update);
    if (status)
        free(mapping);
    else
        LIST_INSERT_HEAD(&buffer->mappings, mapping, link);
    object_drop(buffer);
    return status ? api_failure(status, error) : api_success(update.to, error);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *pointer,
                               cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    Request request = {
        CL_COMMAND_UNMAP_MEM_OBJECT, queue, wait_count, waits, event, false, 1, &buffer};
    LOCK_DRIVER();
    cl_int status = command_check(&request);
    if (status)
        return status;
    Mapping *mapping = LIST_FIRST(&buffer->mappings);
    while (mapping && mapped_at(buffer, mapping->offset) != pointer)
        mapping = LIST_NEXT(mapping, link);
    if (!mapping)
        return CL_INVALID_VALUE;
    Update update = {buffer->memory.bytes + mapping->offset, pointer, mapping->size};
    bool is_copied = buffer->host && mapping->is_written;
    status = command_submit(&request, is_copied ? run_update : NULL, &update, sizeof update);
    if (status == CL_SUCCESS) {
        LIST_REMOVE(mapping, link);
        free(mapping);
    }
    return status;
}
