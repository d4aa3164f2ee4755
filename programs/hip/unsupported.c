// The rest of the real library's functions. Each says that it is not supported, and reads none of
// its arguments.
#include "programs/hip/api.h"

enum { HIPRTC_ERROR_INTERNAL_ERROR = 11 };

#define REFUSE(type, symbol, name, result)                                                         \
    HIP_API type symbol(void)                                                                      \
    {                                                                                              \
        hip_result(hip_refuse(name));                                                              \
        return result;                                                                             \
    }
#define NO(name) REFUSE(hipError_t, name, #name, hipErrorNotSupported)
#define NO_CXX(symbol, name) REFUSE(hipError_t, symbol, #name, hipErrorNotSupported)
#define NO_RTC(name) REFUSE(int, name, #name, HIPRTC_ERROR_INTERNAL_ERROR)
#define NO_TEXT(name) REFUSE(const char *, name, #name, "not supported by wavesim")
#define NO_VALUE(name) REFUSE(size_t, name, #name, 0)

// clang-format off

// Graphs, and the capture of streams
NO(hipGraphAddChildGraphNode) NO(hipGraphAddDependencies) NO(hipGraphAddEmptyNode)
NO(hipGraphAddEventRecordNode) NO(hipGraphAddEventWaitNode) NO(hipGraphAddHostNode)
NO(hipGraphAddKernelNode) NO(hipGraphAddMemcpyNode) NO(hipGraphAddMemcpyNode1D)
NO(hipGraphAddMemcpyNodeFromSymbol) NO(hipGraphAddMemcpyNodeToSymbol) NO(hipGraphAddMemsetNode)
NO(hipGraphChildGraphNodeGetGraph) NO(hipGraphClone) NO(hipGraphCreate) NO(hipGraphDestroy)
NO(hipGraphDestroyNode) NO(hipGraphEventRecordNodeGetEvent) NO(hipGraphEventRecordNodeSetEvent)
NO(hipGraphEventWaitNodeGetEvent) NO(hipGraphEventWaitNodeSetEvent)
NO(hipGraphExecChildGraphNodeSetParams) NO(hipGraphExecDestroy)
NO(hipGraphExecEventRecordNodeSetEvent) NO(hipGraphExecEventWaitNodeSetEvent)
NO(hipGraphExecHostNodeSetParams) NO(hipGraphExecKernelNodeSetParams)
NO(hipGraphExecMemcpyNodeSetParams) NO(hipGraphExecMemcpyNodeSetParams1D)
NO(hipGraphExecMemcpyNodeSetParamsFromSymbol) NO(hipGraphExecMemcpyNodeSetParamsToSymbol)
NO(hipGraphExecMemsetNodeSetParams) NO(hipGraphExecUpdate) NO(hipGraphGetEdges) NO(hipGraphGetNodes)
NO(hipGraphGetRootNodes) NO(hipGraphHostNodeGetParams) NO(hipGraphHostNodeSetParams)
NO(hipGraphInstantiate) NO(hipGraphInstantiateWithFlags) NO(hipGraphKernelNodeGetParams)
NO(hipGraphKernelNodeSetParams) NO(hipGraphLaunch) NO(hipGraphMemcpyNodeGetParams)
NO(hipGraphMemcpyNodeSetParams) NO(hipGraphMemcpyNodeSetParams1D)
NO(hipGraphMemcpyNodeSetParamsFromSymbol) NO(hipGraphMemcpyNodeSetParamsToSymbol)
NO(hipGraphMemsetNodeGetParams) NO(hipGraphMemsetNodeSetParams) NO(hipGraphNodeFindInClone)
NO(hipGraphNodeGetDependencies) NO(hipGraphNodeGetDependentNodes) NO(hipGraphNodeGetType)
NO(hipGraphRemoveDependencies) NO(hipStreamBeginCapture) NO(hipStreamEndCapture)
NO(hipStreamGetCaptureInfo) NO(hipStreamGetCaptureInfo_v2) NO(hipStreamUpdateCaptureDependencies)
NO(hipThreadExchangeStreamCaptureMode)

