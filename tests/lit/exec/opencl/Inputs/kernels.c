// Arguments, queries and launches of the kernels in kernels.cl, which must be in an -I folder.
#include "harness.h"

static cl_int launch(TestGpu gpu, cl_kernel kernel, cl_uint dimensions, const size_t *global,
                     const size_t *local)
{
    return clEnqueueNDRangeKernel(gpu.queue, kernel, dimensions, NULL, global, local, NO_EVENTS);
}

static void test_queries(cl_kernel kernel)
{
    EQUAL(INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 7);
    SAYS("pair", clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_NAME);
    SAYS("float3", clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_TYPE_NAME);
    const cl_uint spaces[] = {CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_CONSTANT,
                              CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ADDRESS_GLOBAL};
    for (int i = 0; i < 4; i++)
        EQUAL(INFO(cl_uint, clGetKernelArgInfo, kernel, 3 + i, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
              spaces[i]);
    const cl_bitfield qualifiers[] = {CL_KERNEL_ARG_TYPE_RESTRICT, [4] = CL_KERNEL_ARG_TYPE_CONST,
                                      CL_KERNEL_ARG_TYPE_VOLATILE};
    for (int i = 0; i < 6; i++)
        EQUAL(INFO(cl_bitfield, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER),
              qualifiers[i]);
    EQUAL(clGetKernelArgInfo(kernel, 7, CL_KERNEL_ARG_NAME, 0, NULL, NULL), CL_INVALID_ARG_INDEX);
    EQUAL(INFO(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE), 256);
}

static void test_arguments(TestGpu gpu, cl_kernel kernel)
{
    struct {
        cl_char small;
        cl_long large;
    } pair = {100, 1000LL << 32};
    int numbers[34] = {[32] = 10000, 20000};
    cl_mem out = new_ints(gpu, 2);
    cl_mem whole = MAKE(clCreateBuffer, gpu.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                        sizeof numbers, numbers);
    cl_mem table = MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, SIZES(128, 8));
    EQUAL(clSetKernelArg(kernel, 7, sizeof out, &out), CL_INVALID_ARG_INDEX);
    EQUAL(clSetKernelArg(kernel, 0, 4, &out), CL_INVALID_ARG_SIZE);
    EQUAL(clSetKernelArg(kernel, 0, sizeof out, &pair.large), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(kernel, 1, 4, numbers), CL_INVALID_ARG_SIZE);
    EQUAL(clSetKernelArg(kernel, 1, 1, NULL), CL_INVALID_ARG_VALUE);
    EQUAL(clSetKernelArg(kernel, 5, 8, numbers), CL_INVALID_ARG_VALUE);
    EQUAL(clSetKernelArg(kernel, 5, 0, NULL), CL_INVALID_ARG_SIZE);

    OK(clSetKernelArg(kernel, 0, sizeof out, &out));
    OK(clSetKernelArg(kernel, 1, 1, &(cl_char){1}));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_float3), &(cl_float3){{0, 0, 10}}));
    OK(clSetKernelArg(kernel, 3, sizeof pair, &pair));
    OK(clSetKernelArg(kernel, 4, sizeof table, &table));
    OK(clSetKernelArg(kernel, 5, 8, NULL));
    EQUAL(launch(gpu, kernel, 1, SIZES(2), SIZES(2)), CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(kernel, 6, sizeof out, NULL));
    OK(launch(gpu, kernel, 1, SIZES(2), SIZES(2)));
    EQUAL(int_at(gpu, out, 0), 21111);
    EQUAL(int_at(gpu, out, 1), 11111);
    EQUAL(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), 8);

    OK(clSetKernelArg(kernel, 5, ((size_t)1 << 32) + 8, NULL));
    EQUAL(launch(gpu, kernel, 1, SIZES(2), SIZES(2)), CL_OUT_OF_RESOURCES);
    OK(clSetKernelArg(kernel, 5, 8, NULL));
    OK(clReleaseMemObject(out));
    EQUAL(launch(gpu, kernel, 1, SIZES(2), SIZES(2)), CL_INVALID_KERNEL_ARGS);
}

