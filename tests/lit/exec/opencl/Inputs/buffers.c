// Buffers, sub-buffers, transfers and maps.
#include "harness.h"

#include <sys/wait.h>
#include <unistd.h>

static void test_creation(TestGpu gpu)
{
    int data[4] = {1, 2, 3, 4};
    cl_context context = gpu.context;
    FAILS(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 0, NULL);
    FAILS(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, (size_t)-1, NULL);
    FAILS(CL_INVALID_HOST_PTR, clCreateBuffer, context, 0, 4, data);
    FAILS(CL_INVALID_HOST_PTR, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4, NULL);
    FAILS(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL);
    FAILS(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4,
          data);

    cl_mem_flags flags = CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_HOST_READ_ONLY;
    cl_mem buffer = MAKE(clCreateBuffer, context, flags, sizeof data, data);
    data[2] = 0;
    EQUAL(int_at(gpu, buffer, 2), 3);
    EQUAL(INFO(cl_mem_flags, clGetMemObjectInfo, buffer, CL_MEM_FLAGS), flags);
    EQUAL(INFO(void *, clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR), NULL);
    EQUAL(clEnqueueWriteBuffer(gpu.queue, buffer, CL_TRUE, 0, 4, data, NO_EVENTS),
          CL_INVALID_OPERATION);
    FAILS(CL_INVALID_OPERATION, clEnqueueMapBuffer, gpu.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4,
          NO_EVENTS);
    OK(clEnqueueMigrateMemObjects(gpu.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
    EQUAL(clEnqueueMigrateMemObjects(gpu.queue, 1, &buffer, 64, NO_EVENTS), CL_INVALID_VALUE);
    OK(clReleaseMemObject(buffer));
    EQUAL(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
    EQUAL(clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, 4, data, NO_EVENTS),
          CL_INVALID_MEM_OBJECT);
    EQUAL(clEnqueueReadBuffer(gpu.queue, NULL, CL_TRUE, 0, 4, data, NO_EVENTS),
          CL_INVALID_MEM_OBJECT);
}

static void test_ranges(TestGpu gpu)
{
    cl_command_queue queue = gpu.queue;
    cl_mem buffer = new_ints(gpu, 16);
    int pair[] = {7, 8};
    OK(clEnqueueFillBuffer(queue, buffer, pair, 8, 8, 24, NO_EVENTS));
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 60, 4, pair, NO_EVENTS));
    OK(clEnqueueCopyBuffer(queue, buffer, buffer, 28, 36, 8, NO_EVENTS));
    const int wanted[] = {0, 0, 7, 8, 7, 8, 7, 8, 0, 8, 0, 0, 0, 0, 0, 7};
    for (int i = 0; i < 16; i++)
        EQUAL(int_at(gpu, buffer, i), wanted[i]);
    EQUAL(clEnqueueCopyBuffer(queue, buffer, buffer, 28, 35, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    EQUAL(clEnqueueFillBuffer(queue, buffer, pair, 8, 4, 8, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueFillBuffer(queue, buffer, pair, 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 61, 4, pair, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, -1, 4, pair, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, NULL, NO_EVENTS), CL_INVALID_VALUE);
}

// The buffer is 2 slices of 4 rows of 4 ints.
static void test_rectangles(TestGpu gpu)
{
    cl_command_queue queue = gpu.queue;
    cl_mem buffer = new_ints(gpu, 32);
    int box[8] = {1, 2, 3, 4, 5, 6, 7, 8}, back[9] = {0};
    const size_t *zero = SIZES(0, 0, 0), *region = SIZES(8, 2, 2), *left = SIZES(0, 1, 0);
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, left, zero, region, 16, 64, 0, 0, box,
                                NO_EVENTS));
    EQUAL(int_at(gpu, buffer, 9), 4);
    EQUAL(int_at(gpu, buffer, 20), 5);
    // The rows of the two lie between each other.
    OK(clEnqueueCopyBufferRect(queue, buffer, buffer, left, SIZES(8, 2, 0), region, 16, 64, 16, 64,
                               NO_EVENTS));
    OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, SIZES(8, 2, 0), SIZES(4, 0, 0), region, 16,
                               64, 0, 0, back, NO_EVENTS));
    for (int i = 0; i < 9; i++)
        EQUAL(back[i], i);
    EQUAL(clEnqueueCopyBufferRect(queue, buffer, buffer, left, SIZES(7, 2, 0), region, 16, 64, 16,
                                  64, NO_EVENTS),
          CL_MEM_COPY_OVERLAP);
    const size_t *outside[] = {SIZES(9, 2, 0), SIZES(0, 0, 1), SIZES(0, (size_t)1 << 60, 0)};
    for (int i = 0; i < 3; i++)
        EQUAL(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, outside[i], zero, region, 16, 64, 0,
                                      0, back, NO_EVENTS),
              CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zero, zero, region, 4, 0, 0, 0, back,
                                  NO_EVENTS),
          CL_INVALID_VALUE);
}

static int *map(TestGpu gpu, cl_mem buffer, cl_map_flags flags, size_t index)
{
    return MAKE(clEnqueueMapBuffer, gpu.queue, buffer, CL_TRUE, flags, index * 4, 4, NO_EVENTS);
}

