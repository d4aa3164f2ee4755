// The ways to launch a kernel.
#include "programs/hip/module.h"
#include "programs/hip/pinned.h"
#include "programs/hip/streams.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const void *function;
    LaunchShape shape;
    void **values; // a pointer to each argument
    void **extra;  // or a list of HIP_LAUNCH_PARAM keys and values, which gives them all at once
    hipStream_t stream;
    hipEvent_t start, stop;
} Launch;

static LaunchShape shape_of_items(const uint64_t size[3], dim3 block, size_t shared_bytes)
{
    return (LaunchShape){3,
                         {size[0], size[1], size[2]},
                         .block = {block.x, block.y, block.z},
                         .dynamic_local_bytes = shared_bytes,
                         .sees_all_memory = true};
}

static LaunchShape shape_of_blocks(dim3 grid, dim3 block, size_t shared_bytes)
{
    uint64_t size[] = {(uint64_t)grid.x * block.x, (uint64_t)grid.y * block.y,
                       (uint64_t)grid.z * block.z};
    return shape_of_items(size, block, shared_bytes);
}

static bool is_valid(const LaunchShape *shape)
{
    for (int i = 0; i < 3; i++)
        if (!shape->block[i] || !shape->size[i] || shape->size[i] > UINT32_MAX)
            return false;
    return true;
}

static bool pack_values(const DeviceKernel *kernel, void **values, uint8_t *arguments)
{
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const ParameterFacts *facts = &kernel->parameters[i].facts;
        if (!values || !values[i])
            return false;
        memcpy(arguments + facts->offset, values[i], facts->size);
    }
    return true;
}

// AMD's runtime does not read the size, so programs give wrong ones, and some only an int's worth.
static bool pack_extra(const DeviceKernel *kernel, void **extra, uint8_t *arguments)
{
    const void *bytes = NULL;
    for (; *extra && *extra != HIP_LAUNCH_PARAM_END; extra += 2) {
        if (*extra == HIP_LAUNCH_PARAM_BUFFER_POINTER)
            bytes = extra[1];
        else if (*extra != HIP_LAUNCH_PARAM_BUFFER_SIZE)
            return false;
    }
    if (bytes)
        memcpy(arguments, bytes, kernel->facts.arguments_size);
    return bytes || !kernel->parameter_count;
}

// A pointer argument may be the host's own address of memory that it has registered.
static hipError_t translate_pointers(Runtime *runtime, const DeviceKernel *kernel,
                                     uint8_t *arguments)
{
    hipError_t error = hipSuccess;
    for (size_t i = 0; !error && i < kernel->parameter_count; i++) {
        const ParameterFacts *facts = &kernel->parameters[i].facts;
        if (facts->kind != PARAMETER_GLOBAL && facts->kind != PARAMETER_CONSTANT)
            continue;
        uint64_t address;
        memcpy(&address, arguments + facts->offset, sizeof address);
        PinnedRange *range = pinned_find(runtime, address);
        if (range && !(error = pinned_translate(range, &address)))
            memcpy(arguments + facts->offset, &address, sizeof address);
    }
    return error;
}

static hipError_t pack(Runtime *runtime, const Launch *launch, const DeviceKernel *kernel,
                       uint8_t *arguments)
{
    bool is_packed = launch->extra ? !launch->values && pack_extra(kernel, launch->extra, arguments)
                                   : pack_values(kernel, launch->values, arguments);
    return is_packed ? translate_pointers(runtime, kernel, arguments) : hipErrorInvalidValue;
}

// On a GPU, a kernel fails after its launch has returned.
static hipError_t run(Runtime *runtime, const DeviceKernel *kernel, const LaunchShape *shape,
                      const uint8_t *arguments)
{
    pinned_before_launch(runtime);
    hipError_t error = hip_error_of(device_launch(kernel, shape, arguments));
    pinned_after_launch(runtime);
    if (error != hipErrorLaunchFailure)
        return error;
    runtime->kernel_error = error;
    return hipSuccess;
}

static hipError_t pack_and_run(const Launch *launch)
{
    LOCK_RUNTIME(runtime);
    const DeviceKernel *kernel;
    hipError_t error = function_kernel(runtime, launch->function, &kernel);
    if (error)
        return error;
    if (!is_valid(&launch->shape)) {
        device_warn("a launch is refused: its grid or its block is empty, or too large");
        return hipErrorInvalidConfiguration;
    }
    uint8_t *arguments = calloc(kernel->facts.arguments_size + 1, 1);
    if (!arguments)
        return hipErrorOutOfMemory;
    if (!(error = pack(runtime, launch, kernel, arguments)))
        error = run(runtime, kernel, &launch->shape, arguments);
    free(arguments);
    return error;
}

static hipError_t submit(const Launch *launch)
{
    hipError_t error = IN_STREAM(launch->stream, event_record(launch->start));
    if (!error && !(error = pack_and_run(launch)))
        error = event_record(launch->stop);
    return hip_result(error);
}

// The only flag allows another order.
HIP_API hipError_t hipExtLaunchKernel(const void *function, dim3 grid, dim3 block, void **values,
                                      size_t shared_bytes, hipStream_t stream, hipEvent_t start,
                                      hipEvent_t stop, UNUSED int flags)
{
    return submit(&(Launch){function, shape_of_blocks(grid, block, shared_bytes), values, NULL,
                            stream, start, stop});
}

HIP_API hipError_t hipLaunchKernel(const void *function, dim3 grid, dim3 block, void **values,
                                   size_t shared_bytes, hipStream_t stream)
{
    return hipExtLaunchKernel(function, grid, block, values, shared_bytes, stream, NULL, NULL, 0);
}

HIP_ALIAS(hipLaunchKernel_spt, hipLaunchKernel);

HIP_API hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                         unsigned grid_z, unsigned block_x, unsigned block_y,
                                         unsigned block_z, unsigned shared_bytes,
                                         hipStream_t stream, void **values, void **extra)
{
    dim3 grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    return submit(
        &(Launch){function, shape_of_blocks(grid, block, shared_bytes), values, extra, stream});
}

// This counts work-items, not blocks. hipExtModuleLaunchKernel has flags as well.
static hipError_t launch_items(hipFunction_t function, uint32_t size_x, uint32_t size_y,
                               uint32_t size_z, uint32_t block_x, uint32_t block_y,
                               uint32_t block_z, size_t shared_bytes, hipStream_t stream,
                               void **values, void **extra, hipEvent_t start, hipEvent_t stop)
{
    LaunchShape shape = shape_of_items((uint64_t[]){size_x, size_y, size_z},
                                       (dim3){block_x, block_y, block_z}, shared_bytes);
    return submit(&(Launch){function, shape, values, extra, stream, start, stop});
}

// clang-format off
HIP_ALIAS(_Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_, launch_items);
HIP_ALIAS(_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j, launch_items);
// clang-format on
