// Commands. The driver has no thread: a command runs in the call that enqueues it or, if it has to
// wait for a user event, in the call that sets that. These functions need the lock.
#ifndef PROGRAMS_OPENCL_COMMAND_H
#define PROGRAMS_OPENCL_COMMAND_H

#include "programs/opencl/api.h"

// What the clEnqueue... calls have in common.
typedef struct {
    cl_command_type type;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event; // may be NULL
    bool is_blocking;
    // These are held until the command has run.
    size_t buffer_count;
    const cl_mem *buffers;
    cl_kernel kernel; // may be NULL
} Request;

// Checks the queue, the events and the buffers.
cl_int command_check(const Request *request);

typedef DeviceStatus CommandWork(const void *data);

// Takes a request that has been checked, and copies the data. `work` may be NULL.
cl_int command_submit(const Request *request, CommandWork *work, const void *data, size_t size);

#endif
