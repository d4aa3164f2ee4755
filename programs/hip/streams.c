#include "programs/hip/streams.h"
#include "programs/hip/runtime.h"

#include <sys/param.h>

enum { HIGHEST_PRIORITY = -1, LOWEST_PRIORITY = 1 };

typedef struct {
    const void *key;
    unsigned flags;
    int priority;
} Stream;

static hipError_t read_stream(hipStream_t handle, Stream *stream)
{
    *stream = (Stream){0};
    if (!handle || handle == hipStreamPerThread)
        return hipSuccess;
    LOCK_RUNTIME(runtime);
    const Stream *found = runtime_find(runtime, TABLE_STREAMS, handle);
    if (found)
        *stream = *found;
    return found ? hipSuccess : hipErrorInvalidHandle;
}

bool stream_exists(hipStream_t stream)
{
    return !read_stream(stream, &(Stream){0});
}

HIP_API hipError_t hipStreamCreateWithPriority(hipStream_t *handle, unsigned flags, int priority)
{
    LOCK_RUNTIME(runtime);
    if (!handle || flags > hipStreamNonBlocking)
        return hip_result(hipErrorInvalidValue);
    Stream *stream = runtime_new_handle(runtime, TABLE_STREAMS, sizeof *stream);
    if (!stream)
        return hip_result(hipErrorOutOfMemory);
    *stream = (Stream){stream, flags, MAX(HIGHEST_PRIORITY, MIN(priority, LOWEST_PRIORITY))};
    *handle = (hipStream_t)stream;
    return hipSuccess;
}

HIP_API hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    return hipStreamCreateWithPriority(stream, flags, 0);
}

HIP_API hipError_t hipStreamCreate(hipStream_t *stream)
{
    return hipStreamCreateWithFlags(stream, 0);
}

HIP_API hipError_t hipStreamDestroy(hipStream_t stream)
{
    LOCK_RUNTIME(runtime);
    return hip_result(runtime_free_handle(runtime, TABLE_STREAMS, stream));
}

HIP_API hipError_t hipDeviceGetStreamPriorityRange(int *lowest, int *highest)
{
    if (lowest)
        *lowest = LOWEST_PRIORITY;
    if (highest)
        *highest = HIGHEST_PRIORITY;
    return hipSuccess;
}

HIP_API hipError_t hipStreamGetFlags(hipStream_t handle, unsigned *flags)
{
    Stream stream;
    return HIP_ANSWER(read_stream(handle, &stream), flags, stream.flags);
}

HIP_API hipError_t hipStreamGetPriority(hipStream_t handle, int *priority)
{
    Stream stream;
    return HIP_ANSWER(read_stream(handle, &stream), priority, stream.priority);
}

HIP_API int hipGetStreamDeviceId(hipStream_t stream)
{
    return stream_exists(stream) ? 0 : -1;
}

// hipStreamBeginCapture is refused.
HIP_API hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status)
{
    return HIP_ANSWER(read_stream(stream, &(Stream){0}), status, hipStreamCaptureStatusNone);
}

HIP_API hipError_t hipDeviceSynchronize(void)
{
    LOCK_RUNTIME(runtime);
    return hip_result(runtime_wait(runtime));
}

HIP_API hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return IN_STREAM(stream, hipDeviceSynchronize());
}

static hipError_t kernel_error(void)
{
    LOCK_RUNTIME(runtime);
    return runtime->kernel_error;
}

HIP_API hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback,
                                        void *context, unsigned flags)
{
    hipError_t error = IN_STREAM(stream, callback && !flags ? hipSuccess : hipErrorInvalidValue);
    if (!error)
        callback(stream, kernel_error(), context);
    return error;
}

HIP_ALIAS(hipCtxSynchronize, hipDeviceSynchronize);
HIP_ALIAS(hipStreamQuery, hipStreamSynchronize);
// With -fgpu-default-stream=per-thread, HIP's headers call these instead.
HIP_ALIAS(hipStreamQuery_spt, hipStreamSynchronize);
HIP_ALIAS(hipStreamSynchronize_spt, hipStreamSynchronize);
HIP_ALIAS(hipStreamGetFlags_spt, hipStreamGetFlags);
HIP_ALIAS(hipStreamGetPriority_spt, hipStreamGetPriority);
