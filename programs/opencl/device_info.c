// What the device says of itself.
#include "programs/opencl/lock.h"
#include "programs/opencl/platform.h"
#include "programs/opencl/query.h"

#include <stdio.h>

#define EXTENSIONS                                                                                 \
    "cl_khr_byte_addressable_store cl_khr_fp16 cl_khr_fp64 cl_khr_global_int32_base_atomics "      \
    "cl_khr_global_int32_extended_atomics cl_khr_icd cl_khr_int64_base_atomics "                   \
    "cl_khr_int64_extended_atomics cl_khr_local_int32_base_atomics "                               \
    "cl_khr_local_int32_extended_atomics"

enum {
    IEEE_FLOATS = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                  CL_FP_ROUND_TO_INF | CL_FP_FMA,
};

typedef struct {
    cl_device_info name;
    const void *value;
    size_t size;
} FixedAnswer;

#define NUMBER(name, type, value) {CL_DEVICE_##name, &(const type){value}, sizeof(type)}
#define TEXT(name, text) {name, text, sizeof(text)}
#define VECTOR_WIDTH(type, width)                                                                  \
    NUMBER(PREFERRED_VECTOR_WIDTH_##type, cl_uint, width),                                         \
        NUMBER(NATIVE_VECTOR_WIDTH_##type, cl_uint, width)

static const FixedAnswer fixed_answers[] = {
    TEXT(CL_DEVICE_VENDOR, OPENCL_NAME),
    TEXT(CL_DEVICE_PROFILE, OPENCL_PROFILE),
    TEXT(CL_DEVICE_VERSION, OPENCL_VERSION),
    TEXT(CL_DRIVER_VERSION, WAVESIM_VERSION),
    TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 "),
    TEXT(CL_DEVICE_EXTENSIONS, EXTENSIONS),
    TEXT(CL_DEVICE_BUILT_IN_KERNELS, ""),
    NUMBER(TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
    NUMBER(VENDOR_ID, cl_uint, 0),
    NUMBER(AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(LINKER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(EXECUTION_CAPABILITIES, cl_device_exec_capabilities, CL_EXEC_KERNEL),
    NUMBER(QUEUE_PROPERTIES, cl_command_queue_properties, QUEUE_PROPERTIES),
    NUMBER(PROFILING_TIMER_RESOLUTION, size_t, 1),
    NUMBER(MAX_CLOCK_FREQUENCY, cl_uint, 1000),
    NUMBER(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    NUMBER(MAX_WORK_GROUP_SIZE, size_t, DEFAULT_MAX_WORKGROUP_SIZE),
    NUMBER(MAX_PARAMETER_SIZE, size_t, 1024),
    NUMBER(MAX_CONSTANT_ARGS, cl_uint, 8),
    NUMBER(PRINTF_BUFFER_SIZE, size_t, 1 << 20),
    NUMBER(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),

    VECTOR_WIDTH(CHAR, 4),
    VECTOR_WIDTH(SHORT, 2),
    VECTOR_WIDTH(INT, 1),
    VECTOR_WIDTH(LONG, 1),
    VECTOR_WIDTH(HALF, 1),
    VECTOR_WIDTH(FLOAT, 1),
    VECTOR_WIDTH(DOUBLE, 1),
    NUMBER(HALF_FP_CONFIG, cl_device_fp_config, IEEE_FLOATS),
    NUMBER(SINGLE_FP_CONFIG, cl_device_fp_config,
           IEEE_FLOATS | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    NUMBER(DOUBLE_FP_CONFIG, cl_device_fp_config, IEEE_FLOATS),

    NUMBER(ADDRESS_BITS, cl_uint, 64),
    NUMBER(ENDIAN_LITTLE, cl_bool, CL_TRUE),
    NUMBER(MEM_BASE_ADDR_ALIGN, cl_uint, LARGEST_TYPE_BYTES * 8),
    NUMBER(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, LARGEST_TYPE_BYTES),
    NUMBER(GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    NUMBER(GLOBAL_MEM_CACHELINE_SIZE, cl_uint, 64),
    NUMBER(GLOBAL_MEM_CACHE_SIZE, cl_ulong, 16 << 10),
    NUMBER(LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_LOCAL),
    NUMBER(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(HOST_UNIFIED_MEMORY, cl_bool, CL_FALSE),

    NUMBER(IMAGE_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(MAX_READ_IMAGE_ARGS, cl_uint, 0),
    NUMBER(MAX_WRITE_IMAGE_ARGS, cl_uint, 0),
    NUMBER(MAX_SAMPLERS, cl_uint, 0),
    NUMBER(IMAGE2D_MAX_WIDTH, size_t, 0),
    NUMBER(IMAGE2D_MAX_HEIGHT, size_t, 0),
    NUMBER(IMAGE3D_MAX_WIDTH, size_t, 0),
    NUMBER(IMAGE3D_MAX_HEIGHT, size_t, 0),
    NUMBER(IMAGE3D_MAX_DEPTH, size_t, 0),
    NUMBER(IMAGE_MAX_BUFFER_SIZE, size_t, 0),
    NUMBER(IMAGE_MAX_ARRAY_SIZE, size_t, 0),

    NUMBER(REFERENCE_COUNT, cl_uint, 1),
    NUMBER(PARENT_DEVICE, cl_device_id, NULL),
    NUMBER(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    NUMBER(PARTITION_PROPERTIES, cl_device_partition_property, 0),
    NUMBER(PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    NUMBER(PARTITION_TYPE, cl_device_partition_property, 0),
};

static cl_int answer_name(Query query, const DeviceFacts *facts)
{
    char name[sizeof OPENCL_NAME + sizeof facts->gpu];
    snprintf(name, sizeof name, OPENCL_NAME " %s", facts->gpu);
    return answer_text(query, name);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value,
                       size_t *size)
{
    // One has the device only after clGetDeviceIDs, which takes the lock.
    const DeviceFacts *facts = driver_facts();
    if (device != the_device() || !facts)
        return CL_INVALID_DEVICE;
    Query query = {room, value, size};
    for (size_t i = 0; i < sizeof fixed_answers / sizeof *fixed_answers; i++)
        if (fixed_answers[i].name == name)
            return answer_bytes(query, fixed_answers[i].value, fixed_answers[i].size);
    size_t most = facts->max_workgroup_size;
    switch (name) {
    case CL_DEVICE_NAME: return answer_name(query, facts);
    case CL_DEVICE_PLATFORM: return ANSWER(query, cl_platform_id, the_platform());
    case CL_DEVICE_MAX_COMPUTE_UNITS: return ANSWER(query, cl_uint, facts->compute_units);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return ANSWER(query, size_t, most, most, most);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(query, cl_ulong, facts->memory_bytes);
    case CL_DEVICE_LOCAL_MEM_SIZE: return ANSWER(query, cl_ulong, facts->local_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(query, cl_ulong, facts->max_buffer_bytes);
    default: return CL_INVALID_VALUE;
    }
}
