#include "programs/server/memory.h"

#include "sim/isa/machine/code.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_DEVICE_BYTES ((uint64_t)16 << 30)

enum {
    BUFFER_ALIGNMENT = 256,
    SLOTS_BETWEEN_DEVICES = 613,
    LARGE_BYTES = 1 << 20, // from here on, pages are given back rather than cleared
    // A process's own addresses end one slot before this, so that a pointer to its stack is not
    // taken for a negative index. Buffer resources reach the slots below the next.
    FIRST_DEVICE_SLOT = (1 << (47 - GLOBAL_SLOT_SHIFT)) + 1,
    FIRST_FAR_SLOT = 1 << (48 - GLOBAL_SLOT_SHIFT),
    END_OF_HOST_SLOTS = SCRATCH_BASE >> GLOBAL_SLOT_SHIFT,
};

typedef struct {
    uint64_t offset, size;
} FileGap;

static void allocation_free(void *pointer)
{
    DeviceAllocation *allocation = pointer;
    g_free(allocation->buffer.name);
    g_bytes_unref(allocation->buffer.bytes);
    g_free(allocation);
}

DeviceMemory *device_memory_new(uint32_t ordinal, GError **error)
{
    uint64_t half_of_all = (uint64_t)sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE);
    DeviceMemory memory = {memfd_create("wavesim-device", MFD_CLOEXEC), MAP_FAILED,
                           MIN(half_of_all, MAX_DEVICE_BYTES)};
    if (memory.file >= 0 && ftruncate(memory.file, (off_t)memory.size) == 0)
        memory.bytes = mmap(NULL, memory.size, PROT_READ | PROT_WRITE, MAP_SHARED, memory.file, 0);
    if (memory.bytes == MAP_FAILED || madvise(memory.bytes, memory.size, MADV_DONTDUMP) != 0) {
        error_fail_system_call(error, "mmap", "make the device's memory");
        if (memory.file >= 0)
            close(memory.file);
        return NULL;
    }
    memory.next_device_slot = memory.next_host_slot = ordinal * SLOTS_BETWEEN_DEVICES;
    memory.gaps = g_array_new(false, false, sizeof(FileGap));
    g_array_append_vals(memory.gaps, &(FileGap){0, memory.size}, 1);
    memory.allocations = g_hash_table_new_full(NULL, NULL, NULL, allocation_free);
    return g_memdup2(&memory, sizeof memory);
}

void device_memory_free(DeviceMemory *memory)
{
    if (!memory)
        return;
    g_hash_table_unref(memory->allocations);
    g_array_unref(memory->gaps);
    munmap(memory->bytes, memory->size);
    close(memory->file);
    g_free(memory);
}

static uint64_t round_up(uint64_t number, uint64_t unit)
{
    return (number + unit - 1) / unit * unit;
}

static FileGap *gap_at(const DeviceMemory *memory, guint index)
{
    return &g_array_index(memory->gaps, FileGap, index);
}

static void add_gap(DeviceMemory *memory, FileGap gap)
{
    guint at = 0;
    while (at < memory->gaps->len && gap_at(memory, at)->offset < gap.offset)
        at++;
    if (at < memory->gaps->len && gap_at(memory, at)->offset == gap.offset + gap.size) {
        gap.size += gap_at(memory, at)->size;
        g_array_remove_index(memory->gaps, at);
    }
    FileGap *before = at ? gap_at(memory, at - 1) : NULL;
    if (before && before->offset + before->size == gap.offset)
        before->size += gap.size;
    else if (gap.size)
        g_array_insert_val(memory->gaps, at, gap);
}

static bool take_room(DeviceMemory *memory, uint64_t room, uint64_t alignment, uint64_t *offset)
{
    for (guint i = 0; i < memory->gaps->len; i++) {
        FileGap gap = *gap_at(memory, i);
        uint64_t start = round_up(gap.offset, alignment), end = gap.offset + gap.size;
        if (start + room > end)
            continue;
        g_array_remove_index(memory->gaps, i);
        add_gap(memory, (FileGap){gap.offset, start - gap.offset});
        add_gap(memory, (FileGap){start + room, end - start - room});
        *offset = start;
        return true;
    }
    return false;
}

// The first free one after that which was taken last, or 0.
static uint32_t take_slot(const DeviceMemory *memory, uint32_t *next, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < end - first; i++) {
        uint32_t slot = first + (*next)++ % (end - first);
        if (!g_hash_table_contains(memory->allocations, GUINT_TO_POINTER(slot)))
            return slot;
    }
    return 0;
}

static uint32_t choose_slot(DeviceMemory *memory, bool is_visible_to_host)
{
    if (is_visible_to_host)
        return take_slot(memory, &memory->next_host_slot, FIRST_HOST_SLOT, END_OF_HOST_SLOTS);
    uint32_t needed = FIRST_DEVICE_SLOT + g_hash_table_size(memory->allocations) + 1;
    uint32_t end = needed <= FIRST_FAR_SLOT ? FIRST_FAR_SLOT : MIN(2 * needed, MAX_HOST_SLOTS);
    return take_slot(memory, &memory->next_device_slot, FIRST_DEVICE_SLOT, end);
}

static bool drop_pages(const DeviceMemory *memory, uint64_t offset, uint64_t room)
{
    return room >= LARGE_BYTES &&
           fallocate(memory->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset,
                     (off_t)room) == 0;
}

const DeviceAllocation *device_memory_allocate(DeviceMemory *memory, uint64_t size, MemoryKind kind,
                                               const char *symbol, bool read_only)
{
    bool is_visible_to_host = kind == MEMORY_HOST || kind == MEMORY_MANAGED;
    uint64_t alignment = is_visible_to_host ? sysconf(_SC_PAGESIZE) : BUFFER_ALIGNMENT;
    uint64_t room = round_up(size, alignment), offset;
    uint32_t slot = size && size <= MAX_BUFFER_BYTES ? choose_slot(memory, is_visible_to_host) : 0;
    if (!slot || !take_room(memory, room, alignment, &offset))
        return NULL;
    if (!drop_pages(memory, offset, room))
        memset(memory->bytes + offset, 0, room);
    DeviceAllocation *allocation = g_new(DeviceAllocation, 1);
    char *name = symbol ? g_strconcat("@", symbol, NULL)
                        : g_strdup_printf("allocation %" PRIu64, ++memory->count);
    *allocation = (DeviceAllocation){{name, slot_address(REGION_GLOBAL, slot),
                                      g_bytes_new_static(memory->bytes + offset, size), read_only,
                                      kind == MEMORY_VARIABLE},
                                     offset,
                                     room,
                                     kind};
    g_hash_table_insert(memory->allocations, GUINT_TO_POINTER(slot), allocation);
    return allocation;
}

static void *slot_key(uint64_t address)
{
    return GSIZE_TO_POINTER(slot_of((Address){REGION_GLOBAL, address}));
}

const DeviceAllocation *device_memory_find(const DeviceMemory *memory, uint64_t address)
{
    return g_hash_table_lookup(memory->allocations, slot_key(address));
}

bool device_memory_release(DeviceMemory *memory, uint64_t address)
{
    const DeviceAllocation *allocation = device_memory_find(memory, address);
    if (!allocation)
        return false;
    drop_pages(memory, allocation->offset, allocation->room);
    add_gap(memory, (FileGap){allocation->offset, allocation->room});
    return g_hash_table_remove(memory->allocations, slot_key(address));
}
