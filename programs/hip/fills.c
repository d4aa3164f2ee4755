// The many forms of hipMemset.
#include "programs/hip/streams.h"
#include "programs/hip/transfer.h"

static hipError_t fill(void *to, size_t count, const void *pattern, size_t pattern_size,
                       hipStream_t stream)
{
    size_t size;
    if (__builtin_mul_overflow(count, pattern_size, &size))
        return hip_result(hipErrorInvalidValue);
    return IN_STREAM(stream, transfer_fill((BoxPlace){to, size}, (hipExtent){size, 1, 1}, pattern,
                                           pattern_size));
}

HIP_API hipError_t hipMemsetD8Async(void *to, uint8_t value, size_t count, hipStream_t stream)
{
    return fill(to, count, &value, sizeof value, stream);
}

HIP_API hipError_t hipMemsetD8(void *to, uint8_t value, size_t count)
{
    return hipMemsetD8Async(to, value, count, NULL);
}

HIP_API hipError_t hipMemsetD16Async(void *to, uint16_t value, size_t count, hipStream_t stream)
{
    return fill(to, count, &value, sizeof value, stream);
}

HIP_API hipError_t hipMemsetD16(void *to, uint16_t value, size_t count)
{
    return hipMemsetD16Async(to, value, count, NULL);
}

HIP_API hipError_t hipMemsetD32Async(void *to, int value, size_t count, hipStream_t stream)
{
    return fill(to, count, &value, sizeof value, stream);
}

HIP_API hipError_t hipMemsetD32(void *to, int value, size_t count)
{
    return hipMemsetD32Async(to, value, count, NULL);
}

HIP_API hipError_t hipMemsetAsync(void *to, int value, size_t size, hipStream_t stream)
{
    return hipMemsetD8Async(to, value, size, stream);
}

HIP_API hipError_t hipMemset(void *to, int value, size_t size)
{
    return hipMemsetAsync(to, value, size, NULL);
}

HIP_API hipError_t hipMemset3DAsync(hipPitchedPtr to, int value, hipExtent extent,
                                    hipStream_t stream)
{
    return IN_STREAM(stream, transfer_fill((BoxPlace){to.ptr, to.pitch, to.ysize}, extent,
                                           &(uint8_t){value}, 1));
}

HIP_API hipError_t hipMemset3D(hipPitchedPtr to, int value, hipExtent extent)
{
    return hipMemset3DAsync(to, value, extent, NULL);
}

HIP_API hipError_t hipMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                                    hipStream_t stream)
{
    return hipMemset3DAsync((hipPitchedPtr){to, pitch, width, height}, value,
                            (hipExtent){width, height, 1}, stream);
}

HIP_API hipError_t hipMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return hipMemset2DAsync(to, pitch, value, width, height, NULL);
}

HIP_ALIAS(hipMemset_spt, hipMemset);
HIP_ALIAS(hipMemset2D_spt, hipMemset2D);
HIP_ALIAS(hipMemset3D_spt, hipMemset3D);
