// Events, and the commands that wait for them.
#include "harness.h"

static cl_int status_of(cl_event event)
{
    return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

// It calls the API, as a callback may.
static void note_status(cl_event event, cl_int status, void *noted)
{
    EQUAL(status_of(event) <= status, 1);
    *(cl_int *)noted = status;
}

static void test_deferral(TestGpu gpu, cl_program program)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, "append");
    cl_mem buffer = new_ints(gpu, 1);
    cl_event gate = MAKE(clCreateUserEvent, gpu.context), first, last;
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(clSetKernelArg(kernel, 1, sizeof(int), &(int){1}));
    OK(clEnqueueTask(gpu.queue, kernel, 1, &gate, &first));
    OK(clSetKernelArg(kernel, 1, sizeof(int), &(int){2}));
    OK(clEnqueueTask(gpu.queue, kernel, NO_EVENTS));
    int result = 0, noted = 9;
    OK(clEnqueueReadBuffer(gpu.queue, buffer, CL_FALSE, 0, 4, &result, 0, NULL, &last));
    OK(clSetEventCallback(last, CL_COMPLETE, note_status, &noted));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    EQUAL(status_of(last), CL_SUBMITTED);
    EQUAL(result, 0);
    EQUAL(noted, 9);

    EQUAL(clSetUserEventStatus(gate, CL_RUNNING), CL_INVALID_VALUE);
    EQUAL(clSetUserEventStatus(first, CL_COMPLETE), CL_INVALID_EVENT);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EQUAL(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    OK(clWaitForEvents(1, &last));
    EQUAL(result, 12);
    EQUAL(noted, CL_COMPLETE);
    OK(clSetEventCallback(last, CL_RUNNING, note_status, &noted));
    EQUAL(noted, CL_RUNNING);
    EQUAL(INFO(cl_command_type, clGetEventInfo, first, CL_EVENT_COMMAND_TYPE), CL_COMMAND_TASK);
    EQUAL(INFO(cl_command_queue, clGetEventInfo, first, CL_EVENT_COMMAND_QUEUE), gpu.queue);
    EQUAL(clRetainMemObject(buffer), CL_INVALID_MEM_OBJECT);
}

static void test_failed_event(TestGpu gpu)
{
    cl_mem buffer = new_ints(gpu, 1);
    cl_event gate = MAKE(clCreateUserEvent, gpu.context), write;
    int value = 5, noted = 0;
    OK(clEnqueueWriteBuffer(gpu.queue, buffer, CL_FALSE, 0, 4, &value, 1, &gate, &write));
    OK(clSetEventCallback(gate, CL_COMPLETE, note_status, &noted));
    OK(clSetUserEventStatus(gate, -77));
    EQUAL(noted, -77);
    EQUAL(status_of(write) < 0, 1);
    EQUAL(clWaitForEvents(1, &write), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, 4, &value, 1, &gate, NULL),
          CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(int_at(gpu, buffer, 0), 0);

    OK(clReleaseEvent(write));
    EQUAL(clEnqueueMarkerWithWaitList(gpu.queue, 1, &write, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EQUAL(clEnqueueMarkerWithWaitList(gpu.queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EQUAL(clEnqueueWaitForEvents(gpu.queue, 1, &write), CL_INVALID_EVENT);
    EQUAL(clWaitForEvents(1, &write), CL_INVALID_EVENT);
}

static cl_event fill(cl_command_queue queue, cl_mem buffer, cl_event after)
{
    cl_event event;
    OK(clEnqueueFillBuffer(queue, buffer, "", 1, 0, 1, !!after, after ? &after : NULL, &event));
    return event;
}

static void test_out_of_order(TestGpu gpu)
{
    cl_command_queue queue =
        MAKE(clCreateCommandQueue, gpu.context, gpu.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = new_ints(gpu, 1);
    cl_event gate = MAKE(clCreateUserEvent, gpu.context), marker;
    cl_event held = fill(queue, buffer, gate);
    OK(clEnqueueMarker(queue, &marker));
    EQUAL(status_of(fill(queue, buffer, NULL)), CL_COMPLETE);
    OK(clEnqueueBarrier(queue));
    cl_event waiting[] = {held, marker, fill(queue, buffer, NULL), fill(gpu.queue, buffer, held)};
    OK(clReleaseCommandQueue(queue));
    for (int i = 0; i < 4; i++)
        EQUAL(status_of(waiting[i]), CL_SUBMITTED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    for (int i = 0; i < 4; i++)
        EQUAL(status_of(waiting[i]), CL_COMPLETE);
}

static void test_profiling(TestGpu gpu)
{
    cl_command_queue queue =
        MAKE(clCreateCommandQueue, gpu.context, gpu.device, CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = new_ints(gpu, 1);
    cl_event event = fill(queue, buffer, NULL);
    cl_ulong before = 1;
    for (int name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++) {
        cl_ulong time = INFO(cl_ulong, clGetEventProfilingInfo, event, name);
        EQUAL(time >= before, 1);
        before = time;
    }
    EQUAL(clGetEventProfilingInfo(fill(gpu.queue, buffer, NULL), CL_PROFILING_COMMAND_END, 8,
                                  &before, NULL),
          CL_PROFILING_INFO_NOT_AVAILABLE);
}

int main(void)
{
    TestGpu gpu = open_gpu();
    test_deferral(
        gpu, build(gpu, "kernel void append(global int *p, int d) { *p = *p * 10 + d; }", NULL));
    test_failed_event(gpu);
    test_out_of_order(gpu);
    test_profiling(gpu);
    puts("passed");
}
