// Device, host and managed memory.
#include "programs/hip/pointers.h"
#include "programs/hip/streams.h"

#include <stdlib.h>
#include <sys/param.h>

static hipError_t allocate(void **pointer, size_t size, MemoryKind kind, unsigned flags)
{
    LOCK_RUNTIME(runtime);
    if (!pointer)
        return hipErrorInvalidValue;
    *pointer = NULL;
    hipError_t error = runtime_check_version(runtime);
    DeviceBuffer buffer;
    if (error || !size || (error = hip_error_of(device_allocate(size, kind, false, &buffer))))
        return error;
    OwnedBuffer *owned = malloc(sizeof *owned);
    if (owned)
        *owned = (OwnedBuffer){hip_pointer(buffer.address), flags};
    if (!owned || !runtime_add(runtime, TABLE_ALLOCATIONS, owned)) {
        free(owned);
        device_release(buffer.address);
        return hipErrorOutOfMemory;
    }
    *pointer = hip_pointer(buffer.address);
    return hipSuccess;
}

static hipError_t release(Runtime *runtime, OwnedBuffer *owned)
{
    hipError_t error = hip_error_of(device_release((uintptr_t)owned->key));
    runtime_remove(runtime, TABLE_ALLOCATIONS, owned->key);
    free(owned);
    return error;
}

void allocations_release_all(Runtime *runtime)
{
    for (OwnedBuffer *owned; (owned = runtime_any(runtime, TABLE_ALLOCATIONS));)
        release(runtime, owned);
}

HIP_API hipError_t hipMalloc(void **pointer, size_t size)
{
    return hip_result(allocate(pointer, size, MEMORY_DEVICE, 0));
}

HIP_API hipError_t hipMallocAsync(void **pointer, size_t size, hipStream_t stream)
{
    return IN_STREAM(stream, hipMalloc(pointer, size));
}

HIP_API hipError_t hipExtMallocWithFlags(void **pointer, size_t size, unsigned flags)
{
    if (flags == hipMallocSignalMemory)
        return hip_result(hip_refuse("hipExtMallocWithFlags for signal memory"));
    return hip_result(flags > hipDeviceMallocFinegrained
                          ? hipErrorInvalidValue
                          : allocate(pointer, size, MEMORY_DEVICE, flags));
}

HIP_API hipError_t hipHostMalloc(void **pointer, size_t size, unsigned flags)
{
    return hip_result(flags & hipHostMallocCoherent && flags & hipHostMallocNonCoherent
                          ? hipErrorInvalidValue
                          : allocate(pointer, size, MEMORY_HOST, flags));
}

HIP_API hipError_t hipMallocHost(void **pointer, size_t size)
{
    return hipHostMalloc(pointer, size, 0);
}

HIP_API hipError_t hipMallocManaged(void **pointer, size_t size, unsigned flags)
{
    return hip_result(size && (flags == hipMemAttachGlobal || flags == hipMemAttachHost)
                          ? allocate(pointer, size, MEMORY_MANAGED, flags)
                          : hipErrorInvalidValue);
}

HIP_API hipError_t hipMalloc3D(hipPitchedPtr *answer, hipExtent extent)
{
    if (!answer)
        return hip_result(hipErrorInvalidValue);
    size_t pitch = roundup(extent.width, PITCH_ALIGNMENT), size;
    if (pitch < extent.width || __builtin_mul_overflow(pitch, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        return hip_result(hipErrorOutOfMemory);
    *answer = (hipPitchedPtr){NULL, pitch, extent.width, extent.height};
    return hipMalloc(&answer->ptr, size);
}

HIP_API hipError_t hipMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    if (!pointer || !pitch)
        return hip_result(hipErrorInvalidValue);
    hipPitchedPtr made = {0};
    hipError_t error = hipMalloc3D(&made, (hipExtent){width, height, 1});
    *pointer = made.ptr;
    *pitch = made.pitch;
    return error;
}

// The pitch suits elements of any size.
HIP_API hipError_t hipMemAllocPitch(void **pointer, size_t *pitch, size_t width, size_t height,
                                    UNUSED unsigned element_size)
{
    return hipMallocPitch(pointer, pitch, width, height);
}

HIP_API hipError_t hipFree(void *pointer)
{
    LOCK_RUNTIME(runtime);
    OwnedBuffer *owned = runtime_find(runtime, TABLE_ALLOCATIONS, pointer);
    if (!owned)
        return hip_result(pointer ? hipErrorInvalidValue : hipSuccess);
    hipError_t earlier = runtime_wait(runtime), own = release(runtime, owned);
    return hip_result(earlier ? earlier : own);
}

HIP_API hipError_t hipFreeAsync(void *pointer, hipStream_t stream)
{
    return IN_STREAM(stream, hipFree(pointer));
}

HIP_ALIAS(hipHostAlloc, hipHostMalloc);
HIP_ALIAS(hipMemAllocHost, hipMallocHost);
HIP_ALIAS(hipHostFree, hipFree);
HIP_ALIAS(hipFreeHost, hipFree);

HIP_API hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    LOCK_RUNTIME(runtime);
    hipError_t error = runtime_open(runtime);
    uint64_t total = runtime->facts.memory_bytes, used = device_used_bytes();
    if (!error && free_bytes)
        *free_bytes = total - MIN(used, total);
    if (!error && total_bytes)
        *total_bytes = total;
    return hip_result(error);
}

// The host and the device share their memory, so there is nothing to move. A hint is only checked.
static hipError_t check_hint(const void *pointer, size_t size, int device)
{
    LOCK_RUNTIME(runtime);
    Allocation allocation;
    if (!allocation_find(runtime, pointer, &allocation) ||
        size > allocation.size - allocation.offset)
        return hipErrorInvalidValue;
    return device == hipCpuDeviceId ? hipSuccess : hip_check_device(device);
}

HIP_API hipError_t hipMemPrefetchAsync(const void *pointer, size_t size, int device,
                                       hipStream_t stream)
{
    return IN_STREAM(stream, check_hint(pointer, size, device));
}

HIP_API hipError_t hipMemAdvise(const void *pointer, size_t size, hipMemoryAdvise advice,
                                int device)
{
    bool is_known =
        (advice >= hipMemAdviseSetReadMostly && advice <= hipMemAdviseUnsetAccessedBy) ||
        advice == hipMemAdviseSetCoarseGrain || advice == hipMemAdviseUnsetCoarseGrain;
    return hip_result(is_known ? check_hint(pointer, size, device) : hipErrorInvalidValue);
}

HIP_API hipError_t hipStreamAttachMemAsync(hipStream_t stream, void *pointer, size_t size,
                                           unsigned flags)
{
    bool is_known =
        flags == hipMemAttachGlobal || flags == hipMemAttachHost || flags == hipMemAttachSingle;
    return IN_STREAM(stream, is_known ? check_hint(pointer, size, 0) : hipErrorInvalidValue);
}