static cl_mem give_buffer(TestGpu gpu, cl_kernel kernel)
{
    // Its memory must not be that of a read-only buffer.
    OK(clReleaseMemObject(MAKE(clCreateBuffer, gpu.context, CL_MEM_READ_ONLY, 24, NULL)));
    cl_mem buffer = new_ints(gpu, 6);
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    return buffer;
}

static void test_shapes(TestGpu gpu, cl_kernel kernel)
{
    cl_mem out = give_buffer(gpu, kernel);
    OK(clEnqueueNDRangeKernel(gpu.queue, kernel, 2, SIZES(0, 40), SIZES(263, 3), NULL, NO_EVENTS));
    EQUAL(int_at(gpu, out, 0), 263 * 3);
    EQUAL(int_at(gpu, out, 1), -42);
    EQUAL(int_at(gpu, out, 2), 200 + 263);
    EQUAL(launch(gpu, kernel, 4, SIZES(1, 1, 1, 1), NULL), CL_INVALID_WORK_DIMENSION);
    EQUAL(launch(gpu, kernel, 1, SIZES(0), NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    EQUAL(launch(gpu, kernel, 1, SIZES(10), SIZES(4)), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(launch(gpu, kernel, 2, SIZES(32, 16), SIZES(32, 16)), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(launch(gpu, kernel, 1, SIZES(2048), SIZES(2048)), CL_INVALID_WORK_ITEM_SIZE);
    EQUAL(clEnqueueNDRangeKernel(gpu.queue, kernel, 1, SIZES(-1), SIZES(2), NULL, NO_EVENTS),
          CL_INVALID_GLOBAL_OFFSET);
    OK(clReleaseKernel(kernel));
    EQUAL(launch(gpu, kernel, 1, SIZES(1), NULL), CL_INVALID_KERNEL);
}

static void test_required_size(TestGpu gpu, cl_kernel kernel)
{
    cl_mem out = give_buffer(gpu, kernel);
    size_t required[3];
    OK(clGetKernelWorkGroupInfo(kernel, gpu.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                sizeof required, required, NULL));
    EQUAL(required[1], 16);
    SAYS("reqd_work_group_size(32,16,1)", clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES);
    EQUAL(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), 4);
    EQUAL(launch(gpu, kernel, 2, required, SIZES(16, 16)), CL_INVALID_WORK_GROUP_SIZE);
    OK(launch(gpu, kernel, 2, required, required));
    EQUAL(int_at(gpu, out, 0), 512);
}

static void test_extensions(TestGpu gpu, cl_kernel kernel)
{
    cl_mem out = give_buffer(gpu, kernel);
    OK(clSetKernelArg(kernel, 1, sizeof(int), &(int){3}));
    OK(clEnqueueTask(gpu.queue, kernel, NO_EVENTS));
    const int wanted[] = {2052, 3, 0, 3, 0, 6};
    for (int i = 0; i < 6; i++)
        EQUAL(int_at(gpu, out, i), wanted[i]);
}

static void print(const char *text, __attribute__((unused)) const void *details,
                  __attribute__((unused)) size_t size, void *stream)
{
    fprintf(stream, "told: %s\n", text);
}

static void test_trap(TestGpu gpu, cl_kernel kernel)
{
    cl_event event;
    OK(clEnqueueTask(gpu.queue, kernel, 0, NULL, &event));
    EQUAL(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(clFinish(gpu.queue), CL_OUT_OF_RESOURCES);
    OK(clFinish(gpu.queue));
}

// The arguments are the build's options and, to run only the kernel that traps, anything.
int main(int count, char **words)
{
    TestGpu gpu = open_gpu();
    gpu.context = MAKE(clCreateContext, NULL, 1, &gpu.device, print, stdout);
    gpu.queue = MAKE(clCreateCommandQueue, gpu.context, gpu.device, 0);
    cl_program program = build(gpu, "#include \"kernels.cl\"", words[1]);
    if (count > 2) {
        test_trap(gpu, MAKE(clCreateKernel, program, "stop"));
    } else {
        test_queries(MAKE(clCreateKernel, program, "arguments"));
        test_arguments(gpu, MAKE(clCreateKernel, program, "arguments"));
        test_shapes(gpu, MAKE(clCreateKernel, program, "shape"));
        test_required_size(gpu, MAKE(clCreateKernel, program, "large"));
        test_extensions(gpu, MAKE(clCreateKernel, program, "extensions"));
    }
    puts("passed");
}
