// Building, compiling, linking, and binaries.
#include "harness.h"

// What the kernel `get` stores.
static int result_of(TestGpu gpu, cl_program program)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, "get");
    cl_mem buffer = new_ints(gpu, 1);
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(clEnqueueTask(gpu.queue, kernel, NO_EVENTS));
    OK(clReleaseKernel(kernel));
    return int_at(gpu, buffer, 0);
}

static cl_program through_binary(TestGpu gpu, cl_program program, cl_program_binary_type type)
{
    size_t size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    OK(clReleaseProgram(program));
    cl_int status = 1;
    program = MAKE(clCreateProgramWithBinary, gpu.context, 1, &gpu.device, &size, &binary, &status);
    OK(status);
    EQUAL(INFO(cl_uint, clGetProgramBuildInfo, program, gpu.device, CL_PROGRAM_BINARY_TYPE), type);
    free((void *)binary);
    return program;
}

static void count_kernels(cl_program program, void *count)
{
    *(size_t *)count = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);
}

static void test_build(TestGpu gpu)
{
    const char *texts[] = {"kernel void get(global int *p) { *p = N; } left out",
                           "kernel void other(void) {}"};
    cl_program program = MAKE(clCreateProgramWithSource, gpu.context, 2, texts, SIZES(42, 0));
    SAYS("N; }kernel", clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    FAILS(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "get");
    EQUAL(clBuildProgram(program, 0, NULL, "-nonsense", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    SAYS("undeclared identifier 'N'", clGetProgramBuildInfo, program, gpu.device,
         CL_PROGRAM_BUILD_LOG);
    EQUAL(INFO(cl_int, clGetProgramBuildInfo, program, gpu.device, CL_PROGRAM_BUILD_STATUS),
          CL_BUILD_ERROR);

    size_t count = 0;
    const char *options = "-D N=__OPENCL_VERSION__ -cl-mad-enable";
    OK(clBuildProgram(program, 1, &gpu.device, options, count_kernels, &count));
    EQUAL(count, 2);
    SAYS(options, clGetProgramBuildInfo, program, gpu.device, CL_PROGRAM_BUILD_OPTIONS);
    SAYS("get;other", clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    FAILS(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "absent");
    EQUAL(result_of(gpu, program), 120);

    cl_kernel kernels[2];
    EQUAL(clCreateKernelsInProgram(program, 1, kernels, NULL), CL_INVALID_VALUE);
    OK(clCreateKernelsInProgram(program, 2, kernels, NULL));
    SAYS("other", clGetKernelInfo, kernels[1], CL_KERNEL_FUNCTION_NAME);
    EQUAL(clBuildProgram(program, 0, NULL, options, NULL, NULL), CL_INVALID_OPERATION);

    program = through_binary(gpu, program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    EQUAL(result_of(gpu, program), 120);
    const unsigned char *junk = (const unsigned char *)"junk";
    FAILS(CL_INVALID_BINARY, clCreateProgramWithBinary, gpu.context, 1, &gpu.device, SIZES(4),
          &junk, NULL);
}

static void test_link(TestGpu gpu)
{
    cl_context context = gpu.context;
    cl_program header = from_source(gpu, "int twice(int x);");
    cl_program parts[] = {
        from_source(gpu, "#include \"lib/twice.h\"\n"
                         "kernel void get(global int *p) { *p = twice(21); }"),
        from_source(gpu, "int twice(int x) { return 2 * x + get_global_id(0); }"),
    };
    const char *name = "lib/twice.h";
    FAILS(CL_INVALID_OPERATION, clLinkProgram, context, 0, NULL, NULL, 2, parts, NULL, NULL);
    EQUAL(clCompileProgram(parts[0], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
          CL_COMPILE_PROGRAM_FAILURE);
    OK(clCompileProgram(parts[0], 0, NULL, NULL, 1, &header, &name, NULL, NULL));
    OK(clCompileProgram(parts[1], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    FAILS(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, parts[0], "get");
    FAILS(CL_INVALID_LINKER_OPTIONS, clLinkProgram, context, 0, NULL, "-x", 2, parts, NULL, NULL);

    cl_int status;
    cl_program broken = clLinkProgram(context, 0, NULL, NULL, 1, parts, NULL, NULL, &status);
    EQUAL(status, CL_LINK_PROGRAM_FAILURE);
    SAYS("twice", clGetProgramBuildInfo, broken, gpu.device, CL_PROGRAM_BUILD_LOG);

    parts[0] = through_binary(gpu, parts[0], CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    parts[1] = MAKE(clLinkProgram, context, 0, NULL, "-create-library -enable-link-options", 1,
                    &parts[1], NULL, NULL);
    parts[1] = through_binary(gpu, parts[1], CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program whole =
        MAKE(clLinkProgram, context, 0, NULL, " -cl-finite-math-only", 2, parts, NULL, NULL);
    EQUAL(result_of(gpu, whole), 42);
}

int main(void)
{
    TestGpu gpu = open_gpu();
    test_build(gpu);
    test_link(gpu);
    puts("passed");
}
