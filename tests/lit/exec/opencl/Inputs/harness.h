// What the test programs share. A check that fails prints its line, and ends the program.
#ifndef HARNESS_H
#define HARNESS_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void expect(long long found, long long wanted, const char *text, int line)
{
    if (found == wanted)
        return;
    fprintf(stderr, "line %d: %s is %lld, not %lld\n", line, text, found, wanted);
    exit(1);
}

#define EQUAL(found, wanted) expect((long long)(found), (long long)(wanted), #found, __LINE__)
#define OK(call) EQUAL(call, CL_SUCCESS)

// These two call a function whose last parameter takes its status.
#define MAKE(function, ...)                                                                        \
    ({                                                                                             \
        cl_int status_ = 1;                                                                        \
        __auto_type made_ = function(__VA_ARGS__, &status_);                                       \
        expect(status_, CL_SUCCESS, #function, __LINE__);                                          \
        made_;                                                                                     \
    })
#define FAILS(wanted, function, ...)                                                               \
    ({                                                                                             \
        cl_int status_ = 1;                                                                        \
        EQUAL(function(__VA_ARGS__, &status_), NULL);                                              \
        expect(status_, wanted, #function, __LINE__);                                              \
    })

// The answer to a query, which must have the size of its type.
#define INFO(type, function, ...)                                                                  \
    ({                                                                                             \
        type value_;                                                                               \
        size_t size_;                                                                              \
        OK(function(__VA_ARGS__, sizeof value_, &value_, &size_));                                 \
        EQUAL(size_, sizeof value_);                                                               \
        value_;                                                                                    \
    })
#define SAYS(wanted, function, ...)                                                                \
    ({                                                                                             \
        char text_[4096];                                                                          \
        OK(function(__VA_ARGS__, sizeof text_, text_, NULL));                                      \
        EQUAL(strstr(text_, wanted) != NULL, 1);                                                   \
    })

#define NO_EVENTS 0, NULL, NULL
#define SIZES(...) ((const size_t[]){__VA_ARGS__})

typedef struct {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} TestGpu;

static inline TestGpu open_gpu(void)
{
    TestGpu gpu;
    OK(clGetPlatformIDs(1, &gpu.platform, NULL));
    OK(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_GPU, 1, &gpu.device, NULL));
    gpu.context = MAKE(clCreateContext, NULL, 1, &gpu.device, NULL, NULL);
    gpu.queue = MAKE(clCreateCommandQueue, gpu.context, gpu.device, 0);
    return gpu;
}

static inline cl_program from_source(TestGpu gpu, const char *source)
{
    return MAKE(clCreateProgramWithSource, gpu.context, 1, &source, NULL);
}

static inline cl_program build(TestGpu gpu, const char *source, const char *options)
{
    cl_program program = from_source(gpu, source);
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

static inline cl_mem new_ints(TestGpu gpu, size_t count)
{
    cl_mem buffer = MAKE(clCreateBuffer, gpu.context, 0, count * sizeof(int), NULL);
    OK(clEnqueueFillBuffer(gpu.queue, buffer, &(int){0}, sizeof(int), 0, count * sizeof(int),
                           NO_EVENTS));
    return buffer;
}

static inline int int_at(TestGpu gpu, cl_mem buffer, size_t index)
{
    int value;
    OK(clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value,
                           NO_EVENTS));
    return value;
}

#endif
