// From a pointer to bytes of an object, checked.
#ifndef SIM_MEMORY_ACCESS_H
#define SIM_MEMORY_ACCESS_H

#include "sim/machine/wave.h"

enum { BYTES_PER_STEP = 64 }; // what a memory intrinsic costs, so that it cannot outlast the budget

typedef struct {
    Object *object; // NULL if the access failed
    uint64_t offset;
} Location;

// The object whose slot an address lies in, or NULL.
static inline Object *find_object(const Wave *wave, Address address)
{
    const Worker *worker = wave->worker;
    uint64_t slot = slot_of(address);
    Object *objects = address.region == REGION_GLOBAL  ? worker->outcome->objects
                      : address.region == REGION_LOCAL ? worker->locals
                                                       : wave->privates;
    uint32_t count = address.region == REGION_PRIVATE ? wave->private_count
                                                      : worker->program->slot_count[address.region];
    return slot < count && objects[slot].name ? &objects[slot] : NULL;
}

// Whether a pointer's number depends on how the compiler lays objects out.
bool pointer_is_movable(const Wave *wave, Word pointer, ScalarType type);

// Checks `size` bytes at op->immediate from a lane's pointer. On failure the run is stopped,
// unless the lane is idle.
Location wave_locate(Wave *wave, const Op *op, Reg pointer, unsigned lane, uint64_t size,
                     AccessKind kind);

// These tell the observer.
Lane load_element(Wave *wave, const Op *op, Location at, unsigned lane, ScalarType type);
void store_element(Wave *wave, const Op *op, Location at, unsigned lane, Reg value);

#endif
