// Keeps the elements above a threshold, in any order, with a ballot and one atomic for each wave.
#include <hip/hip_runtime.h>

extern "C" __global__ void compact(int *out, int *kept, const int *in, int count, int threshold)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = __lane_id();
    int value = i < count ? in[i] : 0;
    bool keep = i < count && value > threshold;
    unsigned long long votes = __ballot(keep);
    if (!votes)
        return;
    int leader = __ffsll(votes) - 1, base = 0;
    if (lane == leader)
        base = atomicAdd(kept, __popcll(votes));
    base = __shfl(base, leader);
    if (keep)
        out[base + __popcll(votes & ((1ull << lane) - 1))] = value;
}
