// The one device: how it is chosen, set up and reset.
#include "programs/hip/module.h"
#include "programs/hip/pinned.h"
#include "programs/hip/pointers.h"

// This leaves the GPU open, so that a program without a fat binary gets that of its first module.
static hipError_t check_runtime(void)
{
    LOCK_RUNTIME(runtime);
    return runtime_check_version(runtime);
}

HIP_API hipError_t hipInit(unsigned flags)
{
    return hip_result(flags ? hipErrorInvalidValue : check_runtime());
}

HIP_API hipError_t hipRuntimeGetVersion(int *version)
{
    return HIP_ANSWER(hipSuccess, version, HIP_VERSION);
}

HIP_ALIAS(hipDriverGetVersion, hipRuntimeGetVersion);

HIP_API hipError_t hipGetDeviceCount(int *count)
{
    return HIP_ANSWER(check_runtime(), count, 1);
}

HIP_API hipError_t hipGetDevice(int *device)
{
    return HIP_ANSWER(check_runtime(), device, 0);
}

HIP_ALIAS(hipCtxGetDevice, hipGetDevice);

HIP_API hipError_t hipSetDevice(int device)
{
    return hip_result(hip_check_device(device));
}

HIP_API hipError_t hipDeviceGet(int *device, int ordinal)
{
    return HIP_ANSWER(hip_check_device(ordinal), device, 0);
}

HIP_API hipError_t hipChooseDevice(int *device, const hipDeviceProp_t *wanted)
{
    return HIP_ANSWER(wanted ? hipSuccess : hipErrorInvalidValue, device, 0);
}

// A device is not its own peer.
HIP_API hipError_t hipDeviceCanAccessPeer(int *answer, int device, int peer)
{
    return HIP_ANSWER(hip_check_device(device | peer), answer, false);
}

HIP_API hipError_t hipSetDeviceFlags(unsigned flags)
{
    LOCK_RUNTIME(runtime);
    if (flags & ~(hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax))
        return hip_result(hipErrorInvalidValue);
    runtime->device_flags = flags;
    return hipSuccess;
}

HIP_API hipError_t hipGetDeviceFlags(unsigned *flags)
{
    LOCK_RUNTIME(runtime);
    return HIP_ANSWER(hipSuccess, flags, runtime->device_flags);
}

// AMD's GPUs have no choice of caches, or of banks.
HIP_API hipError_t hipDeviceSetCacheConfig(hipFuncCache_t preference)
{
    return hip_result(preference > hipFuncCachePreferEqual ? hipErrorInvalidValue : hipSuccess);
}

HIP_API hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *preference)
{
    return HIP_ANSWER(hipSuccess, preference, hipFuncCachePreferNone);
}

HIP_API hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig banks)
{
    return hip_result(banks > hipSharedMemBankSizeEightByte ? hipErrorInvalidValue : hipSuccess);
}

HIP_API hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig *banks)
{
    return HIP_ANSWER(hipSuccess, banks, hipSharedMemBankSizeFourByte);
}

// Programs go on to destroy their streams, events and modules, so those stay.
HIP_API hipError_t hipDeviceReset(void)
{
    LOCK_RUNTIME(runtime);
    allocations_release_all(runtime);
    pinned_release_all(runtime);
    for (Module *module = runtime->modules; module; module = module->next)
        if (module->fat_binary.bytes)
            module_unload(module);
    runtime->device_flags = 0;
    runtime->kernel_error = hipSuccess;
    return hipSuccess;
}
