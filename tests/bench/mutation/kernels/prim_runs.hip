// Numbers the runs of equal keys in each tile, with rocPRIM.
#include <hip/hip_runtime.h>
#include <rocprim/block/block_discontinuity.hpp>
#include <rocprim/block/block_scan.hpp>

constexpr unsigned BLOCK = 128, ITEMS = 2;

extern "C" __global__ __launch_bounds__(BLOCK) void prim_runs(int *numbers, const int *keys)
{
    using Heads = rocprim::block_discontinuity<int, BLOCK>;
    using Scan = rocprim::block_scan<int, BLOCK>;
    __shared__ union {
        Heads::storage_type heads;
        Scan::storage_type scan;
    } storage;
    unsigned first = (blockIdx.x * BLOCK + threadIdx.x) * ITEMS;
    int items[ITEMS], flags[ITEMS];
    for (unsigned i = 0; i < ITEMS; i++)
        items[i] = keys[first + i];
    Heads().flag_heads(flags, items, rocprim::not_equal_to<int>(), storage.heads);
    __syncthreads();
    Scan().inclusive_scan(flags, flags, storage.scan);
    for (unsigned i = 0; i < ITEMS; i++)
        numbers[first + i] = flags[i] - 1;
}
