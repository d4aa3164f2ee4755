// What a pointer of the application's points into.
#ifndef PROGRAMS_HIP_POINTERS_H
#define PROGRAMS_HIP_POINTERS_H

#include "programs/hip/runtime.h"

enum { PITCH_ALIGNMENT = 256 };

// An entry of TABLE_ALLOCATIONS.
typedef struct {
    const void *key;
    unsigned flags;
} OwnedBuffer;

// A buffer, a variable or a range of hipHostRegister, seen from a pointer into it.
typedef struct {
    uint64_t offset, size;
    uint8_t *bytes; // of its start, for this library to read and write
    MemoryKind kind;
    unsigned flags;
} Allocation;

// False if HIP does not know the memory.
bool allocation_find(Runtime *runtime, const void *pointer, Allocation *allocation);

// Whether the application has memory at all these addresses.
bool host_range_is_mapped(const void *bytes, size_t size);

// allocations.c: frees all that the application has allocated.
void allocations_release_all(Runtime *runtime);

#endif
