// What a kernel needs, and how many of its blocks fit a compute unit.
#include "programs/hip/module.h"
#include "programs/hip/properties.h"

#include <sys/param.h>

enum { REGISTER_GRANULE = 4 };

typedef struct {
    KernelFacts kernel;
    hipDeviceProp_t device;
} Needs;

static hipError_t read_needs(const void *function, Needs *needs)
{
    LOCK_RUNTIME(runtime);
    const DeviceKernel *kernel;
    hipError_t error = function_kernel(runtime, function, &kernel);
    if (!error)
        *needs = (Needs){kernel->facts, properties_of(&runtime->facts)};
    return error;
}

static int spare_shared_bytes(const Needs *needs)
{
    size_t all = needs->device.sharedMemPerBlock;
    return all - MIN(needs->kernel.local_bytes, all);
}

static hipFuncAttributes attributes_of(const Needs *needs)
{
    int version = needs->device.major * 10 + needs->device.minor;
    return (hipFuncAttributes){.binaryVersion = version,
                               .localSizeBytes = needs->kernel.private_bytes,
                               .maxDynamicSharedSizeBytes = spare_shared_bytes(needs),
                               .maxThreadsPerBlock = needs->kernel.max_workgroup_size,
                               .numRegs = needs->kernel.vector_registers,
                               .ptxVersion = version,
                               .sharedSizeBytes = needs->kernel.local_bytes};
}

HIP_API hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *function)
{
    Needs needs;
    return HIP_ANSWER(read_needs(function, &needs), attributes, attributes_of(&needs));
}

HIP_API hipError_t hipFuncGetAttribute(int *answer, hipFunction_attribute which,
                                       hipFunction_t function)
{
    hipFuncAttributes all = {0};
    hipError_t error = hipFuncGetAttributes(&all, function);
    const int values[] = {
        [HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = all.maxThreadsPerBlock,
        [HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = all.sharedSizeBytes,
        [HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = all.constSizeBytes,
        [HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = all.localSizeBytes,
        [HIP_FUNC_ATTRIBUTE_NUM_REGS] = all.numRegs,
        [HIP_FUNC_ATTRIBUTE_PTX_VERSION] = all.ptxVersion,
        [HIP_FUNC_ATTRIBUTE_BINARY_VERSION] = all.binaryVersion,
        [HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA] = all.cacheModeCA,
        [HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = all.maxDynamicSharedSizeBytes,
        [HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = all.preferredShmemCarveout,
    };
    return HIP_ANSWER(which < sizeof values / sizeof *values ? error : hipErrorInvalidValue, answer,
                      values[which]);
}

// On AMD's GPUs, this and the next two change nothing.
HIP_API hipError_t hipFuncSetAttribute(const void *function, hipFuncAttribute which, int value)
{
    Needs needs;
    hipError_t error = read_needs(function, &needs);
    if (error)
        return hip_result(error);
    bool is_valid = which == hipFuncAttributeMaxDynamicSharedMemorySize
                        ? value >= 0 && value <= spare_shared_bytes(&needs)
                        : which == hipFuncAttributePreferredSharedMemoryCarveout;
    return hip_result(is_valid ? hipSuccess : hipErrorInvalidValue);
}

HIP_API hipError_t hipFuncSetCacheConfig(const void *function, hipFuncCache_t preference)
{
    return hip_result(preference > hipFuncCachePreferEqual ? hipErrorInvalidValue
                                                           : read_needs(function, &(Needs){0}));
}

HIP_API hipError_t hipFuncSetSharedMemConfig(const void *function, hipSharedMemConfig banks)
{
    return hip_result(banks > hipSharedMemBankSizeEightByte ? hipErrorInvalidValue
                                                            : read_needs(function, &(Needs){0}));
}

static int active_blocks(const Needs *needs, int block, size_t dynamic_bytes)
{
    const KernelFacts *kernel = &needs->kernel;
    if ((uint32_t)block > kernel->max_workgroup_size ||
        dynamic_bytes > (size_t)spare_shared_bytes(needs))
        return 0;
    size_t lanes = roundup(block, kernel->wave_size);
    size_t registers = lanes * roundup(MAX(kernel->vector_registers, 1), REGISTER_GRANULE);
    size_t by_threads = needs->device.maxThreadsPerMultiProcessor / lanes;
    size_t by_registers = needs->device.regsPerBlock / registers;
    size_t by_memory = needs->device.maxSharedMemoryPerMultiProcessor /
                       MAX(kernel->local_bytes + dynamic_bytes, 1);
    // The compiler has seen to it that one block fits.
    return MAX(MIN(by_threads, MIN(by_registers, by_memory)), 1);
}

HIP_API hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *count, const void *function,
                                                                int block, size_t dynamic_bytes)
{
    Needs needs;
    return HIP_ANSWER(block > 0 ? read_needs(function, &needs) : hipErrorInvalidValue, count,
                      active_blocks(&needs, block, dynamic_bytes));
}

// The largest block that gives the most threads, and the grid that fills the device with it.
HIP_API hipError_t hipOccupancyMaxPotentialBlockSize(int *grid, int *block, const void *function,
                                                     size_t dynamic_bytes, int limit)
{
    Needs needs;
    hipError_t error =
        grid && block && limit >= 0 ? read_needs(function, &needs) : hipErrorInvalidValue;
    if (error)
        return hip_result(error);
    int wave = needs.kernel.wave_size, largest = needs.kernel.max_workgroup_size;
    int best_count = 0, best_size = 0;
    for (int size = limit ? MIN(limit, largest) : largest; size; size = (size - 1) / wave * wave) {
        int count = active_blocks(&needs, size, dynamic_bytes);
        if (count * size > best_count * best_size) {
            best_count = count;
            best_size = size;
        }
    }
    *grid = best_count * needs.device.multiProcessorCount;
    *block = best_size;
    return hipSuccess;
}

// The flags are about NVIDIA's caches.
HIP_API hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *count, const void *function, int block, size_t dynamic_bytes, UNUSED unsigned flags)
{
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(count, function, block, dynamic_bytes);
}

HIP_API hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *count,
                                                                      hipFunction_t function,
                                                                      int block,
                                                                      size_t dynamic_bytes)
{
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(count, function, block, dynamic_bytes);
}

HIP_API hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *count, hipFunction_t function, int block, size_t dynamic_bytes, UNUSED unsigned flags)
{
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(count, function, block, dynamic_bytes);
}

HIP_API hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *grid, int *block,
                                                           hipFunction_t function,
                                                           size_t dynamic_bytes, int limit)
{
    return hipOccupancyMaxPotentialBlockSize(grid, block, function, dynamic_bytes, limit);
}

HIP_API hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block,
                                                                    hipFunction_t function,
                                                                    size_t dynamic_bytes, int limit,
                                                                    UNUSED unsigned flags)
{
    return hipOccupancyMaxPotentialBlockSize(grid, block, function, dynamic_bytes, limit);
}
