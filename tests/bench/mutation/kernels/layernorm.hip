// Normalises each row, with a block of whole waves for each.
#include <hip/hip_runtime.h>

static __device__ float block_sum(float value, float *partial)
{
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down(value, offset);
    if (threadIdx.x % warpSize == 0)
        partial[threadIdx.x / warpSize] = value;
    __syncthreads();
    float sum = 0.0f;
    for (unsigned wave = 0; wave < blockDim.x / warpSize; wave++)
        sum += partial[wave];
    __syncthreads();
    return sum;
}

extern "C" __global__ void layernorm(float *out, const float *in, const float *gain,
                                     const float *bias, int columns, float epsilon)
{
    __shared__ float partial[32];
    const float *row = in + blockIdx.x * columns;
    float sum = 0.0f, squares = 0.0f;
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        sum += row[i];
    float mean = block_sum(sum, partial) / columns;
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        squares += (row[i] - mean) * (row[i] - mean);
    float scale = rsqrtf(block_sum(squares, partial) / columns + epsilon);
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        out[blockIdx.x * columns + i] = (row[i] - mean) * scale * gain[i] + bias[i];
}
