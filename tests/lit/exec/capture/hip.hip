// A HIP program's capture has its machine code, variables and source.
// REQUIRES: hip-runtime
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s app.hip
// RUN: hipcc --offload-arch=gfx900 -O1 -gline-tables-only -w app.hip -o app
// RUN: wavesim exec --capture caps -- ./app > got && rm app.hip app && mv caps/0001-walk moved
// RUN: wavesim run moved --print 0 --print total > replayed
// RUN: sed -n 's/^\(0\|total\)\[ *0\]:/\1[0]:/p' replayed | tr -s ' ' | diff - got
// RUN: FileCheck %s --implicit-check-not invented < replayed
// CHECK: note: the application got the same output

// Only a struct points to this one.
// RUN: wavesim run moved | grep '^allocation 2\[ *0\]: *0 *1 *2 *3'
// RUN: wavesim run moved --arg total=0 --print total | grep -x 'total.0.: 96'

// RUN: wavesim trace moved | FileCheck %s --check-prefix TRACE
// RUN: %if viewer %{ wavesim view moved --screenshot view.svg && grep 'rounds' view.svg %}
// RUN: exits 2 wavesim check moved 2>&1 | FileCheck %s --check-prefix NO-IR
// RUN: exits 2 wavesim diff moved --backend 2>&1 | FileCheck %s --check-prefix NO-IR
// NO-IR: moved: this needs IR, and the capture has only machine code
#include <hip/hip_runtime.h>

struct Table {
    int scale;
    const int *values;
};

__device__ int total;

__global__ void walk(int *out, Table table)
{
    extern __shared__ int tile[];
    int t = threadIdx.x, rounds = t % 4;
    tile[t] = table.values[t];
    __syncthreads();
    int value = tile[63 - t];
    // TRACE: app.hip:[[#@LINE+1]] {{.*}}split {{.*}}: for (int round = 0; round < rounds; round++)
    for (int round = 0; round < rounds; round++)
        value = value * table.scale + tile[round];
    out[t] = value;
    atomicAdd(&total, rounds);
}

int main()
{
    int *out, *values, numbers[64], sum = 1000;
    for (int i = 0; i < 64; i++)
        numbers[i] = i;
    hipMalloc(&out, sizeof numbers);
    hipMalloc(&values, sizeof numbers);
    hipMemcpy(values, numbers, sizeof numbers, hipMemcpyHostToDevice);
    hipMemcpyToSymbol(HIP_SYMBOL(total), &sum, sizeof sum);
    walk<<<1, 64, sizeof numbers>>>(out, Table{5, values});
    hipMemcpy(numbers, out, sizeof numbers, hipMemcpyDeviceToHost);
    hipMemcpyFromSymbol(&sum, HIP_SYMBOL(total), sizeof sum);
    printf("0[0]:");
    for (int i = 0; i < 8; i++)
        printf(" %d", numbers[i]);
    printf("\ntotal[0]: %d\n", sum);
}
