// The process's connection to `wavesim exec`, and its map of device memory.
#ifndef PROGRAMS_DEVICE_CONNECTION_H
#define PROGRAMS_DEVICE_CONNECTION_H

#include "programs/device/device.h"
#include "programs/protocol/message.h"

typedef struct {
    int socket;
    bool is_open, is_lost;
    uint8_t *memory; // all of the device's
    void *buffers;   // a tsearch tree of DeviceBuffer
    uint64_t used_bytes;
} Connection;

// Each use of the connection lies between these two.
Connection *connection_lock(void);
void connection_unlock(void);

// Sends a call, connecting first if need be, and puts the answer in its place.
DeviceStatus connection_call(Connection *connection, Message *message);
// The same with the lock.
DeviceStatus device_call(Message *message);

// memory.c: reads a buffer from an answer, and adds it to the map; or takes one off.
DeviceStatus connection_add_buffer(Connection *connection, Message *answer, MemoryKind kind,
                                   DeviceBuffer *buffer);
void connection_drop_buffer(Connection *connection, uint64_t address);

#endif
