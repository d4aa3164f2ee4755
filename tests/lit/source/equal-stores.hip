// Workgroups that store the same values do not race in a way that matters, whatever the argument is called.
// RUN: wavesim diff %s --passes instcombine --mcpu gfx900 --grid 2
#include <hip/hip_runtime.h>

__global__ void k(int *out, const int *in)
{
    out[threadIdx.x] = in[threadIdx.x] + 1;
}
