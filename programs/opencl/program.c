#include "programs/opencl/program.h"

#include "programs/opencl/platform.h"
#include "programs/opencl/query.h"

#include <stdlib.h>
#include <string.h>

// The binary of an executable is the device's own. The others start with a line that tells which
// they are.
static const char *binary_heading(cl_program_binary_type type)
{
    switch (type) {
    case CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT: return "wavesim object\n";
    case CL_PROGRAM_BINARY_TYPE_LIBRARY: return "wavesim library\n";
    default: return "";
    }
}

void program_set_code(cl_program program, DeviceProgram *code, cl_program_binary_type type)
{
    for (size_t i = 0; program->kernels && i < program->code->kernel_count; i++)
        device_kernel_free(program->kernels[i]);
    free((void *)program->kernels);
    program->kernels = NULL;
    device_unload(program->code);
    free(program->binary);
    program->binary = NULL;
    program->binary_size = 0;
    program->code = code;
    program->type = code ? type : CL_PROGRAM_BINARY_TYPE_NONE;
}

static void clear_program(void *object)
{
    cl_program program = object;
    program_set_code(program, NULL, CL_PROGRAM_BINARY_TYPE_NONE);
    free(program->source);
    free(program->options);
    free(program->log);
}

cl_program program_new(cl_context context)
{
    cl_program program = object_new(OBJECT_PROGRAM, sizeof *program, context, clear_program);
    if (program)
        program->status = CL_BUILD_NONE;
    return program;
}

bool program_is_executable(cl_program program)
{
    return program->status == CL_BUILD_SUCCESS &&
           program->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

// Libraries make a kernel object for each launch.
const DeviceKernel *program_kernel(cl_program program, size_t index)
{
    const DeviceProgram *code = program->code;
    if (!program->kernels && !(program->kernels = calloc(code->kernel_count, sizeof(void *))))
        return NULL;
    if (!program->kernels[index])
        device_kernel(code, code->kernels[index], &program->kernels[index]);
    return program->kernels[index];
}

// Programs often count the zero that ends a string.
static size_t length_of(const char **strings, const size_t *lengths, cl_uint i)
{
    return lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error)
{
    LOCK_DRIVER();
    if (!object_is(context, OBJECT_CONTEXT))
        return api_failure(CL_INVALID_CONTEXT, error);
    if (!count || !strings)
        return api_failure(CL_INVALID_VALUE, error);
    size_t total = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return api_failure(CL_INVALID_VALUE, error);
        total += length_of(strings, lengths, i);
    }
    char *end = calloc(total + 1, 1);
    cl_program program = end ? program_new(context) : NULL;
    if (!program) {
        free(end);
        return api_failure(CL_OUT_OF_HOST_MEMORY, error);
    }
    program->source = end;
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], length_of(strings, lengths, i));
    return api_success(program, error);
}

static cl_program_binary_type type_of_binary(const unsigned char *binary, size_t size)
{
    const cl_program_binary_type types[] = {CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                                            CL_PROGRAM_BINARY_TYPE_LIBRARY};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const char *heading = binary_heading(types[i]);
        if (size >= strlen(heading) && memcmp(binary, heading, strlen(heading)) == 0)
            return types[i];
    }
    return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

static cl_int load_binary(cl_program program, const unsigned char *binary, size_t size)
{
    if (!binary || !size)
        return CL_INVALID_VALUE;
    cl_program_binary_type type = type_of_binary(binary, size);
    size_t heading = strlen(binary_heading(type));
    DeviceProgram *code;
    DeviceStatus status = device_load(binary + heading, size - heading, &code, &program->log);
    program_set_code(program, code, type);
    if (status == DEVICE_NO_MEMORY || status == DEVICE_LOST)
        return CL_OUT_OF_RESOURCES;
    return status == DEVICE_OK ? CL_SUCCESS : CL_INVALID_BINARY;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint device_count,
                                     const cl_device_id *devices, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *statuses,
                                     cl_int *error)
{
    LOCK_DRIVER();
    if (!object_is(context, OBJECT_CONTEXT))
        return api_failure(CL_INVALID_CONTEXT, error);
    if (!device_count || !devices || !sizes || !binaries)
        return api_failure(CL_INVALID_VALUE, error);
    if (device_count > 1 || devices[0] != the_device())
        return api_failure(CL_INVALID_DEVICE, error);
    cl_program program = program_new(context);
    if (!program)
        return api_failure(CL_OUT_OF_HOST_MEMORY, error);
    cl_int status = load_binary(program, binaries[0], sizes[0]);
    if (statuses)
        statuses[0] = status;
    if (status == CL_SUCCESS)
        return api_success(program, error);
    object_unref(program);
    return api_failure(status, error);
}

static cl_int answer_binary(Query query, cl_program program, bool is_size)
{
    if (program->code && !program->binary &&
        device_binary(program->code, &program->binary, &program->binary_size) != DEVICE_OK)
        return CL_OUT_OF_RESOURCES;
    const char *heading = binary_heading(program->type);
    if (is_size)
        return ANSWER(query, size_t, strlen(heading) + program->binary_size);
    cl_int status = answer_size(query, sizeof(unsigned char *));
    unsigned char *to = status == CL_SUCCESS && query.value ? *(unsigned char **)query.value : NULL;
    if (to && program->binary)
        memcpy(mempcpy(to, heading, strlen(heading)), program->binary, program->binary_size);
    return status;
}

static cl_int answer_kernel_names(Query query, const DeviceProgram *code)
{
    size_t size = !code->kernel_count;
    for (size_t i = 0; i < code->kernel_count; i++)
        size += strlen(code->kernels[i]) + 1;
    cl_int status = answer_size(query, size);
    if (status || !query.value)
        return status;
    char *end = query.value;
    *end = '\0';
    for (size_t i = 0; i < code->kernel_count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), code->kernels[i]);
    return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void *value,
                        size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if ((name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES) &&
        !program_is_executable(program))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    Query query = {room, value, size};
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return ANSWER(query, cl_uint, program->object.references);
    case CL_PROGRAM_CONTEXT: return ANSWER(query, cl_context, program->object.context);
    case CL_PROGRAM_NUM_DEVICES: return ANSWER(query, cl_uint, 1);
    case CL_PROGRAM_DEVICES: return ANSWER(query, cl_device_id, the_device());
    case CL_PROGRAM_SOURCE: return answer_text(query, program->source);
    case CL_PROGRAM_BINARY_SIZES: return answer_binary(query, program, true);
    case CL_PROGRAM_BINARIES: return answer_binary(query, program, false);
    case CL_PROGRAM_NUM_KERNELS: return ANSWER(query, size_t, program->code->kernel_count);
    case CL_PROGRAM_KERNEL_NAMES: return answer_kernel_names(query, program->code);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t room, void *value, size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (device != the_device())
        return CL_INVALID_DEVICE;
    Query query = {room, value, size};
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return ANSWER(query, cl_build_status, program->status);
    case CL_PROGRAM_BUILD_OPTIONS: return answer_text(query, program->options);
    case CL_PROGRAM_BUILD_LOG: return answer_text(query, program->log);
    case CL_PROGRAM_BINARY_TYPE: return ANSWER(query, cl_program_binary_type, program->type);
    default: return CL_INVALID_VALUE;
    }
}
