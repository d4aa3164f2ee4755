// The work on whole vectors. Every other file of this folder is compiled twice, for AVX2 and for
// any processor, and each build makes one kit.
#ifndef SIM_ISA_LANES_KIT_H
#define SIM_ISA_LANES_KIT_H

#include "sim/isa/machine/addresses.h"

struct LaneKit {
    const AluRow *tables[2]; // each ends with a row without names
    // Runs an AluOperation. The first takes only one with no modifiers, whose steps write whole
    // registers and may run one after the other.
    Execute *run_plain, *run_any;
    // Makes a load or a store that lies in one object, and that nothing watches. Otherwise it does
    // nothing and returns false.
    bool (*transfer)(MachineWave *wave, const Transfer *transfer, const LaneAddresses *addresses);
};

extern const LaneKit portable_kit, avx2_kit;

// The best for this processor.
const LaneKit *lane_kit(void);

#endif
