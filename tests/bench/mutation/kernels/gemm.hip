// c = relu(alpha * a * b + beta * c) for matrices of any size. The block is TILE by TILE.
#include <hip/hip_runtime.h>

constexpr int TILE = 16;

extern "C" __global__ void gemm(float *c, const float *__restrict__ a, const float *__restrict__ b,
                                int m, int n, int k, float alpha, float beta)
{
    __shared__ float ta[TILE][TILE], tb[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0.0f;
    for (int base = 0; base < k; base += TILE) {
        ta[ty][tx] = row < m && base + tx < k ? a[row * k + base + tx] : 0.0f;
        tb[ty][tx] = column < n && base + ty < k ? b[(base + ty) * n + column] : 0.0f;
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += ta[ty][i] * tb[i][tx];
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = fmaxf(alpha * sum + beta * c[row * n + column], 0.0f);
}
