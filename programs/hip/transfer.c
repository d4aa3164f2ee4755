#include "programs/hip/transfer.h"
#include "programs/hip/pointers.h"

#include <string.h>

// A box that lies within its memory.
typedef struct {
    uint8_t *bytes;
    size_t pitch, slice_pitch;
    bool is_known; // to HIP
} Box;

static bool is_empty(hipExtent extent)
{
    return !extent.width || !extent.height || !extent.depth;
}

// How far a position lies from the place's pointer. False on overflow.
static bool offset_of(BoxPlace place, hipPos position, size_t *offset)
{
    return !(__builtin_mul_overflow(position.z, place.rows_per_slice, offset) ||
             __builtin_add_overflow(*offset, position.y, offset) ||
             __builtin_mul_overflow(*offset, place.pitch, offset) ||
             __builtin_add_overflow(*offset, position.x, offset));
}

static hipError_t find_box(Runtime *runtime, BoxPlace place, hipExtent extent, Box *box)
{
    if (extent.width > place.pitch)
        return hipErrorInvalidPitchValue;
    size_t start, end;
    if ((extent.depth > 1 && extent.height > place.rows_per_slice) ||
        !offset_of(place, place.position, &start) ||
        !offset_of(place, (hipPos){extent.width, extent.height - 1, extent.depth - 1}, &end) ||
        __builtin_add_overflow(start, end, &end))
        return hipErrorInvalidValue;
    Allocation allocation;
    bool is_known = allocation_find(runtime, place.pointer, &allocation);
    if (is_known ? end > allocation.size - allocation.offset
                 : !host_range_is_mapped(place.pointer, end))
        return hipErrorInvalidValue;
    uint8_t *bytes = is_known ? allocation.bytes + allocation.offset : (uint8_t *)place.pointer;
    *box = (Box){bytes + start, place.pitch, place.pitch * place.rows_per_slice, is_known};
    return hipSuccess;
}

static uint8_t *row(Box box, size_t y, size_t z)
{
    return box.bytes + y * box.pitch + z * box.slice_pitch;
}

hipError_t transfer_copy(BoxPlace to, BoxPlace from, hipExtent extent, hipMemcpyKind kind)
{
    LOCK_RUNTIME(runtime);
    if (kind > hipMemcpyDefault)
        return hipErrorInvalidMemcpyDirection;
    if (is_empty(extent))
        return hipSuccess;
    Box target, source;
    hipError_t error = find_box(runtime, to, extent, &target);
    if (error || (error = find_box(runtime, from, extent, &source)))
        return error;
    if (!target.is_known && !source.is_known && kind != hipMemcpyHostToHost &&
        kind != hipMemcpyDefault)
        return hipErrorInvalidValue;
    for (size_t z = 0; z < extent.depth; z++)
        for (size_t y = 0; y < extent.height; y++)
            memmove(row(target, y, z), row(source, y, z), extent.width);
    return hipSuccess;
}

hipError_t transfer_copy_bytes(void *to, const void *from, size_t size, hipMemcpyKind kind)
{
    return transfer_copy((BoxPlace){to, size}, (BoxPlace){from, size}, (hipExtent){size, 1, 1},
                         kind);
}

static void fill_row(uint8_t *bytes, size_t size, const uint8_t *pattern, size_t pattern_size)
{
    if (pattern_size == 1)
        memset(bytes, *pattern, size);
    else
        for (size_t i = 0; i < size; i += pattern_size)
            memcpy(bytes + i, pattern, pattern_size);
}

hipError_t transfer_fill(BoxPlace to, hipExtent extent, const void *pattern, size_t pattern_size)
{
    LOCK_RUNTIME(runtime);
    if (is_empty(extent))
        return hipSuccess;
    Box box;
    if (find_box(runtime, to, extent, &box) || !box.is_known)
        return hipErrorInvalidValue;
    for (size_t z = 0; z < extent.depth; z++)
        for (size_t y = 0; y < extent.height; y++)
            fill_row(row(box, y, z), extent.width, pattern, pattern_size);
    return hipSuccess;
}

hipError_t transfer_wait(hipError_t error)
{
    LOCK_RUNTIME(runtime);
    return hip_result(error ? error : runtime_wait(runtime));
}
