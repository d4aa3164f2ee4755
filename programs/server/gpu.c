#include "programs/server/gpu.h"

#include "sim/isa/object/gpus.h"
#include "sim/launch/launch.h"

// NULL if it is no modelled GPU.
static const char *gpu_of_target(const char *target)
{
    const char *start = strstr(target, "-amdg") ? strstr(target, "gfx") : NULL;
    g_autofree char *name = start ? g_strndup(start, strcspn(start, ":")) : NULL;
    return name ? isa_gpu_name(gpu_gfx_number(name)) : NULL;
}

bool gpu_choose_target(const GPtrArray *targets, const char *wanted, guint *chosen,
                       const char **gpu)
{
    int best = 0;
    for (guint i = 0; i < targets->len; i++) {
        const char *name = gpu_of_target(targets->pdata[i]);
        // A GPU starts with xnack off.
        int rank = !name ? 0
                         : 1 + !strstr(targets->pdata[i], ":xnack+") +
                               2 * (gpu_gfx_number(name) == gpu_gfx_number(wanted));
        if (rank > best) {
            best = rank;
            *chosen = i;
            *gpu = name;
        }
    }
    return best;
}

DeviceFacts gpu_facts(const char *gpu, uint32_t jobs, uint64_t memory_bytes)
{
    unsigned gfx = gpu_gfx_number(gpu);
    DeviceFacts facts = {.version = WAVESIM_VERSION,
                         .gfx = gfx,
                         .wave_size = gpu_generation(gfx) >= 10 ? 32 : 64,
                         .compute_units = jobs,
                         .max_workgroup_size = GPU_MAX_WORKGROUP_SIZE,
                         .local_bytes = gpu_local_memory(gfx),
                         .memory_bytes = memory_bytes,
                         .max_buffer_bytes = MIN(memory_bytes, MAX_BUFFER_BYTES)};
    g_strlcpy(facts.gpu, gpu, sizeof facts.gpu);
    return facts;
}
