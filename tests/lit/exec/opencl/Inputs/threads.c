// Threads that share a context, a queue and a program, and that wait for each other's events.
#include "harness.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 50 };

typedef struct {
    TestGpu gpu;
    cl_program program;
    cl_mem total;
    cl_event turn, next_turn;
    int number;
} Worker;

static void pass_turn(__attribute__((unused)) cl_event event, cl_int status, void *next_turn)
{
    OK(clSetUserEventStatus(next_turn, status));
}

static void *work(void *data)
{
    Worker *worker = data;
    TestGpu gpu = worker->gpu;
    cl_kernel add = MAKE(clCreateKernel, worker->program, "add");
    for (int i = 0; i < ROUNDS; i++) {
        cl_mem own = new_ints(gpu, 1);
        OK(clSetKernelArg(add, 0, sizeof own, &own));
        OK(clSetKernelArg(add, 1, sizeof i, &i));
        OK(clEnqueueNDRangeKernel(gpu.queue, add, 1, NULL, SIZES(100), NULL, NO_EVENTS));
        EQUAL(int_at(gpu, own, 0), 100 * i);
        OK(clReleaseMemObject(own));
    }

    // Each blocks until the one before it has appended its digit.
    cl_command_queue queue = MAKE(clCreateCommandQueue, gpu.context, gpu.device, 0);
    cl_kernel append = MAKE(clCreateKernel, worker->program, "append");
    cl_event done;
    OK(clSetKernelArg(append, 0, sizeof(cl_mem), &worker->total));
    OK(clSetKernelArg(append, 1, sizeof(int), &worker->number));
    OK(clEnqueueTask(queue, append, 1, &worker->turn, &done));
    OK(clSetEventCallback(done, CL_COMPLETE, pass_turn, worker->next_turn));
    OK(clReleaseEvent(done));
    OK(clFinish(queue));
    return NULL;
}

int main(void)
{
    TestGpu gpu = open_gpu();
    cl_program program = build(gpu,
                               "kernel void add(global int *p, int n) { atomic_add(p, n); }\n"
                               "kernel void append(global int *p, int d) { *p = *p * 10 + d; }",
                               NULL);
    cl_mem total = new_ints(gpu, 1);
    cl_event turns[THREADS + 1];
    for (int i = 0; i <= THREADS; i++)
        turns[i] = MAKE(clCreateUserEvent, gpu.context);
    Worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = THREADS - 1; i >= 0; i--) {
        workers[i] = (Worker){gpu, program, total, turns[i], turns[i + 1], i + 1};
        OK(pthread_create(&threads[i], NULL, work, &workers[i]));
    }
    OK(clSetUserEventStatus(turns[0], CL_COMPLETE));
    OK(clWaitForEvents(1, &turns[THREADS]));
    EQUAL(int_at(gpu, total, 0), 1234);
    for (int i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
    puts("passed");
}
