// The device memory of buffers. Libraries make and release several for each launch, and asking the
// simulator takes longer than a small launch does. So small ones are used again, which is safe
// because a kernel reaches only the buffers of its arguments. These functions need the lock.
#ifndef PROGRAMS_OPENCL_STORAGE_H
#define PROGRAMS_OPENCL_STORAGE_H

#include "programs/device/device.h"

// It holds a copy of `contents`, or zeros if that is NULL. False if there is no memory.
bool storage_take(size_t size, bool read_only, const void *contents, DeviceBuffer *memory);
void storage_give_back(DeviceBuffer memory, bool read_only);

#endif
