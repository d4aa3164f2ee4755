// HIP's cross-lane functions and rocPRIM, against results that a host computes.
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.ll
// RUN: python3 %S/Inputs/rocprim_reference.py %t.ll 64
// RUN: wavesim check %t.ll | FileCheck %s --implicit-check-not modelled
// RUN: wavesim diff %t.ll --passes 'default<O3>' | FileCheck %s --implicit-check-not modelled
// CHECK: 0 with findings, 0 inconclusive{{$}}
#include <hip/hip_runtime.h>
#include <rocprim/functional.hpp>

#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/warp/warp_exchange.hpp>
#include <rocprim/warp/warp_reduce.hpp>
#include <rocprim/warp/warp_scan.hpp>

constexpr unsigned wave = __AMDGCN_WAVEFRONT_SIZE, block = 128;
#define KERNEL(name) __global__ __attribute__((amdgpu_flat_work_group_size(block, block))) void name(unsigned *out, const unsigned *in)
#define ID (blockIdx.x * block + threadIdx.x)

KERNEL(shuffle)
{
    unsigned x = in[ID];
    out[ID] = __shfl(x, x % wave) + 3 * __shfl_up(x, 2) + 5 * __shfl_down(x, 3, 16) + 7 * __shfl_xor(x, 9);
}

KERNEL(ballot)
{
    unsigned x = in[ID], result = 0;
    if (x % 3) {
        unsigned long long odd = __ballot(x & 1);
        result = (unsigned)(odd ^ odd >> 32) + __any(x % 50 == 0) + 2 * __all(x % 3);
    }
    out[ID] = result;
}

KERNEL(warp_scan)
{
    using Scan = rocprim::warp_scan<unsigned, wave>;
    __shared__ Scan::storage_type storage[block / wave];
    Scan().inclusive_scan(in[ID], out[ID], storage[threadIdx.x / wave]);
}

KERNEL(warp_reduce)
{
    using Reduce = rocprim::warp_reduce<unsigned, wave, true>;
    __shared__ Reduce::storage_type storage[block / wave];
    Reduce().reduce(in[ID], out[ID], storage[threadIdx.x / wave]);
}

// A size that is no power of two goes through volatile local memory.
KERNEL(short_scan)
{
    using Scan = rocprim::warp_scan<unsigned, 7>;
    __shared__ Scan::storage_type storage[block / wave];
    unsigned x = in[ID];
    if (threadIdx.x % wave < 7)
        Scan().inclusive_scan(x, x, storage[threadIdx.x / wave]);
    out[ID] = x;
}

// Only a wave barrier orders these lanes.
KERNEL(warp_exchange)
{
    using Exchange = rocprim::warp_exchange<unsigned, 2, wave>;
    __shared__ Exchange::storage_type storage[block / wave];
    unsigned items[2] = {in[2 * ID], in[2 * ID + 1]};
    Exchange().blocked_to_striped(items, items, storage[threadIdx.x / wave]);
    out[2 * ID] = items[0];
    out[2 * ID + 1] = items[1];
}

KERNEL(block_scan)
{
    unsigned sum;
    rocprim::block_scan<unsigned, block>().exclusive_scan(in[ID], sum, 0u);
    out[ID] = sum;
}

KERNEL(block_sort)
{
    unsigned keys[2] = {in[2 * ID], in[2 * ID + 1]};
    rocprim::block_radix_sort<unsigned, block, 2>().sort(keys);
    out[2 * ID] = keys[0];
    out[2 * ID + 1] = keys[1];
}
