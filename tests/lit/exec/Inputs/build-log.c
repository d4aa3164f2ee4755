// build-log FILE OPTIONS: builds an OpenCL file, and prints the status and the log.
#include "../opencl/Inputs/harness.h"

int main(int count, char **words)
{
    static char text[1 << 16];
    FILE *file = count == 3 ? fopen(words[1], "r") : NULL;
    EQUAL(file && fread(text, 1, sizeof text - 1, file), 1);
    TestGpu gpu = open_gpu();
    cl_program program = from_source(gpu, text);
    cl_int status = clBuildProgram(program, 0, NULL, words[2], NULL, NULL);
    OK(clGetProgramBuildInfo(program, gpu.device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
    printf("status %d\n%s\n", status, text);
    return 0;
}
