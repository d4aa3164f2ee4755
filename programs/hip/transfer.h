// Checked copies and fills of a box of bytes. These take the runtime's lock.
#ifndef PROGRAMS_HIP_TRANSFER_H
#define PROGRAMS_HIP_TRANSFER_H

#include "programs/hip/api.h"

// Where a box starts, and how far apart its rows and slices lie.
typedef struct {
    const void *pointer;
    size_t pitch, rows_per_slice;
    hipPos position; // x in bytes, as an extent's width is
} BoxPlace;

// As in AMD's runtime, the pointers tell the direction. `kind` only says whether both may be
// memory that HIP does not know.
hipError_t transfer_copy(BoxPlace to, BoxPlace from, hipExtent extent, hipMemcpyKind kind);
hipError_t transfer_copy_bytes(void *to, const void *from, size_t size, hipMemcpyKind kind);

// The width is a multiple of `pattern_size`.
hipError_t transfer_fill(BoxPlace to, hipExtent extent, const void *pattern, size_t pattern_size);

// The result of a call that waits for the device: its own error, or else that of a kernel.
hipError_t transfer_wait(hipError_t error);

#endif
