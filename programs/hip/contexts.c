// As in AMD's runtime, a context is only another name for its device.
#include "programs/hip/api.h"

static hipCtx_t only_context(void)
{
    static const char identity;
    return (hipCtx_t)&identity;
}

HIP_API hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, int device)
{
    return HIP_ANSWER(hip_check_device(device), context, only_context());
}

HIP_API hipError_t hipDevicePrimaryCtxRelease(int device)
{
    return hip_result(hip_check_device(device));
}

// The flags say how to wait, and nothing waits.
HIP_API hipError_t hipCtxCreate(hipCtx_t *context, UNUSED unsigned flags, int device)
{
    return hipDevicePrimaryCtxRetain(context, device);
}

HIP_API hipError_t hipCtxGetCurrent(hipCtx_t *context)
{
    return hipDevicePrimaryCtxRetain(context, 0);
}

HIP_API hipError_t hipCtxPushCurrent(hipCtx_t context)
{
    return hip_result(context == only_context() ? hipSuccess : hipErrorInvalidContext);
}

HIP_API hipError_t hipCtxPopCurrent(hipCtx_t *context)
{
    return context ? hipCtxGetCurrent(context) : hipSuccess;
}

HIP_API hipError_t hipCtxSetCurrent(hipCtx_t context)
{
    return context ? hipCtxPushCurrent(context) : hipSuccess;
}

HIP_ALIAS(hipCtxDestroy, hipCtxPushCurrent);
