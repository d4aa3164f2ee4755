// Building, compiling and linking. Each is complete when its call returns.
#include "programs/opencl/platform.h"
#include "programs/opencl/program.h"

#include <stdlib.h>
#include <string.h>

// What the three calls have in common.
typedef struct {
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    ProgramNotify *notify;
    void *data;
    cl_int bad_options, bad_code; // the call's errors
} Build;

static cl_int check_build(const Build *build)
{
    if (build->data && !build->notify)
        return CL_INVALID_VALUE;
    return platform_check_devices(build->device_count, build->devices);
}

static cl_int check_rebuild(const Build *build, cl_program program)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    cl_int status = check_build(build);
    return !status && program->kernel_count ? CL_INVALID_OPERATION : status;
}

static void deliver(const Callback *callback)
{
    ((ProgramNotify *)callback->function)(callback->subject, callback->data);
    LOCK_DRIVER();
    object_drop(callback->subject);
}

// Takes the log.
static cl_int finish(const Build *build, cl_program program, DeviceStatus status, char *log)
{
    program->status = status == DEVICE_OK ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    free(program->log);
    program->log = log;
    free(program->options);
    if (!(program->options = strdup(build->options ? build->options : "")))
        return CL_OUT_OF_HOST_MEMORY;
    if (build->notify) {
        Callback *callback =
            callback_new((Callback){deliver, (void (*)(void))build->notify, program, build->data});
        if (!callback)
            return CL_OUT_OF_HOST_MEMORY;
        object_hold(program);
        callback_post(callback);
    }
    switch (status) {
    case DEVICE_OK: return CL_SUCCESS;
    case DEVICE_BAD_OPTIONS: return build->bad_options;
    case DEVICE_NO_MEMORY:
    case DEVICE_LOST: return CL_OUT_OF_RESOURCES;
    default: return build->bad_code;
    }
}

static cl_int compile(const Build *build, cl_program program, const DeviceSource *source)
{
    DeviceProgram *code;
    char *log;
    DeviceStatus status = device_build(source, &code, &log);
    program_set_code(program, code,
                     source->is_part ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT
                                     : CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    return finish(build, program, status, log);
}

// If it fails, the program keeps the code that it had.
static cl_int link_parts(const Build *build, cl_program program, DeviceProgram *const *parts,
                         size_t count, bool is_library)
{
    DeviceProgram *code;
    char *log;
    DeviceStatus status = device_link(parts, count, is_library, &code, &log);
    if (code)
        program_set_code(program, code,
                         is_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                    : CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    return finish(build, program, status, log);
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                      const char *options, ProgramNotify *notify, void *data)
{
    Build build = {device_count,
                   devices,
                   options,
                   notify,
                   data,
                   .bad_options = CL_INVALID_BUILD_OPTIONS,
                   .bad_code = CL_BUILD_PROGRAM_FAILURE};
    LOCK_DRIVER();
    cl_int status = check_rebuild(&build, program);
    if (status)
        return status;
    if (program->source)
        return compile(&build, program, &(DeviceSource){program->source, options});
    if (!program->code)
        return CL_INVALID_OPERATION;
    return program->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE
               ? finish(&build, program, DEVICE_OK, NULL)
               : link_parts(&build, program, &program->code, 1, false);
}

cl_int clCompileProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                        const char *options, cl_uint count, const cl_program *headers,
                        const char **names, ProgramNotify *notify, void *data)
{
    Build build = {device_count,
                   devices,
                   options,
                   notify,
                   data,
                   .bad_options = CL_INVALID_COMPILER_OPTIONS,
                   .bad_code = CL_COMPILE_PROGRAM_FAILURE};
    LOCK_DRIVER();
    cl_int status = check_rebuild(&build, program);
    if (status)
        return status;
    if (!api_is_list(count, headers) || !api_is_list(count, names))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(headers[i], OBJECT_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!names[i] || !headers[i]->source)
            return CL_INVALID_VALUE;
    }
    if (!program->source)
        return CL_INVALID_OPERATION;
    DeviceHeader *list = calloc((size_t)count + 1, sizeof *list);
    if (!list)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < count; i++)
        list[i] = (DeviceHeader){names[i], headers[i]->source};
    status = compile(&build, program, &(DeviceSource){program->source, options, list, count, true});
    free(list);
    return status;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

// These allow the linker to be less exact, and it need not be.
static bool is_link_permission(const char *text, size_t length)
{
    static const char *const permissions[] = {
        "-cl-denorms-are-zero", "-cl-no-signed-zeros",   "-cl-no-signed-zeroes",
        "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations",
    };
    for (size_t i = 0; i < sizeof permissions / sizeof *permissions; i++)
        if (is_word(text, length, permissions[i]))
            return true;
    return false;
}

static bool read_link_options(const char *text, bool *is_library)
{
    const char *spaces = " \t\r\n";
    bool needs_library = false;
    *is_library = false;
    for (size_t length; text && *(text += strspn(text, spaces)); text += length) {
        length = strcspn(text, spaces);
        if (is_word(text, length, "-create-library"))
            *is_library = true;
        else if (is_word(text, length, "-enable-link-options"))
            needs_library = true;
        else if (!is_link_permission(text, length))
            return false;
    }
    return *is_library || !needs_library;
}

static cl_int check_inputs(cl_uint count, const cl_program *inputs)
{
    if (!count || !inputs)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(inputs[i], OBJECT_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!inputs[i]->code || inputs[i]->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
            return CL_INVALID_OPERATION;
    }
    return CL_SUCCESS;
}

// A link that fails gives a program too, which has the log.
cl_program clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                         const char *options, cl_uint count, const cl_program *inputs,
                         ProgramNotify *notify, void *data, cl_int *error)
{
    Build build = {device_count,
                   devices,
                   options,
                   notify,
                   data,
                   .bad_options = CL_INVALID_LINKER_OPTIONS,
                   .bad_code = CL_LINK_PROGRAM_FAILURE};
    LOCK_DRIVER();
    if (!object_is(context, OBJECT_CONTEXT))
        return api_failure(CL_INVALID_CONTEXT, error);
    cl_int status = check_build(&build);
    if (status || (status = check_inputs(count, inputs)))
        return api_failure(status, error);
    bool is_library;
    if (!read_link_options(options, &is_library))
        return api_failure(CL_INVALID_LINKER_OPTIONS, error);
    DeviceProgram **parts = calloc(count, sizeof *parts);
    cl_program program = parts ? program_new(context) : NULL;
    for (cl_uint i = 0; program && i < count; i++)
        parts[i] = inputs[i]->code;
    status =
        program ? link_parts(&build, program, parts, count, is_library) : CL_OUT_OF_HOST_MEMORY;
    free((void *)parts);
    if (error)
        *error = status;
    return program;
}
