#include "programs/hip/pointers.h"
#include "programs/hip/pinned.h"

#include <sys/mman.h>
#include <unistd.h>

bool allocation_find(Runtime *runtime, const void *pointer, Allocation *allocation)
{
    uint64_t address = (uintptr_t)pointer;
    const PinnedRange *range = pinned_find(runtime, address);
    if (range) {
        uint64_t offset = address - (uintptr_t)range->bytes;
        *allocation = (Allocation){offset < range->size ? offset : address - range->mirror.address,
                                   range->size, range->bytes, MEMORY_HOST, range->flags};
        return true;
    }
    DeviceBuffer buffer;
    if (!device_find(address, &buffer))
        return false;
    const OwnedBuffer *owned =
        runtime_find(runtime, TABLE_ALLOCATIONS, hip_pointer(buffer.address));
    *allocation = (Allocation){address - buffer.address, buffer.size, buffer.bytes, buffer.kind,
                               owned ? owned->flags : 0};
    return true;
}

// With MS_ASYNC, msync does nothing but check its range.
bool host_range_is_mapped(const void *bytes, size_t size)
{
    uintptr_t address = (uintptr_t)bytes, page = address - address % sysconf(_SC_PAGESIZE);
    return bytes && address <= PTRDIFF_MAX && size <= PTRDIFF_MAX - address &&
           msync(hip_pointer(page), address - page + size, MS_ASYNC) == 0;
}

static hipError_t describe(const void *pointer, Allocation *allocation,
                           hipPointerAttribute_t *attributes)
{
    LOCK_RUNTIME(runtime);
    if (!allocation_find(runtime, pointer, allocation))
        return hipErrorInvalidValue;
    uint64_t address = (uintptr_t)pointer;
    PinnedRange *range = pinned_find(runtime, address);
    hipError_t error = range ? pinned_translate(range, &address) : hipSuccess;
    bool is_managed = allocation->kind == MEMORY_MANAGED;
    bool is_host = is_managed || allocation->kind == MEMORY_HOST;
    *attributes = (hipPointerAttribute_t){
        .memoryType = is_host ? hipMemoryTypeHost : hipMemoryTypeDevice,
        .devicePointer = hip_pointer(address),
        .hostPointer = is_host ? allocation->bytes + allocation->offset : NULL,
        .isManaged = is_managed,
        .allocationFlags = allocation->flags};
    return error;
}

HIP_API hipError_t hipPointerGetAttributes(hipPointerAttribute_t *answer, const void *pointer)
{
    hipPointerAttribute_t attributes;
    return HIP_ANSWER(describe(pointer, &(Allocation){0}, &attributes), answer, attributes);
}

HIP_API hipError_t hipPointerGetAttribute(void *answer, hipPointer_attribute which, void *pointer)
{
    Allocation allocation;
    hipPointerAttribute_t all;
    hipError_t error = answer ? describe(pointer, &allocation, &all) : hipErrorInvalidValue;
    if (error)
        return hip_result(error);
    switch (which) {
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE: *(unsigned *)answer = all.memoryType; break;
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER: *(void **)answer = all.devicePointer; break;
    case HIP_POINTER_ATTRIBUTE_HOST_POINTER:
        return HIP_ANSWER(all.hostPointer ? hipSuccess : hipErrorInvalidValue, (void **)answer,
                          all.hostPointer);
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)answer = all.isManaged; break;
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)answer = all.device; break;
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        *(void **)answer = (char *)pointer - allocation.offset;
        break;
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE: *(uint32_t *)answer = allocation.size; break;
    default: return hip_result(hip_refuse("hipPointerGetAttribute with this attribute"));
    }
    return hipSuccess;
}

HIP_API hipError_t hipDrvPointerGetAttributes(unsigned count, hipPointer_attribute *which,
                                              void **answers, void *pointer)
{
    hipError_t error = count && which && answers ? hipSuccess : hipErrorInvalidValue;
    for (unsigned i = 0; !error && i < count; i++)
        error = hipPointerGetAttribute(answers[i], which[i], pointer);
    return hip_result(error);
}

static hipError_t describe_host(const void *pointer, hipPointerAttribute_t *attributes)
{
    hipError_t error = describe(pointer, &(Allocation){0}, attributes);
    return !error && !attributes->hostPointer ? hipErrorInvalidValue : error;
}

HIP_API hipError_t hipHostGetDevicePointer(void **answer, void *pointer, unsigned flags)
{
    hipPointerAttribute_t attributes;
    return HIP_ANSWER(flags ? hipErrorInvalidValue : describe_host(pointer, &attributes), answer,
                      attributes.devicePointer);
}

HIP_API hipError_t hipHostGetFlags(unsigned *flags, void *pointer)
{
    hipPointerAttribute_t attributes;
    return HIP_ANSWER(describe_host(pointer, &attributes), flags, attributes.allocationFlags);
}

HIP_API hipError_t hipMemGetAddressRange(void **start, size_t *size, void *pointer)
{
    LOCK_RUNTIME(runtime);
    Allocation allocation;
    if (!allocation_find(runtime, pointer, &allocation))
        return hip_result(hipErrorInvalidDevicePointer);
    if (start)
        *start = (char *)pointer - allocation.offset;
    if (size)
        *size = allocation.size;
    return hipSuccess;
}

HIP_API hipError_t hipMemPtrGetInfo(void *pointer, size_t *size)
{
    Allocation allocation;
    return HIP_ANSWER(describe(pointer, &allocation, &(hipPointerAttribute_t){0}), size,
                      allocation.size);
}
