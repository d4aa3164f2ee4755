// The commands that only wait.
#include "programs/opencl/command.h"
#include "programs/opencl/lock.h"

static cl_int enqueue(Request request)
{
    LOCK_DRIVER();
    cl_int status = command_check(&request);
    return status ? status : command_submit(&request, NULL, NULL, 0);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                   const cl_event *waits, cl_event *event)
{
    return enqueue((Request){CL_COMMAND_MARKER, queue, wait_count, waits, event});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                    const cl_event *waits, cl_event *event)
{
    return enqueue((Request){CL_COMMAND_BARRIER, queue, wait_count, waits, event});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    return event ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    if (!count || !events)
        return CL_INVALID_VALUE;
    cl_int status = clEnqueueBarrierWithWaitList(queue, count, events, NULL);
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}

cl_int clFinish(cl_command_queue queue)
{
    return enqueue((Request){CL_COMMAND_MARKER, queue, .is_blocking = true});
}

// With one device, a buffer is always where it should be.
cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
                                  cl_mem_migration_flags flags, cl_uint wait_count,
                                  const cl_event *waits, cl_event *event)
{
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    if (!count || !buffers || (flags & ~known))
        return CL_INVALID_VALUE;
    return enqueue((Request){CL_COMMAND_MIGRATE_MEM_OBJECTS, queue, wait_count, waits, event,
                             .buffer_count = count, .buffers = buffers});
}
