// Launches of kernels.
#include "programs/opencl/buffer.h"
#include "programs/opencl/command.h"
#include "programs/opencl/kernel.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    cl_uint dimensions;
    const size_t *offset, *global, *local; // the first and the last may be NULL
} Range;

typedef struct {
    const DeviceKernel *code;
    LaunchShape shape;
    uint8_t arguments[]; // as they were when it was enqueued
} KernelLaunch;

static DeviceStatus run_launch(const void *data)
{
    const KernelLaunch *launch = data;
    return device_launch(launch->code, &launch->shape, launch->arguments);
}

// As in OpenCL 3.0 and AMD's driver, a size that the kernel requires need not be given again.
static cl_int set_block(cl_kernel kernel, const Range *range, LaunchShape *shape)
{
    const uint32_t *required = kernel->code->facts.required_size;
    if (!range->local && !required[0])
        return CL_SUCCESS;
    size_t total = 1;
    for (cl_uint i = 0; i < 3; i++) {
        size_t size = !range->local ? required[i] : i < range->dimensions ? range->local[i] : 1;
        if (size > driver_facts()->max_workgroup_size)
            return CL_INVALID_WORK_ITEM_SIZE;
        if (!size || shape->size[i] % size || (required[0] && size != required[i]))
            return CL_INVALID_WORK_GROUP_SIZE;
        shape->block[i] = size;
        total *= size;
    }
    return total > kernel_max_workgroup_size(kernel) ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

static cl_int set_shape(cl_kernel kernel, const Range *range, LaunchShape *shape)
{
    if (range->dimensions < 1 || range->dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    *shape = (LaunchShape){range->dimensions, {1, 1, 1}};
    for (cl_uint i = 0; i < range->dimensions; i++) {
        // The dispatch packet has 32 bits for it.
        if (!range->global || !range->global[i] || range->global[i] > UINT32_MAX)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        shape->size[i] = range->global[i];
        shape->offset[i] = range->offset ? range->offset[i] : 0;
        if (shape->offset[i] > SIZE_MAX - shape->size[i])
            return CL_INVALID_GLOBAL_OFFSET;
    }
    return set_block(kernel, range, shape);
}

// A buffer may have been released since it was set, and its handle may even be another's.
static cl_int list_buffers(cl_kernel kernel, cl_mem *buffers, size_t *count)
{
    for (size_t i = 0; i < kernel->code->parameter_count; i++) {
        cl_mem buffer = kernel->arguments[i].buffer;
        if (!kernel->arguments[i].is_set)
            return CL_INVALID_KERNEL_ARGS;
        if (!buffer)
            continue;
        const uint8_t *address = kernel->bytes + kernel->code->parameters[i].facts.offset;
        if (!object_is(buffer, OBJECT_BUFFER) ||
            memcmp(address, &buffer->memory.address, sizeof(uint64_t)) != 0)
            return CL_INVALID_KERNEL_ARGS;
        buffers[(*count)++] = buffer;
    }
    return CL_SUCCESS;
}

static cl_int submit(Request request, const LaunchShape *shape)
{
    cl_kernel kernel = request.kernel;
    size_t size = kernel->code->facts.arguments_size;
    cl_mem *buffers = calloc(kernel->code->parameter_count + 1, sizeof(cl_mem));
    KernelLaunch *launch = malloc(sizeof *launch + size);
    cl_int status = buffers && launch ? list_buffers(kernel, buffers, &request.buffer_count)
                                      : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS) {
        *launch = (KernelLaunch){kernel->code, *shape};
        memcpy(launch->arguments, kernel->bytes, size);
        request.buffers = buffers;
        status = command_submit(&request, run_launch, launch, sizeof *launch + size);
    }
    free(launch);
    free((void *)buffers);
    return status;
}

static cl_int enqueue(Request request, Range range)
{
    LOCK_DRIVER();
    cl_int status = command_check(&request);
    if (status)
        return status;
    cl_kernel kernel = request.kernel;
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (kernel->object.context != ((const ApiObject *)request.queue)->context)
        return CL_INVALID_CONTEXT;
    LaunchShape shape;
    if ((status = set_shape(kernel, &range, &shape))) {
        device_warn(
            status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE
                ? "a launch is refused: its local size does not divide its global size, or the "
                  "kernel does not take it"
                : "a launch is refused: its dimensions, global size or offset are not valid");
        return status;
    }
    // The device refuses this too, and puts it in its report.
    if (kernel_local_bytes(kernel) > driver_facts()->local_bytes) {
        device_launch(kernel->code, &shape, kernel->bytes);
        return CL_OUT_OF_RESOURCES;
    }
    return submit(request, &shape);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return enqueue(
        (Request){CL_COMMAND_NDRANGE_KERNEL, queue, wait_count, waits, event, .kernel = kernel},
        (Range){dimensions, offset, global, local});
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                     const cl_event *waits, cl_event *event)
{
    const size_t one = 1;
    return enqueue((Request){CL_COMMAND_TASK, queue, wait_count, waits, event, .kernel = kernel},
                   (Range){1, NULL, &one, &one});
}
