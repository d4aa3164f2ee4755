// What all of HIP's entry points share: how they are exported, and how they fail.
#ifndef PROGRAMS_HIP_API_H
#define PROGRAMS_HIP_API_H

#include "programs/device/device.h"
#include "programs/hip/types.h"

#define HIP_API __attribute__((visibility("default")))
// Exports a function of the same file under a second name.
#define HIP_ALIAS(name, function)                                                                  \
    HIP_API __typeof__(function)(name) __attribute__((alias(#function)))
#define UNUSED __attribute__((unused))

// Each entry point returns through this, which keeps an error for hipGetLastError.
hipError_t hip_result(hipError_t error);

// Tells the user that something is not supported, and gives hipErrorNotSupported.
hipError_t hip_refuse(const char *what);

hipError_t hip_error_of(DeviceStatus status);

// Stores the answer to a query, unless there is an error or nowhere to store it. Gives the error.
#define HIP_ANSWER(error, pointer, value)                                                          \
    ({                                                                                             \
        hipError_t error_ = (pointer) ? (error) : hipErrorInvalidValue;                            \
        if (!error_)                                                                               \
            *(pointer) = (value);                                                                  \
        hip_result(error_);                                                                        \
    })

static inline void *hip_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address;
}

// There is one device.
static inline hipError_t hip_check_device(int device)
{
    return device ? hipErrorInvalidDevice : hipSuccess;
}

#endif
