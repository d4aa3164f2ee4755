// How pointers are numbered. Each object has a slot, far from all others, so an address names its
// object and an access out of bounds meets no neighbour.
//
//   global, constant   slot << 36, plus a stagger
//   local, private     slot << 19, plus a stagger, in 32 bits
//   32-bit constant    as local; the upper half of the slots stands for the first global ones
//   flat               a global address, or a 32-bit one under an aperture in the high word
//
// The stagger differs from slot to slot, so that a round wild index does not land on the start of
// the next object.
#ifndef SIM_VALUE_ADDRESS_H
#define SIM_VALUE_ADDRESS_H

#include "ir/gpu/target.h"
#include "sim/value/lane.h"

#include <glib.h>

typedef enum {
    REGION_GLOBAL,  // one copy for the launch
    REGION_LOCAL,   // one copy per workgroup; also holds the other 32-bit address spaces
    REGION_PRIVATE, // one copy per lane, at the same address in all
} Region;

enum {
    GLOBAL_SLOT_SHIFT = 36,
    NARROW_SLOT_SHIFT = 19,
    MAX_NARROW_SLOTS = (1 << (32 - NARROW_SLOT_SHIFT)) - 1,
    FIRST_ALIAS_SLOT = (MAX_NARROW_SLOTS + 1) / 2,
    MAX_NARROW_OBJECT_BYTES = 1 << (NARROW_SLOT_SHIFT - 1),
    DEFAULT_LOCAL_BYTES = 1 << 16, // for local or private memory of unknown size
    MAX_VARIABLE_BYTES = 1 << 30,
    SPARE_BYTES = 1 << 19,
    // Older machine code reads only their top 16 bits.
    LOCAL_APERTURE = 0x7f010000,
    PRIVATE_APERTURE = 0x7f020000,
};

// Where the hidden arguments point for what a host would serve: hostcalls, and after them
// the buffer of OpenCL's printf and the heap.
#define HOST_SERVICE_ADDRESS (UINT64_C(0x7f030000) << 32)
#define UNSERVED_ADDRESS (HOST_SERVICE_ADDRESS + (UINT64_C(1) << 31))

static inline bool is_host_service(uint64_t address)
{
    return address >> 32 == HOST_SERVICE_ADDRESS >> 32;
}

typedef struct {
    Region region;
    uint64_t value; // without an aperture
} Address;

static inline Region region_of_space(unsigned space)
{
    if (space == SPACE_LOCAL || space == SPACE_REGION || space == SPACE_CONSTANT_32)
        return REGION_LOCAL;
    return space == SPACE_PRIVATE ? REGION_PRIVATE : REGION_GLOBAL;
}

static inline unsigned slot_shift(Region region)
{
    return region == REGION_GLOBAL ? GLOBAL_SLOT_SHIFT : NARROW_SLOT_SHIFT;
}

static inline uint64_t slot_address(Region region, uint64_t slot)
{
    uint64_t stagger =
        region == REGION_GLOBAL ? (slot * 397 % 1021 + 1) << 20 : (slot * 23 % 61 + 1) << 12;
    return (slot << slot_shift(region)) + stagger;
}

static inline uint64_t slot_of(Address address)
{
    return address.value >> slot_shift(address.region);
}

// The 32-bit constant pointer to a global address, near the start of one of the first objects.
static inline uint64_t alias_of(Address address)
{
    uint64_t slot = slot_of(address);
    return slot_address(REGION_LOCAL, FIRST_ALIAS_SLOT + slot) + address.value -
           slot_address(REGION_GLOBAL, slot);
}

static inline Address address_of(uint64_t pointer, unsigned space)
{
    Region region = region_of_space(space);
    if (space == SPACE_CONSTANT_32 && pointer >> NARROW_SLOT_SHIFT >= FIRST_ALIAS_SLOT) {
        uint64_t slot = pointer >> NARROW_SLOT_SHIFT;
        return (Address){REGION_GLOBAL, slot_address(REGION_GLOBAL, slot - FIRST_ALIAS_SLOT) +
                                            pointer - slot_address(region, slot)};
    }
    if (region == REGION_GLOBAL && space != SPACE_GLOBAL) {
        if (pointer >> 32 == LOCAL_APERTURE)
            return (Address){REGION_LOCAL, (uint32_t)pointer};
        if (pointer >> 32 == PRIVATE_APERTURE && space == SPACE_FLAT)
            return (Address){REGION_PRIVATE, (uint32_t)pointer};
    }
    return (Address){region, pointer};
}

#endif
