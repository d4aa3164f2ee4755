// Where the bytes of objects lie. A huge array takes only address space until its pages are
// written, so it may be larger than the machine's memory.
#ifndef SIM_MEMORY_STORAGE_H
#define SIM_MEMORY_STORAGE_H

#include <stdbool.h>
#include <stdint.h>

#define HUGE_STORAGE_BYTES ((uint64_t)1 << 33)

// Zeroed.
void *storage_new(uint64_t size);
void storage_free(void *storage, uint64_t size);

// Keeps the contents. `storage` may be NULL, and must be for a huge size.
void *storage_grow(void *storage, uint64_t size);

// A wave has reached these bytes side by side, and the next waves are likely to go on from there.
static inline void storage_prefetch_after(const uint8_t *bytes, unsigned size)
{
    enum { CACHE_LINE_BYTES = 64, DISTANCE = 1024 };
    // It may lie past the storage, so it is no pointer until it is used.
    for (unsigned line = 0; line < size; line += CACHE_LINE_BYTES)
        __builtin_prefetch((const void *)((uintptr_t)bytes + DISTANCE + line));
}

// Whether the system would give this much address space.
bool storage_is_available(uint64_t size);

#endif
