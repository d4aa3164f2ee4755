// The many forms of hipMemcpy.
#include "programs/hip/streams.h"
#include "programs/hip/transfer.h"

HIP_API hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                                  hipStream_t stream)
{
    return IN_STREAM(stream, transfer_copy_bytes(to, from, size, kind));
}

HIP_API hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind kind,
                                       hipStream_t stream)
{
    return transfer_wait(hipMemcpyAsync(to, from, size, kind, stream));
}

HIP_API hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind)
{
    return hipMemcpyWithStream(to, from, size, kind, NULL);
}

HIP_API hipError_t hipMemcpyDtoDAsync(void *to, void *from, size_t size, hipStream_t stream)
{
    return hipMemcpyAsync(to, from, size, hipMemcpyDeviceToDevice, stream);
}

HIP_API hipError_t hipMemcpyDtoD(void *to, void *from, size_t size)
{
    return hipMemcpy(to, from, size, hipMemcpyDeviceToDevice);
}

// The pointers tell the direction.
HIP_ALIAS(hipMemcpyHtoD, hipMemcpyDtoD);
HIP_ALIAS(hipMemcpyDtoH, hipMemcpyDtoD);
HIP_ALIAS(hipMemcpyHtoDAsync, hipMemcpyDtoDAsync);
HIP_ALIAS(hipMemcpyDtoHAsync, hipMemcpyDtoDAsync);

HIP_API hipError_t hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                      size_t size, hipStream_t stream)
{
    if (hip_check_device(to_device) || hip_check_device(from_device))
        return hip_result(hipErrorInvalidDevice);
    return hipMemcpyAsync(to, from, size, hipMemcpyDeviceToDevice, stream);
}

HIP_API hipError_t hipMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                                 size_t size)
{
    return transfer_wait(hipMemcpyPeerAsync(to, to_device, from, from_device, size, NULL));
}

HIP_API hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                    size_t width, size_t height, hipMemcpyKind kind,
                                    hipStream_t stream)
{
    return IN_STREAM(stream, transfer_copy((BoxPlace){to, to_pitch}, (BoxPlace){from, from_pitch},
                                           (hipExtent){width, height, 1}, kind));
}

HIP_API hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t width, size_t height, hipMemcpyKind kind)
{
    return transfer_wait(
        hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, NULL));
}

static BoxPlace place_of(hipPitchedPtr pointer, hipPos position)
{
    return (BoxPlace){pointer.ptr, pointer.pitch, pointer.ysize, position};
}

HIP_API hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream)
{
    if (!copy || copy->srcArray || copy->dstArray)
        return hip_result(copy ? hip_refuse("hipMemcpy3D with an array") : hipErrorInvalidValue);
    return IN_STREAM(stream,
                     transfer_copy(place_of(copy->dstPtr, copy->dstPos),
                                   place_of(copy->srcPtr, copy->srcPos), copy->extent, copy->kind));
}

HIP_API hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy)
{
    return transfer_wait(hipMemcpy3DAsync(copy, NULL));
}

HIP_ALIAS(hipMemcpy_spt, hipMemcpy);
HIP_ALIAS(hipMemcpyAsync_spt, hipMemcpyAsync);
HIP_ALIAS(hipMemcpy2D_spt, hipMemcpy2D);
HIP_ALIAS(hipMemcpy3D_spt, hipMemcpy3D);
