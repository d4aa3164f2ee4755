// The last block to finish sums the results of all. __syncthreads does not do for __threadfence.
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.ll
// DEFINE: %{run} = wavesim run %t.ll --races --strict --grid 3 --block 128 --arg 0=u32:8 --kernel
// RUN: %{run} fenced | grep ': *1 2 3 0 6 0'
// RUN: exits 1 %{run} unfenced | FileCheck %s
#include <hip/hip_runtime.h>

template <bool has_fence> __device__ void sum(unsigned *out)
{
    __shared__ bool is_last;
    volatile unsigned *results = out;
    // CHECK: error: volatile load at {{.*}} races with another workgroup's volatile store
    // CHECK: races.hip:[[@LINE+7]]:{{.*}} note: this barrier has workgroup scope, which leaves out the other workgroup
    if (threadIdx.x == 0) {
        results[blockIdx.x] = blockIdx.x + 1;
        if (has_fence)
            __threadfence();
        is_last = atomicAdd(out + 5, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x == 64) {
        out[4] = results[0] + results[1] + results[2];
        out[5] = 0;
    }
}

extern "C" __global__ void fenced(unsigned *out) { sum<true>(out); }
extern "C" __global__ void unfenced(unsigned *out) { sum<false>(out); }

// RUN: exits 1 %{run} crowded | FileCheck %s --check-prefix=NAMED
// NAMED: error: store at offset 0 of @crowded::slot races
extern "C" __global__ void crowded(unsigned *out)
{
    __shared__ unsigned slot;
    slot = threadIdx.x;
    __syncthreads();
    if (threadIdx.x + blockIdx.x == 0)
        *out = slot;
}
