#include "programs/hip/pinned.h"
#include "programs/hip/pointers.h"

#include <stdlib.h>
#include <string.h>

PinnedRange *pinned_find(const Runtime *runtime, uint64_t address)
{
    for (PinnedRange *range = runtime->pinned; range; range = range->next)
        if (address - (uintptr_t)range->bytes < range->size ||
            address - range->mirror.address < range->mirror.size)
            return range;
    return NULL;
}

static hipError_t make_mirror(PinnedRange *range)
{
    if (!range->before && !(range->before = malloc(range->size)))
        return hipErrorOutOfMemory;
    DeviceBuffer mirror;
    hipError_t error = hip_error_of(device_allocate(range->size, MEMORY_DEVICE, false, &mirror));
    if (!error)
        range->mirror = mirror;
    return error;
}

hipError_t pinned_translate(PinnedRange *range, uint64_t *address)
{
    hipError_t error = range->mirror.size ? hipSuccess : make_mirror(range);
    uint64_t offset = *address - (uintptr_t)range->bytes;
    if (!error && offset < range->size)
        *address = range->mirror.address + offset;
    return error;
}

void pinned_before_launch(const Runtime *runtime)
{
    for (const PinnedRange *range = runtime->pinned; range; range = range->next)
        if (range->mirror.size)
            memcpy(range->mirror.bytes, memcpy(range->before, range->bytes, range->size),
                   range->size);
}

// Other threads may have written to the bytes that the kernel left alone.
void pinned_after_launch(const Runtime *runtime)
{
    for (const PinnedRange *range = runtime->pinned; range; range = range->next)
        for (size_t i = 0; i < range->mirror.size; i++)
            if (range->mirror.bytes[i] != range->before[i])
                range->bytes[i] = range->mirror.bytes[i];
}

static void release(PinnedRange **link)
{
    PinnedRange *range = *link;
    *link = range->next;
    if (range->mirror.size)
        device_release(range->mirror.address);
    free(range->before);
    free(range);
}

void pinned_release_all(Runtime *runtime)
{
    while (runtime->pinned)
        release(&runtime->pinned);
}

void pinned_forget_parent(Runtime *runtime)
{
    for (PinnedRange *range = runtime->pinned; range; range = range->next)
        range->mirror = (DeviceBuffer){0};
}

static bool overlaps_pinned(const Runtime *runtime, const uint8_t *bytes, size_t size)
{
    for (const PinnedRange *range = runtime->pinned; range; range = range->next)
        if ((uintptr_t)range->bytes - (uintptr_t)bytes < size)
            return true;
    return false;
}

HIP_API hipError_t hipHostRegister(void *bytes, size_t size, unsigned flags)
{
    LOCK_RUNTIME(runtime);
    if (!size || !host_range_is_mapped(bytes, size))
        return hip_result(hipErrorInvalidValue);
    if (allocation_find(runtime, bytes, &(Allocation){0}) || overlaps_pinned(runtime, bytes, size))
        return hip_result(hipErrorHostMemoryAlreadyRegistered);
    PinnedRange *range = malloc(sizeof *range);
    if (!range)
        return hip_result(hipErrorOutOfMemory);
    *range = (PinnedRange){runtime->pinned, bytes, size, flags};
    runtime->pinned = range;
    return hipSuccess;
}

HIP_API hipError_t hipHostUnregister(void *bytes)
{
    LOCK_RUNTIME(runtime);
    for (PinnedRange **link = &runtime->pinned; *link; link = &(*link)->next) {
        if ((*link)->bytes == bytes) {
            release(link);
            return hipSuccess;
        }
    }
    return hip_result(bytes ? hipErrorHostMemoryNotRegistered : hipErrorInvalidValue);
}
