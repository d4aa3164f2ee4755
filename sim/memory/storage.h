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

// Whether the system would give this much address space.
bool storage_is_available(uint64_t size);

#endif
