// Kernel objects and their arguments.
#ifndef PROGRAMS_OPENCL_KERNEL_H
#define PROGRAMS_OPENCL_KERNEL_H

#include "programs/opencl/object.h"

typedef struct {
    bool is_set;
    cl_mem buffer;     // may be NULL; not held, as the specification has it
    size_t local_size; // of a local buffer
} KernelArgument;

struct _cl_kernel {
    ApiObject object;
    cl_program program; // held
    const char *name;   // this and the next are the program's
    const DeviceKernel *code;
    KernelArgument *arguments;
    uint8_t *bytes; // of all arguments, as device_launch takes them
};

size_t kernel_max_workgroup_size(cl_kernel kernel);
// Of its variables, and of the arguments that are set.
cl_ulong kernel_local_bytes(cl_kernel kernel);

#endif
