// What code is compiled for, whether it is IR or machine code.
#ifndef IR_GPU_TARGET_H
#define IR_GPU_TARGET_H

#include "ir/gpu/names.h"

#include <stdint.h>

enum { GPU_MAX_WORKGROUP_SIZE = 1024 };

typedef enum {
    SPACE_FLAT = 0,
    SPACE_GLOBAL = 1,
    SPACE_REGION = 2,
    SPACE_LOCAL = 3,
    SPACE_CONSTANT = 4,
    SPACE_PRIVATE = 5,
    SPACE_CONSTANT_32 = 6,
    SPACE_BUFFER_FAT = 7,
    SPACE_BUFFER_RESOURCE = 8,
    SPACE_VECTOR_REGISTERS = 13, // after LLVM 22
} AddressSpace;

// Whether its pointers hold a buffer resource.
static inline bool space_has_resource(unsigned space)
{
    return space == SPACE_BUFFER_FAT || space == SPACE_BUFFER_RESOURCE;
}

typedef enum {
    CONVENTION_KERNEL,   // arguments are the same in all lanes
    CONVENTION_SHADER,   // an entry point whose arguments are per lane unless inreg
    CONVENTION_FUNCTION, // callable; arguments are per lane unless inreg
} Convention;

typedef struct {
    // The gfx number in hexadecimal digits, such as 0x90a or 0x1100; 0 if no CPU is named.
    unsigned gfx;
    unsigned generation; // 6 to 13; 0 if no CPU is named
    unsigned wave_size;  // 32 or 64
    Convention convention;
    uint32_t min_workgroup_size, max_workgroup_size; // work-items, over all dimensions
    uint32_t required_size[3];                       // reqd_work_group_size, or zeros
} GpuTarget;

// Whether a workgroup of this shape obeys the function's bounds.
bool gpu_target_allows(const GpuTarget *target, const uint32_t block[3]);

#endif
