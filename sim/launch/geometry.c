#include "sim/launch/geometry.h"

enum {
    LARGEST_EVERY = 21, // one seed in so many launches the largest workgroup
    SHAPE_COUNT = 7,    // coprime with the number of value styles, so that all pairs occur
};

static void set_size(uint32_t size[3], uint32_t x, uint32_t y, uint32_t z)
{
    size[0] = x, size[1] = y, size[2] = z;
}

static void invent_block(const GpuTarget *target, uint64_t seed, uint32_t block[3])
{
    uint32_t wave = target->wave_size;
    uint32_t partial = wave / 2 + 1 + stir(seed, 0) % (wave / 2 - 1);
    switch (seed % SHAPE_COUNT) {
    case 1: set_size(block, partial, 1, 1); break;
    case 2:
        set_size(block, seed % LARGEST_EVERY == 9 ? target->max_workgroup_size : 2 * wave, 1, 1);
        break;
    case 3: set_size(block, wave / 4, 8, 1); break;
    case 5: set_size(block, wave + partial, 1, 1); break;
    case 6: set_size(block, 5, 3, wave / 10); break;
    default: set_size(block, wave, 1, 1);
    }
    if (target->required_size[0]) {
        memcpy(block, target->required_size, sizeof target->required_size);
    } else if (!gpu_target_allows(target, block)) {
        uint32_t size =
            CLAMP(volume(block), target->min_workgroup_size, target->max_workgroup_size);
        uint32_t rows = block[1] > 1 && size % 4 == 0 ? 4 : block[1] > 1 && size % 2 == 0 ? 2 : 1;
        uint32_t layers = block[2] > 1 && size / rows % 2 == 0 ? 2 : 1;
        set_size(block, size / rows / layers, rows, layers);
    }
}

static bool check_shape(const Signature *signature, const Launch *launch, bool is_sized,
                        GError **error)
{
    GpuTarget target = signature->target;
    const uint32_t *block = launch->block, *required = target.required_size;
    const char *path = signature->name.file;
    if (required[0] && !gpu_target_allows(&target, block))
        return error_fail(error, ERROR_USAGE,
                          "%s: @%s has reqd_work_group_size: use --block %u,%u,%u", path,
                          signature->name.label, required[0], required[1], required[2]);
    // Three sizes of 32 bits can multiply to a small number in 64.
    if (!gpu_target_allows(&target, block) ||
        (Word)block[0] * block[1] * block[2] - 1 >= GPU_MAX_WORKGROUP_SIZE)
        return error_fail(error, ERROR_USAGE,
                          "%s: @%s takes workgroups of %u to %u work-items, not %u,%u,%u", path,
                          signature->name.label, target.min_workgroup_size,
                          target.max_workgroup_size, block[0], block[1], block[2]);
    if ((Word)launch->grid[0] * launch->grid[1] * launch->grid[2] * volume(block) > MAX_WORK_ITEMS)
        return error_fail(error, ERROR_USAGE, "%s: more work-items than the limit of 2^32",
                          is_sized ? "--global-size" : "--grid");
    return true;
}

// As an OpenCL driver does when it may choose, this avoids partial workgroups where it can.
static void fit_block(const GpuTarget *target, const uint32_t size[3], uint32_t block[3])
{
    uint32_t fitted[3];
    for (int i = 0; i < 3; i++)
        for (fitted[i] = MIN(block[i], GPU_MAX_WORKGROUP_SIZE); size[i] % fitted[i];)
            fitted[i]--;
    if (gpu_target_allows(target, fitted))
        memcpy(block, fitted, sizeof fitted);
}

static void choose_block(Launch *launch, const Signature *signature, const LaunchRequest *request,
                         const InputId *id)
{
    invent_block(&signature->target, id->seed, launch->block);
    if (id->tweaks.block[0])
        memcpy(launch->block, id->tweaks.block, sizeof launch->block);
    if (request->block[0])
        memcpy(launch->block, request->block, sizeof launch->block);
    else if (request->range.size[0])
        fit_block(&signature->target, request->range.size, launch->block);
}

static void choose_grid(Launch *launch, const Signature *signature, const LaunchRequest *request,
                        const InputId *id)
{
    // A user who sized the workgroup has sized the buffers for one.
    bool has_second =
        id->seed % SHAPE_COUNT == 4 && !signature->has_one_workgroup && !request->block[0];
    set_size(launch->grid, 1 + has_second, 1, 1);
    if (id->tweaks.grid[0])
        memcpy(launch->grid, id->tweaks.grid, sizeof launch->grid);
    if (request->grid[0])
        memcpy(launch->grid, request->grid, sizeof launch->grid);
    for (int i = 0; request->range.size[0] && i < 3; i++)
        launch->grid[i] = (request->range.size[i] - 1) / launch->block[i] + 1;
}

static void complete_range(Launch *launch)
{
    GlobalRange *range = &launch->range;
    for (unsigned i = 0; i < 3; i++) {
        if (!range->size[i])
            range->size[i] = launch->grid[i] * launch->block[i];
        if (!i || launch->grid[i] > 1 || launch->block[i] > 1 || range->offset[i])
            range->dimensions = MAX(range->dimensions, i + 1);
    }
}

bool launch_has_partial_workgroups(const Launch *launch)
{
    for (int i = 0; i < 3; i++)
        if (launch->range.size[i] % launch->block[i])
            return true;
    return false;
}

static bool check_range(const Signature *signature, const Launch *launch, GError **error)
{
    const uint32_t *size = launch->range.size, *block = launch->block;
    for (int i = 0; i < 3; i++)
        if (launch->range.offset[i] > UINT64_MAX - size[i])
            return error_fail(error, ERROR_USAGE, "--global-offset: the ids do not fit 64 bits");
    return !signature->has_uniform_workgroups || !launch_has_partial_workgroups(launch) ||
           error_fail(
               error, ERROR_USAGE,
               "%s: @%s was compiled for whole workgroups (\"uniform-work-group-size\"), but "
               "%u,%u,%u work-items do not divide into workgroups of %u,%u,%u; round "
               "--global-size up. For HIP and OpenCL 2, clang has -fno-offload-uniform-block",
               signature->name.file, signature->name.label, size[0], size[1], size[2], block[0],
               block[1], block[2]);
}

bool launch_choose_shape(Launch *launch, const Signature *signature, const LaunchRequest *request,
                         const InputId *id, GError **error)
{
    choose_block(launch, signature, request, id);
    choose_grid(launch, signature, request, id);
    launch->range = request->range;
    complete_range(launch);
    return check_shape(signature, launch, request->range.size[0], error) &&
           check_range(signature, launch, error);
}
