// Names, arguments, printf and assert in HIP.
#include <cassert>
#include <hip/hip_runtime.h>

struct Scale { int factor; float offset; };

// RUN: wavesim run %s -O0 --kernel scale --block 4 --arg out=f32:4 --arg by=3,0.5 | FileCheck %s --check-prefix SCALE
// RUN: wavesim run %s --kernel demo::scale --block 4 --arg out=f32:4 --arg by=3,0.5 | FileCheck %s --check-prefix SCALE
// RUN: wavesim run %s --backend --kernel scale --block 4 --arg out=f32:4 --arg by=3,0.5 | FileCheck %s --check-prefix SCALE
// SCALE: lane 0 of scale, with a text that is longer than the seven words of one call: 0.50
// SCALE-NEXT: lane 1 of scale, {{.*}}: 3.50
// SCALE-NEXT: out[0]: 0.5 3.5 6.5 9.5
// SCALE-NEXT: @demo::scale: ok
namespace demo {
__global__ void scale(float *out, Scale by)
{
    out[threadIdx.x] = threadIdx.x * by.factor + by.offset;
    if (threadIdx.x < 2)
        printf("lane %u of %s, with a text that is longer than the seven words of one call: %.2f\n",
               (unsigned)threadIdx.x, "scale", out[threadIdx.x]);
}
}

// The rest runs on IR, to compile only once.
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.ll
// RUN: wavesim run %t.ll --kernel 'reverse<int>' --block 4 --shared 16 --arg data=i32:4:iota | FileCheck %s --check-prefix FITS
// FITS: data[0]: 3 2 1 0
// RUN: exits 1 wavesim run %t.ll --kernel 'reverse<int>' --block 4 --shared 12 --arg data=i32:4 | FileCheck %s --check-prefix SMALL
template <typename T> __global__ void reverse(T *data)
{
    extern __shared__ char raw[];
    T *shared = (T *)raw;
    // SMALL: language.hip:[[@LINE+1]]:{{.*}} store of 4 bytes at offset 12 of @raw, which has 12 bytes
    shared[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = shared[blockDim.x - 1 - threadIdx.x];
}
template __global__ void reverse(int *);
template __global__ void reverse(float *);

// RUN: exits 2 wavesim run %s --kernel reverse 2>&1 | FileCheck %s --check-prefix SEVERAL
// SEVERAL: give --kernel one of: reverse<int>, reverse<float>{{$}}

// RUN: wavesim run %t.ll --kernel asserts --arg n=64
// RUN: exits 1 wavesim run %t.ll --kernel asserts --arg n=9 | FileCheck %s --check-prefix ASSERT
__global__ void asserts(unsigned n)
{
    // ASSERT: language.hip:[[@LINE+2]]:5: error: an assertion fails [trap]
    // ASSERT: lane 9
    assert(threadIdx.x < n);
}

// RUN: wavesim run %t.ll --kernel moves --block 3 --arg data=u32:3 | FileCheck %s --check-prefix MOVE
// MOVE: data[0]: 0 1 2
__global__ void moves(unsigned *data)
{
    asm volatile("v_mov_b32_e32 %0, %1" : "=v"(data[threadIdx.x]) : "v"((unsigned)threadIdx.x));
    asm volatile("s_waitcnt vmcnt(0)" ::: "memory");
}

// RUN: exits 3 wavesim run %t.ll --kernel allocates | FileCheck %s --check-prefix HEAP
// HEAP: @__ockl_dm_alloc is not modelled
__global__ void allocates(int **out)
{
    int *cell = (int *)malloc(sizeof(int));
    *cell = 1;
    *out = cell;
}
