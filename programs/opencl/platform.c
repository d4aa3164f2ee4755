#include "programs/opencl/platform.h"

#include "programs/opencl/lock.h"
#include "programs/opencl/query.h"

#include <string.h>

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};

cl_platform_id the_platform(void)
{
    static const struct _cl_platform_id platform = {&dispatch_table};
    return (cl_platform_id)&platform;
}

cl_device_id the_device(void)
{
    static const struct _cl_device_id device = {&dispatch_table};
    return (cl_device_id)&device;
}

cl_int platform_check_devices(cl_uint count, const cl_device_id *devices)
{
    if (!api_is_list(count, devices))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] != the_device())
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

static bool is_platform(cl_platform_id platform)
{
    return !platform || platform == the_platform();
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? !room : !count)
        return CL_INVALID_VALUE;
    if (platforms)
        *platforms = the_platform();
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                         size_t *size)
{
    if (!is_platform(platform))
        return CL_INVALID_PLATFORM;
    Query query = {room, value, size};
    switch (name) {
    case CL_PLATFORM_PROFILE: return answer_text(query, OPENCL_PROFILE);
    case CL_PLATFORM_VERSION: return answer_text(query, OPENCL_VERSION);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR: return answer_text(query, OPENCL_NAME);
    case CL_PLATFORM_EXTENSIONS: return answer_text(query, "cl_khr_icd");
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    const cl_device_type own = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU;
    const cl_device_type other =
        CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (!is_platform(platform))
        return CL_INVALID_PLATFORM;
    if (!(type & (own | other)))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? !room : !count)
        return CL_INVALID_VALUE;
    LOCK_DRIVER();
    bool is_found = (type & own) && driver_facts();
    if (devices && is_found)
        *devices = the_device();
    if (count)
        *count = is_found;
    return is_found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

// Only sub-devices are counted.
cl_int clRetainDevice(cl_device_id device)
{
    return platform_check_devices(1, &device);
}

cl_int clReleaseDevice(cl_device_id device)
{
    return platform_check_devices(1, &device);
}

// These two are hints, and no compiler stays loaded.
cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return platform == the_platform() ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

// Loaders ask for these two before they have the table.
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    if (!is_platform(platform) || !name)
        return NULL;
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)clGetPlatformIDs;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)clGetPlatformInfo : NULL;
}
