// One lane's accesses to memory: checked, told to the observers, and faults if they are wrong.
#ifndef SIM_RUNTIME_ACCESS_H
#define SIM_RUNTIME_ACCESS_H

#include "sim/runtime/wave.h"

// Checks a range and makes it ready. `marks` are those of the pointer. On failure the location has
// no object and the run is stopped, unless the lane is idle.
Location wave_locate(Wave *wave, Site site, unsigned lane, Marks marks, const AccessRange *range);

// Tells the observers of an access at a location, which gives it its object, offset and size.
void wave_announce(const Wave *wave, Location at, Access access);

Lane wave_read_memory(const Wave *wave, Location at, unsigned lane, ScalarType type);
void wave_write_memory(const Wave *wave, Location at, unsigned lane, ScalarType type, Lane value);

// Whether a pointer's number depends on how the compiler lays objects out.
static inline bool pointer_is_movable(const Wave *wave, Word pointer, ScalarType type)
{
    return view_is_movable(&wave->memory, address_of(pointer, type.space));
}

#endif
