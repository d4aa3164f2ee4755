// The calls that are not supported. Each says so by name, and returns an error.
#include "programs/opencl/program.h"

// A row gives only the types of a call's parameters.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wc23-extensions"
#endif

#define REFUSE(name, status, ...)                                                                  \
    cl_int name(__VA_ARGS__)                                                                       \
    {                                                                                              \
        device_refuse(#name);                                                                      \
        return status;                                                                             \
    }

#define REFUSE_TO_MAKE(name, Made, status, ...)                                                    \
    Made name(__VA_ARGS__, cl_int *error)                                                          \
    {                                                                                              \
        device_refuse(#name);                                                                      \
        return api_failure(status, error);                                                         \
    }

typedef void NativeKernel(void *arguments);
typedef void SvmFree(cl_command_queue queue, cl_uint count, void **pointers, void *data);
typedef void ContextDestructor(cl_context context, void *data);

// Images and samplers
REFUSE_TO_MAKE(clCreateImage2D, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags,
               const cl_image_format *, size_t, size_t, size_t, void *)
REFUSE_TO_MAKE(clCreateImage3D, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags,
               const cl_image_format *, size_t, size_t, size_t, size_t, size_t, void *)
REFUSE(clGetImageInfo, CL_INVALID_MEM_OBJECT, cl_mem, cl_image_info, size_t, void *, size_t *)
REFUSE_TO_MAKE(clCreateSampler, cl_sampler, CL_INVALID_OPERATION, cl_context, cl_bool,
               cl_addressing_mode, cl_filter_mode)
REFUSE(clRetainSampler, CL_INVALID_SAMPLER, cl_sampler)
REFUSE(clReleaseSampler, CL_INVALID_SAMPLER, cl_sampler)
REFUSE(clGetSamplerInfo, CL_INVALID_SAMPLER, cl_sampler, cl_sampler_info, size_t, void *, size_t *)
REFUSE(clEnqueueReadImage, CL_INVALID_OPERATION, cl_command_queue, cl_mem, cl_bool, const size_t *,
       const size_t *, size_t, size_t, void *, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueWriteImage, CL_INVALID_OPERATION, cl_command_queue, cl_mem, cl_bool, const size_t *,
       const size_t *, size_t, size_t, const void *, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueCopyImage, CL_INVALID_OPERATION, cl_command_queue, cl_mem, cl_mem, const size_t *,
       const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueCopyImageToBuffer, CL_INVALID_OPERATION, cl_command_queue, cl_mem, cl_mem,
       const size_t *, const size_t *, size_t, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueCopyBufferToImage, CL_INVALID_OPERATION, cl_command_queue, cl_mem, cl_mem, size_t,
       const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
REFUSE_TO_MAKE(clEnqueueMapImage, void *, CL_INVALID_OPERATION, cl_command_queue, cl_mem, cl_bool,
               cl_map_flags, const size_t *, const size_t *, size_t *, size_t *, cl_uint,
               const cl_event *, cl_event *)
REFUSE_TO_MAKE(clCreateImage, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags,
               const cl_image_format *, const cl_image_desc *, void *)
REFUSE(clEnqueueFillImage, CL_INVALID_OPERATION, cl_command_queue, cl_mem, const void *,
       const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
REFUSE_TO_MAKE(clCreateSamplerWithProperties, cl_sampler, CL_INVALID_OPERATION, cl_context,
               const cl_sampler_properties *)
REFUSE_TO_MAKE(clCreateImageWithProperties, cl_mem, CL_INVALID_OPERATION, cl_context,
               const cl_mem_properties *, cl_mem_flags, const cl_image_format *,
               const cl_image_desc *, void *)

// OpenGL and EGL
REFUSE_TO_MAKE(clCreateFromGLBuffer, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags,
               cl_GLuint)
REFUSE_TO_MAKE(clCreateFromGLTexture2D, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags,
               cl_GLenum, cl_GLint, cl_GLuint)
REFUSE_TO_MAKE(clCreateFromGLTexture3D, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags,
               cl_GLenum, cl_GLint, cl_GLuint)
REFUSE_TO_MAKE(clCreateFromGLRenderbuffer, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags,
               cl_GLuint)
REFUSE(clGetGLObjectInfo, CL_INVALID_OPERATION, cl_mem, cl_gl_object_type *, cl_GLuint *)
REFUSE(clGetGLTextureInfo, CL_INVALID_OPERATION, cl_mem, cl_gl_texture_info, size_t, void *,
       size_t *)
REFUSE(clEnqueueAcquireGLObjects, CL_INVALID_OPERATION, cl_command_queue, cl_uint, const cl_mem *,
       cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueReleaseGLObjects, CL_INVALID_OPERATION, cl_command_queue, cl_uint, const cl_mem *,
       cl_uint, const cl_event *, cl_event *)
REFUSE(clGetGLContextInfoKHR, CL_INVALID_OPERATION, const cl_context_properties *,
       cl_gl_context_info, size_t, void *, size_t *)
REFUSE_TO_MAKE(clCreateEventFromGLsyncKHR, cl_event, CL_INVALID_OPERATION, cl_context, cl_GLsync)
REFUSE_TO_MAKE(clCreateFromGLTexture, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags,
               cl_GLenum, cl_GLint, cl_GLuint)
REFUSE_TO_MAKE(clCreateFromEGLImageKHR, cl_mem, CL_INVALID_OPERATION, cl_context, CLeglDisplayKHR,
               CLeglImageKHR, cl_mem_flags, const cl_egl_image_properties_khr *)
REFUSE(clEnqueueAcquireEGLObjectsKHR, CL_INVALID_OPERATION, cl_command_queue, cl_uint,
       const cl_mem *, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueReleaseEGLObjectsKHR, CL_INVALID_OPERATION, cl_command_queue, cl_uint,
       const cl_mem *, cl_uint, const cl_event *, cl_event *)
REFUSE_TO_MAKE(clCreateEventFromEGLSyncKHR, cl_event, CL_INVALID_OPERATION, cl_context,
               CLeglSyncKHR, CLeglDisplayKHR)

// Other optional parts of OpenCL 1
REFUSE(clSetCommandQueueProperty, CL_INVALID_OPERATION, cl_command_queue,
       cl_command_queue_properties, cl_bool, cl_command_queue_properties *)
REFUSE(clEnqueueNativeKernel, CL_INVALID_OPERATION, cl_command_queue, NativeKernel *, void *,
       size_t, cl_uint, const cl_mem *, const void **, cl_uint, const cl_event *, cl_event *)
REFUSE(clCreateSubDevicesEXT, CL_INVALID_VALUE, cl_device_id,
       const cl_device_partition_property_ext *, cl_uint, cl_device_id *, cl_uint *)
REFUSE(clRetainDeviceEXT, CL_INVALID_OPERATION, cl_device_id)
REFUSE(clReleaseDeviceEXT, CL_INVALID_OPERATION, cl_device_id)
REFUSE(clCreateSubDevices, CL_INVALID_VALUE, cl_device_id, const cl_device_partition_property *,
       cl_uint, cl_device_id *, cl_uint *)
REFUSE_TO_MAKE(clCreateProgramWithBuiltInKernels, cl_program, CL_INVALID_VALUE, cl_context, cl_uint,
               const cl_device_id *, const char *)

// OpenCL 2 and 3
REFUSE_TO_MAKE(clCreatePipe, cl_mem, CL_INVALID_OPERATION, cl_context, cl_mem_flags, cl_uint,
               cl_uint, const cl_pipe_properties *)
REFUSE(clGetPipeInfo, CL_INVALID_MEM_OBJECT, cl_mem, cl_pipe_info, size_t, void *, size_t *)
REFUSE(clEnqueueSVMFree, CL_INVALID_OPERATION, cl_command_queue, cl_uint, void **, SvmFree *,
       void *, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueSVMMemcpy, CL_INVALID_OPERATION, cl_command_queue, cl_bool, void *, const void *,
       size_t, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueSVMMemFill, CL_INVALID_OPERATION, cl_command_queue, void *, const void *, size_t,
       size_t, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueSVMMap, CL_INVALID_OPERATION, cl_command_queue, cl_bool, cl_map_flags, void *,
       size_t, cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueSVMUnmap, CL_INVALID_OPERATION, cl_command_queue, void *, cl_uint, const cl_event *,
       cl_event *)
REFUSE(clSetKernelArgSVMPointer, CL_INVALID_OPERATION, cl_kernel, cl_uint, const void *)
REFUSE(clSetKernelExecInfo, CL_INVALID_OPERATION, cl_kernel, cl_kernel_exec_info, size_t,
       const void *)
REFUSE(clGetKernelSubGroupInfoKHR, CL_INVALID_OPERATION, cl_kernel, cl_device_id,
       cl_kernel_sub_group_info, size_t, const void *, size_t, void *, size_t *)
REFUSE_TO_MAKE(clCloneKernel, cl_kernel, CL_INVALID_OPERATION, cl_kernel)
REFUSE_TO_MAKE(clCreateProgramWithIL, cl_program, CL_INVALID_OPERATION, cl_context, const void *,
               size_t)
REFUSE(clEnqueueSVMMigrateMem, CL_INVALID_OPERATION, cl_command_queue, cl_uint, const void **,
       const size_t *, cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *)
REFUSE(clGetDeviceAndHostTimer, CL_INVALID_OPERATION, cl_device_id, cl_ulong *, cl_ulong *)
REFUSE(clGetHostTimer, CL_INVALID_OPERATION, cl_device_id, cl_ulong *)
REFUSE(clGetKernelSubGroupInfo, CL_INVALID_OPERATION, cl_kernel, cl_device_id,
       cl_kernel_sub_group_info, size_t, const void *, size_t, void *, size_t *)
REFUSE(clSetDefaultDeviceCommandQueue, CL_INVALID_OPERATION, cl_context, cl_device_id,
       cl_command_queue)
REFUSE(clSetProgramReleaseCallback, CL_INVALID_OPERATION, cl_program, ProgramNotify *, void *)
REFUSE(clSetProgramSpecializationConstant, CL_INVALID_OPERATION, cl_program, cl_uint, size_t,
       const void *)
REFUSE_TO_MAKE(clCreateBufferWithProperties, cl_mem, CL_INVALID_OPERATION, cl_context,
               const cl_mem_properties *, cl_mem_flags, size_t, void *)
REFUSE(clSetContextDestructorCallback, CL_INVALID_OPERATION, cl_context, ContextDestructor *,
       void *)

void *clSVMAlloc(cl_context, cl_svm_mem_flags, size_t, cl_uint)
{
    device_refuse("clSVMAlloc");
    return NULL;
}

void clSVMFree(cl_context, void *)
{
    device_refuse("clSVMFree");
}
