// One lane's access to memory, in every case: checked, and told to the observers.
#ifndef SIM_ISA_EXECUTE_LANE_ACCESS_H
#define SIM_ISA_EXECUTE_LANE_ACCESS_H

#include "sim/isa/machine/addresses.h"

typedef struct {
    MachineWave *wave;
    const Instruction *instruction;
    const Transfer *transfer;
    unsigned lane;
    uint64_t pointer;
    AddressSpace space;
    bool is_scalar; // the compiler widens such a load freely, so only its start must be in bounds
} LaneAccessRequest;

// These return false if the run has ended.

// `words` has room for the transfer's bytes.
bool access_load(const LaneAccessRequest *request, uint32_t *words);
// Makes any transfer between memory and the lane's vector registers.
bool access_transfer(const LaneAccessRequest *request);

// Stores a result that leaves the shader other than through memory.
bool machine_store(MachineWave *wave, const Instruction *instruction, unsigned lane,
                   const AccessRange *range, ScalarType type, Word bits);

#endif
