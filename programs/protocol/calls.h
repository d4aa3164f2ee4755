// What the libraries in an application ask of `wavesim exec`, over a Unix socket. Each call is one
// message, and its answer another, whose code is a DeviceStatus. Both sides are of one build.
#ifndef PROGRAMS_PROTOCOL_CALLS_H
#define PROGRAMS_PROTOCOL_CALLS_H

#include <stdbool.h>
#include <stdint.h>

// The variable of the environment that has the socket's path.
#define SOCKET_VARIABLE "WAVESIM_SOCKET"

// On a new connection the server first sends a descriptor of all device memory, which both sides
// map. A buffer's `offset` is where it lies in that.
//
// A list is its length and then its items. A buffer is its address, offset and size. A program is
// its number, a list of its kernels' names, and a list of its variables, each a name and a buffer.
typedef enum {
    CALL_DESCRIBE, // -> the bytes of DeviceFacts
    CALL_REFUSE,   // what is not supported ->
    CALL_WARN,     // text ->
    CALL_ALLOCATE, // size, MemoryKind, whether it is read-only -> buffer
    CALL_RELEASE,  // address ->
    CALL_CHOOSE,   // list of targets -> position
    // These three answer with a log and, if they succeed, a program.
    CALL_BUILD,  // source, options, list of headers (name, text), whether it is to be linked
    CALL_LINK,   // list of programs' numbers, whether it is to be linked again
    CALL_LOAD,   // bytes
    CALL_BINARY, // program's number -> bytes
    CALL_UNLOAD, // program's number ->
    // Program's number, name -> number, the bytes of KernelFacts, attributes, and a list of the
    // parameters, each the bytes of ParameterFacts, a name and a type.
    CALL_KERNEL,
    CALL_LAUNCH, // kernel's number, the bytes of LaunchShape, arguments -> what it printed
    CALL_COUNT,
} Call;

typedef enum {
    DEVICE_OK,
    DEVICE_LOST,        // there is no `wavesim exec`, or it has ended
    DEVICE_NO_MEMORY,   // on either side
    DEVICE_NOT_FOUND,   // no such buffer, program or kernel; no target that is modelled
    DEVICE_BAD_OPTIONS, // of a build
    DEVICE_BAD_CODE,    // it does not compile, link or load
    DEVICE_BAD_SHAPE,   // the kernel or the GPU does not take such a launch
    DEVICE_NO_ROOM,     // a workgroup needs more local memory than the GPU has
    DEVICE_TRAPPED,     // the kernel trapped, failed an assertion, or could not go on from an error
    DEVICE_UNFINISHED,  // the simulator could not go on
} DeviceStatus;

typedef enum {
    MEMORY_DEVICE,
    MEMORY_HOST, // this and the next: the application can use the device's address too
    MEMORY_MANAGED,
    MEMORY_VARIABLE, // it comes and goes with its program
} MemoryKind;

typedef struct {
    char gpu[16];     // "gfx900"
    char version[16]; // of wavesim
    uint32_t gfx;     // 0x900
    uint32_t wave_size;
    uint32_t compute_units; // --jobs
    uint32_t max_workgroup_size;
    uint64_t local_bytes, memory_bytes, max_buffer_bytes;
} DeviceFacts;

typedef struct {
    uint32_t arguments_size; // in bytes, without the hidden ones
    uint32_t max_workgroup_size;
    uint32_t required_size[3]; // zeros if any size will do
    uint32_t wave_size;
    uint64_t local_bytes;   // of its own variables
    uint64_t private_bytes; // this and the next are 0 unless it is machine code
    uint32_t vector_registers;
} KernelFacts;

typedef enum {
    PARAMETER_VALUE,
    PARAMETER_GLOBAL, // this and the next: eight bytes with a device address
    PARAMETER_CONSTANT,
    PARAMETER_LOCAL,  // four bytes with the size of its buffer
    PARAMETER_OPAQUE, // an image, a sampler, a pipe or a queue, which are not modelled
} ParameterKind;

typedef struct {
    ParameterKind kind;
    uint32_t offset, size; // among the arguments
    bool is_const, is_restrict, is_volatile;
} ParameterFacts;

typedef struct {
    uint32_t dimensions;
    uint64_t size[3];   // work-items in all; 1 in the dimensions that are not used
    uint64_t offset[3]; // of the global ids
    uint32_t block[3];  // zeros leave it to the device
    uint64_t dynamic_local_bytes;
    // The kernel can reach all buffers, as in HIP, and not only those of its arguments.
    bool sees_all_memory;
} LaunchShape;

#endif
