// A dot product: shuffles within each wave, then a float atomic.
#include <hip/hip_runtime.h>

extern "C" __global__ void dot(float *result, const float *a, const float *b, int count)
{
    float sum = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        sum += __shfl_down(sum, offset);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(result, sum);
}
