#include "ir/gpu/target.h"

#include <string.h>

bool gpu_target_allows(const GpuTarget *target, const uint32_t block[3])
{
    if (target->required_size[0])
        return memcmp(block, target->required_size, sizeof target->required_size) == 0;
    uint64_t size = (uint64_t)block[0] * block[1] * block[2];
    return target->min_workgroup_size <= size && size <= target->max_workgroup_size;
}
