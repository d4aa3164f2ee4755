// The exclusive scan and the total of each tile, with rocPRIM.
#include <hip/hip_runtime.h>
#include <rocprim/block/block_load.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/block/block_store.hpp>

constexpr unsigned BLOCK = 128, ITEMS = 4, TILE = BLOCK * ITEMS;

extern "C" __global__ __launch_bounds__(BLOCK) void prim_scan(unsigned *out, unsigned *totals,
                                                              const unsigned *in, unsigned count)
{
    using Scan = rocprim::block_scan<unsigned, BLOCK>;
    __shared__ Scan::storage_type storage;
    unsigned first = blockIdx.x * TILE, valid = min(count - first, TILE), items[ITEMS], total;
    rocprim::block_load<unsigned, BLOCK, ITEMS>().load(in + first, items, valid, 0u);
    Scan().exclusive_scan(items, items, 0u, total, storage);
    rocprim::block_store<unsigned, BLOCK, ITEMS>().store(out + first, items, valid);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}
