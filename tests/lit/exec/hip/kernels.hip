// Launches, variables, threads and fork, in a fat binary for two GPUs.
// RUN: hipcc --offload-arch=gfx90a --offload-arch=gfx1030 -O1 -w -I %S/Inputs %s -o %t
// RUN: wavesim exec --races --mcpu gfx90a -- %t 64 2>&1 | FileCheck %s --implicit-check-not data-race
// CHECK: warning: a launch is refused
// CHECK: 0 with findings, 0 inconclusive; 1 warning{{$}}
// RUN: wavesim exec --mcpu gfx1030 -- %t 32
// RUN: exits 3 wavesim exec -- %t 0 2>&1 | grep 's_memtime is not modelled'
#include "expect.h"
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

__device__ int total = 5;
__constant__ int factors[3] = {1, 2, 3};
__managed__ int shared_with_host = 40;

struct Mixed { char small; double wide; int *pointer; };

__global__ void mix(char first, Mixed mixed, short last)
{
    *mixed.pointer = first + mixed.small + (int)mixed.wide + last + warpSize;
}

__global__ void add(int *values, int amount)
{
    values[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] += amount;
}

__global__ void __launch_bounds__(128) reverse(int *values)
{
    extern __shared__ int staged[];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void use_variables()
{
    atomicAdd(&total, factors[threadIdx.x]);
    atomicAdd(&shared_with_host, 1);
}

// The addition becomes a plain load and a compare-and-swap, and the exchange a plain store.
__global__ void tally(float *sum, int *flag)
{
    atomicAdd(sum, __syncthreads_count(threadIdx.x % 4 == 0));
    if (blockIdx.x)
        atomicAdd(sum, atomicAdd(flag, 0) > 1);
    else
        atomicExch(flag, 1);
}

__global__ void wait_a_while(int *is_done)
{
    for (long long start = clock64(); clock64() - start < 100000;)
        *is_done = 1;
}

static int *managed_iota(int count)
{
    int *values;
    OK(hipMallocManaged(&values, count * sizeof(int)));
    for (int i = 0; i < count; i++)
        values[i] = i;
    return values;
}

static int launch_within(int *values)
{
    add<<<1, 1>>>(values, 100);
    return 1;
}

static void launches(int wave_size)
{
    int *values = managed_iota(128), amount = 2;
    mix<<<1, 1>>>(1, Mixed{20, 300, values}, 4000);
    OK(hipDeviceSynchronize());
    EXPECT(values[0] == 4321 + wave_size);
    values[0] = 0;
    add<<<dim3(2, 2), 32>>>(values, launch_within(values));
    void *arguments[] = {&values, &amount};
    OK(hipLaunchKernel((void *)add, 1, 128, arguments, 0, nullptr));
    hipEvent_t start, stop;
    float time;
    OK(hipEventCreate(&start));
    OK(hipEventCreate(&stop));
    hipExtLaunchKernelGGL(reverse, dim3(1), dim3(128), 512, nullptr, start, stop, 0, values);
    OK(hipEventSynchronize(stop));
    OK(hipEventElapsedTime(&time, start, stop));
    EXPECT(values[127] == 103 && values[0] == 130);

    FAILS(hipErrorInvalidConfiguration, hipLaunchKernel((void *)add, 0, 1, arguments, 0, nullptr));
    FAILS(hipErrorInvalidDeviceFunction, hipLaunchKernel((void *)launches, 1, 1, arguments, 0, nullptr));
    FAILS(hipErrorInvalidValue, hipLaunchKernel((void *)add, 1, 1, nullptr, 0, nullptr));
}

static void atomics()
{
    int *values = managed_iota(2);
    tally<<<2, 128>>>((float *)values, values + 1);
    OK(hipDeviceSynchronize());
    EXPECT(*(float *)values == 256 * 32);
}

static void occupancy()
{
    hipFuncAttributes attributes;
    int count, block;
    OK(hipFuncGetAttributes(&attributes, (void *)reverse));
    EXPECT(attributes.maxThreadsPerBlock == 128 && attributes.numRegs > 0);
    OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&count, reverse, 128, 20000));
    EXPECT(count == 3);
    OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&count, add, 256, 0));
    EXPECT(count == 8);
    OK(hipOccupancyMaxPotentialBlockSize(&count, &block, reverse));
    EXPECT(block == 128 && count % 16 == 0);
}

static void variables()
{
    int ten = 10, value;
    size_t size;
    EXPECT(shared_with_host++ == 40);
    OK(hipMemcpyToSymbol(factors, &ten, sizeof ten, 8));
    FAILS(hipErrorInvalidValue, hipMemcpyToSymbol(factors, &ten, sizeof ten, 9));
    FAILS(hipErrorInvalidSymbol, hipMemcpyToSymbol(ten, &ten, sizeof ten));
    use_variables<<<1, 3>>>();
    OK(hipMemcpyFromSymbol(&value, total, sizeof value));
    OK(hipGetSymbolSize(&size, factors));
    EXPECT(value == 18 && shared_with_host == 44 && size == 12);
    int *address;
    OK(hipGetSymbolAddress((void **)&address, total));
    add<<<1, 1>>>(address, 2);
    OK(hipMemcpyFromSymbol(&value, total, sizeof value));
    EXPECT(value == 20);
    OK(hipDeviceReset());
    OK(hipMemcpyFromSymbol(&value, total, sizeof value));
    EXPECT(value == 5);
}

static void registered_memory()
{
    int own[4] = {1, 2, 3, 4}, *seen;
    OK(hipHostRegister(own, sizeof own, hipHostRegisterMapped));
    OK(hipHostGetDevicePointer((void **)&seen, own + 2, 0));
    add<<<1, 2>>>(seen, 10);
    OK(hipDeviceSynchronize());
    own[2] *= 2;
    add<<<1, 3>>>(own, 100);
    OK(hipDeviceSynchronize());
    EXPECT(own[0] == 101 && own[2] == 126 && own[3] == 14);
    OK(hipHostUnregister(own));
}

static void *work(void *)
{
    hipStream_t stream;
    OK(hipStreamCreate(&stream));
    for (int round = 0; round < 20; round++) {
        int *values = managed_iota(8);
        add<<<2, 4, 0, stream>>>(values, round);
        OK(hipStreamSynchronize(stream));
        EXPECT(values[7] == 7 + round);
        OK(hipFree(values));
    }
    OK(hipStreamDestroy(stream));
    return nullptr;
}

// The child gets a device of its own, while the parent's threads are in the middle of calls.
static void threads_and_fork()
{
    pthread_t threads[4];
    for (pthread_t &thread : threads)
        EXPECT(!pthread_create(&thread, nullptr, work, nullptr));
    int status;
    if (!fork())
        exit(work(nullptr) != nullptr);
    EXPECT(wait(&status) > 0 && status == 0);
    for (pthread_t &thread : threads)
        EXPECT(!pthread_join(thread, nullptr));
}

int main(int, char **words)
{
    if (!atoi(words[1])) {
        int *is_done = managed_iota(1);
        wait_a_while<<<1, 1>>>(is_done);
        return hipDeviceSynchronize() || !*is_done;
    }
    hipDeviceProp_t properties;
    OK(hipGetDeviceProperties(&properties, 0));
    EXPECT(properties.warpSize == atoi(words[1]));
    launches(properties.warpSize);
    atomics();
    occupancy();
    variables();
    registered_memory();
    threads_and_fork();
}
