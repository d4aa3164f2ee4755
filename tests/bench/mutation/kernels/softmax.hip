// The softmax of each row, with a wave for each.
#include <hip/hip_runtime.h>

extern "C" __global__ void softmax(float *out, const float *in, int rows, int columns)
{
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize, lane = threadIdx.x % warpSize;
    if (row >= rows)
        return;
    in += row * columns;
    out += row * columns;
    float most = -INFINITY, sum = 0.0f;
    for (int i = lane; i < columns; i += warpSize)
        most = fmaxf(most, in[i]);
    for (int mask = warpSize / 2; mask > 0; mask /= 2)
        most = fmaxf(most, __shfl_xor(most, mask));
    for (int i = lane; i < columns; i += warpSize)
        sum += expf(in[i] - most);
    for (int mask = warpSize / 2; mask > 0; mask /= 2)
        sum += __shfl_xor(sum, mask);
    for (int i = lane; i < columns; i += warpSize)
        out[i] = expf(in[i] - most) / sum;
}
