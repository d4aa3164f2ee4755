#include "programs/opencl/kernel.h"

#include "programs/opencl/buffer.h"
#include "programs/opencl/platform.h"
#include "programs/opencl/program.h"
#include "programs/opencl/query.h"

#include <stdlib.h>
#include <string.h>

static void clear_kernel(void *object)
{
    cl_kernel kernel = object;
    free(kernel->arguments);
    free(kernel->bytes);
    kernel->program->kernel_count--;
    object_drop(kernel->program);
}

static cl_kernel kernel_new(cl_program program, size_t index, cl_int *error)
{
    cl_kernel kernel =
        object_new(OBJECT_KERNEL, sizeof *kernel, program->object.context, clear_kernel);
    if (!kernel)
        return api_failure(CL_OUT_OF_HOST_MEMORY, error);
    kernel->program = object_hold(program);
    program->kernel_count++;
    kernel->name = program->code->kernels[index];
    if ((kernel->code = program_kernel(program, index)) &&
        (kernel->arguments = calloc(kernel->code->parameter_count + 1, sizeof(KernelArgument))) &&
        (kernel->bytes = calloc((size_t)kernel->code->facts.arguments_size + 1, 1)))
        return api_success(kernel, error);
    cl_int status = kernel->code ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES;
    object_unref(kernel);
    return api_failure(status, error);
}

static cl_int check_program(cl_program program)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    return program_is_executable(program) ? CL_SUCCESS : CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    LOCK_DRIVER();
    cl_int status = check_program(program);
    if (status || !name)
        return api_failure(status ? status : CL_INVALID_VALUE, error);
    for (size_t i = 0; i < program->code->kernel_count; i++)
        if (strcmp(program->code->kernels[i], name) == 0)
            return kernel_new(program, i, error);
    return api_failure(CL_INVALID_KERNEL_NAME, error);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                cl_uint *count)
{
    LOCK_DRIVER();
    cl_int status = check_program(program);
    if (status)
        return status;
    const DeviceProgram *code = program->code;
    if (kernels && room < code->kernel_count)
        return CL_INVALID_VALUE;
    for (size_t i = 0; kernels && i < code->kernel_count; i++) {
        if (!(kernels[i] = kernel_new(program, i, &status))) {
            while (i > 0)
                object_unref(kernels[--i]);
            return status;
        }
    }
    if (count)
        *count = code->kernel_count;
    return CL_SUCCESS;
}

static cl_int set_value(uint8_t *bytes, size_t wanted, size_t size, const void *value)
{
    if (size != wanted)
        return CL_INVALID_ARG_SIZE;
    if (!value)
        return CL_INVALID_ARG_VALUE;
    memcpy(bytes, value, size);
    return CL_SUCCESS;
}

static cl_int set_buffer(cl_kernel kernel, KernelArgument *argument, uint8_t *bytes, size_t size,
                         const void *value)
{
    if (size != sizeof(cl_mem))
        return CL_INVALID_ARG_SIZE;
    cl_mem buffer = NULL;
    if (value)
        memcpy((void *)&buffer, value, size);
    if (buffer &&
        (!object_is(buffer, OBJECT_BUFFER) || buffer->object.context != kernel->object.context))
        return CL_INVALID_MEM_OBJECT;
    argument->buffer = buffer;
    memcpy(bytes, &(uint64_t){buffer ? buffer->memory.address : 0}, sizeof(uint64_t));
    return CL_SUCCESS;
}

