// The platform, contexts, queues, reference counts, and calls that are not supported.
#include "harness.h"

#include <CL/cl_icd.h>

static void test_device(TestGpu gpu)
{
    cl_device_id device;
    size_t size;
    char small[2];
    EQUAL(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), CL_DEVICE_NOT_FOUND);
    EQUAL(clGetDeviceIDs(gpu.platform, 0, 1, &device, NULL), CL_INVALID_DEVICE_TYPE);
    EQUAL(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_ALL, 0, &device, NULL), CL_INVALID_VALUE);
    EQUAL(INFO(cl_platform_id, clGetDeviceInfo, gpu.device, CL_DEVICE_PLATFORM), gpu.platform);
    EQUAL(INFO(size_t, clGetDeviceInfo, gpu.device, CL_DEVICE_MAX_WORK_GROUP_SIZE), 256);
    OK(clGetDeviceInfo(gpu.device, CL_DEVICE_VENDOR, 0, NULL, &size));
    EQUAL(size, sizeof "wavesim");
    EQUAL(clGetDeviceInfo(gpu.device, CL_DEVICE_VENDOR, 2, small, NULL), CL_INVALID_VALUE);
    EQUAL(clGetDeviceInfo(gpu.device, CL_DEVICE_SVM_CAPABILITIES, 0, NULL, &size),
          CL_INVALID_VALUE);
    OK(clRetainDevice(gpu.device));
    OK(clReleaseDevice(gpu.device));
    OK(clUnloadPlatformCompiler(gpu.platform));
    EQUAL(clGetExtensionFunctionAddressForPlatform(gpu.platform, "clNothing"), NULL);

    void *const *table = *(void *const **)gpu.device;
    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *table; i++)
        EQUAL(table[i] != NULL, 1);
}

static void test_contexts(TestGpu gpu)
{
    cl_context_properties list[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)gpu.platform, 0, 0,
                                    0};
    cl_context context = MAKE(clCreateContextFromType, list, CL_DEVICE_TYPE_DEFAULT, NULL, NULL);
    cl_context_properties again[5];
    size_t size;
    OK(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof again, again, &size));
    EQUAL(size, 3 * sizeof *list);
    EQUAL(again[1], list[1]);
    EQUAL(INFO(cl_device_id, clGetContextInfo, context, CL_CONTEXT_DEVICES), gpu.device);
    FAILS(CL_DEVICE_NOT_FOUND, clCreateContextFromType, list, CL_DEVICE_TYPE_CPU, NULL, NULL);
    FAILS(CL_INVALID_VALUE, clCreateContext, list, 1, &gpu.device, NULL, &size);
    list[2] = 12345;
    FAILS(CL_INVALID_PROPERTY, clCreateContext, list, 1, &gpu.device, NULL, NULL);

    cl_mem foreign = MAKE(clCreateBuffer, context, 0, 8, NULL);
    EQUAL(clEnqueueReadBuffer(gpu.queue, foreign, CL_TRUE, 0, 8, &size, NO_EVENTS),
          CL_INVALID_CONTEXT);

    // The buffer keeps it alive, but the application has no reference left to release.
    OK(clReleaseContext(context));
    EQUAL(clReleaseContext(context), CL_INVALID_CONTEXT);
    EQUAL(INFO(cl_uint, clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES), 1);
    OK(clReleaseMemObject(foreign));
    EQUAL(clRetainContext(context), CL_INVALID_CONTEXT);
}

static void test_queues(TestGpu gpu)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue =
        MAKE(clCreateCommandQueueWithProperties, gpu.context, gpu.device, list);
    EQUAL(INFO(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES), list[1]);
    EQUAL(INFO(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), gpu.context);
    FAILS(CL_INVALID_VALUE, clCreateCommandQueue, gpu.context, gpu.device, 1 << 20);
    FAILS(CL_INVALID_DEVICE, clCreateCommandQueue, gpu.context, NULL, 0);
    OK(clRetainCommandQueue(queue));
    EQUAL(INFO(cl_uint, clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT), 2);
    OK(clReleaseCommandQueue(queue));
    OK(clFlush(queue));
    OK(clReleaseCommandQueue(queue));
    EQUAL(clReleaseCommandQueue(queue), CL_INVALID_COMMAND_QUEUE);
    EQUAL(clFinish(queue), CL_INVALID_COMMAND_QUEUE);
    EQUAL(clFinish((cl_command_queue)gpu.context), CL_INVALID_COMMAND_QUEUE);
}

// A stale handle stays bad for a long time, and yet the memory of handles is bounded.
static void test_reuse(TestGpu gpu)
{
    cl_event first = MAKE(clCreateUserEvent, gpu.context);
    OK(clReleaseEvent(first));
    int count = 0;
    for (cl_event event; (event = MAKE(clCreateUserEvent, gpu.context)) != first; count++) {
        EQUAL(clRetainEvent(first), CL_INVALID_EVENT);
        OK(clReleaseEvent(event));
        EQUAL(count < 10000, 1);
    }
    EQUAL(count > 1000, 1);
}

static void test_refusals(TestGpu gpu)
{
    cl_uint count = 1;
    OK(clGetSupportedImageFormats(gpu.context, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count));
    EQUAL(count, 0);
    FAILS(CL_INVALID_OPERATION, clCreateImage, gpu.context, 0, NULL, NULL, NULL);
    EQUAL(clSVMAlloc(gpu.context, 0, 64, 0), NULL);
    EQUAL(clGetHostTimer(gpu.device, NULL), CL_INVALID_OPERATION);
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0};
    FAILS(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueueWithProperties, gpu.context, gpu.device,
          list);
}

int main(void)
{
    TestGpu gpu = open_gpu();
    test_device(gpu);
    test_contexts(gpu);
    test_queues(gpu);
    test_reuse(gpu);
    test_refusals(gpu);
    puts("passed");
}
