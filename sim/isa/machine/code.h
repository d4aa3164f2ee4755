// One entry point of a code object, with all that has been decoded of it so far.
#ifndef SIM_ISA_MACHINE_CODE_H
#define SIM_ISA_MACHINE_CODE_H

#include "sim/isa/decode/disassembler.h"
#include "sim/isa/machine/instruction.h"
#include "sim/isa/object/descriptor.h"
#include "sim/isa/object/lines.h"
#include "sim/runtime/engine.h"

#include <inttypes.h>

// The slots in local and private memory that machine code has besides those of its arguments.
enum {
    SLOT_SEGMENT = 0, // all of its own LDS or scratch, from address 0 on
    SLOT_PASSED = 1,  // in private memory: what a generated kernel passes to a function
};

// What a wave's scratch resource and FLAT_SCRATCH must point to, once its offset is added.
#define SCRATCH_BASE ((uint64_t)0x7e00 << 32)

// It is swizzled, and adds the lane to the index.
static inline Word scratch_resource(uint64_t base)
{
    return (Word)1 << 119 | (Word)UINT32_MAX << 64 | (Word)1 << 63 | base;
}

// The part of the image that one variable holds.
typedef struct {
    uint64_t address, size;
    uint64_t base; // of its object
} ImageWindow;

typedef struct LaneKit LaneKit;

struct MachineCode {
    Executable executable;
    CodeObject *object;
    unsigned gfx, generation;
    KernelDescriptor descriptor; // made up for a shader
    bool is_shader;
    bool knows_exports;       // from its IR
    bool checks_scratch_base; // false where the driver sets it, or there is none
    uint64_t end; // of a shader, which gives its results by running past it; otherwise 0
    uint32_t local_limit, private_limit;
    uint32_t high_address_bits; // that make 32-bit pointers whole
    GArray *windows;            // ImageWindow, by address
    GArray *places;             // ValuePlace, of program.h
    const LaneKit *kit;
    const Instruction *entry;
    // Any thread may decode, while it holds the lock.
    GMutex lock;
    Disassembler *disassembler;
    GHashTable *instructions; // by address
    GPtrArray *details;       // what instructions point to
    GStringChunk *strings;
    CodeLines *lines; // made on demand
};

// After its own, a wave has a few registers through which a load to LDS goes.
enum { SPARE_VECTORS = 4 };

static inline unsigned code_vector_count(const MachineCode *code)
{
    return code->descriptor.vector_count + code->descriptor.accumulator_count;
}

#endif
