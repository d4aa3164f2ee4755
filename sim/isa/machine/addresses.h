// What the addresses of machine code lead to.
#ifndef SIM_ISA_MACHINE_ADDRESSES_H
#define SIM_ISA_MACHINE_ADDRESSES_H

#include "sim/isa/machine/wave.h"

// An address for each of some lanes: two words and a bias. In local and private memory the sum has
// 32 bits.
typedef struct {
    const VectorRegister *low, *high;
    uint64_t bias;
    AddressSpace space;
    Mask lanes;
} LaneAddresses;

extern const VectorRegister zero_vector;

static inline bool space_is_narrow(AddressSpace space)
{
    return space == SPACE_LOCAL || space == SPACE_PRIVATE;
}

static inline uint64_t lane_address(const LaneAddresses *addresses, unsigned lane)
{
    uint64_t sum = addresses->bias + addresses->low->lanes[lane] +
                   ((uint64_t)addresses->high->lanes[lane] << 32);
    return space_is_narrow(addresses->space) ? (uint32_t)sum : sum;
}

// The address as objects have it. One in the image leads to the variable that holds that part.
Address machine_address(const MachineWave *wave, uint64_t pointer, AddressSpace space);

#endif
