// The OpenCL API. This driver gives each function its name in the API, so that Khronos's headers
// check its type, but hides it: an application reaches it through the loader and `dispatch_table`.
#ifndef PROGRAMS_OPENCL_API_H
#define PROGRAMS_OPENCL_API_H

// The table has the calls of every version.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include "programs/device/device.h"

// What every handle starts with a pointer to.
extern const cl_icd_dispatch dispatch_table;

// The two ways in which a call that makes something returns. `error` may be NULL.
static inline void *api_success(void *made, cl_int *error)
{
    if (error)
        *error = CL_SUCCESS;
    return made;
}

static inline void *api_failure(cl_int status, cl_int *error)
{
    if (error)
        *error = status;
    return NULL;
}

// Whether a count and the list that it goes with are both given or both left out.
static inline bool api_is_list(size_t count, const void *list)
{
    return !count == !list;
}

#endif
