// Events. Their times are the host's, so they measure the simulator.
#include "programs/hip/runtime.h"
#include "programs/hip/streams.h"

#include <time.h>

typedef struct {
    const void *key;
    bool is_timed, is_recorded;
    struct timespec time;
} Event;

HIP_API hipError_t hipEventCreateWithFlags(hipEvent_t *handle, unsigned flags)
{
    LOCK_RUNTIME(runtime);
    unsigned known = hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess |
                     hipEventReleaseToDevice | hipEventReleaseToSystem;
    if (!handle || flags & ~known)
        return hip_result(hipErrorInvalidValue);
    Event *event = runtime_new_handle(runtime, TABLE_EVENTS, sizeof *event);
    if (!event)
        return hip_result(hipErrorOutOfMemory);
    event->is_timed = !(flags & hipEventDisableTiming);
    *handle = (hipEvent_t)event;
    return hipSuccess;
}

HIP_API hipError_t hipEventCreate(hipEvent_t *event)
{
    return hipEventCreateWithFlags(event, 0);
}

HIP_API hipError_t hipEventDestroy(hipEvent_t event)
{
    LOCK_RUNTIME(runtime);
    return hip_result(runtime_free_handle(runtime, TABLE_EVENTS, event));
}

hipError_t event_record(hipEvent_t handle)
{
    LOCK_RUNTIME(runtime);
    Event *event = runtime_find(runtime, TABLE_EVENTS, handle);
    if (!event)
        return handle ? hipErrorInvalidHandle : hipSuccess;
    event->is_recorded = clock_gettime(CLOCK_MONOTONIC, &event->time) == 0;
    return event->is_recorded ? hipSuccess : hipErrorOperatingSystem;
}

HIP_API hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    return IN_STREAM(stream, event ? event_record(event) : hipErrorInvalidHandle);
}

HIP_API hipError_t hipEventSynchronize(hipEvent_t event)
{
    LOCK_RUNTIME(runtime);
    return hip_result(runtime_find(runtime, TABLE_EVENTS, event) ? runtime_wait(runtime)
                                                                 : hipErrorInvalidHandle);
}

static hipError_t check_event(hipEvent_t event)
{
    LOCK_RUNTIME(runtime);
    return runtime_find(runtime, TABLE_EVENTS, event) ? hipSuccess : hipErrorInvalidHandle;
}

HIP_API hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    return IN_STREAM(stream, flags ? hipErrorInvalidValue : check_event(event));
}

static bool has_time(const Event *event)
{
    return event && event->is_timed && event->is_recorded;
}

HIP_API hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    LOCK_RUNTIME(runtime);
    const Event *a = runtime_find(runtime, TABLE_EVENTS, start);
    const Event *b = runtime_find(runtime, TABLE_EVENTS, stop);
    return HIP_ANSWER(has_time(a) && has_time(b) ? hipSuccess : hipErrorInvalidHandle, milliseconds,
                      (b->time.tv_sec - a->time.tv_sec) * 1e3 +
                          (b->time.tv_nsec - a->time.tv_nsec) / 1e6);
}

HIP_ALIAS(hipEventQuery, hipEventSynchronize);
HIP_ALIAS(hipStreamWaitEvent_spt, hipStreamWaitEvent);
