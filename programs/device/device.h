// wavesim as a GPU, for the OpenCL and HIP libraries. The simulator runs in `wavesim exec`, so
// nothing that goes wrong in it can end the application. Only the C library is used here.
//
// Any thread may call these. Each call is complete when it returns, and they take turns. The first
// connects. After fork(), a child starts afresh, and what its parent made is DEVICE_LOST or
// DEVICE_NOT_FOUND to it.
#ifndef PROGRAMS_DEVICE_DEVICE_H
#define PROGRAMS_DEVICE_DEVICE_H

#include "programs/protocol/calls.h"

#include <stddef.h>

// The GPU is that of --mcpu, else that of the first device_choose_target before this, else gfx900.
DeviceStatus device_describe(DeviceFacts *facts);

// Tells the user, once for each text, that something is not supported: "clCreateImage", or
// "hipMemcpy3D with an array". The caller then returns its API's error.
void device_refuse(const char *what);

// The same for a mistake that the application may overlook, such as a launch that is not made.
void device_warn(const char *text);

typedef struct {
    uint64_t address; // as kernels see it; never 0
    uint64_t size;
    uint8_t *bytes; // as the application does; the same as `address` for host and managed memory
    MemoryKind kind;
} DeviceBuffer;

// It holds zeros. `size` is not 0. A kernel's store to one that is `read_only` is an error.
DeviceStatus device_allocate(uint64_t size, MemoryKind kind, bool read_only, DeviceBuffer *buffer);
// Takes the address of a buffer's start.
DeviceStatus device_release(uint64_t address);
// The buffer that has the byte at an address.
bool device_find(uint64_t address, DeviceBuffer *buffer);
// Of the buffers that are allocated.
uint64_t device_used_bytes(void);

// Which of a fat binary's targets to load, each such as "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-".
DeviceStatus device_choose_target(const char *const *targets, size_t count, size_t *chosen);

typedef struct {
    char *name; // its symbol
    DeviceBuffer buffer;
} DeviceVariable;

// Nothing in it changes until device_unload.
typedef struct {
    uint64_t number;
    char **kernels; // their symbols
    size_t kernel_count;
    DeviceVariable *variables; // only machine code has any
    size_t variable_count;
} DeviceProgram;

typedef struct {
    const char *name, *text;
} DeviceHeader;

typedef struct {
    const char *text;    // OpenCL C
    const char *options; // as clBuildProgram takes them; may be NULL
    const DeviceHeader *headers;
    size_t header_count;
    bool is_part; // it is to be linked, so it may call what it does not define
} DeviceSource;

// These set *log, which the caller frees, whether they succeed or not. It may be NULL.
DeviceStatus device_build(const DeviceSource *source, DeviceProgram **program, char **log);
DeviceStatus device_link(DeviceProgram *const *parts, size_t count, bool is_part,
                         DeviceProgram **program, char **log);
// Takes a code object, LLVM IR, or what device_binary gave.
DeviceStatus device_load(const void *binary, size_t size, DeviceProgram **program, char **log);

// The caller frees *binary.
DeviceStatus device_binary(const DeviceProgram *program, void **binary, size_t *size);
// Its kernels can be launched no more. Takes NULL too.
void device_unload(DeviceProgram *program);

typedef struct {
    ParameterFacts facts;
    char *name, *type; // as in OpenCL's argument queries; empty if the code does not say
} DeviceParameter;

typedef struct {
    uint64_t number;
    KernelFacts facts;
    char *attributes; // as CL_KERNEL_ATTRIBUTES has them
    DeviceParameter *parameters;
    size_t parameter_count;
} DeviceKernel;

DeviceStatus device_kernel(const DeviceProgram *program, const char *symbol, DeviceKernel **kernel);
void device_kernel_free(DeviceKernel *kernel);

// Runs a kernel to its end, and writes what it prints to standard output. `arguments` has
// `facts.arguments_size` bytes. An error that a GPU would not notice, such as an access out of
// bounds, goes to the report and gives DEVICE_OK.
DeviceStatus device_launch(const DeviceKernel *kernel, const LaunchShape *shape,
                           const void *arguments);

#endif
