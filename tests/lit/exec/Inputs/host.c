// host FILE GLOBAL LOCAL KERNEL...
//
// Launches each kernel in turn as kernel(out, in), on two buffers of 128 ints. `in` counts up from
// 0. After each it prints the launch's status and the sum of `out`. The kernel "abort" ends the
// program that way. $OPTIONS are those of the build. With $LINKS set, it is compiled and linked.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 128, MAX_TEXT = 1 << 16 };

static cl_program build(cl_context context, cl_device_id device, const char *path)
{
    static char text[MAX_TEXT];
    FILE *file = fopen(path, "r");
    if (!file || !fread(text, 1, sizeof text - 1, file))
        exit(10);
    fclose(file);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){text}, NULL, NULL);
    if (getenv("LINKS") && !clCompileProgram(program, 1, &device, NULL, 0, NULL, NULL, NULL, NULL))
        return clLinkProgram(context, 1, &device, NULL, 1, &program, NULL, NULL, NULL);
    cl_int status = clBuildProgram(program, 1, &device, getenv("OPTIONS"), NULL, NULL);
    if (status == CL_SUCCESS)
        return program;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    printf("build: %d\n%s\n", status, text);
    exit(11);
}

static void launch(cl_command_queue queue, cl_kernel kernel, const cl_mem buffers[2],
                   const size_t sizes[2])
{
    for (int i = 0; i < 2; i++)
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    cl_event event = NULL;
    cl_int status =
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &sizes[0], &sizes[1], 0, NULL, &event);
    if (status == CL_SUCCESS)
        status = clWaitForEvents(1, &event);
    int out[COUNT] = {0}, sum = 0;
    clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, sizeof out, out, 0, NULL, NULL);
    for (int i = 0; i < COUNT; i++)
        sum += out[i];
    printf("%s, sum %d\n", status == CL_SUCCESS ? "done" : "failed", sum);
    fflush(stdout);
}

int main(int count, char **words)
{
    cl_platform_id platform;
    cl_device_id device;
    if (count < 4 || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL))
        return 10;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = build(context, device, words[1]);
    int in[COUNT];
    for (int i = 0; i < COUNT; i++)
        in[i] = i;
    const cl_mem buffers[] = {
        clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof in, NULL, NULL),
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof in, in, NULL)};
    const size_t sizes[] = {strtoul(words[2], NULL, 10), strtoul(words[3], NULL, 10)};
    for (int i = 4; i < count; i++) {
        if (strcmp(words[i], "abort") == 0)
            abort();
        launch(queue, clCreateKernel(program, words[i], NULL), buffers, sizes);
    }
    return 0;
}
