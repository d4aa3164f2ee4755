// The binary interface of HIP 5.2, as far as this library reads it, under HIP's own names. A test
// holds each number, layout and prototype against HIP's headers.
#ifndef PROGRAMS_HIP_TYPES_H
#define PROGRAMS_HIP_TYPES_H

#include <stddef.h>
#include <stdint.h>

enum { HIP_VERSION = 50221153 };

typedef enum {
#define ROW(name, number) name = (number),
#include "programs/hip/error_rows.h"
#undef ROW
} hipError_t;

typedef struct ihipCtx_t *hipCtx_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef struct ihipModule_t *hipModule_t;
typedef struct ihipModuleSymbol_t *hipFunction_t;
typedef struct ihipStream_t *hipStream_t;

// Devices

typedef enum {
#define ROW(name, number, value) name = (number),
#include "programs/hip/attribute_rows.h"
#undef ROW
} hipDeviceAttribute_t;

enum { hipDeviceScheduleMask = 7, hipDeviceMapHost = 8, hipDeviceLmemResizeToMax = 0x16 };
enum { hipCpuDeviceId = -1 };

typedef struct {
    unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1;
    unsigned hasSharedInt32Atomics : 1, hasSharedFloatAtomicExch : 1;
    unsigned hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1, hasSharedInt64Atomics : 1;
    unsigned hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1, hasWarpShuffle : 1;
    unsigned hasFunnelShift : 1, hasThreadFenceSystem : 1, hasSyncThreadsExt : 1;
    unsigned hasSurfaceFuncs : 1, has3dGrid : 1, hasDynamicParallelism : 1;
} hipDeviceArch_t;

typedef struct {
    char name[256];
    size_t totalGlobalMem, sharedMemPerBlock;
    int regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    int clockRate, memoryClockRate, memoryBusWidth;
    size_t totalConstMem;
    int major, minor, multiProcessorCount, l2CacheSize, maxThreadsPerMultiProcessor;
    int computeMode, clockInstructionRate;
    hipDeviceArch_t arch;
    int concurrentKernels, pciDomainID, pciBusID, pciDeviceID;
    size_t maxSharedMemoryPerMultiProcessor;
    int isMultiGpuBoard, canMapHostMemory, gcnArch;
    char gcnArchName[256];
    int integrated, cooperativeLaunch, cooperativeMultiDeviceLaunch;
    int maxTexture1DLinear, maxTexture1D, maxTexture2D[2], maxTexture3D[3];
    unsigned *hdpMemFlushCntl, *hdpRegFlushCntl;
    size_t memPitch, textureAlignment, texturePitchAlignment;
    int kernelExecTimeoutEnabled, ECCEnabled, tccDriver;
    int cooperativeMultiDeviceUnmatchedFunc, cooperativeMultiDeviceUnmatchedGridDim;
    int cooperativeMultiDeviceUnmatchedBlockDim, cooperativeMultiDeviceUnmatchedSharedMem;
    int isLargeBar, asicRevision, managedMemory, directManagedMemAccessFromHost;
    int concurrentManagedAccess, pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables;
} hipDeviceProp_t;

typedef struct {
    char bytes[16];
} hipUUID;

typedef enum { hipFuncCachePreferNone, hipFuncCachePreferEqual = 3 } hipFuncCache_t;

typedef enum {
    hipSharedMemBankSizeFourByte = 1,
    hipSharedMemBankSizeEightByte,
} hipSharedMemConfig;

// Memory

enum { hipMemAttachGlobal = 1, hipMemAttachHost = 2, hipMemAttachSingle = 4 };
enum { hipDeviceMallocFinegrained = 1, hipMallocSignalMemory = 2 };
enum { hipHostMallocCoherent = 0x40000000, hipHostMallocNonCoherent = 0x80000000 };

typedef enum { hipMemoryTypeHost, hipMemoryTypeDevice } hipMemoryType;

typedef enum {
    hipMemcpyHostToHost,
    hipMemcpyHostToDevice,
    hipMemcpyDeviceToHost,
    hipMemcpyDeviceToDevice,
    hipMemcpyDefault,
} hipMemcpyKind;

typedef enum {
    hipMemAdviseSetReadMostly = 1,
    hipMemAdviseUnsetAccessedBy = 6,
    hipMemAdviseSetCoarseGrain = 100,
    hipMemAdviseUnsetCoarseGrain,
} hipMemoryAdvise;

typedef struct {
    hipMemoryType memoryType;
    int device;
    void *devicePointer, *hostPointer;
    int isManaged;
    unsigned allocationFlags;
} hipPointerAttribute_t;

typedef enum {
    HIP_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    HIP_POINTER_ATTRIBUTE_DEVICE_POINTER,
    HIP_POINTER_ATTRIBUTE_HOST_POINTER,
    HIP_POINTER_ATTRIBUTE_IS_MANAGED = 8,
    HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
    HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
    HIP_POINTER_ATTRIBUTE_RANGE_SIZE,
} hipPointer_attribute;

typedef struct {
    void *ptr;
    size_t pitch, xsize, ysize;
} hipPitchedPtr;

typedef struct {
    size_t width, height, depth;
} hipExtent;

typedef struct {
    size_t x, y, z;
} hipPos;

typedef struct {
    struct hipArray *srcArray;
    hipPos srcPos;
    hipPitchedPtr srcPtr;
    struct hipArray *dstArray;
    hipPos dstPos;
    hipPitchedPtr dstPtr;
    hipExtent extent;
    hipMemcpyKind kind;
} hipMemcpy3DParms;

typedef enum { hipChannelFormatKindSigned } hipChannelFormatKind;

typedef struct {
    int x, y, z, w;
    hipChannelFormatKind f;
} hipChannelFormatDesc;

// Streams and events

#define hipStreamPerThread ((hipStream_t)2)

enum { hipStreamNonBlocking = 1 };

enum {
    hipEventBlockingSync = 1,
    hipEventDisableTiming = 2,
    hipEventInterprocess = 4,
    hipEventReleaseToDevice = 0x40000000,
    hipEventReleaseToSystem = 0x80000000,
};

typedef enum { hipStreamCaptureStatusNone } hipStreamCaptureStatus;

typedef void (*hipStreamCallback_t)(hipStream_t stream, hipError_t status, void *context);

// Kernels

#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)

typedef struct {
    uint32_t x, y, z;
} dim3;

typedef enum { hipJitOptionMaxRegisters } hipJitOption;

typedef struct {
    int binaryVersion, cacheModeCA;
    size_t constSizeBytes, localSizeBytes;
    int maxDynamicSharedSizeBytes, maxThreadsPerBlock, numRegs, preferredShmemCarveout, ptxVersion;
    size_t sharedSizeBytes;
} hipFuncAttributes;

typedef enum {
    hipFuncAttributeMaxDynamicSharedMemorySize = 8,
    hipFuncAttributePreferredSharedMemoryCarveout,
} hipFuncAttribute;

typedef enum {
    HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
    HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
    HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,
    HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
    HIP_FUNC_ATTRIBUTE_NUM_REGS,
    HIP_FUNC_ATTRIBUTE_PTX_VERSION,
    HIP_FUNC_ATTRIBUTE_BINARY_VERSION,
    HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA,
    HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
    HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
} hipFunction_attribute;

#endif
