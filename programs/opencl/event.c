#include "programs/opencl/event.h"

#include "programs/opencl/query.h"
#include "programs/opencl/queue.h"

#include <stdlib.h>
#include <time.h>

typedef void EventNotify(cl_event event, cl_int status, void *data);

static cl_ulong nanoseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * (cl_ulong)1000000000 + now.tv_nsec;
}

// Only a user event that was never set has callbacks left.
static void clear_event(void *object)
{
    cl_event event = object;
    for (Callback *callback; (callback = STAILQ_FIRST(&event->callbacks)); free(callback))
        STAILQ_REMOVE_HEAD(&event->callbacks, link);
    object_drop(event->queue);
}

cl_event event_new(cl_context context, cl_command_queue queue, cl_command_type type)
{
    cl_event event = object_new(OBJECT_EVENT, sizeof *event, context, clear_event);
    if (!event)
        return NULL;
    event->queue = object_hold(queue);
    event->type = type;
    event->status = CL_SUBMITTED;
    event->times[CL_QUEUED] = event->times[CL_SUBMITTED] = nanoseconds();
    STAILQ_INIT(&event->callbacks);
    return event;
}

static void deliver(const Callback *callback)
{
    ((EventNotify *)callback->function)(callback->subject, callback->status, callback->data);
    LOCK_DRIVER();
    object_drop(callback->subject);
}

static void post_or_keep(cl_event event, Callback *callback)
{
    if (event->status > callback->status) {
        STAILQ_INSERT_TAIL(&event->callbacks, callback, link);
        return;
    }
    if (event->status < 0)
        callback->status = event->status;
    object_hold(event);
    callback_post(callback);
}

void event_set_status(cl_event event, cl_int status)
{
    event->status = status;
    if (status >= 0)
        event->times[status] = nanoseconds();
    Callback *next = STAILQ_FIRST(&event->callbacks);
    STAILQ_INIT(&event->callbacks);
    while (next) {
        Callback *callback = next;
        next = STAILQ_NEXT(callback, link);
        post_or_keep(event, callback);
    }
    lock_wake_all();
}

cl_int events_check(cl_context context, cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(events[i], OBJECT_EVENT))
            return CL_INVALID_EVENT;
        if (events[i]->object.context != context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

cl_int events_status(cl_uint count, const cl_event *events)
{
    cl_int status = CL_COMPLETE;
    for (cl_uint i = 0; i < count; i++) {
        if (events[i]->status > CL_COMPLETE)
            return events[i]->status;
        if (events[i]->status < 0)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return status;
}

// A callback or another thread may release them meanwhile.
cl_int events_wait(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++)
        object_hold(events[i]);
    cl_int status;
    while ((status = events_status(count, events)) > CL_COMPLETE)
        lock_wait();
    for (cl_uint i = 0; i < count; i++)
        object_drop(events[i]);
    return status;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    if (!count || !events)
        return CL_INVALID_VALUE;
    LOCK_DRIVER();
    if (!object_is(events[0], OBJECT_EVENT))
        return CL_INVALID_EVENT;
    cl_int status = events_check(events[0]->object.context, count, events);
    return status ? status : events_wait(count, events);
}

cl_event clCreateUserEvent(cl_context context, cl_int *error)
{
    LOCK_DRIVER();
    if (!object_is(context, OBJECT_CONTEXT))
        return api_failure(CL_INVALID_CONTEXT, error);
    cl_event event = event_new(context, NULL, CL_COMMAND_USER);
    return event ? api_success(event, error) : api_failure(CL_OUT_OF_HOST_MEMORY, error);
}

cl_int clSetEventCallback(cl_event event, cl_int status, EventNotify *notify, void *data)
{
    LOCK_DRIVER();
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (!notify || status < CL_COMPLETE || status > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    Callback *callback =
        callback_new((Callback){deliver, (void (*)(void))notify, event, data, status});
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    post_or_keep(event, callback);
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void *value, size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    Query query = {room, value, size};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return ANSWER(query, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT: return ANSWER(query, cl_context, event->object.context);
    case CL_EVENT_COMMAND_TYPE: return ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return ANSWER(query, cl_int, event->status);
    case CL_EVENT_REFERENCE_COUNT: return ANSWER(query, cl_uint, event->object.references);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void *value,
                               size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (!event->queue || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE) ||
        event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    Query query = {room, value, size};
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED: return ANSWER(query, cl_ulong, event->times[CL_QUEUED]);
    case CL_PROFILING_COMMAND_SUBMIT: return ANSWER(query, cl_ulong, event->times[CL_SUBMITTED]);
    case CL_PROFILING_COMMAND_START: return ANSWER(query, cl_ulong, event->times[CL_RUNNING]);
    case CL_PROFILING_COMMAND_END: return ANSWER(query, cl_ulong, event->times[CL_COMPLETE]);
    default: return CL_INVALID_VALUE;
    }
}
