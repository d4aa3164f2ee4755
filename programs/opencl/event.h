// Events. These functions need the lock.
#ifndef PROGRAMS_OPENCL_EVENT_H
#define PROGRAMS_OPENCL_EVENT_H

#include "programs/opencl/object.h"

struct _cl_event {
    ApiObject object;
    cl_command_queue queue; // held; NULL for a user event
    cl_command_type type;
    cl_int status;                 // falls from CL_QUEUED to CL_COMPLETE, or to an error below that
    cl_ulong times[CL_QUEUED + 1]; // at which it got each status
    Callbacks callbacks;           // each with the status that it waits for
};

// It is CL_SUBMITTED. NULL if there is no memory.
cl_event event_new(cl_context context, cl_command_queue queue, cl_command_type type);
void event_set_status(cl_event event, cl_int status);

// CL_INVALID_EVENT or CL_INVALID_CONTEXT, unless all are events of the context.
cl_int events_check(cl_context context, cl_uint count, const cl_event *events);
// Positive while one has not ended. After that it is negative if one has failed.
cl_int events_status(cl_uint count, const cl_event *events);
// Waits until all have ended, and returns their status.
cl_int events_wait(cl_uint count, const cl_event *events);

#endif
