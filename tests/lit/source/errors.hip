// Errors that take another form in HIP. One compile shows several, so the twins stand beside them.
// DEFINE: %{run} = wavesim run %s --block 4 --no-buffers --arg out=i32:256 --kernel
// RUN: exits 1 %{run} unset | FileCheck %s --check-prefix UNSET --implicit-check-not error:
// RUN: exits 1 %{run} indexed | FileCheck %s --check-prefix INDEX --implicit-check-not error:
// RUN: exits 1 %{run} in_place -O0 | FileCheck %s --check-prefix RESTRICT --implicit-check-not error:
#include <hip/hip_runtime.h>

struct Empty {};
struct Base { Base() = default; int x; char c; };
struct Derived : Base { char d; Empty e; };

// A variable of a library's own.
# 1 "/usr/include/library.h"
__device__ int with_spare_half(short low)
{
    short halves[2];
    halves[0] = low;
    return *(int *)halves;
}
# 21 "errors.hip"

__global__ void unset(float4 *out)
{
    extern __shared__ Derived all[];
    all[threadIdx.x].x = all[threadIdx.x].c = all[threadIdx.x].d = 1;
    ((Derived *)(out + 8))[threadIdx.x] = all[threadIdx.x];
    ((int *)(out + 16))[threadIdx.x] = with_spare_half(1);
    float4 v;
    v.x = v.y = v.z = 1;
    // UNSET: error: uninitialised data is stored at offset 12 of out
    // UNSET: note: it comes from offset 12 of v,
    out[threadIdx.x] = v;
}

struct Row {
    int items[4], count;
    __device__ int &operator[](unsigned i) { return items[i]; }
};

__global__ void indexed(Row *out)
{
    out[1][threadIdx.x] = &out[0][4] - &out[0][0];
    // INDEX: error: atomic at index 4 of an array of 4 in struct Row
    atomicAdd(&out[0][threadIdx.x + 1], 1);
}

__device__ __forceinline__ void copy(int *__restrict__ to, const int *__restrict__ from)
{
    // RESTRICT: error: to is a restrict parameter of copy, but memory that is written through to was read through from
    *to = *from;
}

__global__ void in_place(int *out)
{
    copy(out + 8 + threadIdx.x, out);
    copy(out + threadIdx.x, out + threadIdx.x);
}