// Textures, surfaces and arrays
NO(hipArray3DCreate) NO(hipArrayCreate) NO(hipArrayDestroy) NO(hipBindTexture) NO(hipBindTexture2D)
NO(hipBindTextureToArray) NO(hipBindTextureToMipmappedArray) NO(hipCreateTextureObject)
NO(hipDestroyTextureObject) NO(hipFreeArray) NO(hipFreeMipmappedArray) NO(hipGetChannelDesc)
NO(hipGetMipmappedArrayLevel) NO(hipGetTextureAlignmentOffset) NO(hipGetTextureObjectResourceDesc)
NO(hipGetTextureObjectResourceViewDesc) NO(hipGetTextureObjectTextureDesc)
NO(hipGetTextureReference) NO(hipGraphicsSubResourceGetMappedArray) NO(hipMalloc3DArray)
NO(hipMallocArray) NO(hipMallocMipmappedArray) NO(hipMemMapArrayAsync) NO(hipMemcpy2DFromArray)
NO(hipMemcpy2DFromArrayAsync) NO(hipMemcpy2DFromArray_spt) NO(hipMemcpy2DToArray)
NO(hipMemcpy2DToArrayAsync) NO(hipMemcpy2DToArray_spt) NO(hipMemcpyAtoH) NO(hipMemcpyFromArray)
NO(hipMemcpyHtoA) NO(hipMemcpyToArray) NO(hipMipmappedArrayCreate) NO(hipMipmappedArrayDestroy)
NO(hipMipmappedArrayGetLevel) NO(hipModuleGetTexRef) NO(hipTexObjectCreate) NO(hipTexObjectDestroy)
NO(hipTexObjectGetResourceDesc) NO(hipTexObjectGetResourceViewDesc) NO(hipTexObjectGetTextureDesc)
NO(hipTexRefGetAddress) NO(hipTexRefGetAddressMode) NO(hipTexRefGetFilterMode) NO(hipTexRefGetFlags)
NO(hipTexRefGetFormat) NO(hipTexRefGetMaxAnisotropy) NO(hipTexRefGetMipmapFilterMode)
NO(hipTexRefGetMipmapLevelBias) NO(hipTexRefGetMipmapLevelClamp) NO(hipTexRefSetAddress)
NO(hipTexRefSetAddress2D) NO(hipTexRefSetAddressMode) NO(hipTexRefSetArray)
NO(hipTexRefSetBorderColor) NO(hipTexRefSetFilterMode) NO(hipTexRefSetFlags) NO(hipTexRefSetFormat)
NO(hipTexRefSetMaxAnisotropy) NO(hipTexRefSetMipmapFilterMode) NO(hipTexRefSetMipmapLevelBias)
NO(hipTexRefSetMipmapLevelClamp) NO(hipTexRefSetMipmappedArray) NO(hipUnbindTexture)

// Memory pools and virtual memory
NO(hipDeviceGetDefaultMemPool) NO(hipDeviceGetMemPool) NO(hipDeviceSetMemPool)
NO(hipMallocFromPoolAsync) NO(hipMemAddressFree) NO(hipMemAddressReserve) NO(hipMemCreate)
NO(hipMemExportToShareableHandle) NO(hipMemGetAccess) NO(hipMemGetAllocationGranularity)
NO(hipMemGetAllocationPropertiesFromHandle) NO(hipMemImportFromShareableHandle) NO(hipMemMap)
NO(hipMemPoolCreate) NO(hipMemPoolDestroy) NO(hipMemPoolExportPointer)
NO(hipMemPoolExportToShareableHandle) NO(hipMemPoolGetAccess) NO(hipMemPoolGetAttribute)
NO(hipMemPoolImportFromShareableHandle) NO(hipMemPoolImportPointer) NO(hipMemPoolSetAccess)
NO(hipMemPoolSetAttribute) NO(hipMemPoolTrimTo) NO(hipMemRelease) NO(hipMemRetainAllocationHandle)
NO(hipMemSetAccess) NO(hipMemUnmap)