static void test_maps(TestGpu gpu)
{
    int host[2] = {1, 2};
    cl_mem own = new_ints(gpu, 2);
    cl_mem shared = MAKE(clCreateBuffer, gpu.context, CL_MEM_USE_HOST_PTR, sizeof host, host);
    int *pointer = map(gpu, own, CL_MAP_WRITE_INVALIDATE_REGION, 1);
    *pointer = 5;
    EQUAL(INFO(cl_uint, clGetMemObjectInfo, own, CL_MEM_MAP_COUNT), 1);
    OK(clEnqueueUnmapMemObject(gpu.queue, own, pointer, NO_EVENTS));
    EQUAL(clEnqueueUnmapMemObject(gpu.queue, own, pointer, NO_EVENTS), CL_INVALID_VALUE);

    OK(clEnqueueCopyBuffer(gpu.queue, own, shared, 4, 4, 4, NO_EVENTS));
    EQUAL(map(gpu, shared, CL_MAP_READ | CL_MAP_WRITE, 1), &host[1]);
    EQUAL(host[1]++, 5);
    OK(clEnqueueUnmapMemObject(gpu.queue, shared, &host[1], NO_EVENTS));
    EQUAL(int_at(gpu, shared, 0), 1);
    EQUAL(int_at(gpu, shared, 1), 6);
    FAILS(CL_INVALID_VALUE, clEnqueueMapBuffer, gpu.queue, own, CL_TRUE, CL_MAP_READ, 4, 8,
          NO_EVENTS);
    map(gpu, own, CL_MAP_READ, 0);
    OK(clReleaseMemObject(own));
}

static void note_first(__attribute__((unused)) cl_mem buffer, void *digits)
{
    *(int *)digits = *(int *)digits * 10 + 1;
}

static void note_second(__attribute__((unused)) cl_mem buffer, void *digits)
{
    *(int *)digits = *(int *)digits * 10 + 2;
}

static void test_sub_buffers(TestGpu gpu)
{
    int host[64] = {[33] = 9}, digits = 0;
    const cl_mem_flags flags = CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY;
    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    cl_mem parent = MAKE(clCreateBuffer, gpu.context, flags, sizeof host, host);
    cl_mem part = MAKE(clCreateSubBuffer, parent, 0, type, SIZES(128, 8));
    EQUAL(INFO(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS), flags);
    EQUAL(INFO(size_t, clGetMemObjectInfo, part, CL_MEM_OFFSET), 128);
    EQUAL(INFO(size_t, clGetMemObjectInfo, part, CL_MEM_SIZE), 8);
    EQUAL(INFO(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR), &host[32]);
    EQUAL(INFO(cl_mem, clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT), parent);
    FAILS(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer, parent, 0, type, SIZES(4, 8));
    FAILS(CL_INVALID_VALUE, clCreateSubBuffer, parent, 0, type, SIZES(128, 129));
    FAILS(CL_INVALID_VALUE, clCreateSubBuffer, parent, CL_MEM_READ_WRITE, type, SIZES(0, 8));
    FAILS(CL_INVALID_BUFFER_SIZE, clCreateSubBuffer, parent, 0, type, SIZES(0, 0));
    FAILS(CL_INVALID_MEM_OBJECT, clCreateSubBuffer, part, 0, type, SIZES(0, 4));
    EQUAL(clEnqueueCopyBuffer(gpu.queue, parent, part, 130, 0, 4, NO_EVENTS), CL_MEM_COPY_OVERLAP);

    OK(clSetMemObjectDestructorCallback(parent, note_first, &digits));
    OK(clSetMemObjectDestructorCallback(parent, note_second, &digits));
    OK(clReleaseMemObject(parent));
    EQUAL(int_at(gpu, part, 1), 9);
    EQUAL(digits, 0);
    OK(clReleaseMemObject(part));
    EQUAL(digits, 21);
}

// The memory of a released buffer is used again, but not by a forked child.
static void test_reuse(TestGpu gpu)
{
    int data[] = {1, 2, 3}, status;
    OK(clReleaseMemObject(MAKE(clCreateBuffer, gpu.context, CL_MEM_COPY_HOST_PTR, 12, data)));
    int go[2];
    OK(pipe(go));
    pid_t child = fork();
    if (!child) {
        EQUAL(read(go[0], &status, 1), 1);
        gpu = open_gpu();
        EQUAL(int_at(gpu, MAKE(clCreateBuffer, gpu.context, CL_MEM_COPY_HOST_PTR, 12, data), 2), 3);
        _exit(0);
    }
    cl_mem buffer = MAKE(clCreateBuffer, gpu.context, 0, 12, NULL);
    EQUAL(write(go[1], "", 1), 1);
    EQUAL(waitpid(child, &status, 0), child);
    OK(status);
    EQUAL(int_at(gpu, buffer, 2), 0);
}

int main(void)
{
    TestGpu gpu = open_gpu();
    test_creation(gpu);
    test_ranges(gpu);
    test_rectangles(gpu);
    test_maps(gpu);
    test_sub_buffers(gpu);
    test_reuse(gpu);
    puts("passed");
}
