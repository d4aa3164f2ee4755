#include "programs/opencl/storage.h"

#include <string.h>

enum { SPARE_COUNT = 128, MAX_SPARE_BYTES = 256 << 10 };

typedef struct {
    DeviceBuffer memory; // its size is 0 if the place is free
    bool read_only;
} Spare;

// The one that came back last is the first.
static Spare *spares(void)
{
    static Spare list[SPARE_COUNT];
    return list;
}

// After fork(), what the parent made is still the parent's.
static bool is_own(DeviceBuffer memory)
{
    DeviceBuffer found;
    return memory.size && device_find(memory.address, &found) && found.bytes == memory.bytes;
}

static bool take_spare(size_t size, bool read_only, DeviceBuffer *memory)
{
    Spare *list = spares();
    for (size_t i = 0; i < SPARE_COUNT; i++) {
        if (list[i].memory.size != size || list[i].read_only != read_only)
            continue;
        *memory = list[i].memory;
        memmove(&list[i], &list[i + 1], (SPARE_COUNT - 1 - i) * sizeof *list);
        list[SPARE_COUNT - 1] = (Spare){0};
        return is_own(*memory);
    }
    return false;
}

bool storage_take(size_t size, bool read_only, const void *contents, DeviceBuffer *memory)
{
    bool is_used = take_spare(size, read_only, memory);
    if (!is_used && device_allocate(size, MEMORY_DEVICE, read_only, memory) != DEVICE_OK)
        return false;
    if (contents)
        memcpy(memory->bytes, contents, size);
    else if (is_used)
        memset(memory->bytes, 0, size);
    return true;
}

void storage_give_back(DeviceBuffer memory, bool read_only)
{
    DeviceBuffer unwanted = memory;
    if (memory.size <= MAX_SPARE_BYTES) {
        Spare *list = spares();
        unwanted = list[SPARE_COUNT - 1].memory;
        memmove(&list[1], list, (SPARE_COUNT - 1) * sizeof *list);
        list[0] = (Spare){memory, read_only};
    }
    if (is_own(unwanted))
        device_release(unwanted.address);
}