// A size beyond the device's is an error only in the launch.
static cl_int set_local(KernelArgument *argument, uint8_t *bytes, size_t size, const void *value)
{
    if (!size)
        return CL_INVALID_ARG_SIZE;
    if (value)
        return CL_INVALID_ARG_VALUE;
    argument->local_size = size < UINT32_MAX ? size : UINT32_MAX;
    memcpy(bytes, &(uint32_t){argument->local_size}, sizeof(uint32_t));
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    LOCK_DRIVER();
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->code->parameter_count)
        return CL_INVALID_ARG_INDEX;
    const ParameterFacts *facts = &kernel->code->parameters[index].facts;
    KernelArgument *argument = &kernel->arguments[index];
    uint8_t *bytes = kernel->bytes + facts->offset;
    cl_int status = CL_INVALID_ARG_VALUE;
    switch (facts->kind) {
    case PARAMETER_VALUE: status = set_value(bytes, facts->size, size, value); break;
    case PARAMETER_GLOBAL:
    case PARAMETER_CONSTANT: status = set_buffer(kernel, argument, bytes, size, value); break;
    case PARAMETER_LOCAL: status = set_local(argument, bytes, size, value); break;
    case PARAMETER_OPAQUE: device_refuse("clSetKernelArg with an image or a sampler"); break;
    }
    argument->is_set |= status == CL_SUCCESS;
    return status;
}

size_t kernel_max_workgroup_size(cl_kernel kernel)
{
    const KernelFacts *facts = &kernel->code->facts;
    if (facts->required_size[0] || facts->max_workgroup_size < DEFAULT_MAX_WORKGROUP_SIZE)
        return facts->max_workgroup_size;
    return DEFAULT_MAX_WORKGROUP_SIZE;
}

cl_ulong kernel_local_bytes(cl_kernel kernel)
{
    cl_ulong bytes = kernel->code->facts.local_bytes;
    for (size_t i = 0; i < kernel->code->parameter_count; i++)
        bytes += kernel->arguments[i].local_size;
    return bytes;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t room, void *value,
                       size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    Query query = {room, value, size};
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return answer_text(query, kernel->name);
    case CL_KERNEL_NUM_ARGS: return ANSWER(query, cl_uint, kernel->code->parameter_count);
    case CL_KERNEL_REFERENCE_COUNT: return ANSWER(query, cl_uint, kernel->object.references);
    case CL_KERNEL_CONTEXT: return ANSWER(query, cl_context, kernel->object.context);
    case CL_KERNEL_PROGRAM: return ANSWER(query, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES: return answer_text(query, kernel->code->attributes);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t room, void *value,
                                size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (device && device != the_device())
        return CL_INVALID_DEVICE;
    Query query = {room, value, size};
    const KernelFacts *facts = &kernel->code->facts;
    const uint32_t *required = facts->required_size;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return ANSWER(query, size_t, kernel_max_workgroup_size(kernel));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return ANSWER(query, size_t, required[0], required[1], required[2]);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(query, size_t, facts->wave_size);
    case CL_KERNEL_LOCAL_MEM_SIZE: return ANSWER(query, cl_ulong, kernel_local_bytes(kernel));
    case CL_KERNEL_PRIVATE_MEM_SIZE: return ANSWER(query, cl_ulong, facts->private_bytes);
    default: return CL_INVALID_VALUE;
    }
}

static cl_kernel_arg_address_qualifier address_qualifier(const DeviceParameter *parameter)
{
    switch (parameter->facts.kind) {
    case PARAMETER_GLOBAL: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case PARAMETER_CONSTANT: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case PARAMETER_LOCAL: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    }
}

static cl_kernel_arg_type_qualifier type_qualifier(const DeviceParameter *parameter)
{
    return (parameter->facts.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (parameter->facts.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (parameter->facts.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t room,
                          void *value, size_t *size)
{
    LOCK_DRIVER();
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->code->parameter_count)
        return CL_INVALID_ARG_INDEX;
    const DeviceParameter *parameter = &kernel->code->parameters[index];
    if (!*parameter->type || (name == CL_KERNEL_ARG_NAME && !*parameter->name) ||
        parameter->facts.kind == PARAMETER_OPAQUE)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    Query query = {room, value, size};
    switch (name) {
    case CL_KERNEL_ARG_NAME: return answer_text(query, parameter->name);
    case CL_KERNEL_ARG_TYPE_NAME: return answer_text(query, parameter->type);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_address_qualifier, address_qualifier(parameter));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_access_qualifier, CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_type_qualifier, type_qualifier(parameter));
    default: return CL_INVALID_VALUE;
    }
}
