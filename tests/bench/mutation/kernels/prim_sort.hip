// Sorts each tile by the low bits of its keys, with rocPRIM's radix sort.
#include <hip/hip_runtime.h>
#include <rocprim/block/block_load_func.hpp>
#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_store_func.hpp>

constexpr unsigned BLOCK = 128, ITEMS = 2;

extern "C" __global__ __launch_bounds__(BLOCK) void prim_sort(unsigned *keys, unsigned bits)
{
    using Sort = rocprim::block_radix_sort<unsigned, BLOCK, ITEMS>;
    __shared__ Sort::storage_type storage;
    unsigned *tile = keys + blockIdx.x * BLOCK * ITEMS, items[ITEMS];
    rocprim::block_load_direct_blocked(threadIdx.x, tile, items);
    Sort().sort(items, storage, 0, bits);
    rocprim::block_store_direct_blocked(threadIdx.x, tile, items);
}
