// host FILE OPTIONS STEP...
//
// Builds an OpenCL file, and launches each STEP as kernel(out, in, tile, 5, NULL) in two workgroups
// of 64. `in` counts up from 0. After each it prints the start of `out` as `wavesim run` does. The
// step "link" takes the program from clLinkProgram instead, and "rm=PATH" deletes a file.
#include "../../opencl/Inputs/harness.h"

enum { COUNT = 128, BLOCK = 64 };

static cl_program compile_and_link(TestGpu gpu, const char *text, const char *options)
{
    cl_program part = from_source(gpu, text);
    OK(clCompileProgram(part, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    return MAKE(clLinkProgram, gpu.context, 0, NULL, NULL, 1, &part, NULL, NULL);
}

static void launch(TestGpu gpu, cl_kernel kernel, cl_mem out, cl_mem in)
{
    OK(clSetKernelArg(kernel, 0, sizeof out, &out));
    OK(clSetKernelArg(kernel, 1, sizeof in, &in));
    OK(clSetKernelArg(kernel, 2, BLOCK * sizeof(int), NULL));
    OK(clSetKernelArg(kernel, 3, sizeof(int), &(int){5}));
    OK(clSetKernelArg(kernel, 4, sizeof(cl_mem), NULL));
    OK(clEnqueueNDRangeKernel(gpu.queue, kernel, 1, NULL, SIZES(COUNT), SIZES(BLOCK), NO_EVENTS));
    printf("out[0]:");
    for (int i = 0; i < 8; i++)
        printf(" %d", int_at(gpu, out, i));
    printf("\n");
}

int main(int count, char **words)
{
    static char text[1 << 16];
    FILE *file = fopen(words[1], "r");
    EQUAL(file && fread(text, 1, sizeof text - 1, file), 1);
    TestGpu gpu = open_gpu();
    cl_program program = build(gpu, text, words[2]);
    int numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i;
    cl_mem out = new_ints(gpu, COUNT),
           in = MAKE(clCreateBuffer, gpu.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                     sizeof numbers, numbers);
    for (int i = 3; i < count; i++) {
        if (strcmp(words[i], "link") == 0)
            program = compile_and_link(gpu, text, words[2]);
        else if (strncmp(words[i], "rm=", 3) == 0)
            EQUAL(remove(words[i] + 3), 0);
        else
            launch(gpu, MAKE(clCreateKernel, program, words[i]), out, in);
    }
    return 0;
}
