// The one platform and its one device.
#ifndef PROGRAMS_OPENCL_PLATFORM_H
#define PROGRAMS_OPENCL_PLATFORM_H

#include "programs/opencl/api.h"

#define OPENCL_NAME "wavesim"
#define OPENCL_VERSION "OpenCL 1.2 wavesim " WAVESIM_VERSION
#define OPENCL_PROFILE "FULL_PROFILE"

enum {
    // As in AMD's driver. A kernel with reqd_work_group_size may have more.
    DEFAULT_MAX_WORKGROUP_SIZE = 256,
    LARGEST_TYPE_BYTES = 128, // long16; sub-buffers are aligned to it
    QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

cl_platform_id the_platform(void);
cl_device_id the_device(void);

// Checks a list of devices that may be left out.
cl_int platform_check_devices(cl_uint count, const cl_device_id *devices);

#endif
