// A prefix sum over each workgroup.
#include <hip/hip_runtime.h>
#include <rocprim/block/block_scan.hpp>

__global__ void scan(const int *in, int *out, int *totals) {
  using Scan = rocprim::block_scan<int, 128>;
  __shared__ Scan::storage_type storage;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum;
  Scan().inclusive_scan(in[i], sum, storage);
  out[i] = sum;
  if (threadIdx.x == 127)
    totals[blockIdx.x] = sum;
}
