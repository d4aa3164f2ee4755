// A device's memory: one file in memory that the application maps too, and the buffers in it.
#ifndef PROGRAMS_SERVER_MEMORY_H
#define PROGRAMS_SERVER_MEMORY_H

#include "programs/protocol/calls.h"
#include "sim/launch/host.h"

typedef struct {
    HostBuffer buffer;
    uint64_t offset, room; // in the file
    MemoryKind kind;
} DeviceAllocation;

typedef struct {
    int file;
    uint8_t *bytes;
    uint64_t size;
    GArray *gaps;            // of the file, by offset
    GHashTable *allocations; // DeviceAllocation, by slot
    uint32_t next_device_slot, next_host_slot;
    uint64_t count; // of all that have been made
} DeviceMemory;

// `ordinal` counts the devices of one application. Their first addresses differ, so that a pointer
// which a forked child has from its parent leads nowhere.
DeviceMemory *device_memory_new(uint32_t ordinal, GError **error);
void device_memory_free(DeviceMemory *memory);

// Zeroed. An address comes back only long after it was released, so that a late use shows. `symbol`
// is that of a variable, and otherwise NULL. NULL if there is no room.
const DeviceAllocation *device_memory_allocate(DeviceMemory *memory, uint64_t size, MemoryKind kind,
                                               const char *symbol, bool read_only);
bool device_memory_release(DeviceMemory *memory, uint64_t address);

// The allocation in whose slot an address lies, or NULL.
const DeviceAllocation *device_memory_find(const DeviceMemory *memory, uint64_t address);

#endif