// Other devices, processes and APIs
NO(hipCtxDisablePeerAccess) NO(hipCtxEnablePeerAccess) NO(hipDestroyExternalMemory)
NO(hipDestroyExternalSemaphore) NO(hipDeviceDisablePeerAccess) NO(hipDeviceEnablePeerAccess)
NO(hipDeviceGetP2PAttribute) NO(hipExtGetLinkTypeAndHopCount) NO(hipExtLaunchMultiKernelMultiDevice)
NO(hipExternalMemoryGetMappedBuffer) NO(hipGLGetDevices) NO(hipGraphicsGLRegisterBuffer)
NO(hipGraphicsGLRegisterImage) NO(hipGraphicsMapResources) NO(hipGraphicsResourceGetMappedPointer)
NO(hipGraphicsUnmapResources) NO(hipGraphicsUnregisterResource) NO(hipImportExternalMemory)
NO(hipImportExternalSemaphore) NO(hipIpcCloseMemHandle) NO(hipIpcGetEventHandle)
NO(hipIpcGetMemHandle) NO(hipIpcOpenEventHandle) NO(hipIpcOpenMemHandle)
NO(hipLaunchCooperativeKernelMultiDevice) NO(hipSignalExternalSemaphoresAsync)
NO(hipWaitExternalSemaphoresAsync)

// Profilers
NO(hipProfilerStart) NO(hipProfilerStop) NO(hipRegisterActivityCallback) NO(hipRegisterApiCallback)
NO(hipRemoveActivityCallback) NO(hipRemoveApiCallback)

// The rest
NO(hipConfigureCall) NO(hipCtxGetApiVersion) NO(hipCtxGetCacheConfig) NO(hipCtxGetFlags)
NO(hipCtxGetSharedMemConfig) NO(hipCtxSetCacheConfig) NO(hipCtxSetSharedMemConfig)
NO(hipDeviceGetLimit) NO(hipDevicePrimaryCtxGetState) NO(hipDevicePrimaryCtxReset)
NO(hipDevicePrimaryCtxSetFlags) NO(hipDrvMemcpy2DUnaligned) NO(hipDrvMemcpy3D)
NO(hipDrvMemcpy3DAsync) NO(hipExtStreamCreateWithCUMask) NO(hipExtStreamGetCUMask)
NO(hipLaunchByPtr) NO(hipLaunchCooperativeKernel) NO(hipLaunchCooperativeKernel_spt)
NO(hipMemRangeGetAttribute) NO(hipMemRangeGetAttributes) NO(hipMemcpyParam2D)
NO(hipMemcpyParam2DAsync) NO(hipSetupArgument) NO(hipStreamWaitValue32) NO(hipStreamWaitValue64)
NO(hipStreamWriteValue32) NO(hipStreamWriteValue64)
NO_CXX(_Z22hipCreateSurfaceObjectPP13__hip_surfacePK15hipResourceDesc, hipCreateSurfaceObject)
NO_CXX(_Z23hipDestroySurfaceObjectP13__hip_surface, hipDestroySurfaceObject)
NO_CXX(_ZN8hip_impl22hipLaunchKernelGGLImplEmRK4dim3S2_jP12ihipStream_tPPv, hipLaunchKernelGGLImpl)
NO_TEXT(amd_dbgapi_get_build_name) NO_TEXT(amd_dbgapi_get_git_hash) NO_TEXT(hipApiName)
NO_TEXT(hipGetCmdName) NO_TEXT(hipKernelNameRef) NO_TEXT(hipKernelNameRefByPtr)
NO_TEXT(hiprtcGetErrorString)
NO_VALUE(amd_dbgapi_get_build_id) NO_VALUE(hipEnableActivityCallback)
NO_VALUE(hipInitActivityCallback) NO_VALUE(__hipGetPCH)
NO_RTC(hiprtcAddNameExpression) NO_RTC(hiprtcCompileProgram) NO_RTC(hiprtcCreateProgram)
NO_RTC(hiprtcDestroyProgram) NO_RTC(hiprtcGetCode) NO_RTC(hiprtcGetCodeSize)
NO_RTC(hiprtcGetLoweredName) NO_RTC(hiprtcGetProgramLog) NO_RTC(hiprtcGetProgramLogSize)
NO_RTC(hiprtcVersion)
