// Buffers. The server places them, and this side keeps a map to find their bytes.
#include "programs/device/connection.h"

#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>

// The application has something else at a few of the addresses that the server offers.
enum { MAX_TAKEN_ADDRESSES = 512 };

static bool is_visible_to_host(MemoryKind kind)
{
    return kind == MEMORY_HOST || kind == MEMORY_MANAGED;
}

// Buffers that overlap are equal, so one of a single byte finds the one around it.
static int by_address(const void *left, const void *right)
{
    const DeviceBuffer *a = left, *b = right;
    if (a->address < b->address)
        return b->address - a->address >= a->size ? -1 : 0;
    return a->address - b->address >= b->size;
}

static DeviceBuffer *find(Connection *connection, uint64_t address)
{
    DeviceBuffer **found = tfind(&(DeviceBuffer){address, 1}, &connection->buffers, by_address);
    return found ? *found : NULL;
}

// The first mapping makes sure that the second replaces nothing of the application's.
static bool map_at_address(DeviceBuffer *buffer)
{
    void *wanted = (void *)(uintptr_t)buffer->address; // NOLINT(performance-no-int-to-ptr)
    void *room = mmap(wanted, buffer->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == wanted &&
        mremap(buffer->bytes, 0, buffer->size, MREMAP_MAYMOVE | MREMAP_FIXED, wanted) == wanted) {
        buffer->bytes = wanted;
        return true;
    }
    if (room != MAP_FAILED)
        munmap(room, buffer->size);
    return false;
}

DeviceStatus connection_add_buffer(Connection *connection, Message *answer, MemoryKind kind,
                                   DeviceBuffer *buffer)
{
    *buffer = (DeviceBuffer){message_get_number(answer), .kind = kind};
    buffer->bytes = connection->memory + message_get_number(answer);
    buffer->size = message_get_number(answer);
    if (is_visible_to_host(kind) && !map_at_address(buffer))
        return DEVICE_NOT_FOUND;
    DeviceBuffer *own = malloc(sizeof *own);
    if (own)
        *own = *buffer;
    if (own && tsearch(own, &connection->buffers, by_address)) {
        connection->used_bytes += buffer->size;
        return DEVICE_OK;
    }
    if (is_visible_to_host(kind))
        munmap(buffer->bytes, buffer->size);
    free(own);
    return DEVICE_NO_MEMORY;
}

void connection_drop_buffer(Connection *connection, uint64_t address)
{
    DeviceBuffer *buffer = find(connection, address);
    if (!buffer)
        return;
    tdelete(buffer, &connection->buffers, by_address);
    if (is_visible_to_host(buffer->kind))
        munmap(buffer->bytes, buffer->size);
    connection->used_bytes -= buffer->size;
    free(buffer);
}

static DeviceStatus give_back(Connection *connection, uint64_t address)
{
    Message message = {CALL_RELEASE};
    message_put_number(&message, address);
    DeviceStatus status = connection_call(connection, &message);
    message_clear(&message);
    return status;
}

// DEVICE_NOT_FOUND if the address that the server chose is taken.
static DeviceStatus try_to_allocate(Connection *connection, uint64_t size, MemoryKind kind,
                                    bool read_only, DeviceBuffer *buffer)
{
    Message message = {CALL_ALLOCATE};
    message_put_number(&message, size);
    message_put_number(&message, kind);
    message_put_number(&message, read_only);
    DeviceStatus status = connection_call(connection, &message);
    if (status == DEVICE_OK &&
        (status = connection_add_buffer(connection, &message, kind, buffer)) != DEVICE_OK)
        give_back(connection, buffer->address);
    message_clear(&message);
    return status;
}

DeviceStatus device_allocate(uint64_t size, MemoryKind kind, bool read_only, DeviceBuffer *buffer)
{
    Connection *connection = connection_lock();
    DeviceStatus status = DEVICE_NOT_FOUND;
    for (int i = 0; status == DEVICE_NOT_FOUND && i < MAX_TAKEN_ADDRESSES; i++)
        status = try_to_allocate(connection, size, kind, read_only, buffer);
    connection_unlock();
    return status == DEVICE_NOT_FOUND ? DEVICE_NO_MEMORY : status;
}

DeviceStatus device_release(uint64_t address)
{
    Connection *connection = connection_lock();
    const DeviceBuffer *buffer = find(connection, address);
    DeviceStatus status = DEVICE_NOT_FOUND;
    if (buffer && buffer->address == address && buffer->kind != MEMORY_VARIABLE) {
        connection_drop_buffer(connection, address);
        status = give_back(connection, address);
    }
    connection_unlock();
    return status;
}

bool device_find(uint64_t address, DeviceBuffer *buffer)
{
    const DeviceBuffer *found = find(connection_lock(), address);
    if (found)
        *buffer = *found;
    connection_unlock();
    return found;
}

uint64_t device_used_bytes(void)
{
    uint64_t bytes = connection_lock()->used_bytes;
    connection_unlock();
    return bytes;
}
