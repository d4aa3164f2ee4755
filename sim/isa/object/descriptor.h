// What the hardware is told about the waves of a kernel, in its 64-byte descriptor.
#ifndef SIM_ISA_OBJECT_DESCRIPTOR_H
#define SIM_ISA_OBJECT_DESCRIPTOR_H

#include "sim/isa/object/code_object.h"

#define DESCRIPTOR_SUFFIX ".kd"

// In the order in which they fill the first SGPRs.
typedef enum {
    USER_SCRATCH_RESOURCE,
    USER_DISPATCH_PACKET,
    USER_QUEUE,
    USER_KERNEL_ARGUMENTS,
    USER_DISPATCH_ID,
    USER_FLAT_SCRATCH,
    USER_SCRATCH_SIZE,
    USER_INPUT_COUNT,
} UserInput;

// The bits of the MODE register. Each of the first four fields has two.
enum {
    MODE_ROUND_SINGLE = 0,
    MODE_ROUND_OTHERS = 2,
    MODE_DENORMAL_SINGLE = 4, // the low bit keeps subnormal operands, and the high bit results
    MODE_DENORMAL_OTHERS = 6,
    MODE_DX10_CLAMP = 8,
    MODE_IEEE = 9,
    MODE_HALF_OVERFLOW = 23,
    MODE_INDEXES_REGISTERS = 27,
};

typedef struct {
    uint64_t entry;
    unsigned wave_size;
    uint32_t mode;
    uint32_t local_bytes, private_bytes;
    bool has_dynamic_stack;
    unsigned vector_count, accumulator_count; // of VGPRs and AGPRs
    unsigned scalar_count;                    // of SGPRs; 0 where a wave always has all
    uint8_t user_inputs;                      // a bit for each UserInput
    unsigned preload_start, preload_count;    // words of the kernel arguments that follow those
    unsigned user_register_count;
    // What follows the user SGPRs:
    bool has_workgroup_id[3], has_workgroup_info, has_scratch_offset;
    unsigned item_id_count;
} KernelDescriptor;

// Fails if the object has no such kernel, or a damaged one.
bool descriptor_read(const CodeObject *object, const char *kernel, KernelDescriptor *descriptor,
                     GError **error);

#endif
