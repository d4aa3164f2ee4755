#include "programs/opencl/context.h"

#include "programs/opencl/object.h"
#include "programs/opencl/platform.h"
#include "programs/opencl/query.h"

#include <string.h>

typedef void ContextNotify(const char *text, const void *details, size_t size, void *data);

struct _cl_context {
    ApiObject object;
    cl_context_properties properties[5]; // two pairs at most, and a zero
    size_t property_count;
    ContextNotify *notify;
    void *data;
};

static void deliver(const Callback *callback)
{
    ((ContextNotify *)callback->function)(callback->subject, NULL, 0, callback->data);
}

void context_notify(cl_context context, const char *text)
{
    if (!context->notify)
        return;
    Callback *callback = callback_new(
        (Callback){deliver, (void (*)(void))context->notify, (void *)text, context->data});
    if (callback)
        callback_post(callback);
}

// Counts the words of the list, with its last zero.
static cl_int check_properties(const cl_context_properties *list, size_t *count)
{
    bool has_platform = false, has_sync = false;
    size_t i = 0;
    for (; list && list[i]; i += 2) {
        if (list[i] == CL_CONTEXT_PLATFORM && !has_platform) {
            has_platform = true;
            if (list[i + 1] != (cl_context_properties)the_platform())
                return CL_INVALID_PLATFORM;
        } else if (list[i] == CL_CONTEXT_INTEROP_USER_SYNC && !has_sync) {
            has_sync = true;
        } else {
            return CL_INVALID_PROPERTY;
        }
    }
    *count = list ? i + 1 : 0;
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                           const cl_device_id *devices, ContextNotify *notify, void *data,
                           cl_int *error)
{
    size_t count;
    cl_int status = check_properties(properties, &count);
    if (status || (status = platform_check_devices(device_count, devices)))
        return api_failure(status, error);
    if (!devices || (data && !notify))
        return api_failure(CL_INVALID_VALUE, error);
    LOCK_DRIVER();
    cl_context context = object_new(OBJECT_CONTEXT, sizeof *context, NULL, NULL);
    if (!context)
        return api_failure(CL_OUT_OF_HOST_MEMORY, error);
    if (properties)
        memcpy(context->properties, properties, count * sizeof *properties);
    context->property_count = count;
    context->notify = notify;
    context->data = data;
    return api_success(context, error);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   ContextNotify *notify, void *data, cl_int *error)
{
    cl_device_id device;
    cl_int status = clGetDeviceIDs(the_platform(), type, 1, &device, NULL);
    return status ? api_failure(status, error)
                  : clCreateContext(properties, 1, &device, notify, data, error);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t room, void *value,
                        size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    Query query = {room, value, size};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return ANSWER(query, cl_uint, context->object.references);
    case CL_CONTEXT_NUM_DEVICES: return ANSWER(query, cl_uint, 1);
    case CL_CONTEXT_DEVICES: return ANSWER(query, cl_device_id, the_device());
    case CL_CONTEXT_PROPERTIES:
        return answer_bytes(query, context->properties,
                            context->property_count * sizeof *context->properties);
    default: return CL_INVALID_VALUE;
    }
}
