// What the loader sees: one exported function, and through that the table of all others.
#include "programs/opencl/api.h"

static void *find_extension(const char *name)
{
    return clGetExtensionFunctionAddressForPlatform(NULL, name);
}

// The loader has a function of this name too, so nothing here may refer to it.
__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *name)
{
    return find_extension(name);
}

// These calls have types only on Windows, and no loader elsewhere offers them.
static cl_int refuse_direct3d(void)
{
    device_refuse("sharing with Direct3D");
    return CL_INVALID_OPERATION;
}

#define CALL(name) .cl##name = cl##name
#define DIRECT3D(name) .cl##name##KHR = (void *)refuse_direct3d

// clang-format off
const cl_icd_dispatch dispatch_table = {
    .clGetExtensionFunctionAddress = find_extension,
    CALL(GetPlatformIDs), CALL(GetPlatformInfo), CALL(GetDeviceIDs), CALL(GetDeviceInfo),
    CALL(CreateContext), CALL(CreateContextFromType), CALL(RetainContext), CALL(ReleaseContext),
    CALL(GetContextInfo), CALL(CreateCommandQueue), CALL(RetainCommandQueue),
    CALL(ReleaseCommandQueue), CALL(GetCommandQueueInfo), CALL(SetCommandQueueProperty),
    CALL(CreateBuffer), CALL(CreateImage2D), CALL(CreateImage3D), CALL(RetainMemObject),
    CALL(ReleaseMemObject), CALL(GetSupportedImageFormats), CALL(GetMemObjectInfo),
    CALL(GetImageInfo), CALL(CreateSampler), CALL(RetainSampler), CALL(ReleaseSampler),
    CALL(GetSamplerInfo), CALL(CreateProgramWithSource), CALL(CreateProgramWithBinary),
    CALL(RetainProgram), CALL(ReleaseProgram), CALL(BuildProgram), CALL(UnloadCompiler),
    CALL(GetProgramInfo), CALL(GetProgramBuildInfo), CALL(CreateKernel),
    CALL(CreateKernelsInProgram), CALL(RetainKernel), CALL(ReleaseKernel), CALL(SetKernelArg),
    CALL(GetKernelInfo), CALL(GetKernelWorkGroupInfo), CALL(WaitForEvents), CALL(GetEventInfo),
    CALL(RetainEvent), CALL(ReleaseEvent), CALL(GetEventProfilingInfo), CALL(Flush), CALL(Finish),
    CALL(EnqueueReadBuffer), CALL(EnqueueWriteBuffer), CALL(EnqueueCopyBuffer),
    CALL(EnqueueReadImage), CALL(EnqueueWriteImage), CALL(EnqueueCopyImage),
    CALL(EnqueueCopyImageToBuffer), CALL(EnqueueCopyBufferToImage), CALL(EnqueueMapBuffer),
    CALL(EnqueueMapImage), CALL(EnqueueUnmapMemObject), CALL(EnqueueNDRangeKernel),
    CALL(EnqueueTask), CALL(EnqueueNativeKernel), CALL(EnqueueMarker), CALL(EnqueueWaitForEvents),
    CALL(EnqueueBarrier), CALL(CreateFromGLBuffer), CALL(CreateFromGLTexture2D),
    CALL(CreateFromGLTexture3D), CALL(CreateFromGLRenderbuffer), CALL(GetGLObjectInfo),
    CALL(GetGLTextureInfo), CALL(EnqueueAcquireGLObjects), CALL(EnqueueReleaseGLObjects),
    CALL(GetGLContextInfoKHR), CALL(SetEventCallback), CALL(CreateSubBuffer),
    CALL(SetMemObjectDestructorCallback), CALL(CreateUserEvent), CALL(SetUserEventStatus),
    CALL(EnqueueReadBufferRect), CALL(EnqueueWriteBufferRect), CALL(EnqueueCopyBufferRect),
    CALL(CreateSubDevicesEXT), CALL(RetainDeviceEXT), CALL(ReleaseDeviceEXT),
    CALL(CreateEventFromGLsyncKHR), CALL(CreateSubDevices), CALL(RetainDevice), CALL(ReleaseDevice),
    CALL(CreateImage), CALL(CreateProgramWithBuiltInKernels), CALL(CompileProgram),
    CALL(LinkProgram), CALL(UnloadPlatformCompiler), CALL(GetKernelArgInfo),
    CALL(EnqueueFillBuffer), CALL(EnqueueFillImage), CALL(EnqueueMigrateMemObjects),
    CALL(EnqueueMarkerWithWaitList), CALL(EnqueueBarrierWithWaitList),
    CALL(GetExtensionFunctionAddressForPlatform), CALL(CreateFromGLTexture),
    CALL(CreateFromEGLImageKHR), CALL(EnqueueAcquireEGLObjectsKHR),
    CALL(EnqueueReleaseEGLObjectsKHR), CALL(CreateEventFromEGLSyncKHR),
    CALL(CreateCommandQueueWithProperties), CALL(CreatePipe), CALL(GetPipeInfo), CALL(SVMAlloc),
    CALL(SVMFree), CALL(EnqueueSVMFree), CALL(EnqueueSVMMemcpy), CALL(EnqueueSVMMemFill),
    CALL(EnqueueSVMMap), CALL(EnqueueSVMUnmap), CALL(CreateSamplerWithProperties),
    CALL(SetKernelArgSVMPointer), CALL(SetKernelExecInfo), CALL(GetKernelSubGroupInfoKHR),
    CALL(CloneKernel), CALL(CreateProgramWithIL), CALL(EnqueueSVMMigrateMem),
    CALL(GetDeviceAndHostTimer), CALL(GetHostTimer), CALL(GetKernelSubGroupInfo),
    CALL(SetDefaultDeviceCommandQueue), CALL(SetProgramReleaseCallback),
    CALL(SetProgramSpecializationConstant), CALL(CreateBufferWithProperties),
    CALL(CreateImageWithProperties), CALL(SetContextDestructorCallback),
    DIRECT3D(GetDeviceIDsFromD3D10), DIRECT3D(CreateFromD3D10Buffer),
    DIRECT3D(CreateFromD3D10Texture2D), DIRECT3D(CreateFromD3D10Texture3D),
    DIRECT3D(EnqueueAcquireD3D10Objects), DIRECT3D(EnqueueReleaseD3D10Objects),
    DIRECT3D(GetDeviceIDsFromD3D11), DIRECT3D(CreateFromD3D11Buffer),
    DIRECT3D(CreateFromD3D11Texture2D), DIRECT3D(CreateFromD3D11Texture3D),
    DIRECT3D(CreateFromDX9MediaSurface), DIRECT3D(EnqueueAcquireD3D11Objects),
    DIRECT3D(EnqueueReleaseD3D11Objects), DIRECT3D(GetDeviceIDsFromDX9MediaAdapter),
    DIRECT3D(EnqueueAcquireDX9MediaSurfaces), DIRECT3D(EnqueueReleaseDX9MediaSurfaces),
};
// clang-format on
