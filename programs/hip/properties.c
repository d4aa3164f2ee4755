#include "programs/hip/properties.h"
#include "programs/hip/pointers.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

// Nothing is timed, but programs divide by these.
enum { CLOCK_KHZ = 1000000, BUS_BITS = 256, L2_BYTES = 4 << 20 };

// From gfx90a on, the GPUs of gfx9 have one file for vector registers and accumulators.
static bool has_unified_registers(uint32_t gfx)
{
    return gfx == 0x90a || (gfx >= 0x940 && gfx < 0x1000);
}

static int threads_per_compute_unit(uint32_t gfx)
{
    return gfx >= 0x1000 || has_unified_registers(gfx) ? 2048 : 2560;
}

// AMD's runtime reads gfx90a as 910.
static int decimal_name(const hipDeviceProp_t *properties, uint32_t gfx)
{
    return properties->major * 100 + properties->minor * 10 + gfx % 16;
}

hipDeviceProp_t properties_of(const DeviceFacts *facts)
{
    int block = facts->max_workgroup_size;
    hipDeviceProp_t properties = {
        .totalGlobalMem = facts->memory_bytes,
        .sharedMemPerBlock = facts->local_bytes,
        .regsPerBlock = has_unified_registers(facts->gfx) ? 1 << 17 : 1 << 16,
        .warpSize = facts->wave_size,
        .maxThreadsPerBlock = block,
        .maxThreadsDim = {block, block, block},
        .maxGridSize = {INT_MAX, INT_MAX, INT_MAX},
        .clockRate = CLOCK_KHZ,
        .memoryClockRate = CLOCK_KHZ,
        .memoryBusWidth = BUS_BITS,
        .totalConstMem = INT_MAX,
        .major = (facts->gfx >> 12) * 10 + (facts->gfx >> 8) % 16,
        .minor = (facts->gfx >> 4) % 16,
        .multiProcessorCount = facts->compute_units,
        .l2CacheSize = L2_BYTES,
        .maxThreadsPerMultiProcessor = threads_per_compute_unit(facts->gfx),
        .clockInstructionRate = CLOCK_KHZ,
        .arch = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, .hasThreadFenceSystem = 1, .has3dGrid = 1},
        .maxSharedMemoryPerMultiProcessor = facts->local_bytes,
        .canMapHostMemory = true,
        .memPitch = INT_MAX,
        .textureAlignment = PITCH_ALIGNMENT,
        .texturePitchAlignment = PITCH_ALIGNMENT,
        .managedMemory = true,
        .concurrentManagedAccess = true,
    };
    properties.gcnArch = decimal_name(&properties, facts->gfx);
    snprintf(properties.name, sizeof properties.name, "wavesim %s", facts->gpu);
    snprintf(properties.gcnArchName, sizeof properties.gcnArchName, "%s", facts->gpu);
    return properties;
}

static hipError_t read_properties(int device, hipDeviceProp_t *properties)
{
    LOCK_RUNTIME(runtime);
    hipError_t error = hip_check_device(device);
    if (!error && !(error = runtime_open(runtime)))
        *properties = properties_of(&runtime->facts);
    return error;
}

HIP_API hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
{
    return hip_result(properties ? read_properties(device, properties) : hipErrorInvalidValue);
}

static hipError_t read_attribute(const hipDeviceProp_t *p, hipDeviceAttribute_t which, int *answer)
{
    switch (which) {
#define ROW(name, number, value)                                                                   \
    case name: *answer = (value); return hipSuccess;
#include "programs/hip/attribute_rows.h"
#undef ROW
    default: return hipErrorInvalidValue;
    }
}

HIP_API hipError_t hipDeviceGetAttribute(int *answer, hipDeviceAttribute_t which, int device)
{
    hipDeviceProp_t properties;
    hipError_t error = answer ? read_properties(device, &properties) : hipErrorInvalidValue;
    return hip_result(error ? error : read_attribute(&properties, which, answer));
}

HIP_API hipError_t hipDeviceComputeCapability(int *major, int *minor, int device)
{
    hipError_t error =
        hipDeviceGetAttribute(major, hipDeviceAttributeComputeCapabilityMajor, device);
    return error ? error
                 : hipDeviceGetAttribute(minor, hipDeviceAttributeComputeCapabilityMinor, device);
}

HIP_API hipError_t hipDeviceTotalMem(size_t *bytes, int device)
{
    hipDeviceProp_t properties;
    return HIP_ANSWER(read_properties(device, &properties), bytes, properties.totalGlobalMem);
}

static hipError_t answer_text(char *answer, int size, const char *text)
{
    if (!answer || size <= 0)
        return hipErrorInvalidValue;
    snprintf(answer, size, "%s", text);
    return hipSuccess;
}

HIP_API hipError_t hipDeviceGetName(char *name, int size, int device)
{
    hipDeviceProp_t properties;
    hipError_t error = read_properties(device, &properties);
    return hip_result(error ? error : answer_text(name, size, properties.name));
}

#define BUS_ID "0000:00:00.0"

HIP_API hipError_t hipDeviceGetPCIBusId(char *id, int size, int device)
{
    hipError_t error = hip_check_device(device);
    return hip_result(error ? error : answer_text(id, size, BUS_ID));
}

HIP_API hipError_t hipDeviceGetByPCIBusId(int *device, const char *id)
{
    return HIP_ANSWER(id && !strcmp(id, BUS_ID) ? hipSuccess : hipErrorInvalidValue, device, 0);
}

HIP_API hipError_t hipDeviceGetUuid(hipUUID *id, int device)
{
    return HIP_ANSWER(hip_check_device(device), id, (hipUUID){"wavesim"});
}
