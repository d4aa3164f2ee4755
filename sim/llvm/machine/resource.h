// What run_locate_in_buffer and its vector handler share.
#ifndef SIM_LLVM_MACHINE_RESOURCE_H
#define SIM_LLVM_MACHINE_RESOURCE_H

#include "sim/llvm/machine/wave.h"
#include "sim/value/resource.h"

// The op's inputs. Its outputs are the address, and for each part whether it is in range.
enum { INPUT_RESOURCE, INPUT_INDEX, INPUT_OFFSET, INPUT_SCALAR_OFFSET, BUFFER_INPUT_COUNT };

// The op's detail.
typedef struct {
    BufferAddressing addressing;
    uint32_t start, part_bytes; // the parts follow each other from `start` bytes after the address
} BufferAccess;

// Why no access through a resource is modelled, or NULL.
const char *resource_obstacle(const Wave *wave, const BufferResource *resource);

#endif
