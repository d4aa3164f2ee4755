// Command queues. command.h has what goes through them.
#ifndef PROGRAMS_OPENCL_QUEUE_H
#define PROGRAMS_OPENCL_QUEUE_H

#include "programs/opencl/object.h"

struct _cl_command_queue {
    ApiObject object;
    cl_command_queue_properties properties;
    cl_int failure; // of a kernel; the next call that blocks on the queue returns it
};

#endif
