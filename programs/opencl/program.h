// Programs. build.c compiles and links them.
#ifndef PROGRAMS_OPENCL_PROGRAM_H
#define PROGRAMS_OPENCL_PROGRAM_H

#include "programs/opencl/object.h"

struct _cl_program {
    ApiObject object;
    char *source;        // NULL if it comes from a binary or a link
    DeviceProgram *code; // NULL while it has no binary
    cl_program_binary_type type;
    cl_build_status status;
    char *options, *log; // of the last build; may be NULL
    void *binary;        // NULL until it is asked for
    size_t binary_size;
    DeviceKernel **kernels; // of `code`; the list, and each of them, is NULL until it is asked for
    size_t kernel_count;    // of its kernel objects that live
};

typedef void ProgramNotify(cl_program program, void *data);

// These need the lock. The first returns NULL if there is no memory.
cl_program program_new(cl_context context);
// Takes `code`, which may be NULL, in place of what it had.
void program_set_code(cl_program program, DeviceProgram *code, cl_program_binary_type type);
bool program_is_executable(cl_program program);
// One of an executable's kernels, which the program owns. NULL if the device cannot make it.
const DeviceKernel *program_kernel(cl_program program, size_t index);

#endif
