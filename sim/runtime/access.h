// One lane's accesses to memory: checked, told to the observers, and faults if they are wrong.
#ifndef SIM_RUNTIME_ACCESS_H
#define SIM_RUNTIME_ACCESS_H

#include "sim/runtime/wave.h"

// Checks a range and makes it ready. `marks` are those of the pointer. On failure the location has
// no object and the run is stopped, unless the lane is idle. A run that goes on as a GPU would gets
// zeros that no observer hears of.
Location wave_locate(Wave *wave, Site site, unsigned lane, Marks marks, const AccessRange *range);

// Whether an access must go through the functions below, one lane at a time.
static inline bool wave_watches(const Wave *wave, const Object *object, bool writes,
                                MemoryOrder order)
{
    return G_UNLIKELY(wave->events & EVENTS_OF_ACCESSES) &&
           (wave->events & EVENT_ACCESS ||
            (wave->events & EVENT_VOLATILE_ACCESS && order.is_volatile) ||
            (wave->events & EVENT_OUTPUT_WRITE && writes && object->is_output));
}

// Where a write to a location is copied to. It has no object if there is no such place.
Location location_of_copy(Location at, unsigned lane, unsigned size);

// Where the caller finds what an access to an output writes; as above if nowhere.
static inline Location access_output(const Access *access)
{
    Location at = {(Object *)access->object, access->offset};
    return at.object->region == REGION_GLOBAL ? at
                                              : location_of_copy(at, access->lane, access->size);
}

// Tells the observers of an access at a location, which gives it its object, offset and size.
void wave_announce(const Wave *wave, Location at, Access access);

Lane wave_read_memory(const Wave *wave, Location at, unsigned lane, ScalarType type);
void wave_write_memory(const Wave *wave, Location at, unsigned lane, ScalarType type, Lane value);

// Whether a pointer's number depends on how the compiler lays objects out.
static inline bool pointer_is_movable(const Wave *wave, Word pointer, ScalarType type)
{
    return view_is_movable(&wave->memory, address_of(pointer, type.space));
}

enum { MOVABLE_POINTER = 1 };

// The bits of a value, with MOVABLE_POINTER for such a pointer.
static inline Word wave_stable_bits(const Wave *wave, Word bits, ScalarType type)
{
    return type.kind == KIND_POINTER && pointer_is_movable(wave, bits, type) ? MOVABLE_POINTER
                                                                             : bits;
}

#endif
