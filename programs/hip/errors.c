// Errors: their names, and the last one of each thread.
#include "programs/hip/api.h"

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): HIP defines it so
static _Thread_local hipError_t last_error;

hipError_t hip_result(hipError_t error)
{
    if (error)
        last_error = error;
    return error;
}

hipError_t hip_refuse(const char *what)
{
    device_refuse(what);
    return hipErrorNotSupported;
}

hipError_t hip_error_of(DeviceStatus status)
{
    switch (status) {
    case DEVICE_OK: return hipSuccess;
    case DEVICE_LOST: return hipErrorNoDevice;
    case DEVICE_NO_MEMORY: return hipErrorOutOfMemory;
    case DEVICE_NOT_FOUND: return hipErrorNotFound;
    case DEVICE_BAD_OPTIONS:
    case DEVICE_NO_ROOM: return hipErrorInvalidValue;
    case DEVICE_BAD_CODE: return hipErrorInvalidImage;
    case DEVICE_BAD_SHAPE: return hipErrorInvalidConfiguration;
    case DEVICE_TRAPPED:
    case DEVICE_UNFINISHED: return hipErrorLaunchFailure;
    }
    return hipErrorUnknown;
}

HIP_API hipError_t hipPeekAtLastError(void)
{
    return last_error;
}

HIP_API hipError_t hipGetLastError(void)
{
    hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

HIP_API const char *hipGetErrorName(hipError_t error)
{
    switch (error) {
#define ROW(name, number)                                                                          \
    case name: return #name;
#include "programs/hip/error_rows.h"
#undef ROW
    default: return "hipErrorUnknown";
    }
}

// HIP 5.2 has no other text for an error than its name.
HIP_ALIAS(hipGetErrorString, hipGetErrorName);
