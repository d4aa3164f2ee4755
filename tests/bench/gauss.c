// Solves 64 equations by Gaussian elimination in OpenCL: 126 small launches, two for each step.
// Exits with 1 if a call fails or the solution is wrong.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A row has the right-hand side in its last column.
enum { ROWS = 64, COLUMNS = ROWS + 1 };

static const char source[] =
    "kernel void find_factors(global float *m, global float *factors, int rows, int step)\n"
    "{\n"
    "    int row = get_global_id(0);\n"
    "    if (row > step)\n"
    "        factors[row] = m[row * (rows + 1) + step] / m[step * (rows + 1) + step];\n"
    "}\n"
    "kernel void subtract(global float *m, global float *factors, int rows, int step)\n"
    "{\n"
    "    int row = get_global_id(0), column = get_global_id(1);\n"
    "    if (row > step && column >= step)\n"
    "        m[row * (rows + 1) + column] -= factors[row] * m[step * (rows + 1) + column];\n"
    "}\n";

static void check(cl_int status)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "gauss: an OpenCL call failed with %d\n", status);
    exit(1);
}

// A call that fails gives NULL, which the next that takes it rejects.
static void eliminate(float matrix[ROWS][COLUMNS])
{
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
    check(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    cl_kernel kernels[] = {clCreateKernel(program, "find_factors", NULL),
                           clCreateKernel(program, "subtract", NULL)};
    size_t bytes = sizeof(float[ROWS][COLUMNS]), range[] = {ROWS, COLUMNS};
    cl_mem m = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, matrix, NULL);
    cl_mem factors = clCreateBuffer(context, 0, sizeof(float[ROWS]), NULL, NULL);
    for (int step = 0; step < ROWS - 1; step++) {
        for (int i = 0; i < 2; i++) {
            check(clSetKernelArg(kernels[i], 0, sizeof m, &m));
            check(clSetKernelArg(kernels[i], 1, sizeof factors, &factors));
            check(clSetKernelArg(kernels[i], 2, sizeof(int), &(int){ROWS}));
            check(clSetKernelArg(kernels[i], 3, sizeof step, &step));
            check(
                clEnqueueNDRangeKernel(queue, kernels[i], i + 1, NULL, range, NULL, 0, NULL, NULL));
        }
    }
    check(clEnqueueReadBuffer(queue, m, CL_TRUE, 0, bytes, matrix, 0, NULL, NULL));
}

// The diagonal dominates, so no pivots are needed. The solution is 0, 1, 2 and so on.
int main(void)
{
    float matrix[ROWS][COLUMNS] = {0}, solution[ROWS];
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < ROWS; column++) {
            matrix[row][column] = row == column ? 4 * ROWS : (row * 5 + column * column) % 7 - 3;
            matrix[row][ROWS] += matrix[row][column] * column;
        }
    }
    eliminate(matrix);
    for (int row = ROWS - 1; row >= 0; row--) {
        float rest = matrix[row][ROWS];
        for (int column = row + 1; column < ROWS; column++)
            rest -= matrix[row][column] * solution[column];
        solution[row] = rest / matrix[row][row];
        if (!(fabsf(solution[row] - row) < 1e-3F)) {
            fprintf(stderr, "gauss: unknown %d is %g\n", row, solution[row]);
            return 1;
        }
    }
    puts("solved");
}
