// Memory of hipHostRegister. The simulator cannot reach the application's own memory, so kernels
// get a mirror, which is filled before each launch and read back after it.
#ifndef PROGRAMS_HIP_PINNED_H
#define PROGRAMS_HIP_PINNED_H

#include "programs/hip/runtime.h"

typedef struct PinnedRange {
    struct PinnedRange *next;
    uint8_t *bytes;
    size_t size;
    unsigned flags;
    DeviceBuffer mirror; // zeros until something asks for a device address
    uint8_t *before;     // what the mirror held when a launch began
} PinnedRange;

// The range that has the byte at an address of the host's, or of its mirror. May be NULL.
PinnedRange *pinned_find(const Runtime *runtime, uint64_t address);

// Turns an address of the host's within the range into the device's.
hipError_t pinned_translate(PinnedRange *range, uint64_t *address);

void pinned_before_launch(const Runtime *runtime);
void pinned_after_launch(const Runtime *runtime);

void pinned_release_all(Runtime *runtime);
// After fork(), drops the parent's mirrors.
void pinned_forget_parent(Runtime *runtime);

#endif
