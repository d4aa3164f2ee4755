// The GPUs whose machine code wavesim runs, and what sets them apart.
#ifndef SIM_ISA_OBJECT_GPUS_H
#define SIM_ISA_OBJECT_GPUS_H

#include "ir/gpu/names.h"

#define ISA_GPUS "gfx900 to gfx950, gfx10, gfx11, gfx1200 and gfx1201"

// LLVM's name for a gfx number, or NULL if its machine code is not modelled.
const char *isa_gpu_name(unsigned gfx);
// The gfx number that an ELF header's flags name, or 0 if that is none of them.
unsigned isa_gpu_of_flags(unsigned flags);

static inline bool isa_is_cdna3_or_later(unsigned gfx)
{
    return gfx >= 0x940 && gfx < 0x1000;
}

// Its VGPRs and AGPRs share one file.
static inline bool isa_has_unified_registers(unsigned gfx)
{
    return gfx == 0x90a || isa_is_cdna3_or_later(gfx);
}

// All three ids of a work-item come in v0.
static inline bool isa_packs_item_ids(unsigned gfx)
{
    return isa_has_unified_registers(gfx) || gfx >= 0x1100;
}

// The hardware sets FLAT_SCRATCH up, and not the kernel.
static inline bool isa_sets_up_scratch(unsigned gfx)
{
    return isa_is_cdna3_or_later(gfx) || gfx >= 0x1100;
}

#endif
