// The Euclidean norm of each row, with rocPRIM and a block for each.
#include <hip/hip_runtime.h>
#include <rocprim/block/block_reduce.hpp>

constexpr unsigned BLOCK = 256;

extern "C" __global__ __launch_bounds__(BLOCK) void prim_norm(float *norms, const float *in,
                                                              int columns)
{
    using Reduce = rocprim::block_reduce<float, BLOCK>;
    __shared__ Reduce::storage_type storage;
    const float *row = in + blockIdx.x * columns;
    float squares = 0.0f;
    for (int i = threadIdx.x; i < columns; i += BLOCK)
        squares += row[i] * row[i];
    Reduce().reduce(squares, squares, storage);
    if (threadIdx.x == 0)
        norms[blockIdx.x] = sqrtf(squares);
}
