// Counts keys in a table with open addressing. A key's slot is free, 0 marks an empty one, and the
// capacity is a power of two.
#include <hip/hip_runtime.h>

extern "C" __global__ void hashtable(unsigned *slots, unsigned *counts, const unsigned *keys,
                                     unsigned count, unsigned capacity)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count || keys[i] == 0)
        return;
    unsigned key = keys[i], hash = (key ^ (key >> 16)) * 0x85ebca6bu;
    for (unsigned probe = 0; probe < capacity; probe++) {
        unsigned slot = ((hash >> 13) + probe) & (capacity - 1);
        unsigned held = atomicCAS(&slots[slot], 0u, key);
        if (held == 0 || held == key) {
            atomicAdd(&counts[slot], 1u);
            return;
        }
    }
}
