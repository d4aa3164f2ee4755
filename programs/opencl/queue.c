#include "programs/opencl/queue.h"

#include "programs/opencl/platform.h"
#include "programs/opencl/query.h"

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error)
{
    LOCK_DRIVER();
    if (!object_is(context, OBJECT_CONTEXT))
        return api_failure(CL_INVALID_CONTEXT, error);
    if (device != the_device())
        return api_failure(CL_INVALID_DEVICE, error);
    if (properties & ~(cl_command_queue_properties)QUEUE_PROPERTIES)
        return api_failure(CL_INVALID_VALUE, error);
    cl_command_queue queue = object_new(OBJECT_QUEUE, sizeof *queue, context, NULL);
    if (!queue)
        return api_failure(CL_OUT_OF_HOST_MEMORY, error);
    queue->properties = properties;
    return api_success(queue, error);
}

// This is of OpenCL 2.0, but many programs call it without asking for the version.
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *list, cl_int *error)
{
    cl_command_queue_properties properties = 0;
    for (; list && *list; list += 2) {
        if (list[0] == CL_QUEUE_SIZE ||
            (list[0] == CL_QUEUE_PROPERTIES && (list[1] & CL_QUEUE_ON_DEVICE))) {
            device_refuse("clCreateCommandQueueWithProperties with a queue on the device");
            return api_failure(CL_INVALID_QUEUE_PROPERTIES, error);
        }
        if (list[0] != CL_QUEUE_PROPERTIES)
            return api_failure(CL_INVALID_VALUE, error);
        properties = list[1];
    }
    return clCreateCommandQueue(context, device, properties, error);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room,
                             void *value, size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    Query query = {room, value, size};
    switch (name) {
    case CL_QUEUE_CONTEXT: return ANSWER(query, cl_context, queue->object.context);
    case CL_QUEUE_DEVICE: return ANSWER(query, cl_device_id, the_device());
    case CL_QUEUE_REFERENCE_COUNT: return ANSWER(query, cl_uint, queue->object.references);
    case CL_QUEUE_PROPERTIES: return ANSWER(query, cl_command_queue_properties, queue->properties);
    default: return CL_INVALID_VALUE;
    }
}

// A command runs as soon as it can, so there is nothing to send.
cl_int clFlush(cl_command_queue queue)
{
    LOCK_DRIVER();
    return object_is(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}
